"""A page's Markdown keeps what the page shows, in whichever markup a theme writes it."""

import pytest

from fingerpost.core.options import SiteOptions
from fingerpost.generation.twins import doubt_of, markdown_of
from fingerpost.jobs.generate.workflow import generate
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs
from tests.generate.kinds import prose
from tests.sites import BASE, write_site

PIP, UV = "<pre>pip install acme</pre>", "<pre>uv add acme</pre>"
OPENED = "**pip**\n\n```\npip install acme\n```\n\n**uv**\n\n```\nuv add acme\n```"
PANEL = "<div role=tabpanel id={0}>{1}</div>"
CASES = {
    "code after the indent of a template": (
        "<pre>\n  <code>import pot\nif hot:\n  pour()</code>\n  </pre>",
        "```\nimport pot\nif hot:\n  pour()\n```",
    ),
    "a link that leads on, to a page that another part links to": (
        "<div><h2>Pots</h2><p>See <a href=/b/>tin</a>.</p><h2>Tin</h2>"
        "<p><a href=/b/>Read more</a></p></div>",
        f"## Pots\n\nSee [tin]({BASE}b/).\n\n## Tin\n\n[Read more]({BASE}b/)",
    ),
    "the indents of rows": (
        "<table><tr><th>Kind<th>Size<tr><th>Pots<td>&nbsp;&nbsp;3<tr><th>&nbsp; tin<td>2"
        "<tr><td>&nbsp;&nbsp;<td>1</table>",
        "| Kind | Size |\n| --- | --- |\n| Pots | 3 |\n| \xa0\xa0tin | 2 |\n|  | 1 |",
    ),
    "the lines of a drawn screen": (
        "<svg class=rich-terminal><text x=0 y=1 textLength=30>┌─┐</text>"
        + "".join(
            f"<text x=0 y={y} textLength=40>│{name}</text><text x=50 y={y} textLength=10>(</text>"
            f"<text x=60 y={y} textLength=30>20)</text>"
            for y, name in ((2, "tin"), (3, "pot"))
        )
        + "</svg>",
        "(Diagram) Its labels, without its arrows or layout:\n\n- tin (20)\n- pot (20)",
    ),
    "text beside links that have a namespace": (
        "<div><svg><a xlink:href=/b/ xlink:title=Pots xml:lang=en></a></svg>"
        "<math><a xlink:href=/b/></a></math><p>Hot.</p><a href=/c/>Read more</a></div>",
        f"Hot.\n\n[Read more]({BASE}c/)",
    ),
    "one line of code in a table, with its number and its file": (
        "<div class='language-sh highlight'><table><tr><th colspan=2>brew.sh<tr><td><div><pre>1"
        "</pre></div><td><div><pre>ls | wc</pre></div></table></div>",
        "brew.sh\n\n```sh\nls | wc\n```",
    ),
    "the numbers of lines in a block of their own": (
        "<table><tr><td><pre>14\n15</pre><td><pre>boil()\npour()</pre></table>",
        "```\nboil()\npour()\n```",
    ),
    "lines that only make a sample run": (
        "<pre><code><span class=boring>fn main() {\n</span>boil();\n<span class=boring>}</span>"
        "</code></pre>",
        "```\nboil();\n```",
    ),
    "tasks that open with an element": (
        "<ul><li><input type=checkbox disabled><label>Boil</label>"
        "<li><input type=checkbox disabled checked> <code>pour</code></ul>",
        "- [ ] Boil\n- [x] `pour`",
    ),
    "formulas side by side": (
        "<p><math><mi mathvariant=double-struck>R</mi></math><math><mi>a</mi>"
        "<mspace width=1em></mspace><mi>b</mi></math></p>",
        r"$\mathbb{R}$ $a \quad b$",
    ),
    "a link that is drawn beside the next heading": (
        "<section><p>Hot.</p><p><a href=/b/ style=float:right>source</a></p></section>"
        "<section><h2>Pour</h2><p>Slowly.</p></section>",
        f"Hot.\n\n## Pour\n\n[source]({BASE}b/)\n\nSlowly.",
    ),
    "a tree of files whose folders are buttons": (
        "<div><li><button><svg></svg>.</button><ul><li><button>pots</button><ul><li>tin.go</ul>"
        "<li><button>logs</button></ul></li></div>",
        "- .\n  - pots\n    - tin.go\n  - logs",
    ),
    "summaries that lead on": (
        "<div><h2><a href=/b/>Pots</a></h2><div><a href=/b/>Read more…</a></div></div>"
        "<p>It is hot. <a href=#all>More...</a></p><p>There is <a href=#all>more</a></p>",
        f"## [Pots]({BASE}b/)\n\nIt is hot.\n\nThere is more",
    ),
    "plots within an example": (
        "<pre>plot(1)\n<span><img src=/1.png></span>plot(2)<span><img src=/2.png></span></pre>",
        f"```\nplot(1)\nplot(2)\n```\n\n![]({BASE}1.png)\n\n![]({BASE}2.png)",
    ),
    "tabs whose panels share a wrapper, with a box after it": (
        "<div><div role=tablist><button role=tab aria-controls=a>pip</button>"
        "<button role=tab aria-controls=b>uv</button></div></div>"
        f"<div>{PANEL.format('a', PIP)}{PANEL.format('b', UV)}</div><div>Then boil.</div>",
        f"{OPENED}\n\nThen boil.",
    ),
    "a panel that names itself again": (
        "<div role=tablist><button role=tab>pip</button><button role=tab>uv</button></div>"
        f"<div role=tabpanel class=tab-panel data-title=pip>{PIP}</div>"
        f"<div role=tabpanel><div><div class=title>uv</div>{UV}</div></div>",
        OPENED,
    ),
    "what a screen reader is told of a link in a cell": (
        "<table><tr><th>Tea<tr><td><a href=/b/>Pot<span class=x-sr-only> (opens)</span></a>"
        "<tr><td><span class=x-sr-only>Hot</span></table>",
        f"| Tea |\n| --- |\n| [Pot]({BASE}b/) |\n| Hot |",
    ),
    "a link whose words look like a link": (
        "<p><a href=/b/>[Pot](b)</a></p>",
        f"[[Pot]\\(b)]({BASE}b/)",
    ),
    "a notice that a link opens elsewhere": (
        "<p>See <a href=/b/>Pot<span class=quiet>(opens in a new tab)</span></a> now.</p>",
        f"See [Pot]({BASE}b/) now.",
    ),
    "cells that have only an icon": (
        "<table><tr><th>Tea<th>Hot<tr><td><span class=sr-only>Yes</span><svg></svg>"
        "<td><span class='iconify i-set:check'></span></table>",
        "| Tea | Hot |\n| --- | --- |\n| Yes | ✓ |",
    ),
    "a table of boxes": (
        "<div role=table><div role=row><div role=columnheader>Name</div>"
        "<div role=columnheader>Type</div></div>"
        "<div role=row><div role=cell>heat</div><div role=cell>int</div></div></div>",
        "| Name | Type |\n| --- | --- |\n| heat | int |",
    ),
    "what is lowered or struck out": (
        "<p>It is log<sub>2</sub>8, not <span class=line-through>4</span>.</p>",
        "It is log_{2}8, not ~~4~~.",
    ),
    "tasks with boxes that a style sheet draws": (
        "<ul><li><label><input type=checkbox checked><span></span></label> Boil"
        "<li><label><input type=checkbox><span></span></label> Pour</ul>",
        "- [x] Boil\n- [ ] Pour",
    ),
    "folds within folds": (
        "<details><summary>pot</summary><details><summary>lid</summary><p>Shut.</p></details>"
        "</details>",
        "- **pot**\n  - **lid**\n\n    Shut.",
    ),
    "changed lines that bring their own ends": (
        "<pre><span class='token-line diff-remove'>a()<br></span>"
        "<span class='token-line diff-add'>b()<br></span></pre>",
        "```diff\n-a()\n+b()\n```",
    ),
    "a paragraph that is lines of code": ("<p><code>a()<br>b()</code></p>", "```\na()\nb()\n```"),
    "a diagram in the address of a picture": (
        "<p><img alt='' src='data:image/svg+xml,%3Csvg%3E"
        + "".join(f"%3Ctext%3E{name}%3C/text%3E" for name in ("Tap", "Pot", "Cup"))
        + "%3C/svg%3E'></p>",
        "(Diagram) Its labels, without its arrows or layout:\n\n- Tap\n- Pot\n- Cup",
    ),
    "a plot in the address of a picture": (
        f"<p><img src='data:image/png;base64,{'A' * 5000}'></p>",
        "(Image)",
    ),
    "cells that are a button or a box": (
        "<table><tr><th>Type<th>Hot<tr><td><button>object</button>"
        "<td><input type=checkbox disabled checked></table>",
        "| Type | Hot |\n| --- | --- |\n| object | [x] |",
    ),
    "a note in the margin": (
        "<p>Boil<span class=sidenote>Not twice.</span> it.</p>",
        "Boil (Not twice.) it.",
    ),
    "a link that opens an app": ("<p><a href='pot://add'>Add</a></p>", "[Add](pot://add)"),
    "a diagram with a break in a label": (
        "<div class=mermaid>graph TD\na[Tap<br>Pot]</div>",
        "```mermaid\ngraph TD\na[Tap<br>Pot]\n```",
    ),
    "a button within code": ("<pre><div class=copy>Copy</div>boil()</pre>", "```\nboil()\n```"),
    "callouts that only an attribute names": (
        "<p class=warning>It is hot.</p><div data-callout=tip><p>Wait.</p></div>",
        "> **Warning**\n>\n> It is hot.\n\n> **Tip**\n>\n> Wait.",
    ),
    "a text again for narrow screens": (
        "<div class=md:hidden><p>Boil.</p><p>Pour.</p></div><div><p>Boil.</p><p>Pour.</p></div>",
        "Boil.\n\nPour.",
    ),
    "labels in slots": (
        f"<x-tabs><div slot=title>pip</div><section>{PIP}</section>"
        f"<div slot=title>uv</div><section>{UV}</section></x-tabs>",
        OPENED,
    ),
    "a key that a screen reader says otherwise": (
        "<p>Press <kbd aria-hidden=true>Alt-B</kbd><span class=sr-only>Alt B</span>.</p>",
        "Press `Alt-B`.",
    ),
    "numbers of lines that have only a style": (
        "<table><tr><td><pre><span style='user-select:none'>1\n</span></pre><td><pre>boil()</pre>"
        "</table><pre><span><span style='user-select:none'>7</span>pour()</span></pre>",
        "```\nboil()\n```\n\n```\npour()\n```",
    ),
    "a terminal that types its lines": (
        "<div data-termynal><span data-ty=input>acme boil</span><span data-ty>Hot</span></div>",
        "```\n$ acme boil\nHot\n```",
    ),
    "a signature in a box": ("<div class=list-signature>boil(a, b)</div>", "`boil(a, b)`"),
    "a quotation that is a callout": (
        "<blockquote class=warning><p>It is hot.</p></blockquote>",
        "> **Warning**\n>\n> It is hot.",
    ),
    "links that share the page": (
        "<p>Go.</p><div><h2>Tell a friend</h2><p><a href='https://a.example/intent/post?text=x'>A"
        "</a> <a href='https://b.example/sharer.php?u=x'>B</a></p></div>",
        "Go.",
    ),
    "an old version's banner, and what a screen reader is told": (
        "<p>Go.</p><div class=old-version-warning>Old.</div><div class=a__sr-only>Item 1</div>",
        "Go.",
    ),
    "a card under a link whose text is hidden": (
        "<div><div class=card-title>Tea</div><p>It is hot.</p>"
        "<a class=x-hide-link-text href=/b/>/b/</a></div>",
        f"**[Tea]({BASE}b/)**\n\nIt is hot.",
    ),
    "an item that is only a list": (
        "<ul><li>Tea<li><ul><li>Green<li><ul><li>Sencha</ul></ul><li><ul><li>Black</ul></ul>",
        "- Tea\n  - Green\n    - Sencha\n  - Black",
    ),
    "a word of code in the box of its pop-up": (
        "<pre><code><span class=line>let <span><div class=tip-theme-dropdown><span>heat</span>"
        "<div aria-hidden=true>number</div></div></span> = 1</span></code></pre>",
        "```\nlet heat = 1\n```",
    ),
    "a bracket and no-break spaces in code": (
        "<p><code><a href='/b/'>at[</a></code> or <code>a &nbsp; b</code></p>"
        "<pre>if a:\n&nbsp;&nbsp;b = '&nbsp;'</pre>",
        f"[`at[`]({BASE}b/) or `a \xa0 b`\n\n```\nif a:\n  b = '\xa0'\n```",
    ),
    "a parameter and its type": (
        "<dl><dt><strong>heat</strong><span class=classifier>bool</span><dd>Boil.</dl>",
        "**heat**: bool\n\nBoil.",
    ),
    "a date and a badge with an icon": (
        "<p><small>May 2031<span class=x><svg></svg>3 cups</span></small></p>",
        "May 2031 3 cups",
    ),
    "whom a quotation is from": (
        "<blockquote><p>Boil it.</p><footer>Ilma</footer></blockquote>",
        "> Boil it.\n>\n> Ilma",
    ),
    "tabs that close a part, and name nothing in the next": (
        f"<section><p>{'It boils. ' * 12}Go.</p><div role=tablist><div role=tab class=active>pip"
        f"</div><div role=tab>uv</div></div></section>"
        f"<section>{PIP}</section><section>{UV}</section>",
        f"{'It boils. ' * 12}Go.\n\n```\npip install acme\n```\n\n```\nuv add acme\n```",
    ),
    "a page's categories": (
        "<div class=quarto-title><div class=quarto-categories><div>tea</div></div></div><p>Go.</p>",
        "Go.",
    ),
    "a fold whose label only says that it opens": (
        f"<details><summary>Show code</summary>{PIP}</details>"
        "<details><summary>Why?</summary><p>Steam.</p></details>",
        "```\npip install acme\n```\n\n**Why?**\n\nSteam.",
    ),
    "a menu's divider and a version's badge": (
        "<span class=theme-doc-version-badge>Version: 2.x</span><ul><li><hr></ul><p>Go.</p>",
        "Go.",
    ),
    "tags in a row under the title": (
        "<div><div class=t>tea</div><div class=t>hot water</div></div><p>Go.</p>",
        "tea, hot water\n\nGo.",
    ),
    "a list that counts in letters": (
        "<ol type=a start=2><li><p>Boil.</p><ol type=I><li>Fill<li>Wait</ol><li>Pour.</ol>",
        "- (b) Boil.\n  - (I) Fill\n  - (II) Wait\n- (c) Pour.",
    ),
    "a list whose style counts in letters": (
        "<ol style='list-style-type: lower-alpha'><li>Fill<li>Wait</ol>",
        "- (a) Fill\n- (b) Wait",
    ),
    "a word of code in a box of its own": (
        "<pre><code><span class=line>x = <span><div>boil</div></span>()</span>\n"
        "<span class=line>y = 2</span></code></pre>",
        "```\nx = boil()\ny = 2\n```",
    ),
    "a page's source file and history": (
        "<p>Go.</p><h2 id=doc-contributors>Hands</h2><div class=vp-contributors>Ilma</div>",
        "Go.",
    ),
    "a linked picture whose name is in brackets": (
        "<p><a href='/b/'><img src=new.svg alt='[New]'></a> Go.</p>",
        f"[![New]({BASE}a/new.svg)]({BASE}b/) Go.",
    ),
    "a card of spans": (
        "<a href='/b/'><span>Upgrade</span><span>How to move to the next major release.</span></a>",
        f"[Upgrade]({BASE}b/)\n\nHow to move to the next major release.",
    ),
    "a callout that only a style names": (
        "<div style='--callout-color:var(--warning)'><i class=x>\uf026</i><p>It is hot.</p></div>",
        "> **Warning**\n>\n> It is hot.",
    ),
    "tabs whose panels lie beside a console": (
        "<div><div class=x-tabs><button class=active>pip</button><button>uv</button></div><div>"
        "<div><div class=x-pane><pre>pip install acme</pre></div><div class=x-pane>"
        "<pre>uv add acme</pre></div></div><div></div><div></div></div></div>",
        OPENED,
    ),
    "a diagram that is drawn in the page": (
        "<p>Go.</p><svg role=img aria-label='How tea flows'><style>.a{}</style><text>Tap</text>"
        "<text><tspan x=0>Kettle</tspan><tspan x=0>port 80</tspan></text><text>Cup</text></svg>",
        "Go.\n\n(Diagram: How tea flows) Its labels, without its arrows or layout:\n\n"
        "- Tap\n- Kettle port 80\n- Cup",
    ),
    "an icon that is drawn in the page": (
        "<p>Go. <svg role=img aria-label=Rocket><text>R</text></svg></p>",
        "Go.",
    ),
    "a date among the author's paragraphs": (
        "<p>Status: Draft</p><p>Last updated: 2026-04-13</p><p>Go.</p>",
        "Status: Draft\n\nLast updated: 2026-04-13\n\nGo.",
    ),
    "tabs by role": (
        "<div><div role=tablist><button role=tab>pip</button><button role=tab>uv</button></div>"
        f"</div><div role=tabpanel>{PIP}</div><div role=tabpanel hidden>{UV}</div>",
        OPENED,
    ),
    "tabs under a strip of labels": (
        "<div><input type=radio><input type=radio><div class=tabbed-labels><label>pip</label>"
        f"<label>uv</label></div><div><div>{PIP}</div><div style='display:none'>{UV}</div>"
        "</div></div>",
        OPENED,
    ),
    "tabs that take turns with labels": (
        f"<div class=tabs><input type=radio><label>pip</label><div>{PIP}</div>"
        f"<input type=radio><label>uv</label><div>{UV}</div></div>",
        OPENED,
    ),
    "a tab that only a script fills": (
        "<div><div role=tablist><button role=tab>pip</button><button role=tab>uv</button></div>"
        f"<div role=tabpanel>{PIP}</div><div role=tabpanel hidden></div></div>",
        "**pip**\n\n```\npip install acme\n```",
    ),
    "tabs with no roles, of which only the chosen one is in the page": (
        "<div><div><div class=row_x1><div class='k not-selected_x2'>pip</div>"
        "<div class='k selected_x3'>uv</div></div></div>"
        f"<div><div><p>Run:</p>{UV}</div></div></div>",
        "**uv**\n\nRun:\n\n```\nuv add acme\n```",
    ),
    "tabs over nothing": (
        "<p>Go.</p><div><div class=tab-list><div class=active>pip</div><div>uv</div></div>"
        "<div></div></div>",
        "Go.",
    ),
    "lines to add and to remove": (
        "<pre data-language=py><span class=line>a = 1</span>\n"
        "<span class='line diff remove'>b = 2</span>\n"
        "<span class='line diff add'>b = 3</span></pre>",
        "```diff\n a = 1\n-b = 2\n+b = 3\n```",
    ),
    "a terminal that is drawn line by line": (
        "<div class=console__body><div class=line><span>$</span><span>acme up</span></div>"
        "<div class=line><span>ready</span></div></div>",
        "```\n$ acme up\nready\n```",
    ),
    "cards that are spans": (
        "<div><span><b>Fast</b><br><br>It flies. </span><span><b>Safe</b><br><br>It lands.</span>"
        "</div>",
        "**Fast**\n\nIt flies.\n\n**Safe**\n\nIt lands.",
    ),
    "words that only a style sheet sets apart": (
        "<h3><code>get</code>List jobs</h3><p><code>200</code><code>object</code>: done</p>"
        "<div><strong>T1</strong><svg></svg><span>Hot swap</span></div><p>Two <b>Job</b>s</p>",
        "### `get` List jobs\n\n`200` `object`: done\n\n**T1** Hot swap\n\nTwo **Job**s",
    ),
    "spans that are lines": (
        "<div class=flex-col><span>Fast:</span><span>it flies</span></div>"
        "<div><span>It is small.</span><em>core</em></div><p>Ilma<small>Editor</small></p>",
        "Fast:\n\nit flies\n\nIt is small. *core*\n\nIlma Editor",
    ),
    "a step's number": (
        "<div><div class=round>1</div><div><h3>Install</h3><p>Go.</p></div></div>",
        "### 1 Install\n\nGo.",
    ),
    "a card under an empty link": (
        "<div><a href='https://b.example/' title=Bolt></a><div>Bolt</div><div>A lock.</div></div>",
        "[Bolt](https://b.example/)\n\nA lock.",
    ),
    "an image that a click enlarges": (
        "<p><a href='#big'><img src=x.png alt=Flow></a> <a id=big><img src=x.png alt=Flow></a></p>",
        f"![Flow]({BASE}a/x.png)",
    ),
    "lines of code in elements": (
        "<pre data-language=py><code><div><div>if a:</div></div><div><div>\n</div></div>"
        "<div><div>\n</div></div><div><div>  b(&lt;c&gt;, *d)</div></div></code></pre>",
        "```py\nif a:\n\n\n  b(<c>, *d)\n```",
    ),
    "numbered lines": (
        "<div class=highlight-c><table><tr><td class=linenos><pre>1\n2</pre></td>"
        "<td><pre><span class=line>a;</span>\n<span class=line>b;</span></pre></td></table></div>",
        "```c\na;\nb;\n```",
    ),
    "a fence in code": ("<pre>```\nx\n```</pre>", "````\n```\nx\n```\n````"),
    "a callout": (
        "<p>Go.</p><div class='admonition warning'><p class=admonition-title>Back up</p>"
        f"<p>First.</p>{UV}</div>",
        "Go.\n\n> **Back up**\n>\n> First.\n>\n> ```\n> uv add acme\n> ```",
    ),
    "a callout with an icon for a title": (
        "<div class='admonitionblock tip'><table><tr><td class=icon><i></i></td><td>Do.</td>"
        "</table></div>",
        "> **Tip**\n>\n> Do.",
    ),
    "a callout that only its title tells": (
        "<div class=bg-green><p class=bold>Tip</p><div>Do.</div></div>",
        "> **Tip**\n>\n> Do.",
    ),
    "a table with no head": (
        "<table><tr><td>a|b</td><td>10<sup>6</sup></td></tr><tr><td>c</td><td>d</td></tr></table>",
        "|  |  |\n| --- | --- |\n| a\\|b | 10^{6} |\n| c | d |",
    ),
    "lines of code in a table": (
        "<table><tr><th>Old</th><th>New</th></tr><tr><td><pre>a\n b</pre></td><td>c</td></table>",
        "**Old**\n\n```\na\n b\n```\n\n**New**\n\nc",
    ),
    "images and links": (
        "<p><img src='data:,' data-src='x y.png' alt=Flow> <a href='../b/#now'>Next</a> "
        "<a href='mailto:a@b.example'>Mail</a> <a href='javascript:go()'>Go</a></p>",
        f"![Flow]({BASE}a/x%20y.png) [Next]({BASE}b/#now) [Mail](mailto:a@b.example) Go",
    ),
    "a card": (
        "<a href='/b/'><h3>Upgrade</h3><p>In place.</p></a>",
        f"### [Upgrade]({BASE}b/)\n\nIn place.",
    ),
    "a formula": (
        "<p>So <span class=katex><math>"
        "<annotation encoding='application/x-tex'>_a *\\{b</annotation>"
        "</math><span aria-hidden=true>ab</span></span>.</p>",
        "So $_a *\\{b$.",
    ),
    "a signature": (
        "<dl><dt><span class=sig-name>run</span>(<em>*jobs</em>)</dt><dd>Runs.</dd></dl>",
        "## `run(*jobs)`\n\nRuns.",
    ),
    "tabs with no strip around them": (
        "<div><div><button role=tab aria-controls=a>pip</button>"
        "<button role=tab aria-controls=b>uv</button></div></div>"
        f"<div><div role=tabpanel id=a>{PIP}</div><div role=tabpanel id=b>{UV}</div></div>",
        OPENED,
    ),
    "tabs of which one is sent": (
        "<div><div role=tablist><button role=tab aria-controls=a>pip</button>"
        "<button role=tab aria-controls=b>uv</button></div>"
        f"<div role=tabpanel id=b>{UV}</div></div>",
        "**uv**\n\n```\nuv add acme\n```",
    ),
    "tabs that name themselves": (
        f"<div class=tab-pane title=pip>{PIP}</div><div class=tab-pane data-title=uv>{UV}</div>",
        OPENED,
    ),
    "a question that unfolds": (
        "<h3><button aria-expanded=false>Frei?<span class=icon>+</span></button></h3><p>Ja.</p>",
        "### Frei?\n\nJa.",
    ),
    "no label of a menu or of buttons": (
        "<details><summary>Na tej stronie</summary><nav><a href='#a'>A</a></nav></details>"
        "<p>Go.</p><div><p>Pomogło?</p><button>Tak</button><button>Nie</button></div>",
        "Go.",
    ),
    "no list of its own headings": (
        "<p><b>Inhalt</b></p><ul><li><a href='#a'>A</a><li><a href='#b'>B</a></ul>"
        "<h2>A</h2><h2>B</h2>",
        "## A\n\n## B",
    ),
    "no link that acts on the page": (
        "<p>Go, or <a href='https://git.example/edit/main/a.md'>fix it</a>.</p>"
        "<a href='https://git.example/edit/main/a.md'>Muokkaa</a>"
        "<div><span>Seuraava</span> <a rel=next href='/b/'>B</a></div>",
        "Go, or [fix it](https://git.example/edit/main/a.md).",
    ),
    "no word that is drawn as an icon": (
        "<p><i class=material-icons>content_copy</i>Go.<span class='x:sr-only'>Nowe okno</span></p>"
        "<div class='lg:hidden'>Menü</div><div class=card-icon>🚀</div>",
        "Go.",
    ),
    "no link beside each heading": (
        "<h2 id=a>A <a href='#a'>Ancre</a></h2><h2 id=b>B <a href='#b'>Ancre</a></h2>",
        "## A\n\n## B",
    ),
    "a tree of files that search passes over": (
        "<div data-pagefind-ignore><ul><li>src/</li></ul></div>",
        "- src/",
    ),
    "a file's name over its code": (
        "<div class=language-python><div><span>job.py</span><span>Python</span>"
        "<span class=copy>Kopieren</span></div><pre>run()</pre></div>",
        "job.py\n\n```python\nrun()\n```",
    ),
    "a terminal with no pre": (
        "<div class=term-body>\n <span>$ ls</span>\n <span>a.txt</span>\n</div>",
        "```\n$ ls\na.txt\n```",
    ),
    "the source of a drawn diagram": (
        "<object data=a.svg type=image/svg+xml><p>flowchart LR\nA --&gt; B</p></object>",
        "```mermaid\nflowchart LR\nA --> B\n```",
    ),
    "a note on a line of code": (
        "<pre><span id=c-1>a()</span>\n<span id=c-2>b()</span></pre><dl><dt>1</dt>"
        "<dd><span data-code-cell=c data-code-lines=2>Last.</span></dd></dl>",
        "```\na()\nb()\n```\n\n`b()`\n\nLast.",
    ),
    "formulas with no source": (
        "<p><math><mfrac><mn>1</mn><msub><mi>x</mi><mi>i</mi></msub></mfrac></math> and "
        "<mjx-container><svg><g data-mml-node=math><g data-mml-node=msup><g data-mml-node=mi>"
        "<path data-c=1D465 /></g><g data-mml-node=mn><path data-c=32 /></g></g></g></svg>"
        "</mjx-container></p>",
        "$\\frac{1}{x_{i}}$ and $x^{2}$",
    ),
    "a formula that a script would find": (
        "<script src=/mathjax.js></script><p>So \\(a_1 &lt; b\\).</p>",
        "So $a_1 < b$.",
    ),
    "ticks in a table": (
        "<table><tr><th>A</th><th>B</th></tr><tr><td></td><td></td></tr><tr>"
        "<td><svg class=icon-check></svg></td><td><i class='fa fa-times'></i></td></tr></table>",
        "| A | B |\n| --- | --- |\n| ✓ | ✗ |",
    ),
    "boxes side by side": (
        "<div><span class=n>3</span><span class=l>queues</span></div>"
        "<h2>run<span class=badge>Beta</span></h2>",
        "3 queues\n\n## run Beta",
    ),
    "a type in italics": ("<p><em>list</em><em>[</em><em>int</em><em>]</em></p>", "list[int]"),
    "a card with a title and an invitation": (
        "<div><div class=card-title>Fast</div><p>Very.</p></div>"
        "<a href='/b/'><h3>Upgrade</h3><p>In place.</p><span class=more>Mehr</span></a>",
        f"**Fast**\n\nVery.\n\n### [Upgrade]({BASE}b/)\n\nIn place.",
    ),
    "one title": ("<h1>one title</h1><h1>Part</h1><h2>Step</h2>", "## Part\n\n### Step"),
    "a video and a footnote": (
        "<p>See <a class=footnote-reference href='#n'>1</a></p><video src=v.mp4>No video.</video>",
        f"See [1]\n\n[video]({BASE}a/v.mp4)",
    ),
    "prose that looks like markup": (
        "<p>&lt;script&gt; __init__ a_b [x](y) <code>__x__</code></p>",
        "\\<script> \\_\\_init__ a_b [x]\\(y) `__x__`",
    ),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = docs(
        tmp_path_factory.mktemp("twins"), {f"/{n}/": name for n, name in enumerate(CASES)}
    )
    for number, (name, (html, _)) in enumerate(CASES.items()):
        page = doc(name, main=f"<h1>{name}</h1>{html}", head="<base href='/a/'>")
        write_site(folder, {f"{number}/index.html": page})
    with open_site(folder, SiteOptions(), None) as opened:
        yield opened


@pytest.mark.parametrize("name", CASES)
def test_a_twin_keeps(site, name):
    page = site.pages.find(f"{BASE}{list(CASES).index(name)}/")
    assert markdown_of(site, page) == f"# {name}\n\n{CASES[name][1]}\n"


def test_what_ends_every_page_is_in_no_twin(tmp_path):
    pages = {f"/p{n}/": f"Part {n}" for n in range(6)}
    site = docs(tmp_path, pages)
    for path, title in pages.items():
        main = f"<h1>{title}</h1>{prose(path)}<div>Did this help? Tell us.</div>"
        write_site(site, {f"{path[1:]}index.html": doc(title, main=main)})
    generate(site, out=site, twins=True)
    assert "Tell us" not in (site / "p1/index.md").read_text()


def twin_among_six(folder, main_of):
    """The Markdown of the second page, from under its title."""
    pages = {f"/p{n}/": f"Part {n}" for n in range(6)}
    site = docs(folder, pages)
    for n, title in enumerate(pages.values()):
        write_site(site, {f"p{n}/index.html": doc(title, main=main_of(n, f"<h1>{title}</h1>"))})
    with open_site(site) as opened:
        return markdown_of(opened, opened.pages.find(f"{BASE}p1/")).split("\n\n", 1)[1]


NAMES = ("Ahti", "Ilma", "Otso", "Tapio", "Vellamo", "Ukko")


def test_what_a_theme_sets_around_the_text_goes_whatever_its_words(tmp_path):
    def main_of(n, title):
        return (
            f"<div class=a>Oppaat / {NAMES[n]}</div>{title}<p>About {NAMES[n]}.</p>"
            f"<div class=b>Lukuaika {n + 2} min</div><h2>Use</h2><p>Call {NAMES[n]}.</p><hr>"
            f"<div class=c>Muokattu {n + 1}. maaliskuuta 2024, {NAMES[n]}</div>"
            f"<div class=d>Seuraava: <a href='/p{(n + 1) % 6}/'>{NAMES[n - 1]}</a></div>"
        )

    assert twin_among_six(tmp_path, main_of) == "About Ilma.\n\n## Use\n\nCall Ilma.\n"


def test_a_banner_above_every_title_goes_whole(tmp_path):
    banner = (
        "<div class=news><p>We have a new kettle, which is better in every way than the old.</p>"
        "<p>Run <code>get kettle</code> today.</p><p>See the guide.</p></div>"
    )
    found = twin_among_six(tmp_path, lambda n, title: f"{banner}{title}<p>Call {NAMES[n]}.</p>")
    assert found == "Call Ilma.\n"


def test_the_last_members_of_a_list_stay_though_every_page_has_them(tmp_path):
    def main_of(n, title):
        members = f"<div>{NAMES[n]}()</div><div>copy()</div><div>print()</div>"
        return f"{title}<p>Call {NAMES[n]}.</p><dl><dt>Members<dd>{members}</dl>"

    assert twin_among_six(tmp_path, main_of).endswith("Ilma()\n\ncopy()\n\nprint()\n")


@pytest.mark.parametrize(("failing", "reason"), [(4, None), (5, "most pages like it fail")])
def test_a_template_whose_pages_mostly_fail_gets_no_twins(tmp_path, failing, reason):
    pages = {f"/p{n}/": f"Part {n}" for n in range(8)}
    site = docs(tmp_path, pages)
    for n, (path, title) in enumerate(list(pages.items())[:6]):
        odd = "<ol reversed><li>Boil<li>Pour</ol>" if n < failing else ""
        head, main = "<link rel=stylesheet href=/api.css>", f"<h1>{title}</h1>{odd}{prose(path)}"
        write_site(site, {f"p{n}/index.html": doc(title, main=main, head=head)})
    with open_site(site) as opened:
        doubts = [doubt_of(opened, opened.pages.find(f"{BASE}p{n}/")) for n in (5, 6)]
    assert [doubt and doubt.reason for doubt in doubts] == [reason, None]


def test_what_each_page_says_for_itself_in_the_same_place_stays(tmp_path):
    def main_of(n, title):
        return (
            f"{title}<div class=a>GET /{NAMES[n]}</div><div class=b>Since 1.{n}</div>"
            f"<div class=c>Bases: <a href='/p0/'><code>{NAMES[n]}</code></a></div>"
            f"<h2>Use</h2><p>Call {NAMES[n]}.</p><p>See <a href='/p0/'>{NAMES[n]}</a>.</p>"
        )

    assert twin_among_six(tmp_path, main_of) == (
        f"GET /Ilma\n\nSince 1.1\n\nBases: [`Ilma`]({BASE}p0/)\n\n## Use\n\nCall Ilma.\n\n"
        f"See [Ilma]({BASE}p0/).\n"
    )


def test_a_name_in_code_stays_though_every_page_has_it(tmp_path):
    def main_of(n, title):
        return f"{title}<p class=bases>Bases: <code>Pot</code></p><p>Call {NAMES[n]}.</p>"

    assert twin_among_six(tmp_path, main_of) == "Bases: `Pot`\n\nCall Ilma.\n"


def test_a_packages_links_in_the_margin_above_the_title_go(tmp_path):
    def main_of(n, title):
        panel = "<div class=column-margin><section id=links><h3>Links</h3><p>By Ukko.</p></section>"
        panel += "<section><h2>Meta</h2><p>Needs a stove.</p></section></div>"
        return f"{panel if n == 1 else ''}<section>{title}<p>Call {NAMES[n]}.</p></section>"

    assert twin_among_six(tmp_path, main_of) == "Call Ilma.\n"


@pytest.mark.parametrize(
    ("folder", "count", "reason"),
    [("pots", 3, "a link lost"), ("pots", 1, "a link lost"), ("news", 3, None)],
)
def test_a_page_whose_cards_stand_after_its_article_gets_no_twin(tmp_path, folder, count, reason):
    site = docs(tmp_path, {"/pots/": "Pots"})
    cards = "".join(f"<div><a href=/{folder}/{n}/><h4>{n}</h4></a></div>" for n in NAMES[:count])
    main = f"<article><h1>Pots</h1>{prose('/pots/')}</article>{cards}"
    write_site(site, {"pots/index.html": doc("Pots", main=main)})
    with open_site(site) as opened:
        doubt = doubt_of(opened, opened.pages.find(f"{BASE}pots/"))
    assert (doubt and doubt.reason) == reason


def test_slides_in_drawings_have_text_and_get_no_twin(tmp_path):
    site = docs(tmp_path, {"/pots/": "Pots"})
    slide = "<svg data-marpit-svg><foreignObject><section>{}</section></foreignObject></svg>"
    main = slide.format("<h1>Pots</h1>") + slide.format(f"<p>Tin melts.</p>{prose('/pots/')}")
    write_site(site, {"pots/index.html": doc("Pots", main=main)})
    with open_site(site) as opened:
        page = opened.pages.find(f"{BASE}pots/")
        assert "Tin melts." in [block.text for block in page.html.blocks]
        assert doubt_of(opened, page) is not None


def test_a_warning_above_the_title_stays(tmp_path):
    def main_of(n, title):
        return f"<div class=warning>{NAMES[n]} is old.</div>{title}<p>Call {NAMES[n]}.</p>"

    assert twin_among_six(tmp_path, main_of) == "> **Warning**\n>\n> Ilma is old.\n\nCall Ilma.\n"


def test_a_callouts_title_stays_though_every_page_opens_with_it(tmp_path):
    def main_of(n, title):
        return (
            f"{title}<div class=callout><div class=callout-title>Read first</div>"
            f"<p>Meet {NAMES[n]}.</p></div><p>Call {NAMES[n]}.</p>"
        )

    assert twin_among_six(tmp_path, main_of) == "> **Read first**\n>\n> Meet Ilma.\n\nCall Ilma.\n"


def test_a_sign_that_stood_between_the_themes_links_goes_with_them(tmp_path):
    def main_of(n, title):
        links = "<a class=x href='/p0/'>Docs</a> • <a class=y href='/p2/'>Code</a>"
        return f"{title}<p>Call {NAMES[n]}.</p>{links}"

    assert twin_among_six(tmp_path, main_of) == "Call Ilma.\n"


def test_a_callout_or_a_note_is_no_sidebar_on_a_page_with_no_main_element(tmp_path):
    home = (
        "<!doctype html><title>Acme</title><nav><a href='/a/'>A</a></nav><div><h1>Acme</h1>"
        "<p>Go.</p><aside class='x_Callout x_Callout_note'><p>It is hot.</p></aside>"
        "<hr><aside class=footnote><p>Or warm.</p></aside></div>"
    )
    site = write_site(docs(tmp_path, {"/a/": "Install"}), {"index.html": home})
    generate(site, out=site, twins=True)
    assert (
        (site / "index.md")
        .read_text()
        .endswith("Go.\n\n> **Note**\n>\n> It is hot.\n\n---\n\nOr warm.\n")
    )


def test_a_slogan_is_no_part_of_the_title(tmp_path):
    def main_of(n, _):
        return (
            f"<h1><span class=name>Acme</span><span>Jobs for {NAMES[n]}</span></h1><p>Go {n}.</p>"
        )

    assert twin_among_six(tmp_path, main_of) == "Jobs for Ilma\n\nGo 1.\n"


def test_a_page_with_no_main_element_loses_its_header_and_its_buttons(tmp_path):
    home = (
        "<!doctype html><title>Acme</title><div><header><nav><a href='/a/'>A</a></nav>"
        "<p>Appearance</p></header><h1><span>Acme</span><span>Queues for all</span></h1>"
        "<p class=reading-time>1 min</p><p>It runs your jobs, and never loses one.</p>"
        "<a role=button>Nach oben</a></div>"
    )
    site = write_site(docs(tmp_path, {"/a/": "Install"}), {"index.html": home})
    with open_site(site) as opened:
        title, text = markdown_of(opened, opened.pages.find(BASE)).split("\n\n")
    assert (title, text) == ("# Acme Queues for all", "It runs your jobs, and never loses one.\n")


@pytest.mark.parametrize(
    "body",
    [
        "<header class=hero><h1>Acme</h1><p>It runs jobs.</p></header><main><p>Go.</p></main>",
        "<h1>Acme</h1><div class=x>Hello, friend! Scroll down to read all about our little team."
        "</div><article><p>It runs jobs.</p><p>Go.</p></article><p class=y>Buy me a tea</p>",
        "<header class=hero><h1>Acme</h1></header><div>It runs jobs.</div><main><p>Go.</p></main>",
        "<h1>Acme</h1><div class=my-sidebar>Ilma</div><p>It runs jobs.</p><p>Go.</p>",
    ],
)
def test_a_twin_has_the_title_and_the_text_wherever_they_stand(tmp_path, body):
    home = f"<!doctype html><title>Acme</title><div><nav><a href='/a/'>A</a></nav>{body}</div>"
    site = write_site(docs(tmp_path, {"/a/": "Install"}), {"index.html": home})
    with open_site(site) as opened:
        assert markdown_of(opened, opened.pages.find(BASE)) == "# Acme\n\nIt runs jobs.\n\nGo.\n"


def test_no_draft_noindex_or_locked_page_is_in_any_file(tmp_path):
    hidden = {
        "draft": doc("Secret A", head='<meta name="status" content="draft">'),
        "quiet": doc("Secret B", head='<meta name="robots" content="noindex">'),
        "locked": doc("Secret C", main="<h1>Secret C</h1><form><input type=password></form>"),
    }
    site = docs(tmp_path / "site", {"/a/": "Install"} | {f"/{name}/": "x" for name in hidden})
    write_site(site, {f"{name}/index.html": page for name, page in hidden.items()})
    result = generate(site, out=tmp_path / "out", twins=True, full=True)
    paths = sorted(file.path for file in result.files)
    assert paths == ["a/index.md", "index.md", "llms-full.txt", "llms.txt"]
    assert not any("Secret" in (tmp_path / "out" / path).read_text() for path in paths)
