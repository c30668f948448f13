import gzip

import pytest

import fingerpost
from fingerpost.core.options import SiteOptions
from fingerpost.site.opening import open_site
from tests.sites import BASE, Reply, page, serve, serve_folder, sitemap, twin, write_site

INDEX = "# Acme\n\n## Docs\n\n- [A](a.md)\n"


@pytest.mark.parametrize(
    ("home", "where"),
    [
        (page("Home"), "/docs/llms.txt"),
        (page("Home"), "/llms.txt"),
        (page("Home"), "/docs/.well-known/llms.txt"),
        (page("Home", head='<link rel="describedby" href="/ai/map.txt">'), "/ai/map.txt"),
        (Reply(page("Home"), headers={"link": '</x/llms.txt>; rel="llms-txt"'}), "/x/llms.txt"),
        (Reply(page("Home"), headers={"x-llms-txt": "/y/llms.txt"}), "/y/llms.txt"),
    ],
)
def test_the_index_is_found_wherever_the_conventions_put_it(home, where):
    with serve(
        {"/docs/": home, "/docs": Reply("", 301, {"location": "/docs/"}), where: INDEX}
    ) as server:
        assert fingerpost.probe(server.url + "docs").found["llms.txt"].url == server.url + where[1:]


def test_the_most_specific_index_wins_and_a_direct_link_will_do():
    replies = {"/docs/": page("Home"), "/docs/llms.txt": INDEX, "/llms.txt": "# Other\n"}
    with serve(replies) as server:
        for typed in ("docs/", "docs/llms.txt"):
            with open_site(server.url + typed) as site:
                assert (site.base_url, site.indexes[0].title) == (server.url + "docs/", "Acme")


@pytest.mark.parametrize(
    "answer",
    [
        Reply(page("App"), headers={"content-type": "text/html"}),
        Reply(page("App"), headers={"content-type": "text/plain"}),
        Reply('{"error": "no route"}'),
        Reply("Nothing here, sorry", headers={"content-type": "text/plain"}),
    ],
)
def test_a_soft_200_is_absent_with_a_note(answer):
    with serve({"/": page("Home")}, answer) as server:
        found = fingerpost.probe(server.url).found
    assert [(each.present, each.status, "soft 200" in each.note) for each in found.values()] == [
        (False, 200, True)
    ] * 3


def test_an_index_labelled_as_html_is_still_an_index():
    with serve(
        {"/": page("Home"), "/llms.txt": Reply(INDEX, headers={"content-type": "text/html"})}
    ) as server:
        found = fingerpost.probe(server.url).found["llms.txt"]
    assert (found.present, found.bytes) == (True, len(INDEX))


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("a.html", "a.md"),
        ("a.html", "a.html.md"),
        ("a.html", "a.llms.md"),
        ("a/index.html", "a.md"),
        ("a/index.html", "a/index.md"),
        ("a/index.html", "a/index.html.md"),
    ],
)
def test_a_twin_is_found_under_every_spelling(tmp_path, html, markdown):
    write_site(
        tmp_path, {"index.html": page("Home", links=[html]), html: page("A"), markdown: twin("A")}
    )
    with open_site(tmp_path, SiteOptions(base_url=BASE)) as site:
        assert [visit.url for visit in site.twins.values()] == [BASE + markdown]


def test_child_indexes_are_read_though_they_link_back():
    replies = {
        "/": page("Home"),
        "/llms.txt": "# Acme\n- [Guide](/_llms/guide.md)\n",
        "/_llms/guide.md": "# Guide\n- [Up](/llms.txt)\n- [API](/api/llms.txt)\n",
        "/api/llms.txt": INDEX,
    }
    with serve(replies) as server, open_site(server.url) as site:
        assert [index.title for index in site.indexes] == ["Acme", "Guide", "Acme"]


def test_a_declared_index_of_gzip_and_text_sitemaps_is_read(tmp_path):
    children = "".join(
        f"<sitemap><loc>{BASE}{name}</loc></sitemap>" for name in ("1.xml.gz", "2.txt")
    )
    files = {
        "index.html": page("Home"),
        "a.html": page("A"),
        "b.html": page("B"),
        "robots.txt": f"Sitemap: {BASE}all.xml",
        "all.xml": f"<sitemapindex>{children}</sitemapindex>",
        "1.xml.gz": gzip.compress(sitemap(BASE + "a.html").encode()),
        "2.txt": BASE + "b.html",
    }
    result = fingerpost.measure(write_site(tmp_path, files), base_url=BASE, store=None)
    paths = {
        t.case: [e.url.removeprefix(BASE) for e in t.ledger]
        for t in result.trials
        if t.route == "sitemap"
    }
    assert paths["/a.html"] == ["robots.txt", "all.xml", "1.xml.gz", "a.html"]
    assert paths["/b.html"] == ["robots.txt", "all.xml", "2.txt", "b.html"]


@pytest.mark.parametrize("says", ["canonical", "sitemap", "index"])
def test_where_a_folder_will_live_is_inferred(tmp_path, says):
    base = "https://acme.example/docs/"
    canonical = f'<link rel="canonical" href="{base[:-1]}">' if says == "canonical" else ""
    files = {"index.html": page("Home", head=canonical), "guide/a.html": page("A")}
    files |= {"sitemap.xml": sitemap(base + "guide/a.html")} if says == "sitemap" else {}
    files |= {"llms.txt": f"# Acme\n- [A]({base}guide/a.html)"} if says == "index" else {}
    with open_site(write_site(tmp_path, files)) as site:
        assert (site.base_url, site.base_inferred) == (base, True)


def test_a_preview_is_read_as_the_site_that_it_will_become(tmp_path):
    base = "https://acme.example/docs/"
    files = {
        "index.html": page("Home", links=["/docs/a/"]),
        "a/index.html": page("A"),
        "a.md": twin("A"),
    }
    files["llms.txt"] = f"# Acme\n- [A]({base}a.md)"
    with serve_folder(write_site(tmp_path, files)) as server:
        result = fingerpost.measure(server.url, base_url=base, routes="html,llms", store=None)
    assert {entry.url for t in result.trials if t.case == "/a/" for entry in t.ledger} == {
        base + path for path in ("", "a/", "llms.txt", "a.md")
    }


def test_stubs_copies_and_soft_404s_are_not_pages(tmp_path):
    files = {
        "index.html": page(
            "Home", links=["a.html", "old.html", "copy.html", "gone.html", "errors.html"]
        ),
        "a.html": page("A"),
        "copy.html": page("A", head='<link rel="canonical" href="a.html">'),
        "old.html": '<html><meta http-equiv="refresh" content="0; url=a.html">',
        "gone.html": page("Page not found", "Sorry."),
        "errors.html": page("Handling 404 not found errors"),
    }
    with open_site(write_site(tmp_path, files)) as site:
        assert [each.path for each in site.pages] == ["/", "/a.html", "/errors.html"]
        assert site.pages.find(site.base_url + "old.html").path == "/a.html"


def editions(folder, prefixes, with_sitemap=True):
    files, names = {}, ("", "a/", "b/", "c/")
    for prefix in prefixes:
        links = [f"/{prefix}{name}" for name in names] + [f"/{other}" for other in prefixes]
        files |= {
            f"{prefix}{name}index.html": page(
                f"{prefix}{name}",
                f"The same sentence about {name or 'home'} stands in every edition.",
                links,
            )
            for name in names
        }
    urls = [BASE + path.removesuffix("index.html") for path in files]
    files.setdefault("index.html", page("Start", links=[f"/{prefixes[0]}"]))
    return write_site(folder, files | ({"sitemap.xml": sitemap(*urls)} if with_sitemap else {}))


def measured(folder, **options):
    result = fingerpost.measure(folder, base_url=BASE, routes="html", store=None, **options)
    return result.site, sorted(case.id for case in result.cases)


def test_one_language_is_measured_and_the_user_may_choose(tmp_path):
    folder = editions(tmp_path, ["", "de/", "ja/"])
    site, cases = measured(folder)
    assert (site.languages, site.language, cases) == (
        ("en", "de", "ja"),
        "en",
        ["/", "/a/", "/b/", "/c/"],
    )
    assert measured(folder, language="DE")[1] == ["/de/", "/de/a/", "/de/b/", "/de/c/"]
    with pytest.raises(fingerpost.InputError, match="It has en, de, ja"):
        measured(folder, language="fr")


def test_the_version_that_the_home_page_leads_to_is_measured(tmp_path):
    site, cases = measured(editions(tmp_path, ["v2/", "v1/", "next/"]))
    assert (site.version, cases) == ("v2", ["/", "/v2/", "/v2/a/", "/v2/b/", "/v2/c/"])


def test_versions_are_told_apart_without_a_sitemap(tmp_path):
    site, cases = measured(editions(tmp_path, ["", "v1/"], with_sitemap=False))
    assert (site.versions, cases) == (("default", "v1"), ["/", "/a/", "/b/", "/c/"])


def test_release_notes_are_not_versions(tmp_path):
    notes = {
        f"releases/{number}/index.html": page(f"Release {name}")
        for number, name in (("1.0", "one"), ("1.1", "two"))
    }
    site, cases = measured(write_site(tmp_path, {"index.html": page("Home", links=notes), **notes}))
    assert site.versions == () and len(cases) == 3


@pytest.mark.parametrize(("order", "opened"), [("ab", "a.html"), ("ba", "b.html")])
def test_a_copy_is_opened_only_where_the_sitemap_has_it_ahead_of_its_page(tmp_path, order, opened):
    canonical = f'<link rel="canonical" href="{BASE}a.html">'
    files = {
        "index.html": page("Home"),
        "a.html": page("A", links=["index.html"], head=canonical),
        "b.html": page("A", head=canonical),
        "sitemap.xml": sitemap(*(f"{BASE}{name}.html" for name in order)),
    }
    result = fingerpost.measure(write_site(tmp_path, files), base_url=BASE, store=None)
    [trial] = (t for t in result.trials if (t.route, t.case) == ("sitemap", "/a.html"))
    assert trial.succeeded and trial.ledger[-1].url == BASE + opened


def test_a_sitemap_labelled_as_html_is_still_a_sitemap():
    labelled = Reply(
        "<?xml version='1.0'?>" + sitemap("{origin}/"), headers={"content-type": "text/html"}
    )
    with serve({"/": page("Home"), "/sitemap.xml": labelled}) as server:
        assert fingerpost.measure(server.url, store=None).routes["sitemap"].successes == 1


def test_child_indexes_without_end_are_cut_at_the_limit_and_named():
    def deeper(path, _):
        return "# Index\n- [More](more/llms.txt)\n" if path.endswith("llms.txt") else Reply("", 404)

    with serve({"/": page("Home")}, deeper) as server:
        result = fingerpost.measure(server.url, store=None)
    assert result.probe.found["llms.txt"].note == "with 5 child indexes"
    assert "/" + "more/" * 7 + "llms.txt" not in server.paths
    assert "nested more than 5 deep" in result.notes[0]
