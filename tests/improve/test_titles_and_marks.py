"""A twin has its page's name, all of its headings, and marks that render as the page does."""

import pytest

from fingerpost.generation.twins import doubt_of, markdown_of
from fingerpost.site.opening import open_site
from tests.generate.helpers import docs
from tests.generate.kinds import prose
from tests.improve.test_authors_text import twin_of_first
from tests.improve.test_whole_copies import PAGES
from tests.sites import BASE, write_site


def twin_of_page(folder, html, path):
    site = docs(folder, {**PAGES, f"/{path}": "Kettles"})
    write_site(site, {f"{path}index.html": html.format(text=prose("Kettles", 2))})
    with open_site(site) as opened:
        page = opened.pages.find(BASE + path)
        return markdown_of(opened, page), doubt_of(opened, page)


@pytest.mark.parametrize(
    ("main", "headings"),
    [
        ("<header><h1><a href=/>Potworks</a></h1></header><h1>Boiling</h1>{text}", []),
        ("<h2>Boiling</h2><p>Briefly.</p><h1>Samples</h1>{text}", ["## Samples"]),
        ("<h1>Boiling</h1><h2>boiling()</h2>{text}", ["## boiling()"]),
        ("<h1>Needs</h1>{text}<h1>Steps</h1><p>Boil.</p>", ["## Needs", "## Steps"]),
        (
            "<h1>Boiling</h1>{text}<h1>Sisältö</h1><ol><li><a href=#s>Steps</a></ol>"
            "<h1 id=s>Steps</h1><p>Boil.</p>",
            ["## Steps"],
        ),
    ],
)
def test_a_logo_or_a_sections_heading_is_not_the_title(tmp_path, main, headings):
    text, _ = twin_of_page(tmp_path, f"<title>Boiling</title><main>{main}</main>", "boiling/")
    assert [line for line in text.split("\n") if line[:1] == "#"] == ["# Boiling", *headings]


def test_a_page_with_no_heading_or_title_has_its_name_in_the_menu(tmp_path):
    links = "<li><a href=/p0/>Part 0</a><li><a href=/p1/>Part 1</a><li><a href=/ktl/>Kettles</a>"
    text, _ = twin_of_page(tmp_path, f"<nav><ul>{links}</ul></nav><main>{{text}}</main>", "ktl/")
    assert text.startswith("# Kettles\n")


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2 class=no_toc>Lids</h2><p>They fit.</p>", "## Lids\n"),
        ("<h2><a class=toc-backref href=#id1>Lids</a></h2><p>They fit.</p>", "## Lids\n"),
        ("<p>Up to 2<sup>n - 1</sup> - 1 pots.</p>", "2^{n - 1} - 1"),
        ("<p>The 4<sup>th</sup> Pot<sup>®</sup> fits.</p>", "The 4th Pot® fits."),
        ("<p><strong>* Hot lid.</strong></p>", r"**\* Hot lid.**"),
        ("<p><em>Hot lid*</em></p>", r"*Hot lid\**"),
        (r"<p class=math-container>\[a_1 \, b\]</p>", r"$$a_1 \, b$$"),
        (r"<p>So <span class=katex>\(\pi\)</span> pots.</p>", r"So $\pi$ pots."),
    ],
)
def test_a_heading_or_a_mark_is_kept(tmp_path, html, markdown):
    text, why = twin_of_first(tmp_path, lambda n: "{text}" + html * (not n))
    assert markdown in text and why is None


@pytest.mark.parametrize(
    "html",
    [
        "<p class=sl-flex><span>Teema</span></p>{text}",
        "<p><img src=/Teema.png alt=a></p>{text}",
        "{text}<div class=fsdocs-tip>Teema</div>",
        "{text}<div id=pkgdown-sidebar><h2>Teema</h2><p>MIT</p></div>",
    ],
)
def test_a_notice_a_banner_a_tooltip_or_a_side_panel_goes(tmp_path, html):
    text, why = twin_of_first(tmp_path, lambda n: html if "img" in html or not n else "{text}")
    assert "Teema" not in text and why is None


def test_a_link_that_ends_every_part_is_the_authors(tmp_path):
    part = "<h2>Pot {0}</h2><pre>pot({0})</pre><a href=https://g.test/{0}>View Source</a>".format
    parts = "".join(map(part, range(3)))
    text, why = twin_of_first(tmp_path, lambda n: "{text}" + parts * (not n))
    assert text.count("[View Source]") == 3 and why is None


def test_a_dialogs_card_does_not_make_a_home_page_a_landing_page(tmp_path):
    dialog = "<div class=modal><div class=modal-card><p>Asetukset</p></div></div>"
    site = docs(tmp_path, PAGES)
    for path, title in {"": "Pots", **{f"p{n}/": t for n, t in enumerate(PAGES.values())}}.items():
        html = f"<title>{title}</title><article><h1>{title}</h1>{prose(title, 2)}</article>{dialog}"
        write_site(site, {f"{path}index.html": html})
    with open_site(site) as opened:
        assert doubt_of(opened, opened.pages.find(BASE)) is None


def test_a_banner_above_every_title_goes(tmp_path):
    site = docs(tmp_path, PAGES)
    for n, title in enumerate(PAGES.values()):
        main = f"<p><img src=/banner.png alt=a></p><h1>{title}</h1>{prose(title, 2)}"
        write_site(site, {f"p{n}/index.html": f"<title>{title}</title><main>{main}</main>"})
    with open_site(site) as opened:
        page = opened.pages.find(f"{BASE}p0/")
        assert "banner" not in markdown_of(opened, page) and doubt_of(opened, page) is None


@pytest.mark.parametrize(
    ("html", "kept"),
    [
        (
            "<p>The pots are:</p><ul><li><a href=#t>Tin</a></ul><h2 id=t>Tin</h2><p>Light.</p>",
            "The pots are:\n\n- Tin\n",
        ),
        ("<p>Boil.</p><footer class=meta>9/4/2021, 3:03:54 PM</footer>", "Boil.\n"),
    ],
)
def test_an_announced_list_or_a_footers_timestamp_costs_no_twin(tmp_path, html, kept):
    text, why = twin_of_first(tmp_path, lambda n: "{text}" + html * (not n))
    assert kept in text and why is None


def test_a_heading_over_a_demo_that_is_still_loading_costs_the_twin(tmp_path):
    demo = "<h2>Demo</h2><div><div class=loading-text>loading</div></div><h2>Lids</h2><p>Fit.</p>"
    _, why = twin_of_first(tmp_path, lambda n: "{text}" + demo * (not n))
    assert why == "an example that a script draws"


def test_the_rows_of_an_opened_table_are_ruled_apart(tmp_path):
    row = "<tr><td>{0}<td><pre>fill({0})\nboil()</pre>".format
    table = f"<table><tr><th>Pot<th>Use{row('tin')}{row('clay')}</table>"
    text, why = twin_of_first(tmp_path, lambda n: "{text}" + table * (not n))
    assert "```\n\n---\n\n**Pot**\n\nclay" in text and why is None


def test_the_menu_names_a_page_whose_only_h1_is_further_down(tmp_path):
    links = "<li><a href=/p0/>Part 0</a><li><a href=/p1/>Part 1</a><li><a href=/ktl/>Kettles</a>"
    main = "<h2>On kettles</h2>{text}<h1>Samples</h1><p>Boil.</p>"
    html = f"<title>Kettles</title><nav><ul>{links}</ul></nav><main>{main}</main>"
    text, _ = twin_of_page(tmp_path, html, "ktl/")
    assert text.startswith("# Kettles\n") and "## Samples" in text


def test_a_logo_within_a_link_and_its_bar_are_not_the_title(tmp_path):
    bar = "<header><a href=/en><h1>Potworks</h1></a><h2>Boiling</h2></header>"
    page = f"<title>Boiling | Potworks</title><div>{bar}<div><h1>Boiling</h1>{{text}}</div></div>"
    text, _ = twin_of_page(tmp_path, page, "boiling/")
    assert [line for line in text.split("\n") if line[:1] == "#"] == ["# Boiling"]
    assert "Potworks" not in text


@pytest.mark.parametrize(("address", "is_kept"), [("/boiling", False), ("", False), ("/p0/", True)])
def test_a_box_of_links_to_the_pages_own_headings_goes(tmp_path, address, is_kept):
    links = f"<a href={address}#fill>Fill</a><a href={address}#heat>Heat</a>"
    parts = "<h1>Boiling</h1><h2 id=fill>Fill</h2>{text}<h2 id=heat>Heat</h2><p>Wait.</p>"
    page = f"<main><div>{parts}</div><div><div>Sisältö</div><div>{links}</div></div></main>"
    text, _ = twin_of_page(tmp_path, page, "boiling/")
    assert text.endswith("#heat)\n" if is_kept else "## Heat\n\nWait.\n")


@pytest.mark.parametrize(
    ("html", "ending"),
    [
        (
            "<pre><code style='display:block;'>&gt; heat(2)</code>"
            "<code style='display:block;'>hot\ndone</code></pre>",
            "```\n> heat(2)\nhot\ndone\n```",
        ),
        (
            "<div class=tabbed-set><div class=tabbed-labels><label>Cooks</label></div>"
            "<div class=tabbed-content><div class=tabbed-block></div></div></div><ol><li>Boil</ol>",
            "**Cooks**\n\n1. Boil",
        ),
        ("<p>Go.</p><h2 id=__comments>Comments</h2>", "Go."),
        ("<p>Go.</p><div class=my-version-banner>Out in May</div>", "Go.\n\nOut in May"),
    ],
)
def test_a_twin_reads_as_its_page_is_drawn(tmp_path, html, ending):
    text, doubt = twin_of_page(tmp_path, f"<main><h1>Boiling</h1>{{text}}{html}</main>", "boiling/")
    assert text.endswith(f"\n\n{ending}\n")
    assert doubt is None
