"""Which languages and versions a site has, which folders are one, and which is read."""

import json

import pytest

import fingerpost
from fingerpost.core.options import SiteOptions
from fingerpost.formats.versions import parse_versions
from fingerpost.site.opening import open_site
from tests.sites import BASE, page, sitemap, twin, write_site

NAMES = ["alpha", "bravo", "charlie"]


def tree(folder, mark="", names=NAMES, language="en", head=lambda name: "", links=()):
    """`mark` makes its words differ from another tree's."""
    menu = [*(f"{name}.html" for name in names), *links]
    return {
        f"{folder}{name}.html": page(f"{name} {mark}", links=menu, head=head(name)).replace(
            '"en"', f'"{language}"'
        )
        for name in ("index", *names)
    }


def index(folder, ending=".html", names=NAMES):
    entries = "".join(f"- [{name}]({BASE}{folder}{name}{ending})\n" for name in names)
    return f"# Acme\n\n## Docs\n\n{entries}"


def moved(target):
    return f'<html><head><meta http-equiv="refresh" content="0; url={target}"></head></html>'


def measure(folder, **options):
    return fingerpost.measure(folder, base_url=BASE, routes="html,llms", store=None, **options)


def folders(result):
    return {case.page.removeprefix(BASE).rpartition("/")[0] for case in result.cases}


def reached(result):
    return [route.successes for route in result.routes.values()]


def left_out(result):
    return {url.removeprefix(BASE): e.reason for e in result.site.left_out for url in e.urls}


@pytest.fixture
def aliased(tmp_path):
    """`latest` is a link to `3.x`, and the pages from before there were versions remain."""
    home = (
        f"<html><head><style>{' ' * 5000}</style><script>location.replace('latest/')</script>"
        '<noscript><meta http-equiv="refresh" content="0; url=latest/"></noscript></head></html>'
    )
    versions = [{"version": "3.x", "aliases": ["latest"]}, {"version": "2.x", "aliases": []}]
    files = tree("", "stale") | tree("2.x/", "two") | tree("3.x/", "three")
    files |= {
        "index.html": home,
        "sitemap.xml": sitemap(*(f"{BASE}{name}.html" for name in NAMES)),
        "3.x/unlinked.html": page("Unlinked"),
        "3.x/sitemap.xml": sitemap(f"{BASE}3.x/unlinked.html"),
        "about.html": page("About"),
        "versions.json": json.dumps(versions),
        "llms.txt": index("3.x/") + "- [About](/about.html)\n",
    }
    (write_site(tmp_path, files) / "latest").symlink_to("3.x")
    return tmp_path


@pytest.mark.parametrize(
    ("asked", "read"), [(None, "latest"), ("latest", "latest"), ("3.x", "3.x")]
)
def test_an_alias_and_its_version_are_one_edition(aliased, asked, read):
    result = measure(aliased, docs_version=asked)

    assert (result.site.versions, result.site.version) == (("2.x", read), read)
    assert folders(result) == {read, ""}
    assert reached(result) == [4, 4]
    assert f"{BASE}{read}/unlinked.html" in {case.page for case in result.cases}
    assert left_out(result)["alpha.html"] == "lie outside the versions' folders"


def test_check_reads_the_edition_that_measure_does(aliased):
    rules = {finding.rule for finding in fingerpost.check(aliased, base_url=BASE).findings}
    assert "wrong-version" not in rules


def test_a_version_that_only_the_list_names_can_be_read_and_is_said_to_lack_an_index(aliased):
    result = measure(aliased)
    assert "1 other version has no llms.txt: 2.x." in result.notes
    assert {e.name: e.aliases for e in result.site.editions} == {
        "latest": (f"{BASE}3.x/",),
        "2.x": (),
    }

    with open_site(aliased, SiteOptions(base_url=BASE)) as site:
        old = site.as_edition(next(e for e in site.editions.listed if not e.chosen))
        assert {each.path for each in old.pages} >= {"/2.x/", "/2.x/alpha.html"}
        assert not any("latest" in each.path for each in old.pages)


def test_twins_behind_an_alias_are_the_pages_own(tmp_path):
    def head(name):
        return f'<link rel="alternate" type="text/markdown" href="/v1.8.0/{name}.md">'

    files = tree("stable/", head=head, links=["/v1.7.0/alpha.html"]) | tree("v1.7.0/", "old")
    files |= {f"v1.8.0/{name}.md": twin(f"{name} ") for name in NAMES}
    write_site(
        tmp_path, files | {"index.html": moved("stable/"), "llms.txt": index("v1.8.0/", ".md")}
    )

    result = measure(tmp_path)

    assert (result.site.versions, folders(result)) == (("stable", "v1.7.0"), {"stable"})
    assert result.routes["llms"].successes == 3
    with open_site(tmp_path, SiteOptions(base_url=BASE)) as site:
        assert site.twins[f"{BASE}stable/alpha.html"].url == f"{BASE}v1.8.0/alpha.md"


@pytest.mark.parametrize(("mark", "successes"), [("", 4), ("old", 0)])
def test_a_copy_is_an_alias_and_an_older_version_is_not(tmp_path, mark, successes):
    files = tree("stable/") | tree("v2.1/", mark, links=["index.html"])
    write_site(tmp_path, files | {"index.html": moved("stable/"), "llms.txt": index("v2.1/")})
    assert measure(tmp_path).routes["llms"].successes == successes


def test_numbered_folders_of_any_name_that_repeat_the_version_are_versions(tmp_path):
    files = tree("stable/", links=["/branch-3.9/alpha.html", "/tutorial-2/one.html"])
    files |= tree("branch-3.9/", "old") | tree("tutorial-2/", "t", ["one", "two"])
    result = measure(write_site(tmp_path, files | {"index.html": moved("stable/")}))
    assert result.site.versions == ("branch-3.9", "stable")
    assert folders(result) == {"stable", "tutorial-2"}


def test_the_home_page_may_lead_to_a_version_of_any_name(tmp_path):
    old = tree("", "old", [*NAMES, *(f"gone{letter}" for letter in "abcdefg")])
    files = old | tree("newest/", links=["/main/"]) | tree("main/", "next")
    files |= {"index.html": moved("newest/"), "sitemap.xml": sitemap(*(BASE + p for p in old))}
    result = measure(write_site(tmp_path, files))
    assert (result.site.versions, folders(result)) == (("main", "newest"), {"newest"})


def test_a_preview_with_its_own_index_is_another_edition(tmp_path):
    files = tree("", links=["/insiders/"]) | tree("insiders/", "soon")
    files["llms.txt"] = index("") + "- [Insiders](/insiders/llms.txt)\n"
    files["insiders/llms.txt"] = index("insiders/")
    write_site(tmp_path, files)

    assert folders(measure(tmp_path)) == {""}
    assert folders(measure(tmp_path, docs_version="insiders")) == {"insiders"}


def test_translations_with_translated_addresses_are_told_by_their_language(tmp_path):
    german = tree("de/", "de", ["eins", "zwei"], "de")
    paths = [*tree(""), *german]
    files = tree("") | german | {"sitemap.xml": sitemap(*(BASE + path for path in paths))}
    write_site(tmp_path, files | {"llms.txt": index("")})

    result = measure(tmp_path)

    assert (result.site.languages, folders(result)) == (("en", "de"), {""})
    assert "1 other language has no llms.txt: de." in result.notes
    assert folders(measure(tmp_path, language="de")) == {"de"}


def test_translations_with_no_folder_are_told_by_their_language(tmp_path):
    files = tree("", "de", ["eins", "zwei"], "de") | tree("", links=["eins.html"])
    write_site(tmp_path, files)

    result = measure(tmp_path)

    assert (result.site.languages, len(result.cases)) == (("en", "de"), 4)
    assert left_out(result)["eins.html"] == "are translations"
    assert [case.id for case in measure(tmp_path, language="de").cases] == [
        "/eins.html",
        "/zwei.html",
    ]


def test_an_index_in_one_other_language_is_measured_on_that_language(tmp_path):
    files = tree("", "ja", language="ja", links=["/en/"]) | tree("en/")
    result = measure(write_site(tmp_path, files | {"llms.txt": index("en/")}))

    assert (result.site.language, reached(result)) == ("en", [4, 3])
    assert any("lists only the language en" in note for note in result.notes)


def test_indexes_below_an_empty_root_are_named(tmp_path):
    files = tree("docs/") | {
        "index.html": page("Home", links=["docs/"]),
        "docs/llms.txt": index("docs/"),
    }
    (finding,) = fingerpost.check(write_site(tmp_path, files), base_url=BASE).findings
    assert "there is one further in: /docs/llms.txt" in finding.message


def test_an_index_in_the_version_alone_is_measured_and_said_not_to_be_at_the_root(tmp_path):
    files = tree("main/") | {"index.html": moved("main/"), "main/llms.txt": index("main/")}
    result = measure(write_site(tmp_path, files))
    assert any("no llms.txt at the site's root" in note for note in result.notes)


@pytest.mark.parametrize(
    ("text", "versions"),
    [
        (
            '[{"version": "0.3", "url": "/stable/"}, {"version": "dev"}]',
            [("stable", ("0.3",)), ("dev", ())],
        ),
        ('var DOC_VERSIONS = [\n "stable",\n "v1.2",\n];', [("stable", ()), ("v1.2", ())]),
        ('["1.0", "../x", 3, {"version": null, "aliases": ["a"]}]', [("1.0", ())]),
        ('{"Versions": [{"Version": "2", "ALIASES": ["Latest"]}]}', [("2", ("Latest",))]),
        ('{"name": "acme"}', []),
        ("[" * 5000, []),
    ],
    ids=range(6),
)
def test_lists_of_versions_are_read_in_each_form(text, versions):
    assert parse_versions(text, BASE + "versions.json") == versions


def test_measure_names_a_list_of_versions_that_is_not_json(tmp_path):
    files = tree("v1/", "one") | tree("v2/", "two") | {"versions.json": '["v2", "v1",]'}
    files["index.html"] = page("Home", links=["/v2/", "/v1/"])

    notes = fingerpost.measure(write_site(tmp_path, files), store=None).notes

    assert sum("/versions.json is not valid JSON" in note for note in notes) == 1


def test_a_version_that_is_typed_as_a_number_keeps_its_digits():
    assert parse_versions('[{"version": 1.10}]', BASE + "versions.json") == [("1.10", ())]


@pytest.mark.parametrize("odd", ["next", "cs"])
def test_one_framework_among_others_is_no_edition_whatever_its_name(tmp_path, odd):
    names = [odd, "react", "go"]
    files = tree("", links=[f"/{name}/" for name in names])
    for name in names:
        files |= tree(f"{name}/", name)

    result = measure(write_site(tmp_path, files))

    assert (result.site.editions, result.site.pages) == ((), 16)


@pytest.mark.parametrize(("mark", "successes"), [("", 3), ("as it once was", 0)])
def test_listed_pages_outside_the_versions_count_where_they_are_current(tmp_path, mark, successes):
    files = tree("", mark) | tree("v2/") | {"index.html": moved("v2/"), "llms.txt": index("")}
    files["sitemap.xml"] = sitemap(*(f"{BASE}{name}.html" for name in NAMES))

    result = measure(write_site(tmp_path, files))

    assert (result.site.version, result.site.pages) == ("v2", 4)
    assert result.routes["llms"].successes == successes
