"""The check finds what is wrong with Markdown, whichever converter wrote it."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from fingerpost.generation.markdown.shown import shown_on
from fingerpost.generation.markdown.trust import Repeats, doubt_about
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
#: What the page has, Markdown that is true to it, Markdown that is not, and why not.
CASES = [
    ("<aside>Mind the steam</aside>", "> Mind the steam", "", "text lost"),
    (
        "<table><tr><th>Name<tr><td><code>a|warm</code></table>",
        "| Name |\n| - |\n| `a\\|warm` |",
        "| Name |\n| - |\n| `a|warm` |",
        "text lost",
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
        "<pre><i>1</i>a()\n<i>2</i>b()\n<i>3</i>c()</pre>",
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
    ("<p>Heat</p><input type=range name=heat>", "Heat", "a control of its own"),
    ("<button>Brew now</button>", "", "a control of its own"),
    ("<button>Copy</button>", "", None),
    ("<p>Mark it <code class=hot></code> now.</p>", "Mark it now.", SUPPLIED),
    ("<p>Press <i class=lid></i>, and wait.</p>", "Press , and wait.", SUPPLIED),
    ("<p>Press <i class=lid></i> Lid.</p>", "Press Lid.", None),
    ("<div class=mermaid></div>", "", SUPPLIED),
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
            shown = shown_on(LexborHTMLParser(page))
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


def test_a_label_that_other_pages_have_too_may_be_left_out(reason):
    assert [reason("<div>Kopioi</div>", "", pages=n) for n in (1, 2)] == ["text lost", None]


def test_a_loose_line_near_the_end_of_most_pages_is_the_themes(reason):
    html, text = "<div><a href=/r>Ilmoita</a></div>", "[Ilmoita](/r)"
    assert [reason(html, text, pages=n) for n in (1, 3)] == [None, "interface text"]


def test_the_home_page_may_have_fewer_loose_labels_than_another(reason):
    html = "".join(f"<div>{word}</div><p>It is hot.</p>" for word in ("Tap", "Pot", "Cup"))
    text = "".join(f"{word}\n\nIt is hot.\n\n" for word in ("Tap", "Pot", "Cup"))
    assert [reason(html, text, is_home=each) for each in (False, True)] == [None, "a layout"]
