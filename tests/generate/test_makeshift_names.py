"""What a builder puts where nobody wrote a title or a description is not taken for one."""

from html import escape

import pytest

from tests.generate.helpers import doc, docs, index_of
from tests.generate.kinds import html, links, prose

PAGES = {"/install/": "Install", "/upgrade/": "Upgrade", "/backup/": "Backup", "/roles/": "Roles"}


def title_of(folder, tag, main, label, path="/retry-rules/"):
    menu = f"<nav>{links((t, p) for p, t in (PAGES | {path: label}).items() if t)}</nav>"
    files = {f"{path[1:]}index.html": doc(tag, menu, main=main)}
    index = index_of(docs(folder, PAGES | {path: tag}, files, menu))
    return next(entry.title for entry in index.entries if entry.link.url.endswith(path))


@pytest.mark.parametrize(
    ("second", "label", "title"),
    [("h2", "Retrying", "Retrying"), ("h2", "", "Retry rules"), ("h3", "Retrying", "Motives")],
)
def test_the_first_of_equal_subheadings_does_not_name_the_page(tmp_path, second, label, title):
    main = f"<h2>Motives</h2>{prose('motives', 2)}<{second}>Steps</{second}>{prose('steps', 2)}"
    assert title_of(tmp_path, "Motives", main, label) == title


@pytest.mark.parametrize("tag", ["Retry Rules", "Acme Docs", "{{ page.title }}"])
def test_the_menus_label_beats_a_title_that_nobody_wrote(tmp_path, tag):
    assert title_of(tmp_path, tag, prose("again", 2), "When jobs fail") == "When jobs fail"


def test_a_link_back_does_not_name_the_page(tmp_path):
    assert title_of(tmp_path, "Acme", prose("again", 2), "Parent: rules") == "Retry rules"


@pytest.mark.parametrize(
    ("tag", "heading"),
    [("Hide content from guests", "Hide content from guests"), ("Step 2", "Step 2 - Retry a job")],
)
def test_a_heading_that_says_what_the_page_is_about_is_kept(tmp_path, tag, heading):
    assert title_of(tmp_path, tag, f"<h1>{heading}</h1>{prose('again', 2)}", tag) == heading


def test_tabs_keep_their_pages_name_and_lose_its_badge(tmp_path):
    tabs = {"/kit/queue/": "Queue", "/kit/queue/api/": "API", "/kit/queue/tips/": "Tips"}
    menu = f"<nav>{links((t, p) for p, t in (PAGES | tabs).items())}</nav>"
    heading = "<h1>Queue <span class='badge'> KIT </span></h1>"
    files = {f"{p[1:]}index.html": doc("Queue", menu, main=heading + prose(p, 2)) for p in tabs}
    index = index_of(docs(tmp_path, PAGES | tabs, files, menu))
    found = [entry.title for entry in index.entries if "/queue/" in entry.link.url]
    assert found == ["Queue", "Queue: API", "Queue: Tips"]


UNFINISHED = "<p>These pages are a work in progress, so tell us what is missing!</p>"
HERO = "<h1 class=name>Acme</h1><p class=text>A job queue for small teams</p>"


@pytest.mark.parametrize(
    ("tag", "meta", "main", "summary"),
    [
        ("Acme", "", f"<h1>Acme</h1>{UNFINISHED}", None),
        ("Acme", "", f"<h1>Acme - A small job queue</h1>{UNFINISHED}", "A small job queue"),
        ("Queues for Small Teams • Acme", "", "<h1>Acme</h1>", "Queues for Small Teams"),
        ("Acme", "Acme runs <b class='x'>your</b> jobs.", "<h1>Acme</h1>", "Acme runs your jobs."),
        ("Acme", "Lotus is a Hugo theme for fast sites.", "<h1>Acme</h1>", None),
        (
            "Acme",
            "",
            f"{HERO}<p class=tagline>Created by Ann Lee and Bo Chen</p>",
            "A job queue for small teams",
        ),
    ],
)
def test_the_summary_says_what_the_product_is(tmp_path, tag, meta, main, summary):
    menu = f"<nav>{links((t, p) for p, t in PAGES.items())}</nav>"
    home = html(tag, main, menu=menu, head=f'<meta name="description" content="{escape(meta)}">')
    assert (index_of(docs(tmp_path, PAGES, {"index.html": home}, menu)).summary or None) == summary
