"""A name or a place of ours needs two signs that agree. Else it is one that cannot be wrong."""

import pytest

from fingerpost.core.errors import InputError
from fingerpost.formats.html import parse_tree
from fingerpost.formats.llms_txt import parse_llms_txt
from fingerpost.generation.edits.arranging import shorten_root
from fingerpost.generation.edits.intact import only_adds, only_moves
from fingerpost.generation.menus import read_menus
from fingerpost.jobs.improve.index_edits import live_draft
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, index_of, outline
from tests.generate.kinds import built, html, links, prose
from tests.improve.test_fit_to_ship import OPENING
from tests.improve.test_in_place import grouped_menu, indexes, root_of, run
from tests.sites import BASE, write_site

TOPICS = {"/install/": "Install", "/queues/": "Queues", "/retries/": "Retries", "/logs/": "Logs"}
MENU = f"<nav>{links((title, path) for path, title in TOPICS.items())}</nav>"


def site_of(folder, pages, files=()):
    return write_site(folder, built(BASE, pages) | dict(files))


def topics(menu=MENU):
    return {path: doc(title, menu) for path, title in TOPICS.items()}


def parsed(text):
    return parse_llms_txt(text, BASE + "llms.txt")


def test_a_folders_word_names_a_section_as_its_pages_spell_it(tmp_path):
    titles = {"/guides/a/": "Queues", "/guides/b/": "Retries", "/xq/a/": "Logs", "/xq/b/": "Keys"}
    titles |= {"/graphql/a/": "GraphQL queries", "/graphql/b/": "Mutations"}
    assert outline(index_of(docs(tmp_path, titles, menu=""))) == {
        "Overview": ["Welcome"],
        "GraphQL": ["GraphQL queries", "Mutations"],
        "Guides": ["Queues", "Retries"],
        "Xq": ["Logs", "Keys"],
    }


def test_the_tab_that_is_current_in_a_folder_names_it_in_the_sites_language(tmp_path):
    titles = {"/guide/a/": "安装", "/guide/b/": "队列", "/deploy/a/": "集群", "/deploy/b/": "容器"}
    pages = {}
    for path, title in {"/": "欢迎", **titles}.items():
        tabs = "".join(
            f'<a class="{"active" * (folder in path)}" href="{folder}a/">{name}</a>'
            for folder, name in (("/guide/", "指南"), ("/deploy/", "部署"))
        )
        pages[path] = doc(title, f"<header>{tabs}</header>")
    assert list(outline(index_of(site_of(tmp_path, pages)))) == ["概览", "指南", "部署"]


def test_a_group_that_none_of_its_pages_shows_is_no_section(tmp_path):
    pairs = list(TOPICS.items())
    box = grouped_menu({"Popular now": pairs[:2], "Staff picks": pairs[2:]})
    found = outline(index_of(site_of(tmp_path, {"/": doc("Welcome", box), **topics("")})))
    assert found == {"Pages": ["Welcome", *TOPICS.values()]}


def test_the_home_pages_headings_do_not_group_the_pages_of_a_flat_menu(tmp_path):
    pairs = [(title, path) for path, title in TOPICS.items()]
    main = (
        f"<h1>Welcome</h1><h2>What you get</h2>{links(pairs[:2])}<h2>Go on</h2>{links(pairs[2:])}"
    )
    site = site_of(tmp_path, {"/": doc("Welcome", MENU, main=main), **topics()})
    assert list(outline(index_of(site))) == ["Pages"]


def test_a_count_in_a_badge_is_no_part_of_a_label():
    page = '<nav><a href="/reports/">Reports <span class="badge">9</span></a></nav>'
    assert read_menus(parse_tree(page), BASE)[0][0].label == "Reports"


@pytest.mark.parametrize(("logo", "name"), [("Zeno", "Zeno"), ("", "docs.example.com")])
def test_a_slogan_is_not_the_sites_name(tmp_path, logo, name):
    menu = f'<header><a href="/">{logo}</a></header>{MENU}'
    pages = {
        path: html(
            f"{title} | Jobs that never get lost", f"<h1>{title}</h1>{prose(path)}", menu=menu
        )
        for path, title in {"/": "Welcome", **TOPICS}.items()
    }
    assert index_of(site_of(tmp_path, pages)).title == name


def test_a_demo_app_and_a_coverage_report_are_not_listed_but_a_page_about_a_demo_is(tmp_path):
    more = [("Chat", "/demo/chat/"), ("Tour", "/demo/tour/"), ("Report", "/report/")]
    report = "<h1>All files</h1><p>Press n or j to go to the next uncovered block.</p>"
    pages = {"/": doc("Welcome", MENU + links(more)), **topics(), "/demo/tour/": doc("Tour", MENU)}
    pages |= {"/demo/chat/": doc("Chat"), "/report/": doc("All files", main=report)}
    listed = {entry.title for entry in index_of(site_of(tmp_path, pages)).entries}
    assert listed == {"Welcome", "Tour", *TOPICS.values()}


def test_a_folders_front_page_joins_no_list_of_some_of_its_pages(tmp_path):
    titles = {"/api/": "Package index"} | {f"/api/{n}/": n for n in ("get", "put", "list")}
    own = "".join(f"- [{title}]({BASE}{path[1:]})\n" for path, title in [*titles.items()][1:2])
    run(site := docs(tmp_path, titles, {"llms.txt": f"# Acme\n\n## Queries\n\n{own}"}))
    assert root_of(site)["Queries"] == ["get"]


def test_a_page_in_no_group_joins_the_list_that_has_its_title(tmp_path):
    own = (
        f"# Acme\n\n## Queues\n\n- [Logs]({BASE}logs/)\n\n## Setup\n\n- [Install]({BASE}install/)\n"
    )
    run(site := docs(tmp_path, TOPICS, {"llms.txt": own}))
    assert sorted(root_of(site)["Queues"]) == ["Logs", "Queues"]


def test_pages_listed_at_a_former_address_are_not_listed_twice(tmp_path):
    own = "".join(f"- [{t}](https://acme.example.org/jobs{p}): Ours\n" for p, t in TOPICS.items())
    run(site := docs(tmp_path, TOPICS, {"llms.txt": f"# Acme\n\n## Topics\n\n{own}"}))
    assert indexes(site).count("[Queues]") == 1
    assert f"[Queues]({BASE}queues/index.md): Ours" in indexes(site)


def test_a_subheading_does_not_stay_behind_with_nothing_under_it(tmp_path):
    titles = {f"/{part}/{n}/": f"{part} {n}" for part in ("spies", "stubs") for n in range(8)}
    text = f"# Acme\n\n{OPENING}## Contents\n"
    for part in ("spies", "stubs"):
        first, *rest = (f"- [{t}]({BASE}{p[1:]})\n" for p, t in titles.items() if part in p)
        text += f"\n### {part}\n\n{first}\n#### API\n\n##### Methods\n\n{''.join(rest)}"
    with open_site(docs(tmp_path, titles, {"llms.txt": text})) as site:
        root = shorten_root(site, live_draft(site), lambda _: True).draft.root
    assert [heading.text for heading in root.headings] == [
        "Acme",
        "Start",
        "Contents",
        "spies",
        "stubs",
    ]


OWNERS = "# Acme\nFor agents.\n\n## Guides\n\n- [A](a)\n\n### Notes\n\nRead A first.\n"


@pytest.mark.parametrize(
    ("old", "new", "is_sound"),
    [
        ("- [A](a)\n", "- [A](a)\n- [B](b)\n", True),
        ("first.\n", "first.\n\n## More\n\n- [B](b)\n", True),
        ("### Notes", "## More\n\n- [B](b)\n\n### Notes", False),
        ("For agents.", "\n- [B](b)\n\nFor agents.", False),
    ],
)
def test_an_addition_leaves_the_owners_text_whole_and_under_its_headings(old, new, is_sound):
    assert only_adds(parsed(OWNERS), parsed(OWNERS.replace(old, new))) == is_sound


def test_a_move_loses_no_entry_and_puts_no_prose_under_another_heading():
    root, child = OWNERS.replace("- [A](a)\n", ""), parsed("# Guides\n\n- [A](a)\n")
    assert only_moves(parsed(OWNERS), [parsed(root), child])
    assert not only_moves(parsed(OWNERS), [parsed(root)])
    assert not only_moves(parsed(OWNERS), [parsed(root.replace("### Notes", "")), child])


def test_a_language_with_only_a_short_front_page_gets_no_index(tmp_path):
    other = f'<link rel="alternate" hreflang="de" href="{BASE}de/">'
    menu = f'{MENU}<a href="/de/">Deutsch</a>'
    german = html("Acme", "<h1>Willkommen</h1><p>Hier entsteht die Seite.</p>", lang="de")
    run(site := site_of(tmp_path, {"/": doc("Welcome", menu, other), **topics(), "/de/": german}))
    assert "de/llms.txt" not in indexes(site)


def test_a_groups_name_is_not_given_to_what_the_owners_other_lists_leave_of_it(tmp_path):
    guides = [(f"Guide number {n}", f"/guides/{n}/") for n in range(14)]
    api = [(f"Function number {n}", f"/api/{n}/") for n in range(9)]
    menu = grouped_menu({"Guides": guides, "API": api})

    def entries(pairs):
        return "".join(f"- [{title}]({BASE}{path[1:]}): {title}\n" for title, path in pairs)

    text = f"# Acme\n\n## First\n\n{entries(guides[:8])}\n## Other\n\n{entries(guides[8:] + api)}"
    titles = {path: title for title, path in guides + api}
    with open_site(docs(tmp_path, titles, {"llms.txt": text}, menu)) as site:
        root = shorten_root(site, live_draft(site), lambda _: True).draft.root
    assert outline(root)["Other"] == [*(title for title, _ in guides[8:]), "API"]


def test_a_list_that_is_only_what_its_parts_leave_over_gets_no_file_of_its_name(tmp_path):
    names = {"a": "Guides", "b": "API", "c": "Guides: Setup"}
    titles = {f"/{part}/{n}/": f"Topic {n} of {part}" for part in names for n in range(8)}
    text = f"# Acme\n\n{OPENING}"
    for part, name in names.items():
        own = (f"- [{t}]({BASE}{p[1:]})\n" for p, t in titles.items() if p[1] == part)
        text += f"\n## {name}\n\n{''.join(own)}"
    with open_site(docs(tmp_path, titles, {"llms.txt": text})) as site:
        found = outline(shorten_root(site, live_draft(site), lambda _: True).draft.root)
    assert [len(entries) for entries in found.values()] == [2, 8, 1, 1]


def test_the_pages_behind_a_home_page_that_only_redirects_by_script_are_listed(tmp_path):
    script = (
        '<script src="/app.js"></script><script>f("NEXT_REDIRECT;replace;/install/;307;")</script>'
    )
    files = built(BASE, topics()) | {"index.html": f'<html><body><div id="__next"></div>{script}'}
    del files["sitemap.xml"]
    run(site := write_site(tmp_path, files), base_url=BASE)
    assert root_of(site) == {"Pages": [*TOPICS.values()]}


def test_links_with_a_base_path_and_a_last_slash_make_it_ask_for_the_address(tmp_path):
    menu = f"<nav>{links((title, f'/acme{path}') for path, title in TOPICS.items())}</nav>"
    files = {f"{path.strip('/')}.html": doc(title, menu) for path, title in TOPICS.items()}
    with pytest.raises(InputError, match="links start at /acme/"):
        run(write_site(tmp_path, files | {"index.html": doc("Welcome", menu)}))


def test_an_empty_article_is_not_listed_for_the_icons_around_it(tmp_path):
    empty = '<article></article><footer><img src="/calendar.svg" alt=""></footer>'
    pages = {"/": doc("Welcome", MENU), **topics(), "/logs/": doc("Logs", MENU, main=empty)}
    assert "Logs" not in outline(index_of(site_of(tmp_path, pages)))["Pages"]


def test_a_link_to_another_sites_home_page_is_no_logo(tmp_path):
    menu = f'<header><a href="https://shop.example.org/">Store</a></header>{MENU}'
    pages = {
        path: html("", f"<h1>{title}</h1>{prose(path)}", menu=menu)
        for path, title in {"/": "Zeno Labs Documentation", **TOPICS}.items()
    }
    assert index_of(site_of(tmp_path, pages)).title == "Zeno Labs Documentation"


def test_a_page_fills_the_empty_section_that_has_its_title(tmp_path):
    own = f"# Acme\n\n## Queues\n\n## Setup\n\n- [Install]({BASE}install/)\n"
    run(site := docs(tmp_path, TOPICS, {"llms.txt": own}))
    assert root_of(site)["Queues"] == ["Queues"]


def test_a_translations_index_has_the_name_that_its_pages_give_the_site(tmp_path):
    pages = {}
    for folder, language, name in (("", "zh", "队列王"), ("/en", "en", "Zeno")):
        menu = links([*((t, folder + p) for p, t in TOPICS.items()), ("English", "/en/")])
        for path, title in {"/": "Welcome", **TOPICS}.items():
            main = f"<h1>{title}</h1>{prose(folder + path, 2)}"
            pages[folder + path] = html(f"{title} | {name}", main, menu=menu, lang=language)
    run(site := site_of(tmp_path, pages))
    assert (site / "en/llms.txt").read_text().startswith("# Zeno (English)\n")


def test_one_relative_link_does_not_hide_that_the_menu_was_built_for_another_path(tmp_path):
    titles = TOPICS | {"/keys/": "Keys"}
    menu = f"<nav>{links((title, path) for path, title in titles.items())}</nav>"
    files = {f"{path[1:]}index.html": doc(title, menu) for path, title in titles.items()}
    home = doc("Welcome", menu + '<a href="install/">Start here</a>')
    folder = write_site(tmp_path, files | {"index.html": home})
    with pytest.raises(InputError, match="links start at /, and lead nowhere from /acme/"):
        run(folder, base_url="https://docs.example/acme/")
