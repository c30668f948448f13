"""The check finds what is wrong with Markdown, whichever converter wrote it."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from fingerpost.generation.markdown.check.doubts import Repeats
from fingerpost.generation.markdown.check.shown import shown_on
from fingerpost.generation.markdown.check.trust import doubt_about
from fingerpost.generation.markdown.owners import loses_to
from fingerpost.site.opening import open_site
from tests.generate.helpers import docs
from tests.sites import BASE

FIRST = "The kettle boils a litre of water in about a minute."
LAST = "It then keeps the water warm until you ask for it."
PIP, UV = "```\npip install acme\n```", "```\nuv add acme\n```"
CODE = "<pre>pip install acme</pre><pre>uv add acme</pre>"
TABS = f"**pip**\n\n{PIP}\n\n**uv**\n\n{UV}"
BUTTONS = f"<div><div><button>pip</button><button>uv</button></div>{CODE}</div>"
SUPPLIED = "words that a style sheet or a script supplies"
CHANGED, RESPACED = "code changed or lost", "lines of code joined or broken"
THING = "a frame, a picture or an icon lost"
MISPLACED = "a tab's label over other text"
#: What the page has, Markdown that is true to it, Markdown that is not, and why not.
CASES = [
    (
        "<h2><a href=#more>Learn more</a></h2><p>It is hot.</p>",
        "## Learn more\n\nIt is hot.",
        "It is hot.",
        "text lost",
    ),
    ("<p>Hot.</p><p><a href=pots/>More</a></p>", "Hot.\n\n[More](/pots/)", "Hot.", "a link lost"),
    (
        "<table><tr><td>Boil<td><span data-keys=Ctrl-B></span></table>",
        "| | |\n|-|-|\n| Boil | Ctrl-B |",
        "| | |\n|-|-|\n| Boil | |",
        SUPPLIED,
    ),
    (
        "<x-fold><template #title>Kettle</template><pre>boil()</pre></x-fold>",
        "**Kettle**\n\n```\nboil()\n```",
        "```\nboil()\n```",
        "text that a script places",
    ),
    (
        "<table><tr><td><pre>1</pre><td><pre>boil()</pre></table>",
        "```\nboil()\n```",
        "| sh | |\n|-|-|\n| `boil()` | |",
        "code outside a fence",
    ),
    (
        "<table><tr><td><pre>7\n8</pre><td><pre>a()\nb()</pre></table>",
        "```\na()\nb()\n```",
        "```\n7\n8\n```\n\n```\na()\nb()\n```",
        "line numbers in code",
    ),
    ("<ul><li><input type=checkbox disabled>Boil</ul>", "- [ ] Boil", "- Boil", "a checkbox lost"),
    ("<p><math></math><math></math></p>", "$a$ $b$", "$a$$b$", "formulas run together"),
    ("<p>Pots <a href=#>show all</a></p>", "Pots", "Pots show all", "interface text"),
    (
        "".join(f"<summary><a href=/{n}>Source</a><h3>{n}</h3></summary>" for n in "ab"),
        "### a\n\n[Source](/a) here.\n\n### b\n\n[Source](/b) here.",
        "[Source](/a)\n\n### a\n\n[Source](/b)\n\n### b",
        "interface text",
    ),
    ("<iframe src=/demo.html></iframe>", "[Demo](/demo.html)", "", THING),
    ("<div hidden><img src=graph.png></div>", "![](/a/graph.png)", "", THING),
    ("<svg width=600><rect/></svg>", "(Diagram)", "", THING),
    ("<div hidden>Limit 5</div>", "Limit 5", "", "hidden text lost"),
    ("<dialog><p>It is hot.</p></dialog>", "It is hot.", "", "hidden text lost"),
    ("<div>kettle</div>", "kettle", "", "text lost"),
    (
        "<ul><li><a href=#steam>Steam</a></ul><h2><a href=#steam>Steam</a></h2><p>It is hot.</p>",
        "## Steam\n\nIt is hot.",
        "It is hot.",
        "text lost",
    ),
    (
        "<ul><li><button>pots</button><ul><li>tin.go</ul></ul>",
        "- pots\n  - tin.go",
        "- - tin.go",
        "a control of its own",
    ),
    ("<ul><li><ul><li>tin.go</ul></ul>", "- tin.go", "- - tin.go", "an empty bullet"),
    ("<div><a href=/b>Read more…</a></div>", "", "[Read more…](/b)", "interface text"),
    ("<p>Hot. <a href=#all>More...</a></p>", "Hot.", "Hot. More...", "interface text"),
    ("<h2><a href=#pour>◆</a> Pour</h2>", "## Pour", "## ◆ Pour", "interface text"),
    ("<p><span onclick=f()>▼</span> Pots</p>", "Pots", "▼ Pots", "interface text"),
    ("<p><img class=icon src=o.png> Pots</p>", "Pots", "![+](o.png) Pots", "a theme's picture"),
    (
        "<table><tr><td>boil<td>(<td>heat)</table>",
        "`boil(heat)`",
        "| | | |\n|-|-|-|\n| boil | ( | heat) |",
        "a signature set as a table",
    ),
    *(
        (
            f"<pre>boil()\n<{tag}>wait(1)</span></del>\npour()</pre>",
            "```diff\n boil()\n-wait(1)\n pour()\n```",
            "```\nboil()\nwait(1)\npour()\n```",
            "removed code shown as live",
        )
        for tag in ("span class=x-deleted", "span class=lineRemoved", "del")
    ),
    (
        "<pre>kettle.boil(90)</pre><div class=sr-only>kettle.boil(90)</div>",
        "```\nkettle.boil(90)\n```",
        "```\nkettle.boil(90)\n```\n\nkettle.boil(90)",
        "code repeated as prose",
    ),
    (
        "<p>Use <a href='https://key@tap.example:443'>the tap</a>.</p>",
        "Use [the tap](https://key@tap.example/).",
        "Use [the tap](https://tap.example/).",
        "a link's target changed",
    ),
    (
        "<p>See <a href='https://pen.example/a'></a> by Ann.</p>",
        "See <https://pen.example/a> by Ann.",
        "See by Ann.",
        "a link lost",
    ),
    (
        "<div><span class=m>When</span><h3>Boil</h3></div>"
        "<div><span class=m>How</span><h3>Pour</h3></div>",
        "### Boil\n\nWhen\n\n### Pour\n\nHow",
        "When\n\n### Boil\n\nHow\n\n### Pour",
        "labels above their headings",
    ),
    (
        "<p>Press <kbd aria-hidden=true>Alt-B</kbd> to boil.</p>",
        "Press `Alt-B` to boil.",
        "Press to boil.",
        "text lost",
    ),
    (
        f"<p>Or <b>uv</b> will do.</p>{BUTTONS}<p>Then pour.</p>",
        f"Or **uv** will do.\n\n{TABS}\n\nThen pour.",
        f"Or **uv** will do.\n\n**pip**\n\n{PIP}\n\n{UV}\n\n**uv**\n\nThen pour.",
        MISPLACED,
    ),
    (
        '<script>put("graph TD\\n a --> b")</script>',
        "```mermaid\ngraph TD\n a --> b\n```",
        "",
        "text that a script places",
    ),
    (
        "<p>Boil<span class=x-sr-only> (opens in a new tab)</span></p>",
        "Boil",
        "Boil (opens in a new tab)",
        "interface text",
    ),
    ("<div>Kopieren</div>", "", "Kopieren", "interface text"),
    ("<div class=hidden>It is hot.</div>", "It is hot.", "", "text lost"),
    ("<aside>Mind the steam</aside>", "> Mind the steam", "", "text lost"),
    (
        "<table><tr><th>Name<tr><td><code>a|warm</code></table>",
        "| Name |\n| - |\n| `a\\|warm` |",
        "| Name |\n| - |\n| `a|warm` |",
        "inline code changed",
    ),
    (BUTTONS, TABS, f"**pip**\n\n{PIP}\n\n{UV}", "tabs without their labels"),
    (BUTTONS, TABS, f"pip\n\nuv\n\n{PIP}\n\n{UV}", "tabs without their labels"),
    (
        f"<div><ul class=x-tabs><li>pip<li>uv</ul>{CODE}</div>",
        TABS,
        f"- pip\n- uv\n\n{PIP}\n\n{UV}",
        "tabs without their labels",
    ),
    (
        "<pre><code><div class=line>boil()</div><div class=line>pour()</div></code></pre>",
        "```\nboil()\npour()\n```",
        "```\nboil()pour()\n```",
        "lines of code joined or broken",
    ),
    (
        "<pre>boil()\npour()</pre>",
        "```\nboil()\npour()\n```",
        "boil() pour()",
        "code changed or lost",
    ),
    (
        "<pre><i class=ln>1</i>a()\n<i class=ln>2</i>b()\n<i class=ln>3</i>c()</pre>",
        "```\na()\nb()\nc()\n```",
        "```\n1a()\n2b()\n3c()\n```",
        "line numbers in code",
    ),
    (
        "<table><tr><th>Part<th>Hot<tr><td>Lid<td><svg></svg></table>",
        "| Part | Hot |\n| - | - |\n| Lid | ✓ |",
        "| Part | Hot |\n| - | - |\n| Lid | |",
        "icons lost from a table",
    ),
    (
        "<nav class=steps><a href=/b>Warm</a> <a href=/c>Scalding</a></nav>",
        "[Warm](/b) [Scalding](/c)",
        "",
        "text lost",
    ),
    ("<p>Last updated: 2 May 2031</p>", "Last updated: 2 May 2031", "", "text lost"),
    ("<pre>a = b[0];</pre>", "```\na = b[0];\n```", "```\na = b[1]\n```", CHANGED),
    (
        "<pre>let a = 1\nlet b = 2</pre><p>Gives:</p><pre>let a = 1\nlet b = 2</pre>",
        "```\nlet a = 1\nlet b = 2\n```\nGives:\n```\nlet a = 1\nlet b = 2\n```",
        "```\nlet a = 1\nlet b = 2\n```\nGives:\n```\nlet = 1\nlet = 2\n```",
        CHANGED,
    ),
    ("<pre>if a:\n  b</pre>", "```\nif a:\n  b\n```", "```\nif a:\nb\n```", RESPACED),
    ("<pre>a b&nbsp;c</pre>", "```\na b\xa0c\n```", "```\na b c\n```", RESPACED),
    ("<p><code>at[</code></p>", "`at[`", "`at\\[`", "inline code changed"),
    ("<p><code>a &nbsp; b</code></p>", "`a \xa0 b`", "`a b`", "inline code changed"),
    (BUTTONS, TABS, f"**pip**\n\n{UV}\n\n**uv**\n\n{PIP}", MISPLACED),
    (
        "<div><div><button aria-controls=b>uv</button><button aria-controls=a>pip</button></div>"
        "<pre id=a>pip install acme</pre><pre id=b>uv add acme</pre></div>",
        TABS,
        f"**uv**\n\n{PIP}\n\n**pip**\n\n{UV}",
        MISPLACED,
    ),
    (
        f"<section><div>{LAST * 3}</div><div><button>pip</button><button>uv</button></div>"
        f"</section><h2>More</h2>{CODE}",
        f"{LAST * 3}\n\n## More\n\n{PIP}\n\n{UV}",
        f"{LAST * 3}\n\n## More\n\n{TABS}",
        MISPLACED,
    ),
    (
        "<p>heat<span class=kind>Number</span></p>",
        "heat Number",
        "heatNumber",
        "words run together",
    ),
    ("<p>Wait 45 s.</p>", "Wait 45 s.", "Wait s.", "text lost"),
    ("<p><a href=/b>B</a></p>", "[B](/b)", "[B](/b c)", "a link that does not render"),
    ("<div class=x>Show code</div>", "", "Show code", "interface text"),
    ("<summary>Show code</summary>" * 3, "", "**Show code**\n\n" * 3, "interface text"),
    (
        f"<div><div>pip</div><div>uv</div></div>{CODE}",
        TABS,
        f"**pip**\n\n**uv**\n\n{PIP}\n\n{UV}",
        "tabs without their labels",
    ),
]
#: Pages that no Markdown can stand for, each beside one of the same words that is plain text.
LAYOUTS = [
    ("<div>Tap</div><div>Pot</div><div>Cup</div>", "Tap\n\nPot\n\nCup", "labels in a row"),
    ("<p>Tap</p><p>Pot</p><p>Cup</p>", "Tap\n\nPot\n\nCup", None),
    (
        "<ul>" + "".join(f"<li><b>{c}</b> (<i>int</i>) –<p>Heat.</p>" for c in "abcdef") + "</ul>",
        "".join(f"- **{c}** (*int*) –\n\n  Heat.\n\n" for c in "abcdef"),
        None,
    ),
    (
        "".join(f"<div>{name}</div><p>It is hot.</p>" for name in ("Tap", "Pot", "Cup")),
        "".join(f"{name}\n\nIt is hot.\n\n" for name in ("Tap", "Pot", "Cup")),
        "a layout",
    ),
    (
        "".join(f"<h3>Part</h3><div>{name}</div>" for name in ("Tap", "Pot", "Cup")),
        "".join(f"### Part\n\n{name}\n\n" for name in ("Tap", "Pot", "Cup")),
        None,
    ),
    ("<p>Heat</p><input type=range name=heat>", "Heat", "a control of its own"),
    ("<button>Brew now</button>", "", "a control of its own"),
    ("<button>Copy</button>", "", None),
    ("<p>2.5.2031 · 4 min de lectura</p>", "2.5.2031 · 4 min de lectura", "interface text"),
    (
        f"<p>2031-05-02</p><p><a href=/b>{LAST}</a></p>" * 4,
        f"2031-05-02\n\n[{LAST}](/b)\n\n" * 4,
        "a landing page",
    ),
    ("<p>Mark it <code class=hot></code> now.</p>", "Mark it now.", SUPPLIED),
    ("<p>Press <i class=lid></i>, and wait.</p>", "Press , and wait.", SUPPLIED),
    ("<p>Press <i class=lid></i> Lid.</p>", "Press Lid.", None),
    ("<div class=mermaid></div>", "", SUPPLIED),
    ("<script src='https://gist.example/a.js'></script>", "", SUPPLIED),
    ("<x-video videoid=a></x-video>", "", SUPPLIED),
    ("<div>Show 9 more lines</div>", "Show 9 more lines", "interface text"),
    (
        "<div><button>Why?</button><div data-state=closed hidden></div></div>",
        "Why?",
        "a fold that a script fills",
    ),
    ("<ol reversed><li>Pour<li>Boil</ol>", "1. Pour\n2. Boil", "a list's numbers"),
]


@pytest.fixture(scope="module")
def reason(tmp_path_factory):
    with open_site(docs(tmp_path_factory.mktemp("site"), {"/a/": "Tea"})) as site:

        def reason_for(html, markdown, *, pages=1, is_home=False):
            page = f"<main><h1>Tea</h1><p>{FIRST}</p>{html}<p>{LAST}</p></main>"
            shown = shown_on(LexborHTMLParser(page), is_home=is_home)
            text = f"# Tea\n\n{FIRST}\n\n{markdown}\n\n{LAST}\n"
            own, repeats = site.pages.find(f"{BASE}a/"), Repeats([shown] * pages)
            doubt = doubt_about(site, own, text, shown, repeats, is_home=is_home)
            return doubt and doubt.reason

        yield reason_for


@pytest.mark.parametrize(("html", "true", "wrong", "why"), CASES)
def test_wrong_markdown_is_doubted_and_true_markdown_is_not(reason, html, true, wrong, why):
    assert (reason(html, true), reason(html, wrong)) == (None, why)


@pytest.mark.parametrize(("html", "markdown", "why"), LAYOUTS)
def test_a_page_that_is_more_than_its_words_is_doubted(reason, html, markdown, why):
    assert reason(html, markdown) == why


@pytest.mark.parametrize("markdown", ["Open it.", "### Steps"])
def test_what_the_author_wrote_is_not_the_themes_though_half_the_pages_have_it(tmp_path, markdown):
    def shown(html):
        return shown_on(LexborHTMLParser(f"<main><h1>Tea</h1>{html}<p>{LAST}</p></main>"))

    steps = shown("<h3 class=h>Steps<a href=#steps></a></h3><p class=t>Open it.</p>")
    repeats, text = Repeats([steps, shown("")] * 4), f"# Tea\n\n{markdown}\n\n{LAST}\n"
    with open_site(docs(tmp_path, {"/a/": "Tea"})) as site:
        doubt = doubt_about(site, site.pages.find(f"{BASE}a/"), text, steps, repeats, is_home=False)
    assert doubt.reason == "text lost"


def test_an_empty_cell_with_a_custom_element_costs_the_twin(reason):
    html = "<table><tr><td>Boil<td><x-keys></x-keys></table>"
    assert reason(html, "| | |\n|-|-|\n| Boil | |") == SUPPLIED


def test_a_list_may_not_lose_its_end_though_every_page_has_it(reason):
    html = "<dl><dd><div>kettle.boil_the_water()</div><div>kettle.pour()</div></dl>"
    assert reason(html, "`kettle.boil_the_water()`", pages=4) == "text lost at an end"


@pytest.mark.parametrize(
    ("html", "markdown", "why"),
    [
        ("<pre>Run:<div>sh<pre>ls</pre></div></pre>", "```\nRun:shls\n```", "a block within code"),
        ("<math><menclose><mi>x</mi></menclose></math>", "$x$", "a formula with no source"),
    ],
)
def test_what_markdown_would_flatten_is_doubted(reason, html, markdown, why):
    assert reason(html, markdown) == why


def test_a_label_amid_the_text_may_be_left_out_only_if_most_pages_have_it(reason):
    found = [reason("<div>Kopioi</div>", "", pages=n) for n in (1, 2, 3)]
    assert found == ["text lost", "text lost", None]


@pytest.mark.parametrize(
    ("html", "markdown", "why"),
    [
        ("<p>Those with <svg></svg> are new.</p>", "Those with are new.", THING),
        ("<ul><li><i class='fa fa-times'></i> Milk</ul>", "- Milk", THING),
        ("<p>Hot.</p><div style='height:300px'></div>", "Hot.", THING),
        ("<p>Try it:</p><!---->", "Try it:", THING),
        ("<p>Hot.</p><script src=//slides.example/embed.js></script>", "Hot.", THING),
        ("<canvas></canvas>", "", THING),
        ("<p><svg></svg> Hot.</p>", "Hot.", None),
        ("<p>See <a href=/b>pots</a><svg></svg>.</p>", "See [pots](/b).", None),
        ("<p>Hot.</p><div class=spacer></div>", "Hot.", None),
        ("<p>Hot.</p><div id=old></div><h2>Pour</h2>", "Hot.\n\n## Pour", None),
    ],
)
def test_what_is_no_text_must_leave_a_trace_or_be_an_ornament(reason, html, markdown, why):
    assert reason(html, markdown) == why


def test_a_paragraph_that_half_of_the_pages_have_is_still_the_authors(tmp_path):
    def shown(text):
        return shown_on(LexborHTMLParser(f"<main><h1>Tea</h1><p>{text}</p><p>{LAST}</p></main>"))

    repeats, text = Repeats([shown(FIRST), shown("Other.")] * 4), f"# Tea\n\n{LAST}\n"
    with open_site(docs(tmp_path, {"/a/": "Tea"})) as site:
        own = site.pages.find(f"{BASE}a/")
        doubt = doubt_about(site, own, text, shown(FIRST), repeats, is_home=False)
    assert doubt.reason == "text lost"


def test_a_loose_line_near_the_end_of_most_pages_is_the_themes(reason):
    html, text = "<div><a href=/r>Ilmoita</a></div>", "[Ilmoita](/r)"
    assert [reason(html, text, pages=n) for n in (1, 3)] == [None, "interface text"]


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<div>Tap</div>", "Tap"),
        ("<a class=btn href=/b>Start</a>", "[Start](/b)"),
        ("<div class=card><p>It is hot.</p></div>", "It is hot."),
    ],
)
def test_the_home_page_is_trusted_only_as_running_text(reason, html, markdown):
    assert [reason(html, markdown, is_home=h) for h in (False, True)] == [None, "a landing page"]
    assert reason("<p>It is hot.</p>", "It is hot.", is_home=True) is None


def test_a_list_of_dated_posts_is_a_landing_page(reason):
    html = "<h2><a href=/b>Steam</a></h2><p>2 May 2031</p>"
    assert reason(html, "## [Steam](/b)\n\n2 May 2031") == "a landing page"


@pytest.mark.parametrize(
    "page",
    [
        f"<header><p>Tea with style</p></header><main><h1>Tea</h1><p>{FIRST}</p></main>",
        f"<main><div>Tea with style</div><h1>Tea</h1><p>{FIRST}</p></main>",
        f"<main><h1>Tea</h1><p>{FIRST}</p><footer class=own>Tea with style</footer></main>",
    ],
)
def test_what_is_dropped_around_the_text_must_stand_on_other_pages_too(tmp_path, page):
    shown, text = shown_on(LexborHTMLParser(page)), f"# Tea\n\n{FIRST}\n"
    with open_site(docs(tmp_path, {"/a/": "Tea"})) as site:
        own = site.pages.find(f"{BASE}a/")
        alone, among = (
            doubt_about(site, own, text, shown, Repeats([shown] * n), is_home=False) for n in (1, 2)
        )
    assert (alone.reason, among) == ("text lost at an end", None)


@pytest.mark.parametrize(
    ("ours", "theirs", "loses"),
    [
        ("`a b`", "`a \xa0 b`", True),
        ("`a \xa0 b`", "`a \xa0 b`, `gone()`", False),
        ("It boils.", "It boils.\n\n## Ask first", True),
        ("Ask first. It boils.", "Ask it first.", True),
        ("It boils.", "It [boils](https://tap.example/).", True),
        ("```\nboil\n```", "```sh\nboil\n```", True),
        ("It boils.", "---\nurl: /tea\n---\n\nIt boils. {{ page.more }}\n\n[TABLE]", False),
        ("Lid", "Lid a", True),
        ("Lid", "![Lid](lid.png)", True),
        ("Lid", "| Lid |\n| - |", True),
    ],
)
def test_ours_must_have_all_that_the_owners_twin_has_of_the_page(ours, theirs, loses):
    assert loses_to(ours, theirs, "Lid a b") == loses


def test_a_last_heading_over_nothing_that_most_pages_have_is_the_themes(tmp_path):
    page = f"<main><h1>Tea</h1><p>{FIRST}</p><h2>Nothing was found for <b>x</b></h2></main>"
    shown = shown_on(LexborHTMLParser(page))
    text = f"# Tea\n\n{FIRST}\n\n## Nothing was found for x\n"
    with open_site(docs(tmp_path, {"/a/": "Tea"})) as site:
        own = site.pages.find(f"{BASE}a/")
        alone, among = (
            doubt_about(site, own, text, shown, Repeats([shown] * n), is_home=False) for n in (1, 3)
        )
    assert (alone, among.reason) == (None, "interface text")
