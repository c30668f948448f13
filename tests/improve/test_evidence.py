"""Each name, description and placement that we write rests on something that the site says."""

import pytest

from fingerpost.formats.html import parse_tree
from fingerpost.generation.edits.arranging import reorder
from fingerpost.generation.edits.draft import IndexDraft
from fingerpost.generation.menus import read_menus
from fingerpost.generation.selection import stale_twins
from fingerpost.generation.titles import titles_of
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, index_of, outline
from tests.generate.kinds import links, prose
from tests.improve.test_fit_to_ship import PAGES, added, entries, listed, shortened
from tests.improve.test_in_place import grouped_menu, run
from tests.sites import BASE, write_site

A, B = "<a href='/a/'>A</a>", "<a href='/b/'>B</a>"
FOLDED = "<div><button aria-expanded=false>Folded</button></div>"


@pytest.mark.parametrize(
    ("menu", "trails"),
    [
        (f"{A}{FOLDED}<div><button>Open</button><div>{B}{B}</div></div>", [(), *[("Open",)] * 2]),
        (f"{FOLDED}{A}{B}", [(), ()]),
        (
            f"{A}<section class=x><div role=button>Folded</div></section><section>{B}{B}</section>",
            [(), (), ()],
        ),
        (f"<p>Badge</p><ul><li>{A}</ul><ul><li>{B}</ul>", [("Badge",), ()]),
    ],
)
def test_a_label_names_its_own_list_and_no_later_one(menu, trails):
    (found,) = read_menus(parse_tree(f"<nav>{menu}</nav>"), BASE)
    assert [link.trail for link in found] == trails


def test_folders_decide_where_each_label_stands_over_the_next_folders_pages(tmp_path):
    parts = {f: [(f"/{f}/{n}/", f"{f} {n}") for n in "ab"] for f in ("jobs", "logs", "keys")}
    menu = grouped_menu({"Start": parts["jobs"], "Jobs": parts["logs"], "Logs": parts["keys"]})
    pages = {path: title for part in parts.values() for path, title in part}
    found = outline(index_of(docs(tmp_path, pages, menu=menu)))
    assert (found["Jobs"], found["Logs"]) == (["jobs a", "jobs b"], ["logs a", "logs b"])


def test_a_page_that_nothing_links_to_is_optional(tmp_path):
    menu = f"<nav>{links((title, path) for path, title in PAGES.items())}</nav>"
    site = docs(tmp_path, PAGES | {"/dump/": "Image dump"}, menu=menu)
    found = outline(added(site, f"# Acme\n\n## Docs\n\n{entries(*PAGES.values())}"))
    assert found == {"Docs": ["Welcome", *PAGES.values()], "Optional": ["Image dump"]}


def test_a_list_that_is_mostly_other_links_takes_no_new_page(tmp_path):
    menu = grouped_menu({"Running": PAGES.items(), "More": [("/", "Home")]})
    away = "".join(f"- [Repo {n}](https://code.example/{n})\n" for n in range(2))
    index = f"# Acme\n\n## Examples\n\n{away}{entries('Install')}"
    found = outline(added(docs(tmp_path, PAGES, menu=menu), index))
    assert found["Running"] == ["Upgrade", "Queues", "Workers", "Logs"]


@pytest.mark.parametrize(
    ("meta", "text", "said"),
    [
        (
            "",
            "A queue holds jobs until a worker is free.",
            "A queue holds jobs until a worker is free.",
        ),
        (
            "",
            "This guide shows how jobs wait for workers.",
            "This guide shows how jobs wait for workers.",
        ),
        ("", "You do not need any of it for a normal setup.", ""),
        ("Amount +100 +200 +500 Choose one now", "Amount +100 +200 +500 Choose one now", ""),
        ("useQueue", "Ask your team before you go any further.", ""),
        ("How jobs wait their turn", "Ask your team before you go on.", "How jobs wait their turn"),
    ],
)
def test_a_description_is_the_authors_or_speaks_of_the_page(tmp_path, meta, text, said):
    head = f"<meta name=description content='{meta}'>"
    main = f"<h1>Queues</h1><p>Beta</p><p>{text}</p>"
    with open_site(
        docs(tmp_path, PAGES, {"queues/index.html": doc("Queues", "", head, main)})
    ) as site:
        assert titles_of(site).description(site.pages.find(BASE + "queues/")) == said


def test_a_description_that_is_pieced_from_a_form_is_not_used(tmp_path):
    parts = ["Amount to send in euros +100 +200 +500 +1000", "Choose an amount up to 15000."]
    head = f"<meta name=description content='{' '.join(parts)}'>"
    main = f"<h1>Give</h1><form><label>{parts[0]}</label><small>{parts[1]}</small></form>"
    files = {"logs/index.html": doc("Give", "", head, main)}
    with open_site(docs(tmp_path, PAGES, files)) as site:
        assert titles_of(site).description(site.pages.find(BASE + "logs/")) == ""


def test_a_files_name_gives_way_to_a_heading_and_a_label(tmp_path):
    files = {"logs/index.html": doc("logs", main=f"<h1>Reading the output</h1>{prose('l', 2)}")}
    menu = f"<nav>{links([('Queues', '/queues/'), ('Output', '/logs/')])}</nav>"
    site = docs(tmp_path, {"/queues/": "Queues", "/logs/": "Logs"}, files, menu)
    assert index_of(site).entries[-1].title == "Reading the output"


def test_a_file_with_several_titles_keeps_its_order_and_lends_none_of_them(tmp_path):
    text = f"# Index\n\n## Jobs\n\nWords.\n\n{listed('a')}\n# Articles\n\n## Logs\n\n{listed('b')}"
    assert reorder(IndexDraft({BASE + "llms.txt": text}), 100) is None
    assert shortened(tmp_path / "a", text).indexes[1].title == "Acme: Logs"
    found = added(docs(tmp_path / "b", PAGES), text + entries("Logs")).text
    assert found.index("\n# Other pages\n") > found.index("# Articles")


def test_a_twin_of_an_older_text_is_passed_over(tmp_path):
    main = "<h1>Logs</h1><p>Each job writes one line when it starts.</p>"
    main += "<p>Lines are kept for thirty days at most.</p>"
    files = {
        "logs/index.html": doc("Logs", main=main),
        "logs/index.md": "# Logs\n\nWe are in early alpha, so expect rough edges all round.\n",
        "queues/index.html": doc("Queues", main=main.replace("Logs", "Queues")),
        "queues/index.md": "# Queues\n\nEach [job](/j) writes one line when it starts.\n",
    }
    with open_site(docs(tmp_path, PAGES, files)) as site:
        assert list(stale_twins(site, site.pages.all)) == [BASE + "logs/"]


def test_pages_are_listed_though_only_a_script_makes_their_links_work(tmp_path):
    menu = f"<nav>{links((title, path) for path, title in PAGES.items())}</nav>"
    files = {f"{path[1:-1]}.html": doc(title, menu) for path, title in PAGES.items()}
    site = write_site(tmp_path, files | {"index.html": doc("Welcome", menu)})
    run(site, base_url=BASE)
    assert all(f"[{title}]" in (site / "llms.txt").read_text() for title in PAGES.values())
