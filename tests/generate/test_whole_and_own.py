"""A name is the site's own, a summary is a whole statement, and a heading holds for its pages."""

import pytest

from tests.generate.helpers import doc, docs, index_of, outline
from tests.generate.kinds import built, html, links, prose
from tests.sites import BASE, write_site

PAGES = {"/install/": "Install", "/upgrade/": "Upgrade", "/backup/": "Backup"}


def items(pages):
    return "".join(f"<li><a href='{path}'>{title}</a></li>" for path, title in pages.items())


def named(folder, suffix, heading, logo="", base=BASE):
    menu = f"<nav>{logo}<ul>{items(PAGES)}</ul></nav>"
    pages = {
        path: html(f"{title} | {suffix}", f"<h1>{title}</h1>{prose(path, 2)}", menu=menu)
        for path, title in {"/": heading, **PAGES}.items()
    }
    return index_of(write_site(folder, built(base, pages))).title


def test_a_generators_name_in_every_title_is_not_the_sites(tmp_path):
    logo = "<a href='/'>Wren Docs</a>"
    assert named(tmp_path, "Nextra", "Getting Started", logo) == "Wren Docs"


@pytest.mark.parametrize(
    ("suffix", "name"),
    [
        ("Acme: The Fastest Job Queue for Busy Teams", "Acme"),
        ("Acme: Job Queue", "Acme: Job Queue"),
        ("Acme (v0.3.1)", "Acme"),
        ("Acme main", "Acme"),
    ],
)
def test_a_name_has_no_slogan_and_no_release(tmp_path, suffix, name):
    assert named(tmp_path, suffix, "Welcome") == name


def test_a_product_on_its_companys_domain_goes_by_its_own_name(tmp_path):
    base = "https://queue.wren.example/"
    assert named(tmp_path, "Wren Docs", "Wren Queue", base=base) == "Wren Queue"


@pytest.mark.parametrize(
    ("opening", "summary"),
    [
        ("<p>Acme is a set of many kinds of queues, including</p><ul><li>Fast ones</li></ul>", ""),
        ("<p>Acme is a small tool that will let you:</p><pre>acme run</pre>", ""),
        (
            "<p>Acme is a queue for slow jobs. It has these parts, which you can use alone:</p>",
            "Acme is a queue for slow jobs.",
        ),
        ("<div class='admonition'><p>The spring contest is now over for all</p></div>", ""),
        (
            "<p>A queue for all of your slow jobs</p><ul><li>Fast</li></ul>",
            "A queue for all of your slow jobs",
        ),
        (
            "<p>This package provides queues for slow jobs. It is small.</p>",
            "This package provides queues for slow jobs. It is small.",
        ),
    ],
)
def test_a_summary_is_a_whole_statement_about_the_site(tmp_path, opening, summary):
    home = doc("Home", f"<nav><ul>{items(PAGES)}</ul></nav>", main=f"<h1>Acme</h1>{opening}")
    assert (index_of(docs(tmp_path, PAGES, {"index.html": home})).summary or "") == summary


def test_a_menus_top_pages_stand_under_one_heading(tmp_path):
    group = {"/agents/red/": "Red", "/agents/blue/": "Blue"}
    last = {"/limits/": "Limits", "/costs/": "Costs", "/glossary/": "Glossary"}
    menu = f"<nav><ul>{items(PAGES)}<li>Agents<ul>{items(group)}</ul></li>{items(last)}</ul></nav>"
    found = outline(index_of(docs(tmp_path, PAGES | group | last, menu=menu)))
    assert found == {
        "Pages": ["Welcome", *PAGES.values(), *last.values()],
        "Agents": ["Red", "Blue"],
    }


def test_a_group_named_for_one_page_does_not_take_in_its_whole_folder(tmp_path):
    extras = {f"/extras/{name.lower()}/": name for name in ("Tutor", "Maps", "Pipes", "Plots")}
    tutor = "<li>Tutor<ul><li><a href='/extras/tutor/'>Install it</a></li></ul></li>"
    menu = f"<nav><ul>{items(PAGES)}{tutor}</ul></nav>"
    found = outline(index_of(docs(tmp_path, PAGES | extras, menu=menu)))
    assert found["Extras"] == ["Maps", "Pipes", "Plots"]


def test_a_folder_of_assets_gives_no_heading(tmp_path):
    notes = {"/assets/spring/": "Spring notes", "/assets/autumn/": "Autumn notes"}
    text = links((title, path) for path, title in (PAGES | notes).items())
    files = {
        f"{path[1:]}index.html": doc(title, main=f"<h1>{title}</h1>{prose(title, 2)}")
        for path, title in notes.items()
    }
    files["index.html"] = doc("Welcome", main=f"<h1>Welcome</h1>{prose('home', 2)}{text}")
    assert list(outline(index_of(docs(tmp_path, PAGES | notes, files, menu="")))) == ["Pages"]


def test_a_menus_link_to_a_folder_names_it_though_no_page_is_there(tmp_path):
    tools = {"/search/fuzzy/": "Fuzzy", "/search/exact/": "Exact"}
    menu = f"<nav><ul>{items(PAGES | {'/search/': 'Search plugins'})}</ul></nav>"
    found = outline(index_of(docs(tmp_path, PAGES | tools, menu=menu)))
    assert found["Search plugins"] == ["Exact", "Fuzzy"]


def test_a_mark_from_the_address_does_not_repeat_the_title(tmp_path):
    notes = {"/release_1.5/": "Release notes", "/release_1.6/": "Release notes"}
    found = outline(index_of(docs(tmp_path, PAGES | notes)))
    assert found["Pages"][-2:] == ["Release notes (1.5)", "Release notes (1.6)"]


def test_a_page_that_the_menu_calls_by_a_release_stays_in_its_group(tmp_path):
    guides = {"/v2/": "Moving to the new API", "/v3/": "Leaving threads behind"}
    group = f"<li>Migration<ul>{items({'/v2/': 'v2.0.0', '/v3/': 'v3.0.0'})}</ul></li>"
    menu = f"<nav><ul>{items(PAGES)}{group}</ul></nav>"
    found = outline(index_of(docs(tmp_path, PAGES | guides, menu=menu)))
    assert found["Migration"] == list(guides.values())


def test_our_heading_is_in_traditional_characters_where_the_site_is(tmp_path):
    titles = {"/": "總覽", "/setup/": "環境設定", "/data/": "資料與統計"}
    menu = f"<nav><ul>{items(titles)}</ul></nav>"
    pages = {
        path: html(f"{title} | Acme", f"<h1>{title}</h1>{prose(path, 2)}", menu=menu, lang="zh")
        for path, title in titles.items()
    }
    assert list(outline(index_of(write_site(tmp_path, built(BASE, pages))))) == ["頁面"]


def test_english_pages_that_declare_chinese_get_english_headings(tmp_path):
    text = "<p>This is the queue that you use for the jobs of your team, and it is fast: {}.</p>"
    menu = f"<nav><ul>{items(PAGES)}</ul></nav>"
    pages = {
        path: html(
            title, f"<h1>{title}</h1>{text.format(title)}{prose(path)}", menu=menu, lang="zh"
        )
        for path, title in {"/": "Acme", **PAGES}.items()
    }
    assert list(outline(index_of(write_site(tmp_path, built(BASE, pages))))) == ["Pages"]
