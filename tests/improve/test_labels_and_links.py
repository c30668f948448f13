"""What a theme draws on code or beside a member is kept apart from the text, or left out."""

import pytest

from tests.generate.test_twin_check import reason  # noqa: F401
from tests.improve.test_authors_text import twin_of_first
from tests.improve.test_titles_and_marks import twin_of_page
from tests.sites import BASE

MARK = "<i class=conum data-value={0}></i><b>({0})</b>".format
NOTE = "<tr><td><i class=conum data-value={0}></i><b>{0}</b><td>{1}".format
CODE = f"<div><div><pre>boil --now \\ {MARK(1)}\n  --cups 2{MARK(2)}</pre></div></div>"
FENCE = "```\nboil --now \\\n  --cups 2\n```\n\n"
SCRIPT = "<script>SwaggerUIBundle({url: 'pots.json', dom_id: '#swagger-ui-1'})</script>"


def twin_with(folder, html):
    html = html.replace("{", "{{").replace("}", "}}")
    return twin_of_first(folder, lambda n: "{text}" + html * (not n))


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (
            f"{CODE}<div class=colist><table>{NOTE(1, 'Now.')}{NOTE(2, 'Two.')}</table></div>",
            f"{FENCE}(1) `boil --now \\`\n\nNow.\n\n(2) `--cups 2`\n\nTwo.\n",
        ),
        (f"{CODE}<p>See (2).</p>", f"{FENCE}(1) `boil --now \\`\n\n(2) `--cups 2`\n\nSee (2).\n"),
        (
            "<p>Save:</p><div pane-title=~/pots.yml><p></p><div><pre>cups: 2</pre></div></div>",
            "Save:\n\n`~/pots.yml`\n\n```\ncups: 2\n```\n",
        ),
        ("<p>Save:</p><pre data-file=Potfile>tin</pre>", "Save:\n\n`Potfile`\n\n```\ntin\n```\n"),
        ("<p>Save:</p><div data-title=js><pre>tin</pre></div>", "Save:\n\n```\ntin\n```\n"),
        (
            "<p>Save:</p><div><div>a.js</div><pre title=a.js>tin</pre></div>",
            "Save:\n\na.js\n\n```\ntin\n```\n",
        ),
        (
            "<div><div role=tablist><button role=tab>Tin</button>"
            "<button role=tab>Clay</button></div>"
            "<div role=tabpanel><pre title=tin.yml>a: b</pre></div>"
            "<div role=tabpanel><pre title=clay.yml>c: d</pre></div></div>",
            "**Clay**\n\n`clay.yml`\n\n```\nc: d\n```\n",
        ),
        (f"<div id=swagger-ui-1> </div>{SCRIPT}", f"OpenAPI: [pots.json]({BASE}p0/pots.json)\n"),
        ("<redoc spec-url=/pots.yaml></redoc>", f"OpenAPI: [pots.yaml]({BASE}pots.yaml)\n"),
        (r"<p>$$\hat{y}_i + \bar{x}_j$$</p>", "$$\\hat{y}_i + \\bar{x}_j$$\n"),
        (
            r"<p>So $\hat{y}_i$ costs $5, or $6 for _x.</p>",
            "$\\hat{y}_i$ costs $5, or $6 for \\_x.\n",
        ),
        ("<p>A <span>List</span>&lt;<span>Pot</span>&gt;.</p>", "A List\\<Pot>.\n"),
        (r"<p>For $\alpha$ pots.</p>", "For $\\alpha$ pots.\n"),
        (
            "<div class=inheritedMembers><h5>Has</h5><div>fill()</div><div>pour()</div></div>",
            "##### Has\n\n- fill()\n- pour()\n",
        ),
        ("<p>Type ~~old~~ here.</p>", "Type \\~~old\\~~ here.\n"),
        ("<div class=highlight-ipython3><pre>boil()</pre></div>", "```python\nboil()\n```\n"),
        (
            "<p>Hot.<sup class=footnote>[<a href=#n1>1</a>]</sup></p>"
            "<div class=footnote id=n1><a href=#r1>1</a>. Very.</div>",
            "Hot.[^1]\n\n[^1]: Very.\n",
        ),
    ],
)
def test_a_twin_ends_as_its_page_does(tmp_path, html, markdown):
    text, why = twin_with(tmp_path, html)
    assert (text[-len(markdown) :], why) == (markdown, None)


@pytest.mark.parametrize(
    "html",
    [
        "<div id=swagger-ui> </div><script src=/start.js></script>",
        "<pre>plot()</pre><div id=c1> </div><script>draw('#c1')</script><p>It rises.</p>",
    ],
)
def test_what_a_script_draws_from_an_unknown_source_costs_the_twin(tmp_path, html):
    assert twin_with(tmp_path, html)[1] == "a frame, a picture or an icon lost"


def members(span):
    links = "| <a href=https://g.test/new/{0}>Paranna</a> <a href=https://g.test/{0}>Lähde</a>"
    member = f"<span class='{span}'>{links}</span><h4>Pot {{0}}</h4><p>It holds {{0}} cups.</p>"
    return "".join(map(member.format, range(2)))


def test_the_links_that_float_beside_each_member_go(tmp_path):
    text, why = twin_with(tmp_path, members("small pull-right mobile-hide"))
    assert "g.test" not in text and "#### Pot 1\n\nIt holds 1 cups." in text and why is None


def test_a_row_of_links_over_each_heading_costs_the_twin_in_any_theme(tmp_path):
    assert twin_with(tmp_path, members("tools"))[1] == "interface text"


def test_the_last_link_of_a_list_stays_though_it_ends_other_pages(tmp_path):
    item = "<li><p><a href=/p{0}/>2.{0}</a></p>".format
    ends = (f"<ul>{item(1)}{item(2)}</ul>", f"<ul>{item(2)}</ul>")
    text, why = twin_of_first(tmp_path, lambda n: "{text}" + ends[bool(n)])
    assert text.endswith(f"- [2.2]({BASE}p2/)\n") and why is None


def test_a_list_of_short_links_may_not_lose_its_last(reason):  # noqa: F811
    html = "<ul><li><a href=/a/>2.1</a><li><a href=/b/>2.2</a></ul>"
    assert reason(html, "- [2.1](/a/)", pages=4) == "text lost at an end"


def test_a_heading_amid_the_text_stays_there_though_the_tab_is_named_for_it(tmp_path):
    main = "<p>Pay for your tea at the counter.</p><h2>Or</h2>{text}"
    text, _ = twin_of_page(tmp_path, f"<title>Or</title><main>{main}</main>", "pay/")
    assert "at the counter.\n\n## Or\n" in text


def test_the_label_of_a_folded_list_of_contents_costs_no_twin(tmp_path):
    def main(n):
        links = f"<ul><li><a href=#l>Lid {n}</a></ul>"
        fold = f"<details class=toc><summary>Table of Contents</summary>{links}</details>"
        return f"{fold * (n < 2)}<h2 id=l>Lid {n}</h2>{{text}}"

    text, why = twin_of_first(tmp_path, main)
    assert text.startswith("# Part 0\n\n## Lid 0\n") and why is None


def test_what_every_class_implements_stays(tmp_path):
    name = "<div><a class=xref href=/p1/>IPot</a></div>"
    box = f"<div class=implements><h5>Implements</h5>{name}</div>"
    text, why = twin_of_first(tmp_path, lambda n: box + "{text}")
    assert f"##### Implements\n\n- [IPot]({BASE}p1/)\n" in text and why is None


def test_excerpts_that_would_lose_their_links_cost_the_twin(tmp_path):
    post = "<article><h2>Pot {0}</h2><p>It is hot and ...</p><a href=/p{0}/></a></article>".format
    assert twin_with(tmp_path, post(1) + post(2))[1] == "a link lost"
