"""A twin has what the author wrote, in its own form, and replaces only one that is worse."""

import re

import pytest

from fingerpost.generation.markdown.owners import loses_to, says_the_same
from fingerpost.generation.twins import doubt_of, markdown_of
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs
from tests.generate.kinds import prose
from tests.improve.test_in_place import run
from tests.improve.test_whole_copies import PAGES, first_twin
from tests.sites import BASE, write_site

NAME = "<dt><span class=sig-name>{}</span></dt>"
NOTE = "<p>It is hot.<sup><a href=#n1>1</a></sup></p>"
FORMS = [
    ("<p><b>Note:</b>The pot is hot.</p>", "**Note**:The pot is hot."),
    ("<p>先<b>「注意」</b>这里很热。</p>", "先「**注意**」这里很热。"),
    ("<p>It is<b>&gt;=</b> 5, in <b><code>pot</code>.</b>So.</p>", "It is>= 5, in `pot`.So."),
    ("<p><b>Note:</b> The pot is <i>un</i>lit.</p>", "**Note:** The pot is *un*lit."),
    (
        "<div class=memberString_x1><code>pour(</code><div><div><code>cup,</code>"
        "<span>-- <span><p>A cup.</p></span></span></div></div><code>)</code></div>",
        "`pour(`  \n`cup,` -- A cup.  \n`)`",
    ),
    ("<h4><a href=/p1/>Lid</a></h4><section></section><h4>Pot</h4><p>A pot.</p>", "#### [Lid]"),
    (
        f"<h2>Pots</h2><dl>{NAME.format('Pot()')}<dd><p>A pot.</p>"
        f"<dl>{NAME.format('pour()')}{NAME.format('pour(cup)')}<dd>It pours.</dl></dd>"
        f"{NAME.format('boil()')}<dd>It boils.</dl>",
        "### `Pot()`\n\nA pot.\n\n#### `pour()`\n\n`pour(cup)`\n\nIt pours.\n\n### `boil()`",
    ),
    (
        "<dl><dt><code class=name>Pot()</code><dd><p>A pot.</p><h2>Methods</h2>"
        "<dl><dt><code class=name>pour()</code><dd>It pours.</dl></dl>",
        "## `Pot()`\n\nA pot.\n\n### Methods\n\n#### `pour()`",
    ),
    (
        NOTE
        + "<section class=footnotes><ol><li id=n1><p>Very. <a href=#r1>↩</a></p></ol></section>",
        "It is hot.[^1]\n\n[^1]: Very.",
    ),
    (
        NOTE + "<dl class=footnote><dt id=n1><a href=#r1>1</a><dd><p>Very.</p></dl>",
        "It is hot.[^1]\n\n[^1]: Very.",
    ),
    ("<p>It is 0.9*** hot.</p>", r"0.9\*\*\* hot."),
    ("<p>It is hot.<sup><code>R1</code></sup></p>", "It is hot. `R1`"),
    (
        "<table><tr><th>To<th>Press<tr><td>Boil<td><kbd data-mac=Cmd-B data-linux=F2></kbd>"
        "</table>",
        "| Boil | `Cmd-B` (macOS), `F2` (Linux) |",
    ),
    (
        "<x-tabs><x-tab><template #title>Tin</template><pre>tin()</pre></x-tab></x-tabs>",
        "**Tin**\n\n```\ntin()",
    ),
    (
        "<div><div><pre><strong>pot.py</strong></pre></div><div><pre>boil()</pre></div></div>",
        "*pot.py*\n\n```\nboil()",
    ),
    (
        "<div data-termynal><span data-ty=input>pot boil</span><span data-ty>Done</span></div>",
        "```\n$ pot boil\nDone\n```",
    ),
    (
        "<details><summary>Expand source code</summary><pre>boil()</pre></details>",
        "**Source code**\n\n```\nboil()",
    ),
    ("<pre class=mermaid>    graph TD\nA --> B</pre>", "```mermaid\ngraph TD\nA --> B"),
    ("<h2><a href=#more>Learn more</a></h2><p>It is hot.</p>", "## Learn more\n"),
    (
        "<p>See <a href=/p1/>pots</a>.</p><ul><li><p>Pots</p><hr>"
        "<p><a href=/p1/>Read more</a></ul>",
        f"- Pots\n\n  [Read more]({BASE}p1/)",
    ),
    ("<ul><li><h2>Pots</h2><p>They boil.</p></ul>", "\n\n## Pots\n\nThey boil."),
    ("<p><a class=no-print href=/a.pdf>As PDF</a></p>", f"[As PDF]({BASE}a.pdf)"),
    ("<div class='custom-container danger'><p>Hot.</p></div>", ".\n\n> Hot."),
    ("<div class='alert alert-danger'>Hot.</div>", ".\n\n> Hot."),
    ("<div class='alert alert-success'><h4>Tip</h4>Wait.</div>", ".\n\n> **Tip**\n>\n> Wait."),
    (
        "<p>Cut at <code>. </code>, <code> </code> or <code> | </code>, not <code> a </code>.</p>",
        "Cut at `. `, ` ` or `  |  `, not `a` .",
    ),
    ("<table><tr><th>Sign<th>Name<tr><td><code> </code><td>Space</table>", "| ` ` | Space |"),
    (
        "<p><math><mi>log</mi><mfenced separators=:><mi>x</mi><mi>y</mi></mfenced></math></p>",
        r"$\log (x : y)$",
    ),
    ("<ul><li><span><b>src/</b><span class=comment>The code</span></span></ul>", "** — The code"),
    ("<a href=/p1/><h2>📄️ Pots</h2><p>They boil.</p></a>", f"## [Pots]({BASE}p1/)"),
]


@pytest.mark.parametrize(("html", "markdown"), FORMS)
def test_a_part_keeps_its_sense(tmp_path, html, markdown):
    text, why = first_twin(tmp_path, "{title}{text}" + html)
    assert markdown in text and why is None


def twin_of_first(folder, main):
    """`main` gives each page's text, from its number."""
    site = docs(folder, PAGES)
    for n, title in enumerate(PAGES.values()):
        html = f"<h1>{title}</h1>" + main(n).format(text=prose(title, 2))
        write_site(site, {f"p{n}/index.html": doc(title, main=html)})
    with open_site(site) as opened:
        page = opened.pages.find(f"{BASE}p0/")
        return markdown_of(opened, page), (doubt := doubt_of(opened, page)) and doubt.reason


def test_headings_and_steps_that_every_page_has_stay(tmp_path):
    heading = "<h3 class=h>{0}<a href=#{0}></a></h3>".format
    step = "<p class=t>Open <a href=https://pot{0}.example/>pot {0}</a></p>".format
    text, why = twin_of_first(
        tmp_path,
        lambda n: f"{heading('Use')}{{text}}<div class=steps>{heading('Go')}{step(n)}</div>",
    )
    assert "### Use" in text and "### Go\n\nOpen [pot 0]" in text and why is None


def test_a_box_that_closes_many_pages_is_the_themes_whatever_its_links(tmp_path):
    def main(n):
        links = "".join(f"<a href=/p{k}/>On pot {'abcdefghijklmno'[n + k]}</a> " for k in range(5))
        return f"{{text}}<div class=near><h2>Katso myös</h2>{links}</div>"

    assert twin_of_first(tmp_path, main)[1] == "interface text"


def test_a_pages_date_goes_with_a_commits_subject_of_any_length(tmp_path):
    def main(n):
        link = f"<a href=https://git.example/commit/{n}>{'Warm the pot. ' * (1 if n else 6)}</a>"
        return f"{{text}}<div class=muted>Last modified May 6, 2024: {link}</div>"

    text, why = twin_of_first(tmp_path, main)
    assert "Warm" not in text and why is None


def test_the_lines_that_an_app_keeps_for_crawlers_get_no_twin(tmp_path):
    shell = (
        f"<title>Part 0</title><body><div id=app><main><h1>Part 0</h1>{prose('/p0/', 2)}</main>"
        "</div><script src=/app.js></script>"
    )
    with open_site(docs(tmp_path, PAGES, {"p0/index.html": shell})) as site:
        assert doubt_of(site, site.pages.find(f"{BASE}p0/")).reason == "a page that a script fills"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("`pour(cup)`", "#### pour(cup)"),
        ("\\- Fill the kettle to its upper mark", "- Fill the kettle to its upper mark"),
        ("## Pour", '<a id="tip"></a>\n\n## Pour'),
    ],
)
def test_ours_loses_to_a_twin_with_a_heading_a_list_or_an_anchor_more(ours, theirs):
    assert loses_to(ours, theirs, "") and not loses_to(ours, ours, "")


def test_a_twin_with_the_same_words_links_and_code_has_nothing_to_gain():
    ours = f"See [pots]({BASE}pots/).\n\n```\nboil()\n```"
    assert says_the_same(ours, "See [pots](pots.md).\n\n    boil()")
    assert not says_the_same(ours, "See pots.\n\n    boil()")


def test_a_replaced_twin_still_links_to_twins_in_later_runs_too(tmp_path):
    page = doc("Part 0", main=f"<h1>Part 0</h1><p>See <a href=/p1/#a>pots</a>.</p>{prose('a', 6)}")
    files = {
        "p0/index.html": page,
        "p0/index.md": "# Part 0\n\nSee [pots](../p1/index.md).\n\n{{< include a >}}\n",
        "p1/index.html": doc("Part 1", main=f"<h1>Part 1</h1>{prose('b', 2)}"),
        "p1/index.md": "# Part 1" + re.sub("</?p>", "\n\n", prose("b", 2)),
        "llms.txt": f"# Acme\n\n- [Part 0]({BASE}p0/index.md)\n- [Part 1]({BASE}p1/index.md)\n",
    }
    site = docs(tmp_path, PAGES, files)
    for _ in range(2):
        run(site)
        assert f"[pots]({BASE}p1/index.md#a)" in (site / "p0/index.md").read_text()


HISTORY = "<table><tr><th>Version<th>Change<tr><td>1.0<td>The first draft</table>"
DEFINED = "<ul class=simple><li><p>Defined in <a href=/p1/>File pot.h</a></p></ul>"
BASES = "<p class=bases>Bases: <code><a href=/p1/>Pot</a></code></p>"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (DEFINED + "{text}", f"- Defined in [File pot.h]({BASE}p1/)"),
        (f"<div class=doc>{BASES}{{text}}</div>", f"Bases: [`Pot`]({BASE}p1/)"),
        ("{text}<div class=h><h3>History</h3></div>" + HISTORY, "### History\n\n| Version"),
        ("{text}<p>Its changes:</p>" + HISTORY, "Its changes:\n\n| Version"),
        ("<p>This part is in beta.</p>{text}", "This part is in beta."),
    ],
)
def test_a_line_amid_the_text_stays_though_every_page_has_it(tmp_path, html, markdown):
    text, why = twin_of_first(tmp_path, lambda _: html)
    assert markdown in text and why is None


def test_notes_that_their_numbers_hold_go_to_the_end(tmp_path):
    note = '<a class=footnote-ref data-bs-content="&lt;p&gt;{1}&lt;/p&gt;"><sup>{0}</sup></a>'
    notes = [note.format(n, said) for n, said in enumerate(("Very", "At times", "Never"), 1)]
    line = "<p>It is hot{}, wet{} and cold{}.</p>".format(*notes)
    text, why = first_twin(tmp_path, "{title}" + line + "{text}")
    assert "It is hot[^1], wet[^2] and cold[^3]." in text and why is None
    assert text.endswith("[^1]: Very\n\n[^2]: At times\n\n[^3]: Never\n")


def test_a_table_that_a_script_draws_costs_the_twin(tmp_path):
    widget = "<div id=w1></div><script type=application/json data-for=w1>[1, 2]</script>"
    why = first_twin(tmp_path, f"{{title}}<div class=cell>{widget}</div>{{text}}")[1]
    assert why == "a frame, a picture or an icon lost"


def test_the_data_that_is_folded_below_a_reference_goes(tmp_path):
    dump = "<details><summary>Raw</summary><pre style='max-width:100%'>{0}</pre></details>"
    article = "<div><article>{title}{text}</article></div>"
    text, why = first_twin(tmp_path, article + dump.format("pot = 1; " * 200))
    assert "Raw" not in text and "pot = 1" not in text and why is None


@pytest.mark.parametrize(
    "label", ["<h2>Table of contents</h2>", "<h2 class='no_toc text-delta'>Sisällys</h2>"]
)
def test_the_contents_above_a_title_go_with_their_label(tmp_path, label):
    listed = "<ul id=markdown-toc><li><a href=#use>Use</a></ul>"
    text, why = first_twin(tmp_path, label + listed + "{title}<h2 id=use>Use</h2>{text}", 3)
    assert re.findall("(?m)^##.*", text) == ["## Use"] and why is None


def test_a_page_whose_tab_is_named_for_its_last_section_opens_with_its_first(tmp_path):
    site = docs(tmp_path, PAGES)
    html = "".join(f"<h1>{name}</h1>{prose(name, 2)}" for name in ("Pots", "Lids", "Thanks"))
    write_site(site, {"p0/index.html": doc("Thanks", main=html)})
    with open_site(site) as opened:
        text = markdown_of(opened, opened.pages.find(f"{BASE}p0/"))
    assert re.findall("(?m)^#.*", text) == ["# Pots", "## Lids", "## Thanks"]


def test_the_label_of_contents_does_not_head_the_opening_text(tmp_path):
    label = "<h2 class='no_toc text-delta' id=table-of-contents>Table of contents</h2>"
    text, why = first_twin(tmp_path, label + "<p>Pots are hot.</p>{title}{text}")
    assert "Table of contents" not in text and why is None
