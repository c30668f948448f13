"""What a page shows, read before the converter touches it and with none of its code."""

import re
from collections import Counter
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.generators import markup
from fingerpost.formats.html import parse_tree, select
from fingerpost.generation.markdown.choices import Choice, choices_in
from fingerpost.generation.markdown.rendered import (
    END,
    LETTER,
    SHORT,
    as_inline,
    next_element,
    only_words,
    runs_of,
    squeezed,
)
from fingerpost.generation.markdown.samples import Code, code_in
from fingerpost.generation.markdown.things import (
    Thing,
    below_title,
    name_of_file,
    scripts_in,
    things_in,
)

_NOT_TEXT = ["script", "style", "template", "math", "mjx-container"]
#: What a click brings up, or a browser that runs no scripts shows.
_ON_REQUEST = ":is(dialog, noscript, [popover], [role=menu]):not(pre *, code *)"
_NOT_PROSE = ["svg", "button", "select", "textarea", "video", "audio", "object", "iframe"]
_MENUS = "nav, footer, [role=navigation]"
_OUTSIDE = (
    ":is(h1, p, pre):not(main *, [role=main] *, nav *, footer *, dialog *, aside *, noscript *,"
    "[role=navigation] *, [role=dialog] *, .modal *, [hidden] *, [aria-hidden=true] *,"
    "[data-markdown-ignore] *, :has(> a))"
)
_BOXES = ":is(:is(span, a)[class], time, small, label, * + span, a > div, span > div):not(code *)"
_STRESSED = (
    ":is(strong, b, dt, summary, [class*=title i], input + label:only-of-type)"
    ":not([role=tab], [role=tab] *, tr *)"
)
_HERO = ":is(div, section, header):is([class*=hero i], .jumbotron)"
_CARDS = (
    "a:is([class*=btn], [class*=button i], [class*=card i], :has(p, div, h2, h3, h4)),"
    ":is(div, ul, section, article):is([class*=card i], [class*=feature i], [class*=grid])"
)
_HIDDEN = (
    "[hidden], [style*='display:none'], [style*='display: none'], .hidden, .d-none,"
    "[aria-hidden=true]:not(kbd, code, :is(p, td) > span:has(+ [class*=hidden], + .sr-only))"
)
_PROSE = "p li dl table summary figcaption label strong em h1 h2 h3 h4 h5 h6".split()  # noqa: SIM905
_WRITTEN = "p, li, dt, dd, td, th, summary, caption, figcaption, blockquote, h4, h5, h6"
#: Two words that meet, of which the second is no ending such as "ing".
_JOINT = re.compile(r"([0-9A-Za-z]{2}|\d\w)\0(?![a-z]{1,3}\b)([0-9A-Za-z]{2}|\d\s)")
_FIELDS = "select, textarea, input:not([type=radio], [type=checkbox], [type=hidden])"
_SEARCH_FRAMES = "iframe[src*='/search']"
#: Beside a heading or a block of code, and under a term, a theme puts only boxes.
_AUTHORS = (
    ":is(:is(h1, h2, h3, pre) ~ :is(p, ul, ol, dl, table, h2, h3, h4), dd > p, blockquote > p)"
    ":not([class])"
)
_IN_LINES = ":is(p, td, th, dt, h2, h3, h4) button, li > button:not(:first-child:has(+ ul))"
_AT_AN_END = (
    ":is(summary, :is(ul, ol):not([class]) > li:is(:first-child, :last-child):not([class]),"
    "div > :is(p, div):first-child:nth-last-child(2):has(+ p:not([class]), + div > p:not([class])))"
    ":not(:has(a, li))"
)
_LAST_PARTS = (
    ":is(:is(ul, ol):not([class]) > li, dd > *, blockquote > p, tr, div:has(+ h1) > p):last-child"
)
_TASKS = "li input[type=checkbox]:is([disabled], [class*=task]):not(pre *)"
#: MathML that has no TeX beside it, and says more than is read back from it.
_INTRICATE = (
    "math:not([alttext], [data-latex], :has(annotation))"
    " :is(menclose, mmultiscripts, mphantom, mlabeledtr, merror, mfrac[linethickness^='0'])"
)
#: A line's end, as it is or as JSON has it.
_SOURCE = re.compile(r"\n|\\n")
_DIAGRAM = re.compile(r'"(\w{2,8}Diagram(?:-v2)?|(?:flowchart|graph) [TLRB][DBRLT]);?\\+n')
#: The fewest characters in a paragraph of prose.
_LONG = 80


@dataclass(frozen=True, slots=True, kw_only=True)
class Shown:
    """All text is without its spaces, which a style sheet decides, and in lower case."""

    #: Each stretch of text between two tags, in order. Code and controls are not among them.
    runs: list[str]
    #: How often each run stands in no link.
    unlinked: Counter[str]
    #: The short runs that are in no paragraph, item, cell, heading or link.
    boxed: set[str]
    #: The lines that are an author's paragraphs, items or cells, and not boxes of a layout.
    written: set[str]
    #: What only a screen reader says.
    spoken: set[str]
    #: The texts that the author has put in bold, or made a title.
    stressed: set[str]
    code: list[Code]
    #: The code within lines, as it is spelled.
    spans: set[str]
    #: The links that name a part of the page itself.
    contents: set[str]
    #: The runs of each menu or footer beyond the text, by its markup.
    menus: dict[str, list[str]]
    #: The titles, paragraphs and code that stand outside the main element.
    outside: set[str]
    #: As spelled: the words of two boxes that only a style sheet keeps apart, run together.
    joints: set[str]
    has_hero: bool
    #: Whether it is the home page, and has cards, a grid, or links that are drawn as buttons.
    has_cards: bool
    #: Below the title: the words on buttons that choose no panel, and the name of each field.
    controls: set[str]
    #: Those of them that stand on a block of code, or end the page.
    tools: set[str]
    #: Those that are words of a sentence or a cell.
    in_lines: set[str]
    #: The runs among the text that are hidden, and seem to be no answer or panel.
    hidden: set[str]
    #: The runs of the author's plain paragraphs, items, cells and headings.
    prose: set[str]
    #: The longest run of each heading, with the first of the text under it.
    headings: list[tuple[str, str]]
    things: list[Thing]
    #: The names of the images' files.
    pictures: set[str]
    #: The words and signs that act on a click, and are no links or buttons.
    switches: set[str]
    choices: list[Choice]
    #: For each row with an icon for a value: its text, and how many of its cells say something.
    icon_rows: list[tuple[str, int]]
    #: The text that waits for a script, which alone knows whether and where to show it.
    templates: set[str]
    #: How each diagram opens whose source a script has.
    diagrams: set[str]
    #: The titles of the folded parts that get their text only on a click.
    empty_folds: set[str]
    #: How many tabs' panels do.
    empty_tabs: int
    #: The markup of what is empty, and is given its words by a style sheet or a script.
    blanks: list[str]
    #: Whether a list is numbered in a way that Markdown has no form for.
    has_odd_numbers: bool
    #: A fold's or a box's title, or the item at an end of a list, with the text beside it.
    pairs: list[tuple[str, str]]
    #: The longest run of the last part of a list, a table or a box, with that of the part before.
    ends: list[tuple[str, str]]
    #: How many items have a box to tick.
    tasks: int
    has_intricate_formula: bool
    #: Where the links lead, as written, by their text.
    targets: dict[str, set[str]]
    #: The addresses of the links that stand in a sentence and have no text.
    wordless: set[str]
    #: The headings with only a drawing or buttons under them.
    over_widgets: set[str]
    #: The short lines that open a box, each with the heading that follows it there.
    overlines: list[tuple[str, str]]


def shown_on(tree: LexborHTMLParser, *, is_home: bool = False) -> Shown:
    """The tree is left as it is."""
    main = tree.css_first("main, [role=main]")
    if main is None or main.css_first("h1, p, pre") is None:
        main = tree.body
    has_rest = main is not None and main.tag != "body"
    outside = {squeezed(node.text()) for node in tree.css(_OUTSIDE)} if has_rest else set()
    templates = _templates(main) if main else set()  # a copy has none of their content
    embeds = [node.html or "" for node in main.css(markup.EMBEDS)] if main else []
    scripts = scripts_in(main) if main else []
    main = main.clone() if main else tree.create_node("main")
    is_intricate = main.css_first("math") is not None and main.css_first(_INTRICATE) is not None
    main.strip_tags(_NOT_TEXT, recursive=True)
    asides = _among_text(main, _ON_REQUEST) if main.css_first(_ON_REQUEST) else []
    on_request = {run for n in asides if n.tag not in ("p", "pre", "h2") for run in runs_of(n)}
    main.strip_tags(["dialog", "noscript"], recursive=True)
    menus = _take_menus(main)
    spoken = {squeezed(node.text()) for node in main.css(markup.FOR_SCREEN_READERS)}
    for node in reversed(select(main, markup.NOT_SHOWN)):
        if node.mem_id != main.mem_id and node.css_first("h1") is None:
            node.remove()
    choices, icon_rows = choices_in(main), _icon_rows(main)
    empty_tabs = sum(map(_is_empty, below_title(main, "[role=tabpanel]")))
    folds, samples = _empty_folds(main), _held_samples(main)
    pictures = {name_of_file(node.attrs.get("src") or "") for node in main.css("img")} - {""}
    switches, tasks = _switches(main), len(main.css(_TASKS))
    things, hidden = things_in(main) + scripts, _take_hidden(main)
    (controls, tools), blanks = _controls(main, choices), _blanks(main) + samples + embeds
    in_lines = {squeezed(node.text()) for node in main.css(_IN_LINES)} if controls else set()
    over_widgets, wordless = _over_widgets(main), _wordless(main)
    main.strip_tags(_NOT_PROSE, recursive=True)
    code = [code_in(block) for block in main.css("pre:not(pre *)")]
    main.strip_tags(["pre"], recursive=True)
    spans = {as_inline(node.text()) for node in main.css("code:not(:has(br, div, p, sup, .line))")}
    contents = {run for link in main.css("a[href^='#']") for run in runs_of(link)}
    joints = _joints(main)
    stressed = _stressed(main) if choices else set()
    has_hero = main.css_first(_HERO) is not None
    cards = main.css(_CARDS) if is_home else []
    has_cards = any(node.text().strip() and node.css_first("h1") is None for node in cards)
    written, runs, prose = _written(main), runs_of(main), _prose(main)
    headings, ends = _headings(main), _ends(main)
    is_odd = main.css_first("ol[reversed], ol > li + li[value]") is not None
    pairs, targets, overlines = _pairs(main), _targets(main), _overlines(main)
    main.strip_tags(["a"], recursive=True)
    unlinked = Counter(runs_of(main))
    main.strip_tags(_PROSE, recursive=True)
    return Shown(
        runs=runs,
        unlinked=unlinked,
        boxed={run for run in runs_of(main) if len(run) <= SHORT and LETTER.search(run)},
        written=written,
        spoken=spoken,
        stressed=stressed,
        code=code,
        spans=spans,
        contents=contents,
        menus=menus,
        outside=outside,
        joints=joints,
        has_hero=has_hero,
        has_cards=has_cards,
        controls=controls,
        tools=tools,
        in_lines=in_lines,
        hidden=set(filter(LETTER.search, hidden | on_request)),
        prose=prose,
        headings=headings,
        things=things,
        pictures=pictures,
        switches=switches,
        choices=choices,
        icon_rows=icon_rows,
        templates=templates,
        diagrams=_diagrams(tree),
        empty_folds=folds,
        empty_tabs=empty_tabs,
        blanks=blanks,
        has_odd_numbers=is_odd,
        pairs=pairs,
        ends=ends,
        tasks=tasks,
        has_intricate_formula=is_intricate,
        targets=targets,
        wordless=wordless,
        over_widgets=over_widgets,
        overlines=overlines,
    )


def _take_hidden(main: LexborNode) -> set[str]:
    found = [n for n in select(main, _HIDDEN) if n.mem_id != main.mem_id and not _may_open(n)]
    worded = {node.mem_id for node in found if LETTER.search(node.text())}
    among = _among_text(main, _HIDDEN) if worded else []
    runs = {run for node in among if node.mem_id in worded for run in runs_of(node)}
    for node in reversed(found):
        node.remove()
    return runs


def _among_text(main: LexborNode, selectors: str) -> list[LexborNode]:
    """From the first paragraph to the last part of the text."""
    found = main.css(f":is(p, pre, h2, {selectors})")
    texts = [n for n, node in enumerate(found) if node.tag in ("p", "pre", "h2")] or [0]
    return found[texts[0] : texts[-1] + 1]


def _prose(main: LexborNode) -> set[str]:
    parts = main.css(_AUTHORS)
    return set(squeezed(END.join(part.text(separator=END) for part in parts)).split(END))


def _may_open(hidden: LexborNode) -> bool:
    """Whether it has text that a click would show, such as the answer to a question."""
    if hidden.css_first("h1, h2, h3, p, pre, table") is not None:
        return True
    said = hidden.text(deep=False).strip() if hidden.tag in ("div", "dd") else ""
    return "aria-hidden" not in hidden.attrs and said.endswith((".", "。"))


def _stressed(main: LexborNode) -> set[str]:
    """Not the bold words of a sentence, which would never be a line of their own."""
    found = ((n, n.tag in ("strong", "b") and n.parent) for n in main.css(_STRESSED))
    return {squeezed(n.text()) for n, line in found if not (line and line.text(deep=False).strip())}


def _pairs(main: LexborNode) -> list[tuple[str, str]]:
    found = []
    for node in main.css(_AT_AN_END):
        others = (other for other in (node.parent or node).iter() if other.mem_id != node.mem_id)
        own, other = runs_of(node), next((runs for n in others if (runs := runs_of(n))), None)
        if own and other:
            found.append((own[0], max(other, key=len)))
    return found


def _ends(main: LexborNode) -> list[tuple[str, str]]:
    found = []
    for last in main.css(_LAST_PARTS):
        before = last.prev
        while before is not None and not before.is_element_node:
            before = before.prev
        if before is not None and (own := runs_of(last)) and (other := runs_of(before)):
            found.append((max(own, key=len), max(other, key=len)))
    return found


def _switches(main: LexborNode) -> set[str]:
    """A link that leads nowhere is one, if its words are those of a control that unfolds."""
    found = set()
    for node in main.css(":is(span[onclick], a[href='#'], a[href^='javascript:']):not(pre *)"):
        text = squeezed(node.text())
        labels = (markup.FOLD_LABEL, markup.INTERFACE_WORDS)
        if text and (node.tag == "span" or all(label.fullmatch(text) for label in labels)):
            found.add(text)
    return found


def _headings(main: LexborNode) -> list[tuple[str, str]]:
    found = []
    for heading in main.css("h2, h3, h4"):
        under = next_element(heading)
        if under is not None and (own := runs_of(heading)):
            first = under.text(separator=END)[: 4 * _LONG].strip(f"{END} \n\t").partition(END)[0]
            found.append((max(own, key=len), squeezed(first)))
    return found


def _overlines(main: LexborNode) -> list[tuple[str, str]]:
    found = []
    for heading in main.css("[class]:first-child:is(span, small, p, div) + :is(h3, h4)"):
        text = squeezed(next((heading.parent or heading).iter()).text())
        if len(text) <= SHORT and LETTER.search(text):
            found.append((text, squeezed(heading.text())))
    return found


def _targets(main: LexborNode) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for link in main.css("a[href]"):
        found.setdefault(squeezed(link.text()), set()).add(link.attrs.get("href") or "")
    return found


def _wordless(main: LexborNode) -> set[str]:
    links = main.css("p a[href^=http]:empty:not([class], [id], [name], [aria-hidden])")
    spaced = (a for a in links if a.prev and a.prev.is_text_node and a.prev.text().strip())
    return {link.attrs.get("href") or "" for link in spaced}


def _held_samples(main: LexborNode) -> list[str]:
    """A form that opens an example in a playground has its code, which the page may not show."""
    found = []
    for field in main.css("form input[type=hidden][value]"):
        box = field
        while box.parent and box.parent.css_first("h1, h2, h3, h4, pre") is None:
            box = box.parent
        is_shown = box.parent is not None and box.parent.css_first("h1, h2, h3, h4") is None
        value = field.attrs.get("value") or ""
        if not is_shown and len(value) > _LONG and _SOURCE.search(value):
            found.append(value)
    return found


def _over_widgets(main: LexborNode) -> set[str]:
    found = set()
    for heading in main.css("h2, h3, h4") if main.css_first("button, canvas") else ():
        box = next_element(heading)
        if box is None or box.tag != "div" or box.css_first("button, canvas") is None:
            continue
        if box.css_first("p, pre, table, img, li, a, code, iframe, video") is None:
            found.add(only_words(squeezed(heading.text())))
    return found


def _take_menus(main: LexborNode) -> dict[str, list[str]]:
    """One that stands amid the text stays, and is judged as text."""
    if main.css_first(_MENUS) is None:
        return {}
    found = main.css(f":is({_MENUS}, h1, :is(p, pre):not(nav *, footer *, [role=navigation] *))")
    texts = [n for n, node in enumerate(found) if node.tag in ("h1", "p", "pre")] or [0]
    first = next((n for n in texts if found[n].tag == "h1"), texts[0])
    menus: dict[str, list[str]] = {}
    for number in reversed([*range(first), *range(texts[-1], len(found))]):
        node = found[number]
        if node.tag in ("h1", "p", "pre") or node.mem_id == main.mem_id:
            continue
        if number > first:  # above the title stand trails and sidebars
            name = (node.attrs.get("class") or "").partition(" ")[0]
            menus[f"<{node.tag} {name}>"] = runs_of(node)
        node.remove()
    return menus


def _joints(main: LexborNode) -> set[str]:
    found = set()
    for box in main.css(_BOXES):
        for left, right in ((box.prev, box), (box, box.next)):
            if left is None or right is None or not (after := right.text())[:1].isalnum():
                continue
            before = left.text()
            if _JOINT.match(f"{before[-2:]}{END}{after[:5]}"):
                found.add(before.split()[-1] + after.split()[0])
    return found


def _templates(main: LexborNode) -> set[str]:
    held = main.css("template:not(nav *, footer *, dialog *, [data-markdown-ignore] *)")
    bodies = (parse_tree((node.html or "").partition(">")[2]).body for node in held)
    return {squeezed(b.text()) for b in bodies if b and b.css_first("p, pre, td, a[href]")}


def _diagrams(tree: LexborHTMLParser) -> set[str]:
    scripts = (node.text() for node in tree.css("body script:not([src])"))
    return {squeezed(start) for text in scripts for start in _DIAGRAM.findall(text)}


def _written(main: LexborNode) -> set[str]:
    """A theme may give every paragraph a class. The author's then have that of the long ones."""
    lines = [
        (node.attrs.get("class") if node.tag == "p" else None, node.text(separator=END))
        for node in main.css(_WRITTEN)
    ]
    usual = {None, "", *(name for name, text in lines if len(text) >= _LONG)}
    # Whole, and run by run, since a line break or a block within may split one.
    texts = {text for name, text in lines if name in usual}
    parts = END.join(texts)
    wholes = (text.replace(END, "") for text in texts if END in text and len(text) < 400)
    return set(squeezed(END.join([parts, *wholes])).split(END))


def _controls(main: LexborNode, choices: list[Choice]) -> tuple[set[str], set[str]]:
    labels = {label for choice in choices if choice.panels for label in choice.labels}
    selectors = f"button:not([role=tab], pre *), {_FIELDS}"
    found = {
        node.mem_id: (text, node)
        for node in (*below_title(main, selectors), *main.css(_SEARCH_FRAMES))
        if LETTER.search(text := _name_of_control(node)) and text not in labels
    }
    among = {node.mem_id for node in _among_text(main, selectors)} if found else set()
    tools = (text for key, (text, node) in found.items() if key not in among or _is_on_code(node))
    return {text for text, _ in found.values()}, set(tools)


def _is_on_code(control: LexborNode) -> bool:
    """The nearest box that holds any text holds only code."""
    box = control
    while box.parent is not None and box.css_first("p, li, td, h1, h2, h3, pre") is None:
        box = box.parent
    return box.css_first("pre") is not None and box.css_first("p, li, h1, h2, h3") is None


def _name_of_control(node: LexborNode) -> str:
    """Many fields have no name, and two of them are not for that the same."""
    if node.tag == "button":
        return squeezed(node.text())
    name = node.attrs.get("name") or squeezed((node.parent or node).text())[:SHORT]
    return f"<field {name}>"


def _icon_rows(main: LexborNode) -> list[tuple[str, int]]:
    icons = f"{markup.ICONS}, input, img[src^='data:']"
    cells = main.css(f"td:has({icons}):not(.icon):not(:has(a, button))")
    rows = {c.parent.mem_id: c.parent for c in cells if c.parent and not c.text().strip()}
    return [
        (
            next(filter(None, (squeezed(cell.text()) for cell in row.iter())), ""),
            sum(bool(c.text().strip() or c.css_first(icons)) for c in row.iter()),
        )
        for row in rows.values()
    ]


def _blanks(main: LexborNode) -> list[str]:
    empty = ":is(code, kbd, span, i)[class]:empty:not(pre *, a *)"
    found = main.css(f"{empty}, {markup.DRAWN_BY_SCRIPT}")
    return [node.html or "" for node in found if _leaves_a_gap(node)]


def _leaves_a_gap(node: LexborNode) -> bool:
    """An icon beside a word leaves none. One in a word's place has a comma or a stop after it."""
    if (
        node.tag not in ("code", "kbd", "span", "i")
        or "math" in (node.attrs.get("class") or "").split()
    ):
        return True
    before, after = node.prev, node.next
    if before is None or not before.is_text_node or not re.search(r"\S\s+\Z", before.text()):
        return False
    follows = after.text() if after is not None and after.is_text_node else ""
    return bool(re.match(r"\s*\S" if node.tag in ("code", "kbd") else r"[,.;](\s|\Z)", follows))


def _is_empty(panel: LexborNode) -> bool:
    return panel.css_first("img, svg, iframe, video, pre") is None and not panel.text().strip()


def _empty_folds(main: LexborNode) -> set[str]:
    folds = select(main, markup.OPENED_BY_SCRIPT)
    empty = (n for n in folds if n.attrs.get("role") != "tabpanel" and not n.text().strip())
    return {squeezed(fold.prev.text()) for fold in empty if fold.prev}
