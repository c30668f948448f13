"""What a builder puts where nobody wrote a title or a description is not taken for one."""

from html import escape

import pytest

from tests.generate.helpers import doc, docs, index_of
from tests.generate.kinds import built, html, links, prose
from tests.sites import write_site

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
        (
            "Acme",
            "",
            f"{HERO}<p class=tagline>And a guide to running it well</p>",
            "A job queue for small teams",
        ),
        (
            "Acme",
            "A job queue written in Lua",
            "<header><h1>Acme</h1><p>A job queue</p></header>",
            "A job queue written in Lua",
        ),
    ],
)
def test_the_summary_says_what_the_product_is(tmp_path, tag, meta, main, summary):
    menu = f"<nav>{links((t, p) for p, t in PAGES.items())}</nav>"
    home = html(tag, main, menu=menu, head=f'<meta name="description" content="{escape(meta)}">')
    assert (index_of(docs(tmp_path, PAGES, {"index.html": home}, menu)).summary or None) == summary


@pytest.mark.parametrize(
    ("label", "title"), [("Retrying", "Retrying"), ("", "Motives"), ("Steps", "Steps")]
)
def test_the_last_of_several_top_headings_does_not_name_the_page(tmp_path, label, title):
    main = f"<h1>Motives</h1>{prose('motives', 2)}<h1>Steps</h1>{prose('steps', 2)}"
    assert title_of(tmp_path, "Steps", main, label) == title


@pytest.mark.parametrize("label", ["view all 12 rules", "retry-rules.html"])
def test_a_button_or_a_files_name_does_not_beat_the_title(tmp_path, label):
    menu = f"<nav>{links((t, p) for p, t in (PAGES | {'/retry-rules.html': label}).items())}</nav>"
    files = {"retry-rules.html": doc("Retry Rules", menu, main=prose("again", 2))}
    assert index_of(docs(tmp_path, PAGES, files, menu)).entries[-1].title == "Retry Rules"


def test_a_key_that_is_named_like_a_file_keeps_its_name(tmp_path):
    assert title_of(tmp_path, "toc:", f"<h1>toc:</h1>{prose('keys', 2)}", "toc:") == "toc"


def test_a_heros_slogan_is_no_part_of_the_title(tmp_path):
    hero = '<h1><span class="name">Retrier</span><span class="text">Jobs run again</span></h1>'
    assert title_of(tmp_path, "Acme", hero + prose("again", 2), "") == "Retrier"


def test_the_tab_that_opens_a_manual_does_not_name_its_first_page(tmp_path):
    main = f"<h1>Acme</h1>{prose('start', 2)}"
    assert title_of(tmp_path, "Acme", main, "Docs", "/intro/") == "Acme"


def test_a_card_of_two_lines_does_not_name_the_home_page(tmp_path):
    card = '<a href="/"><span>Handbook</span> <span>Acme</span></a>'
    menu = f"<nav>{links((t, p) for p, t in PAGES.items())}{card}</nav>"
    index = index_of(docs(tmp_path, PAGES, {"index.html": doc("Handbook", menu)}, menu))
    assert index.entries[0].title == "Handbook"


@pytest.mark.parametrize(
    ("path", "ending", "heading", "name"),
    [
        ("queue/", " | Acme - Job Queue", "Start", "Acme - Job Queue"),
        ("acme/", " | Acme - Job Queue", "Start", "Acme"),
        ("", "", "Connecting to the Zenith Platform", "Connecting to the Zenith Platform"),
    ],
)
def test_a_site_is_not_named_for_its_company_or_its_address(tmp_path, path, ending, heading, name):
    menu = f"<nav>{links((t, f'/{path}{p[1:]}') for p, t in PAGES.items())}</nav>"
    pages = {p: html(t + ending, f"<h1>{t}</h1>{prose(p, 2)}", menu=menu) for p, t in PAGES.items()}
    pages["/"] = html("Home" + ending, f"<h1>{heading}</h1>{prose('home', 2)}", menu=menu)
    base = f"https://acme-labs.test/{path}"
    assert index_of(write_site(tmp_path, built(base, pages)), base_url=base).title == name


def test_pages_with_no_title_of_their_own_do_not_hide_the_sites_name(tmp_path):
    whole, labels = "Acme - Jobs done right", PAGES | {"/price/": "Pricing"}
    menu = f"<nav>{links((t, p) for p, t in labels.items())}</nav>"
    pages = {p: html(f"{t} | {whole}", prose(p, 2), menu=menu) for p, t in PAGES.items()}
    pages |= {p: html(whole, prose(p, 2), menu=menu) for p in ("/", "/price/")}
    base = "https://zenith.test/"
    index = index_of(write_site(tmp_path, built(base, pages)), base_url=base)
    assert index.title == "Acme"
    assert {entry.title for entry in index.entries} == {"Acme", *labels.values()}


def test_a_title_in_a_banner_beats_the_first_sections_heading(tmp_path):
    banner = '<header><div class="quarto-title-banner"><h1>When jobs fail</h1></div></header>'
    main = f"<h1>Motives</h1>{prose('motives', 2)}<h1>Steps</h1>{prose('steps', 2)}"
    menu = f"<nav>{links((t, p) for p, t in (PAGES | {'/retry/': 'Motives'}).items())}</nav>"
    files = {"retry/index.html": doc("When jobs fail", menu + banner, main=main)}
    assert index_of(docs(tmp_path, PAGES, files, menu)).entries[-1].title == "When jobs fail"


@pytest.mark.parametrize(
    ("path", "second", "title"),
    [
        ("/release_notes/", "h1", "Release notes"),
        ("/v2-1/", "h1", "2.1.0"),
        ("/newest/", "h2", "2.1.0"),
    ],
)
def test_the_newest_release_does_not_name_the_notes_of_all(tmp_path, path, second, title):
    main = f"<h1>2.1.0</h1>{prose('new', 2)}<{second}>2.0.0</{second}>{prose('old', 2)}"
    assert title_of(tmp_path, "2.1.0", main, "2.1.0", path) == title
