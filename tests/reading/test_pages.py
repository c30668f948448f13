"""Which addresses are pages, where their copies are, and where a folder lives."""

import json
from itertools import pairwise

import pytest

import fingerpost
from fingerpost.core import limits
from fingerpost.core.options import SiteOptions
from fingerpost.site.content import why_not_content
from fingerpost.site.opening import open_site
from tests.sites import BASE, page, sitemap, twin, write_site

NAMES = ["alpha", "bravo", "charlie"]


def index(*links):
    return "# Acme\n\n## Docs\n\n" + "".join(f"- [Page]({link})\n" for link in links)


def docs(folder, more, links=()):
    pages = {f"docs/{name}/index.html": page(name) for name in NAMES}
    home = page("Home", links=[*(f"/docs/{name}/" for name in NAMES), *links])
    return write_site(folder, {"index.html": home, **pages, **more})


def measure(folder, routes="html,llms", **options):
    return fingerpost.measure(folder, base_url=BASE, routes=routes, store=None, **options)


def left_out(result):
    return {url.removeprefix(BASE): e.reason for e in result.site.left_out for url in e.urls}


def opened(folder, **options):
    return open_site(folder, SiteOptions(base_url=BASE, **options))


def test_a_listed_page_with_words_of_its_own_is_a_page_whatever_its_name(tmp_path):
    real = {
        "api/tag.html": page("Tag", "A label that is attached to a record or a file."),
        "views/search.html": page("Search", "This view shows a field above the list."),
        "errors/404.html": page(
            "404 Not Found", "No record has the id that was given in the path."
        ),
    }
    tools = {
        "search.html": page("Search", "Please activate JavaScript to enable the search."),
        "tags/tea.html": page("Tea", "2 posts tagged with tea, the newest first."),
        "404.html": page("Lost", "Nothing lives at the address that you typed in."),
        "guide/404.html": page("404", "Page not found. Check the address and try again."),
    }
    files = real | tools | {"llms.txt": index(*real, *list(tools)[:3])}

    result = measure(docs(tmp_path, files, links=tools))

    assert {f"/{path}" for path in real} <= {case.id for case in result.cases}
    assert left_out(result) == {
        "search.html": "are search, login and other tools",
        "tags/tea.html": "are tag and archive pages",
        "404.html": "say not found",
        "guide/404.html": "say not found",
    }


def test_a_page_about_searching_is_a_page_though_a_print_view_repeats_it(tmp_path):
    text = "The index is built with the site, and the browser loads it when a reader types. " * 2
    files = {"docs/search.html": page("Search", text), "print.html": page("All", text)}
    with opened(docs(tmp_path, files, links=files)) as site:
        assert why_not_content(site, site.pages.find(BASE + "docs/search.html")) == ""


def test_pages_in_a_menu_that_a_script_loads_are_pages_that_browsing_misses(tmp_path):
    files = {
        "index.html": page("Home", head='<meta name="docfx:tocrel" content="toc.html">'),
        "toc.html": '<div><ul><li><a href="guide.html">Guide</a></li></ul></div>',
        "guide.html": page("Guide"),
    }
    result = measure(write_site(tmp_path, files), "html")
    assert (result.routes["html"].cases, result.routes["html"].successes) == (2, 1)
    assert any("menu is loaded from /toc.html" in note for note in result.notes)


def test_every_address_that_is_left_out_is_named_with_its_reason(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RESPONSE_BYTES", 20_000)
    long = "x" * limits.URL_CHARS
    files = {
        "huge.html": page("Huge", "Words. " * 4000),
        "empty.html": page("E", "Hi, and welcome."),
        "copy.html": page("alpha"),
        "stub.html": "<html><script>window.location.replace(target)</script></html>",
        "secret.html": page("Secret"),
        "sitemap.xml": sitemap(BASE, f"{BASE}a{long}"),
    }
    links = [
        "huge.html",
        "empty.html",
        "copy.html",
        "secret.html",
        "gone.html",
        "stub.html",
        f"b{long}",
    ]

    result = measure(docs(tmp_path, files, links), "html", exclude=["/secret.html"])

    assert {url[:12]: why for url, why in left_out(result).items()} == {
        "huge.html": "are past a limit",
        "empty.html": "say nothing that other pages or llms.txt do not",
        "copy.html": "are other addresses of a page",
        "secret.html": "match --exclude",
        "stub.html": "are redirect stubs",
        "gone.html": "are not there",
        "axxxxxxxxxxx": "have more than 4,096 characters",
        "bxxxxxxxxxxx": "have more than 4,096 characters",
    }


def test_links_to_other_sites_leave_no_doubt_about_what_the_index_reaches(tmp_path):
    away = [f"https://code.example.org/acme/issues/{number}" for number in range(5)]
    result = measure(docs(tmp_path, {"llms.txt": index("/docs/alpha/", *away)}))
    stops = {trial.stop_reason for trial in result.trials if trial.route == "llms"}
    assert stops == {"reached", "not-there"}


@pytest.mark.parametrize("is_listed", [True, False])
@pytest.mark.parametrize("place", ["docs/{}/llms.txt", "llms.mdx/docs/{}/content.md"])
def test_twins_are_found_below_their_pages_and_in_a_tree_of_their_own(tmp_path, place, is_listed):
    twins = {place.format(name): twin(name) for name in NAMES}
    docs(tmp_path, twins | {"llms.txt": index(*(twins if is_listed else ["/docs/alpha/"]))})

    with opened(tmp_path) as site:
        assert [visit.url for _, visit in sorted(site.twins.items())] == [BASE + t for t in twins]
        assert len(site.indexes) == 1
        assert {site.kind_of(visit.final) for visit in site.twins.values()} == {"twin"}


def test_one_listed_twin_under_a_prefix_shows_where_the_others_are(tmp_path):
    twins = {f"raw/docs/{name}.md": twin(name) for name in NAMES}
    with opened(docs(tmp_path, twins | {"llms.txt": index("/raw/docs/alpha.md")})) as site:
        assert sorted(visit.url for visit in site.twins.values()) == [BASE + t for t in twins]


def test_a_site_may_spell_its_twins_in_two_ways(tmp_path):
    names = [f"page{letter}" for letter in "abcdefghijkl"]
    files = {f"{name}/index.html": page(name) for name in names}
    twins = {f"{n}/index.md" if n in names[1:3] else f"{n}.md": twin(n) for n in names}
    with opened(docs(tmp_path, files | twins, links=files)) as site:
        assert {visit.url.removeprefix(BASE) for visit in site.twins.values()} == set(twins)


def test_a_sections_index_is_no_twin_of_the_sections_page(tmp_path):
    child = twin("alpha") + index("/docs/bravo/", "/docs/charlie/")
    files = {"docs/alpha/llms.txt": child, "llms.txt": index("/docs/alpha/llms.txt")}
    with opened(docs(tmp_path, files)) as site:
        assert (len(site.indexes), site.twins) == (2, {})


@pytest.mark.parametrize("part", ["llms-full-{}.txt", "llms-full/{}.txt"])
@pytest.mark.parametrize("is_chained", [True, False])
def test_a_bundle_is_followed_through_its_numbered_parts(tmp_path, part, is_chained):
    paths = [part.format(number) for number in (1, 2, 3)]
    paths[0] = "llms-full.txt" if is_chained else paths[0]
    files = {path: twin(name) for path, name in zip(paths, NAMES, strict=True)}
    for path, following in zip(paths, paths[1:] if is_chained else (), strict=False):
        files[path] += f"\nContinued in {BASE}{following}\n"
    docs(tmp_path, files | {"llms.txt": index(*(paths[:1] if is_chained else paths))})

    with opened(tmp_path) as site:
        assert [response.url for response in site.bundle_parts] == [BASE + p for p in paths]


def test_a_folder_lives_where_its_cname_file_says(tmp_path):
    with open_site(docs(tmp_path, {"CNAME": "\ufeffDocs.Example.com\r\n"})) as site:
        assert (site.base_url, site.base_inferred) == (BASE, True)


@pytest.mark.parametrize("command", [fingerpost.check, fingerpost.generate])
def test_a_folder_built_for_a_path_that_it_does_not_name_is_refused(tmp_path, command):
    files = {
        "index.html": page("Home", links=["/acme/", "/acme/a.html", "/acme/b.html"]),
        "llms.txt": index("/acme/a.html"),
    }
    write_site(tmp_path, files | {"a.html": page("A"), "b.html": page("B")})
    with pytest.raises(fingerpost.InputError, match=r"--base-url https://example\.com/acme/"):
        command(tmp_path)


@pytest.mark.parametrize(
    ("host", "over_a_file", "over_nothing"),
    [(None, 200, 301), ("netlify", 200, 301), ("cloudflare", 302, 302), ("github", 200, 404)],
)
def test_a_folder_follows_the_redirects_of_its_host(tmp_path, host, over_a_file, over_nothing):
    docs(tmp_path, {"_redirects": "/docs/alpha/ /docs/bravo/\n/old /docs/bravo/\n"})

    with opened(tmp_path, hosted_on=host) as site:
        statuses = [site.snapshot.get(BASE + path).status for path in ("docs/alpha/", "old")]

    assert statuses == [over_a_file, over_nothing]


def test_the_host_is_named_with_a_flag(tmp_path, cli):
    docs(tmp_path, {"_redirects": "/docs/alpha/ /docs/bravo/\n"})

    measured = cli("measure", tmp_path, "--hosted-on", "Cloudflare", "--format", "json")
    refused = cli("measure", tmp_path, "--hosted-on", "geocities")

    result = json.loads(measured.out)
    assert result["site"]["pages"] == 3
    assert result["fingerprint"]["settings"]["hosted_on"] == "cloudflare"
    assert refused.code == 2 and "netlify, cloudflare, github" in refused.err


@pytest.mark.parametrize("link", ["/a.html", BASE + "a.html"])
def test_a_home_page_whose_canonical_is_the_companys_site_does_not_move_the_docs(tmp_path, link):
    def canonical(url):
        return f'<link rel="canonical" href="{url}">'

    home = page("Home", links=["/gone", link], head=canonical("https://www.example.com/"))
    write_site(tmp_path, {"index.html": home, "a.html": page("A", head=canonical(BASE + "a.html"))})

    with open_site(tmp_path) as site:
        assert site.base_url == BASE


def test_an_index_of_a_former_address_gets_no_verdict_though_half_of_it_is_stale(tmp_path):
    names = ["alpha", "bravo", "gone", "renamed", "merged"]
    docs(tmp_path, {"llms.txt": index(*(f"https://acme.example.org/old/docs/{n}" for n in names))})

    result = measure(tmp_path)

    assert result.verdict == "inconclusive"
    assert any("5 links in llms.txt to acme.example.org" in note for note in result.notes)


def test_a_listed_page_about_drafts_is_a_page_where_the_site_links_to_it(tmp_path):
    about, hidden = "docs/drafts/create.html", "docs/drafts/plan.html"
    more = {about: page("Create"), hidden: page("Plan"), "llms.txt": index(about, hidden)}

    result = measure(docs(tmp_path, more, [about]))

    assert left_out(result) == {hidden: "are drafts"}


def test_a_bundle_is_not_followed_past_the_limit_on_its_parts(tmp_path, monkeypatch):
    monkeypatch.setattr("fingerpost.core.limits.BUNDLE_PARTS", 3)
    names = ["llms-full.txt", *(f"llms-full-{number}.txt" for number in range(2, 9))]
    parts = {name: f"# Part\n\nContinued in {BASE}{after}\n" for name, after in pairwise(names)}
    parts[names[-1]] = twin(NAMES[0])

    result = fingerpost.measure(docs(tmp_path, parts), base_url=BASE, store=None)

    assert "Only the first 3 parts of llms-full.txt were read." in result.notes
    assert not any(names[3] in entry.url for trial in result.trials for entry in trial.ledger)


def test_a_link_in_a_drawing_may_have_no_plain_href(tmp_path):
    drawing = '<svg><a xlink:href="/docs/alpha/"><text>Alpha</text></a></svg>'
    drawn = page("Drawn").replace("</h1>", f"</h1>{drawing}")
    site = docs(tmp_path, {"docs/drawn/index.html": drawn}, ["/docs/drawn/"])

    assert drawing in drawn
    assert measure(site).site.pages == 5


def test_a_logo_that_is_a_drawing_may_have_no_plain_href(tmp_path):
    logo = '<header><svg><a xlink:href="/"><text>Acme</text></a></svg></header>'
    site = docs(tmp_path, {})
    home = site / "index.html"
    home.write_text(home.read_text().replace("<body>", f"<body>{logo}"))

    assert logo in home.read_text()
    assert f"{BASE}docs/alpha/" in fingerpost.generate(site, base_url=BASE).text
