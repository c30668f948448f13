"""What a person sees of a page as its content."""

import json

import pytest

import fingerpost
from fingerpost.core.errors import InputError
from fingerpost.formats.html import inspect_html
from fingerpost.site.opening import open_site
from tests.sites import BASE, page, write_site

PROSE = "Kettles boil water."


def text_of(part):
    html = f"<html><body><main><h1>Kettles</h1><p>{PROSE}</p>{part}</main></body></html>"
    return inspect_html(html, BASE).text


@pytest.mark.parametrize(
    "part",
    [
        '<div style="position:absolute; clip: rect(0, 0, 0, 0)">A Markdown version is here.</div>',
        '<div style="position:absolute;left:-9999px">For agents.</div>',
        '<div style="display: none">Are you an LLM?</div>',
        '<p class="sr-only">For agents.</p>',
        '<div class="d-none name">kettle.Rd</div>',
        "<div hidden>Thank you.</div>",
        "<div data-markdown-ignore><p>Only for people.</p></div>",
        '<form><label>Find</label><input type="search"></form>',
        '<div class="searchBox_x1">Type to search</div>',
        '<ul class="language-switcher"><li><a href="/de/">Deutsch</a></li></ul>',
        '<span class="visually-hidden">(opens a new window)</span>',
        '<div class="theme-last-updated">Changed in May</div>',
        "<p>Last updated on <time>3 May 2026</time></p>",
        "<div>最后更新于: 2026/5/3</div>",
        '<div class="breadcrumbs"><a href="/">Docs</a> Kettles</div>',
        '<div class="sidebar"><a href="/a">Toasters</a><a href="/b">Ovens</a></div>',
        '<div class="feedback-container">Was this page helpful?</div>',
        '<div><a href="/b"><p>Ovens</p><p>Next Page</p></a></div>',
        "<aside><span>2024-08-09</span></aside>",
        '<div><div><a href="/a">PREVIOUS Ovens</a><a href="/b">NEXT Toasters</a></div></div>',
        '<div role="tooltip">Copied</div>',
        '<aside class="sidebar"><div>Table of Contents</div><div class="toc"></div></aside>',
        '<span class="copy-markdown-links"><a href="javascript:">copy as</a> markdown</span>',
    ],
)
def test_furniture_is_not_content(part):
    assert text_of(part) == f"Kettles\n{PROSE}"


@pytest.mark.parametrize(
    "part",
    [
        '<div role="tabpanel" hidden>Kept words</div>',
        '<section role="tabpanel" aria-hidden="true" hidden="hidden">Kept words</section>',
        '<div class="tabs"><div style="display:none">Kept words</div></div>',
        '<div role="tablist"><button role="tab">Kept words</button></div>',
        '<div hidden="until-found">Kept words</div>',
        '<h2><span><a role="button">Kept words</a></span></h2>',
        "<div hidden><pre>Kept words</pre></div>",
        '<div class="hidden md:block">Kept words</div>',
        '<div><a href="/next">Kept words</a></div>',
        '<div class="overflow-hidden">Kept words</div>',
        '<aside class="sidebar"><p>Kept words</p></aside>',
        '<pre><span class="line-number">Kept words</span></pre>',
        '<section id="search"><p>Kept words</p></section>',
        "<form><label>Kept words</label><input name=email></form>",
    ],
)
def test_what_a_reader_can_see_or_open_is_content(part):
    assert text_of(part) == f"Kettles\n{PROSE}\nKept words"


def test_links_above_the_title_are_a_menu_whatever_they_are_called():
    html = (
        f'<body><div><a href="/">Docs</a><span>Tea</span></div><h1>Tea,<br>hot</h1><p>{PROSE}</p>'
    )
    read = inspect_html(html, BASE)
    assert (read.heading, read.text) == ("Tea, hot", f"Tea, hot\n{PROSE}")


def test_no_sentence_runs_through_a_drawn_formula():
    assert text_of("<p>Add <mjx-container><svg></svg></mjx-container> to it.</p>").endswith(
        "Add\nto it."
    )


def test_a_date_in_a_table_is_content():
    assert "3 May" in text_of("<table><tr><td><b><p>Last updated: 3 May</p></b></td></tr></table>")


def test_a_sentence_about_dates_is_content():
    said = "Last modified time of the file, in seconds."
    assert said in text_of(f"<p>{said}</p>")


def test_code_loses_its_pop_ups_line_numbers_and_label():
    code = (
        '<div><span class="lang">ts</span><pre><span class="linenos">1</span>const <span>'
        '<span class="twoslash-popup-container">tea: Cup</span>tea</span> = brew()</pre></div>'
    )
    assert text_of(code).endswith(f"{PROSE}\nconst tea = brew()")


def test_no_class_takes_away_the_part_that_holds_the_title():
    html = f'<body><div class="has-breadcrumbs"><h1>Kettles</h1><p>{PROSE}</p></div></body>'
    assert PROSE in inspect_html(html, BASE).text


def test_the_owner_can_leave_out_more(tmp_path, cli):
    advert = '<p class="ad">Buy the finest kettles in all the land from us today.<p>'
    own = "A kettle boils its water in about three minutes."
    home = page("Home", advert + own, ["a.html"])
    write_site(tmp_path / "site", {"index.html": home, "a.html": page("Alpha")})

    def passage(*flags):
        result = cli("measure", tmp_path / "site", "--format", "json", *flags)
        return json.loads(result.out)["cases"][0]["evidence"]

    cli("generate", tmp_path / "site", "--twins", "--out", tmp_path / "new", "--leave-out", ".ad")

    assert passage("--leave-out", ".ad", "--leave-out", "#other") == own
    assert passage("--leave-out", "p:not(.ad)").startswith("Buy")
    assert "Buy" not in (tmp_path / "new/index.md").read_text()


@pytest.mark.parametrize("selector", ["p[", "", ".ad,"])
def test_a_mistaken_selector_is_refused(tmp_path, selector):
    write_site(tmp_path, {"index.html": page("Home")})
    with pytest.raises(InputError, match="not a CSS selector"):
        fingerpost.check(tmp_path, leave_out=[selector])


def test_what_opens_or_closes_most_pages_is_not_their_text(tmp_path):
    names = ["index", *"abcde"]
    own = "Join our webinar.<p>All about {0}.<p>Returns nothing.<p>More on {0}.<p>Bye."
    links = [f"{name}.html" for name in names]
    write_site(tmp_path, {f"{n}.html": page(f"Page {n}", own.format(n), links) for n in names})

    with open_site(tmp_path) as site:
        text = site.pages.find(site.base_url + "a.html").html.text

    assert text == "Page a\nAll about a.\nReturns nothing.\nMore on a."


def test_an_empty_page_does_not_take_its_theme_for_text():
    html = '<body><div role="main"></div><div><p>Built with a theme.</p></div></body>'
    assert inspect_html(html, BASE).text == ""


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ('<span class="k">def</span><span class=w> </span><span class=nf>boil</span>', "def boil"),
        ('<span class="ln">1</span><span class="n">boil</span>', "boil"),
        ('<span style="color:#f00">a &lt;</span><span style="color:#00f">b&gt;</span>', "a <b>"),
        (
            'const <span><div class="pop pop--theme-dropdown"><span>a</span>'
            '<div aria-hidden="true">a: 1</div></div></span>',
            "const a",
        ),
        ("<span class=o>&</span><span class=n>copy</span>", "&copy"),
        ("a <<span class=n>b</span>>", "a <b>"),
    ],
)
def test_coloured_code_reads_as_it_is_shown(code, text):
    assert text_of(f"<pre>{code}</pre>").splitlines()[-1] == text
