"""A page stands under a heading that is true of it, and that its owner would recognise."""

import pytest

from fingerpost.formats.html import parse_tree
from fingerpost.generation.menus import read_contents, read_menu_file, read_menus
from tests.generate.helpers import index_of, outline
from tests.generate.test_as_the_menu_has_it import JOBS, START, menu, pages_in, site_of
from tests.sites import BASE


def trails(shown):
    return {link.label: link.trail for link in read_menus(parse_tree(shown), BASE)[0]}


def sections(folder, pages, shown, unlisted=()):
    top = shown + "".join(f"<p><a href='{path}'>{title}</a></p>" for title, path in unlisted)
    return outline(index_of(site_of(folder, ([*pages, *unlisted], ""), top=top)))


def test_the_headings_of_sphinxs_sidebar_group_nothing():
    shown = """<div class="sphinxsidebarwrapper"><h1><a href="/">Acme</a></h1><h3>Navigazione</h3>
    <ul><li class="toctree-l1"><a href="/a">Uno</a><li class="toctree-l1"><a href="/b">Due</a></ul>
    <div class="relations"><ul><li><a href="#">Documentation overview</a>
    <ul><li>Next: <a href="/a">Uno</a></ul></ul></div></div>"""
    assert trails(shown) == {"Acme": (), "Uno": (), "Due": ()}


@pytest.mark.parametrize(
    ("below", "found"),
    [
        ("", {}),
        ("<li><ol><li class='chapter-item'><div>Later</div></ol>", {}),
        ("<li><ol><li class='chapter-item'><a href='/c'>Cron</a></ol>", {"Cron": ("Timers",)}),
    ],
    ids=["nothing", "drafts", "a page"],
)
def test_a_chapter_with_no_page_heads_only_what_is_below_it(below, found):
    shown = f"""<ol><li class="chapter-item"><a href="/a">Install</a>
    <li class="chapter-item"><div>Timers</div><a class="toggle"><div>❱</div></a>{below}
    <li class="chapter-item"><a href="/b">Queues</a></ol>"""
    read = {link.label: link.trail for link in read_menu_file(shown, BASE)}
    assert read == {"Install": (), **found, "Queues": ()}


@pytest.mark.parametrize("names", [("2023", "2024"), ("1.2", "2.0")])
def test_years_and_versions_in_a_menu_keep_their_groups_apart(names):
    shown = menu(*((n, [("Notes", pages_in(f"/{n}", f"A{n}", f"B{n}"))]) for n in names))
    assert [trails(shown)[f"A{name}"] for name in names] == [(name, "Notes") for name in names]


def test_the_version_that_a_switcher_shows_is_no_group():
    shown = menu(("2.0", pages_in("/2.0", "Install", "Configure")), ("Jobs", JOBS))
    assert trails(shown)["Install"] == ()


def test_a_folders_group_does_not_take_in_the_folder_beside_it(tmp_path):
    tuning = pages_in("/deploy/advanced", "Caches", "Limits")
    shown = menu(("Advanced setup", tuning), ("Jobs", JOBS))
    found = sections(tmp_path, [*tuning, *JOBS], shown, pages_in("/deploy/hosts", "Linux", "BSD"))
    assert found["Advanced setup"] == ["Caches", "Limits"]
    assert found["Hosts"] == ["BSD", "Linux"]


def test_a_page_in_no_menu_joins_the_group_that_is_named_for_its_folder(tmp_path):
    lent, *own, unlisted = pages_in("/addin", "Setup", "Editor", "Rights", "Runtime")
    shown = menu(("Start", [*START, lent]), ("The add-in", own))
    found = sections(tmp_path, [*START, lent, *own], shown, [unlisted])
    assert found["The add-in"] == ["Editor", "Rights", "Runtime"]


def test_a_small_group_keeps_its_name_and_place_where_its_titles_need_it(tmp_path):
    chart = pages_in("/jobs", "Usage", "Values")
    shown = menu(("Start", START), ("Jobs", [("Helm chart", chart), *JOBS]))
    assert list(sections(tmp_path, [*START, *chart, *JOBS], shown).items())[-2:] == [
        ("Jobs: Helm chart", ["Usage", "Values"]),
        ("Jobs", ["Queues", "Workers"]),
    ]


def test_a_guide_to_privacy_stays_in_its_group(tmp_path):
    jobs = [*JOBS, ("Who sees a job", "/jobs/privacy/")]
    found = sections(tmp_path, [*START, *jobs], menu(("Start", START), ("Jobs", jobs)))
    assert found["Jobs"] == ["Queues", "Workers", "Who sees a job"]


def test_a_long_heading_on_a_page_of_contents_names_its_group():
    heading = "Functions that Schedule, Retry and Cancel Jobs on Remote Workers"
    (link,) = read_contents(f"<h2>{heading}</h2><a href='/a'>retry</a>", BASE)
    assert link.trail == (heading,)
