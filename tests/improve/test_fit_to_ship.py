"""Where a guess could be wrong, the indexes take the plain way."""

import pytest

from fingerpost.formats.html import parse_tree
from fingerpost.generation.bundle import has_own_words
from fingerpost.generation.edits.arranging import shorten_root
from fingerpost.generation.edits.draft import IndexDraft
from fingerpost.generation.edits.pages import add_missing_pages
from fingerpost.generation.menus import read_menus
from fingerpost.generation.names import humanise
from fingerpost.generation.selection import select_pages
from fingerpost.jobs.generate.workflow import generate
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, index_of, outline
from tests.generate.kinds import built, html, links, prose
from tests.generate.test_editions import edition
from tests.improve.test_in_place import grouped_menu, root_of, run
from tests.sites import BASE, write_site

PAGES = {f"/{name.lower()}/": name for name in ("Install", "Upgrade", "Queues", "Workers", "Logs")}


def entries(*titles):
    return "".join(f"- [{title}]({BASE}{title.lower()}/)\n" for title in titles)


def added(site, index):
    with open_site(site) as opened:
        return add_missing_pages(opened, IndexDraft({BASE + "llms.txt": index})).draft.root


def test_a_page_joins_no_list_whose_heading_may_be_untrue_of_it(tmp_path):
    index = f"# Acme\n\n## Tutorials\n\n{entries('Install', 'Upgrade', 'Queues')}"
    assert list(outline(added(docs(tmp_path, PAGES), index)).items()) == [
        ("Tutorials", ["Install", "Upgrade", "Queues"]),
        ("Other pages", ["Welcome", "Workers", "Logs"]),
    ]


def test_a_group_that_the_owner_divides_gets_its_new_pages_under_no_subheading(tmp_path):
    menu = grouped_menu({"Guides": PAGES.items(), "More": [("/", "Home")]})
    parts = f"### Setup\n\n{entries('Install')}\n### Jobs\n\n{entries('Queues', 'Workers')}"
    text = added(docs(tmp_path, PAGES, menu=menu), f"# Acme\n\n## Guides\n\n{parts}").text
    assert f"## Guides\n\n{entries('Upgrade', 'Logs')}\n{parts}" in text


def test_an_index_that_is_a_whole_manual_loses_no_item(tmp_path):
    see = f"See also:\n\n{entries('Install', 'Queues')}"
    chapters = "".join(f"## Part {n}\n\n{'Some words. ' * 250}\n\n{see}\n" for n in range(8))
    index = f"# Acme\n\n{chapters}## End\n\n- [Fax]({BASE}fax/): no longer sold\n"
    run(site := docs(tmp_path, PAGES, {"llms.txt": index}))

    text = (site / "llms.txt").read_text().replace("index.md", "")
    assert text.startswith(f"# Acme\n\n{chapters}## End\n\n- Fax: no longer sold\n")
    assert root_of(site)["Other pages"] == ["Welcome", "Upgrade", "Workers", "Logs"]


def test_an_entry_that_the_owner_lists_twice_and_its_description_stay(tmp_path):
    line = f"- [Install]({BASE}install/index.md): Install\n"
    index = f"# Acme\n\n## Start\n\n{line}\n## Running\n\n{line}"
    run(site := docs(tmp_path, PAGES, {"llms.txt": index}))
    assert (site / "llms.txt").read_text().count(line) == 2


def test_lists_that_stand_among_sentences_stay_there(tmp_path):
    one, other = (entries(*(f"Page-{a}-{n}" for n in range(8))) for a in "ab")
    text = f"# Acme\n\n## Start\n\n{one}\nAnd then these:\n\n{other}\n## More\n\n{one}"
    with open_site(docs(tmp_path, PAGES)) as site:
        assert shorten_root(site, IndexDraft({BASE + "llms.txt": text}), lambda _: True) is None


@pytest.mark.parametrize(("folder", "lang"), [("/ko/", "ko"), ("/1.0/", "en")])
def test_an_edition_that_no_page_links_to_gets_an_index(tmp_path, folder, lang):
    hidden = {f"{path[1:]}index.html": page for path, page in edition(folder, lang).items()}
    site = write_site(tmp_path, built(BASE, edition("/")) | hidden)
    run(site)
    assert f"({BASE}{folder[1:]}llms.txt)" in (site / "llms.txt").read_text()
    assert f"({BASE}{folder[1:]}queues/index.md)" in (site / folder[1:] / "llms.txt").read_text()


def test_leftovers_are_listed_only_where_a_page_links_to_them(tmp_path):
    odd = {"/markdown-page/": "Sample", "/SUMMARY/": "SUMMARY", "/old/": "Moved", "/blank/": "Art"}
    odd["/ISSUE_TEMPLATE/"] = "Report a bug"
    files = {
        "old/index.html": doc("Moved", main="<h1>Moved</h1><p>It is in the guide now.</p>"),
        "blank/index.html": doc("Art", main="<h1>Art</h1>"),
    }
    menu = f"<nav>{links([('Testing', '/test/')])}</nav>"
    site = docs(tmp_path, odd | {"/test/": "Testing"}, files, menu)
    assert outline(index_of(site)) == {"Pages": ["Welcome", "Testing"]}
    candidate = run(site).routes["candidate"]
    assert candidate.successes == candidate.cases


@pytest.mark.parametrize(
    ("path", "tag", "heading", "label", "title"),
    [
        ("/faq/", "FAQ | Job queues", "FAQ | Job queues", "FAQ", "FAQ"),
        ("/gethelp/", "gethelp", "", "Getting help", "Getting help"),
        ("/tools/", "Overview", "Tools", "Overview", "Tools"),
        ("/changelog/", "[1.2.0] - 2031-01-05", "[1.2.0] - 2031-01-05", "Changes", "Changelog"),
    ],
)
def test_a_title_names_its_page(tmp_path, path, tag, heading, label, title):
    menu = f"<nav>{links([*((t, p) for p, t in PAGES.items()), (label, path)])}</nav>"
    page = doc(tag, menu, main=f"<h1>{heading}</h1>" * bool(heading) + prose(path))
    site = docs(tmp_path, PAGES, {f"{path[1:]}index.html": page}, menu)
    assert index_of(site).entries[-1].title == title


@pytest.mark.parametrize(
    "opening",
    ["Note: this page is copied every night.", "Install it with one of these commands:"],
)
def test_neither_an_aside_nor_half_a_sentence_describes_a_page(tmp_path, opening):
    page = doc("Logs", main=f"<h1>Logs</h1><pre>acme logs</pre><p>{opening}</p>")
    lines = "".join(f"- [{t}]({BASE}{p[1:]}): All about it\n" for p, t in list(PAGES.items())[:4])
    root = added(docs(tmp_path, PAGES, {"logs/index.html": page}), f"# Acme\n\n## Docs\n\n{lines}")
    assert f"- [Logs]({BASE}logs/)\n" in root.text


def test_a_switcher_names_no_section_and_our_heading_is_in_the_sites_language(tmp_path):
    switcher = grouped_menu({"🇩🇪 DE": [("/install/", "Hier")], "Hilfe": [("/logs/", "Logs")]})
    pages = {
        p: html(t, f"<h1>{t}</h1>{prose(p)}", menu=switcher, lang="de") for p, t in PAGES.items()
    }
    home = html("Acme", prose("home"), menu=switcher, lang="de")
    assert list(outline(index_of(write_site(tmp_path, built(BASE, {"/": home, **pages}))))) == [
        "Seiten",
        "Hilfe",
        "Weitere Seiten",
    ]


def test_a_sidebars_order_counts_for_more_than_a_short_menus(tmp_path):
    home = doc("Acme", f"<nav>{links([('Workers', '/workers/')])}</nav>")
    index = index_of(docs(tmp_path, PAGES, {"index.html": home}))
    assert [entry.title for entry in index.entries[1:]] == list(PAGES.values())


def test_a_child_index_stands_under_its_own_name_in_the_menus_order(tmp_path):
    groups = {
        name: [(f"/{name}/page-{n}/", f"{name} page {n}") for n in range(size)]
        for name, size in (("Start", 3), ("Guides", 70), ("Hosting", 3), ("Reference", 70))
    }
    pages = dict(pair for group in groups.values() for pair in group)
    text = generate(docs(tmp_path, pages, menu=grouped_menu(groups)), out="out").text
    headings = [line[3:] for line in text.split("\n") if line.startswith("## ")]
    assert headings == ["Overview", *groups]
    assert f"## Guides\n\n- [Guides]({BASE}Guides/llms.txt): Guides page 0," in text


def test_a_folders_name_keeps_its_abbreviations():
    assert [humanise(name) for name in ("api-reference", "client_sdks", "rapid")] == [
        "API reference",
        "Client SDKs",
        "Rapid",
    ]


@pytest.mark.parametrize(
    "meta", ["Acme Version: 2 Acme runs your jobs in order, and", "Acme runs your jobs in ..."]
)
def test_a_summary_is_whole_sentences_and_no_scrap_of_the_page(tmp_path, meta):
    said = "Acme runs your jobs in order, and never loses one."
    main = f"<h1>Acme</h1><p>Version: 2</p><p>{said} Its features include</p>"
    home = doc("Acme", head=f'<meta name="description" content="{meta}">', main=main)
    assert index_of(docs(tmp_path, PAGES, {"index.html": home})).summary == said


def test_a_caption_over_the_whole_menu_names_no_section(tmp_path):
    start, running = (dict(pairs) for pairs in ([*PAGES.items()][:2], [*PAGES.items()][2:]))
    inner = grouped_menu({"Start": start.items(), "Running": running.items()})[5:-6]
    menu = f"<nav><a href='/'>Acme</a><ul><li>Sitemap{inner}</ul></nav>"
    assert list(outline(index_of(docs(tmp_path, PAGES, menu=menu)))) == [
        "Overview",
        "Start",
        "Running",
    ]


def test_a_front_page_stands_under_its_own_group_and_a_store_of_files_names_none(tmp_path):
    parts = {
        part: [(f"/api/{part}/{n}/", f"{part} {n}") for n in range(7)] for part in ("Jobs", "Logs")
    }
    inner = grouped_menu(parts)[5:-6].replace("Logs<", "Logs&amp;lt;T&amp;gt;<", 1)
    menu = f"<nav><ul><li><a href='/api/'>API</a>{inner}<li>More{links([('Help', '/help/')])}</nav>"
    kept = {"/_static/a/": "Kites", "/_static/b/": "Sails", "/help/": "Help", "/api/": "API"}
    kept |= dict(parts["Jobs"] + parts["Logs"])
    see = "<p>See <a href='/_static/a/'>this</a> and <a href='/_static/b/'>that</a>.</p>"
    files = {"help/index.html": doc("Help", menu, main=f"<h1>Help</h1>{prose('help', 2)}{see}")}
    found = outline(index_of(docs(tmp_path, kept, files, menu=menu)))
    assert list(found) == ["Overview", "API", "API: Jobs", "API: Logs<T>", "More", "Other pages"]
    assert (found["API"], found["Other pages"]) == (["API"], ["Kites", "Sails"])


def test_a_front_page_and_its_namesake_get_no_empty_prefix(tmp_path):
    pages = {"/setup/": "Setup", "/setup/steps/": "Setup", "/setup/logs/": "Logs"}
    titles = [entry.title for entry in index_of(docs(tmp_path, pages)).entries]
    assert titles == ["Welcome", "Setup", "Setup (steps)", "Logs"]


def test_many_small_groups_of_an_owners_list_each_keep_their_name(tmp_path):
    sizes = {"start": 8, "tools": 8, "api": 9, "hosting": 8}
    pages = {f"/{name}/page-{n}/": f"The {name} {n}" for name in sizes for n in range(sizes[name])}
    lines = "".join(f"- [{title}]({BASE}{path[1:]})\n" for path, title in pages.items())
    draft = IndexDraft({BASE + "llms.txt": f"# Acme\n\n## Pages\n\n{lines}"})
    with open_site(docs(tmp_path, pages, menu="")) as site:
        root = shorten_root(site, draft, lambda _: True).draft.root
    assert outline(root) == {"Pages": [*[*pages.values()][:8], "Tools", "API", "Hosting"]}


#: The list that opens a file, which never moves.
OPENING = f"## Start\n\n- [Install]({BASE}install/)\n- [Upgrade]({BASE}upgrade/)\n\n"


def shortened(tmp_path, text, pages=PAGES):
    with open_site(docs(tmp_path, pages, menu="")) as site:
        draft = IndexDraft({BASE + "llms.txt": text})
        return shorten_root(site, draft, lambda _: True).draft


def listed(folder, count=8):
    return "".join(f"- [Page {n}]({BASE}{folder}/page-{n}/)\n" for n in range(count))


@pytest.mark.parametrize("robots", ["", "User-agent: *\nDisallow: /llms-full.txt\n"])
@pytest.mark.parametrize(
    ("theirs", "stays"),
    [
        ("# Acme\n\nNever retry a payment.\n", True),
        ("<p>Never retry.</p>", True),
        ("# Acme\n", False),
    ],
)
def test_a_new_bundle_is_tried_only_where_no_word_would_be_lost(tmp_path, theirs, stays, robots):
    result = run(docs(tmp_path, PAGES, {"llms-full.txt": theirs, "robots.txt": robots}))
    assert any(edit.kind == "write-bundle" for edit in result.edits) is not stays


def test_a_copy_of_a_page_has_no_words_of_its_own_whatever_its_addresses():
    site = (
        "# Jobs\n\nSource: https://a.example/jobs/\n\nSee [the *logs*](https://a.example/logs/).\n"
    )
    copy = "## Jobs\nURL: /jobs.md\n\n---\nSee [the logs](../logs.md).\n"
    assert not has_own_words(copy, site)
    assert has_own_words(copy + "Ask first.\n", site)


def test_lists_that_others_stand_among_keep_their_own_names(tmp_path):
    names = ("Guide: Start", "Guide: Run", "Queues", "Guide: Tune", "Guide: Ship")
    text = "# Acme\n" + "".join(f"\n## {name}\n\n{listed(n)}" for n, name in enumerate(names))
    _, *moved = outline(shortened(tmp_path, text).root).items()
    assert moved == [(name, [name]) for name in names[1:]]


def test_a_groups_front_page_goes_into_the_child_that_has_the_group(tmp_path):
    parts = f"## Jobs: Read\n\n{listed('read')}\n## Jobs: Write\n\n{listed('write')}"
    text = f"# Acme\n\n{OPENING}## API: Jobs\n\n{entries('Jobs')}\n{parts}"
    text += f"\n## Logs\n\n{listed('logs')}"
    root, jobs, _ = shortened(tmp_path, text).indexes
    assert outline(root) == {"Start": ["Install", "Upgrade"], "Jobs": ["Jobs"], "Logs": ["Logs"]}
    assert (jobs.entries[0].title, root.entries[2].description[:12]) == ("Jobs", "Read, Write,")


def test_no_two_children_have_one_title(tmp_path):
    def section(name):
        parts = (f"\n### {part}\n\n{listed(name + part, 100)}" for part in ("Guides", name[:2]))
        return f"\n## {name}\n" + "".join(parts)

    draft = shortened(tmp_path, "# Acme\n" + section("Cloud") + section("Server"))
    titles = [index.title for index in draft.indexes]
    assert titles[1::2] == ["Acme: Cloud: Guides", "Acme: Server: Guides"]


def test_a_childs_file_is_named_for_no_folder_that_has_only_some_of_it(tmp_path):
    text = f"# Acme\n\n{OPENING}## 指南\n\n{listed('kit/jobs')}{listed('kit/logs', 3)}"
    text += f"\n## B\n\n{listed('b')}"
    assert shortened(tmp_path, text).indexes[1].url == BASE + "kit-llms.txt"


def test_loose_pages_stay_in_the_root_however_many(tmp_path):
    loose = [f"Topic-{n}" for n in range(30)]
    text = f"# Acme\n\n## Docs\n\n{entries(*loose)}\n### API\n\n{listed('api')}"
    assert outline(shortened(tmp_path / "a", text).root) == {"Docs": [*loose, "API"]}


@pytest.mark.parametrize("name", ["Home", "首页", "🏠 Startseite", "Acme"])
def test_no_section_is_named_as_the_home_page_or_the_site(tmp_path, name):
    pairs = [*PAGES.items()]
    demo = {"/demo/": name, "/demo/kites/": "Kites", "/demo/sails/": "Sails"}
    menu = grouped_menu({name: pairs[:2], "Running": pairs[2:]})
    files = {
        "index.html": doc("Welcome", menu, main=f"{prose('/', 2)}{links([('Try', '/demo/')])}")
    }
    found = outline(index_of(docs(tmp_path, PAGES | demo, files, menu)))
    assert list(found) == ["Pages", "Running", "Demo"]


@pytest.mark.parametrize(
    "main",
    [
        "<h2><a href='/install/'>Recent posts</a></h2><h2>Tags</h2>",
        "<h2>Reading</h2><p>These functions read the logs of one job.</p><h2>Writing</h2>",
        "<p>You can also edit the file and open a request.</p>",
    ],
)
def test_neither_headings_nor_one_parts_words_describe_a_page(tmp_path, main):
    page = doc("Logs", main=f"<h1>Logs</h1>{main}")
    lines = "".join(f"- [{t}]({BASE}{p[1:]}): All about it\n" for p, t in list(PAGES.items())[:4])
    root = added(docs(tmp_path, PAGES, {"logs/index.html": page}), f"# Acme\n\n## Docs\n\n{lines}")
    assert f"- [Logs]({BASE}logs/)\n" in root.text


def test_a_page_that_a_menu_has_twice_goes_by_its_folder(tmp_path):
    core, extra = ([(f"/{g}/{n}/", f"{g} {n}") for n in range(3)] for g in ("core", "extra"))
    menu = grouped_menu({"Extra": extra + core, "Core": core})
    found = outline(index_of(docs(tmp_path, dict(core + extra), menu=menu)))
    assert found["Core"] == ["core 0", "core 1", "core 2"]


def test_a_folders_front_page_comes_first_though_no_menu_has_it(tmp_path):
    pages = {"/jobs/add/": "Add", "/jobs/stop/": "Stop", "/logs/": "Logs"}
    menu = f"<nav>{links((title, path) for path, title in pages.items())}</nav>"
    site = docs(tmp_path, pages | {"/jobs/": "Jobs"}, menu=menu)
    assert outline(index_of(site))["Jobs"] == ["Jobs", "Add", "Stop"]
    index = f"# Acme\n\n## Jobs\n\n- [Add]({BASE}jobs/add/)\n- [Stop]({BASE}jobs/stop/)\n"
    assert outline(added(site, index))["Jobs"] == ["Jobs", "Add", "Stop"]


def test_a_summary_is_not_cut_short_of_its_sentences_end(tmp_path):
    said = "Acme runs " + "long and " * 22 + "short jobs."
    home = doc("Acme", main=f"<h1>Acme</h1><p>{said} It is free.</p>")
    assert index_of(docs(tmp_path, PAGES, {"index.html": home})).summary == said


def test_an_edition_that_robots_are_kept_from_is_not_linked(tmp_path):
    old = {f"{path[1:]}index.html": page for path, page in edition("/1.0/", "en").items()}
    robots = {"robots.txt": "User-agent: *\nDisallow: /1.\n"}
    run(site := write_site(tmp_path, built(BASE, edition("/")) | old | robots))
    assert "/1.0/" not in (site / "llms.txt").read_text()


@pytest.mark.parametrize(
    ("path", "is_listed"),
    [
        ("/htmlcov/", False),
        ("/htmlcov/jobs_py/", False),
        ("/coverage/lcov-report/jobs/", False),
        ("/api/jobs_8h_source/", False),
        ("/src/acme/lib.rs/", False),
        ("/api/src-html/acme/Job/", False),
        ("/coverage/", True),
        ("/api/jobs_8h/", True),
        ("/guide/open_source/", True),
        ("/src/layout/", True),
    ],
)
def test_source_listings_and_coverage_reports_are_not_listed(tmp_path, path, is_listed):
    titles = [entry.title for entry in index_of(docs(tmp_path, PAGES | {path: "Kites"})).entries]
    assert ("Kites" in titles) is is_listed


def test_numbered_dummies_are_not_listed_but_a_test_with_its_own_text_is(tmp_path):
    dummies = {f"/test/{n}/": f"Test {n}" for n in range(3)}
    files = {f"{p[1:]}index.html": doc(t, main=f"<h1>{t}</h1><p>x</p>") for p, t in dummies.items()}
    with open_site(docs(tmp_path, PAGES | dummies | {"/test/9/": "Load"}, files)) as site:
        assert select_pages(site).left_out == {"files for tools and tests": [*dummies]}


def test_a_language_switcher_is_no_part_of_a_menu():
    switcher = "<div class=language-switcher><a href=/dev/>EN</a><a href=/tw/dev/>繁中</a></div>"
    html = (
        f"<nav><a href=/>Home</a><a href=/docs/>Docs</a>{switcher}</nav><main><h1>Dev</h1></main>"
    )
    assert [link.label for link in read_menus(parse_tree(html), f"{BASE}dev/")[0]] == [
        "Home",
        "Docs",
    ]
