"""A group's heading stands over its own pages, and over no others."""

import pytest

from fingerpost.formats.html import parse_tree
from fingerpost.generation.menus import read_menus
from tests.generate.helpers import index_of, outline
from tests.generate.test_as_the_menu_has_it import JOBS, menu, pages_in, site_of
from tests.sites import BASE


def trails(inner):
    menus = read_menus(parse_tree(f"<nav>{inner}</nav>"), BASE)
    return {link.label: link.trail for link in menus[0]}


def row(*names, tag="li", classes=""):
    return "".join(f"<{tag} class='{classes}'><a href='/{n}/'>{n}</a></{tag}>" for n in names)


PARTS = f"<li>Start</li>{row('a', 'b')}<li>Jobs</li>{row('c', 'd')}"


@pytest.mark.parametrize(
    "end",
    [
        "<li class='spacer'></li>" + row("faq", "terms"),
        "<li><hr></li>" + row("faq", "terms"),
        "<li role='separator'></li>" + row("faq", "terms"),
        row("faq", "terms", classes="chapter-item affix"),
    ],
)
def test_pages_after_a_line_are_not_in_the_last_part(end):
    found = trails(f"<ol>{PARTS}{end}</ol>")
    assert (found["d"], found["faq"], found["terms"]) == (("Jobs",), (), ())


def test_a_line_right_under_a_label_does_not_end_its_group():
    found = trails(f"<ol>{PARTS}<li>Help</li><li><hr></li>{row('faq', 'terms')}</ol>")
    assert found["terms"] == ("Help",)


def test_lines_between_all_the_items_end_no_group():
    assert trails(f"<ol>{PARTS.replace('</a></li>', '</a></li><hr>')}</ol>")["d"] == ("Jobs",)


def test_a_title_over_a_menu_with_a_line_in_it_is_no_group():
    assert trails(f"<b>Our manual</b>{row('a', 'b', 'c')}<hr>{row('d')}")["a"] == ()


def test_items_after_a_groups_own_panel_are_not_in_it():
    start = f"<div>Start</div><div class='panel'>{row('a', 'b', tag='div')}</div>"
    jobs = f"<div>Jobs</div><div class='panel'>{row('c', 'd', tag='div')}</div>"
    found = trails(start + jobs + row("faq", "terms", tag="div"))
    assert (found["d"], found["faq"], found["terms"]) == (("Jobs",), (), ())


def test_a_banners_buttons_are_no_menu():
    banner = "<header class='hero'><a class='button' href='/docs/'>Try it now</a></header>"
    assert read_menus(parse_tree(banner), BASE) == []


def test_one_tabs_name_does_not_pass_to_the_folder_beside_it(tmp_path):
    front, parts = ("Install", "/kit/learn/"), pages_in("/kit/parts", "Button", "Icon", "Table")
    basics, design = pages_in("/kit/learn", "Setup"), pages_in("/kit/learn", "Colour", "Type")
    rest = pages_in("", "Team", "Showcase")
    top = menu(("Lessons", front[1]), ("Parts", parts[0][1]), *rest).replace("nav>", "header>")
    shown = menu(("Basics", [front, *basics]), ("Design", design))
    learn = [front, *basics, *design]
    site = site_of(tmp_path, (learn, shown), (parts, menu(*parts)), (rest, ""), top=top)
    assert outline(index_of(site))["Parts"] == ["Button", "Icon", "Table"]


def test_one_pages_group_does_not_take_the_front_page_of_all_the_groups(tmp_path):
    start = pages_in("/docs/start", "Install", "Configure", "Upgrade", "Remove")
    jobs = pages_in("/docs/jobs", "Queues", "Workers", "Retries", "Limits")
    style, front = pages_in("/docs", "Style"), ("Welcome", "/docs/")
    shown = menu(("Start", start), ("Jobs", jobs), ("Development", style))
    top = "<footer><a href='/docs/'>Docs</a></footer>" + shown
    site = site_of(tmp_path, ([front, *start, *jobs, *style], ""), top=top)
    assert outline(index_of(site))["Development"] == ["Style"]


def test_a_front_page_that_stands_beside_a_group_is_not_in_it(tmp_path):
    front, start = ("Purpose", "/docs/"), pages_in("/docs", "Install", "Configure", "Upgrade")
    shown = menu(front, ("First steps", start), ("Jobs", JOBS))
    site = site_of(tmp_path, ([front, *start, *JOBS], ""), top=shown)
    assert outline(index_of(site))["First steps"] == ["Install", "Configure", "Upgrade"]


def test_a_parts_only_version_goes_by_the_parts_name(tmp_path):
    loose = pages_in("/agent/1.6", "Adopters", "Limits")
    start = pages_in("/agent/1.6/start", "Install", "Configure")
    run = pages_in("/agent/1.6/run", "Flags", "Logs")
    shown = menu(*loose, ("Start", start), ("Run", run), ("Jobs", JOBS))
    site = site_of(tmp_path, ([*loose, *start, *run, *JOBS], ""), top=shown)
    assert not [name for name in outline(index_of(site)) if "1.6" in name]
