"""What a page shows, read before the converter touches it and with none of its code."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core import generators
from fingerpost.formats.html import parse_tree, select

_END = "\0"
_NOT_TEXT = ["script", "style", "template", "noscript", "nav", "dialog", "math", "mjx-container"]
_NOT_PROSE = ["svg", "button", "select", "textarea", "video", "audio", "object", "iframe", "footer"]
_LABELS = (
    ":is(button, [role=tab], [role=radio]):is(button + *, [role=tab] + *, [role=radio] + *),"
    "label:is(label + *, label + input + *), :is(li + li, div + div) > [role=tab],"
    "li + li > :is(button, a[data-toggle], a[data-bs-toggle]),"
    ":is(div, ul)[class*=tab i]:not([class*=table i], :has(p, pre, table, h2, h3)) > * + *"
)
_NO_LABEL = (
    "pre, table, ol, ul, h1, h2, h3, a[href]:not([href^='#'], [href^=javascript], [href=''])"
)
_HIDDEN = (
    "[hidden], [aria-hidden=true], [style*='display:none'], [style*='display: none'], .hidden,"
    ".d-none"
)
_PROSE = "p li dl table summary figcaption label strong em h1 h2 h3 h4 h5 h6".split()  # noqa: SIM905
_WRITTEN = "p, li, dt, dd, td, th, summary, caption, figcaption, blockquote, h4, h5, h6"
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
_WORDED_LINE = re.compile(r"[^\W\d_].*")
_FIELDS = "select, textarea, input:not([type=radio], [type=checkbox], [type=hidden], [type=search])"
#: Characters: the most in a line that may be a label, and the fewest in a paragraph of prose.
SHORT, _LONG = 50, 80
#: How far above a row of labels the things that it chooses among are looked for.
_LEVELS = 4


class Code(NamedTuple):
    letters: str
    #: How many of its lines have a letter. 0 where its markup does not tell.
    lines: int


class Choice(NamedTuple):
    """A row of labels to press, such as tabs."""

    labels: list[str]
    #: How many things below it need one of them as their name.
    panels: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Shown:
    """All text is without its spaces, which a style sheet decides, and in lower case."""

    #: Each stretch of text between two tags, in order. Code and controls are not among them.
    runs: list[str]
    #: The runs that are in no link.
    unlinked: set[str]
    #: The short runs that are in no paragraph, item, cell, heading or link.
    boxed: set[str]
    #: The lines that are an author's paragraphs, items or cells, and not boxes of a layout.
    written: set[str]
    code: list[Code]
    #: Within the text: the words on buttons that choose no panel, and `<name>` for each field.
    controls: set[str]
    choices: list[Choice]
    #: For each row with an icon for a value: its text, and how many of its cells say something.
    icon_rows: list[tuple[str, int]]
    #: The text that waits for a script, which alone knows whether and where to show it.
    templates: set[str]
    #: The titles of the folded parts that get their text only on a click.
    empty_folds: set[str]
    #: The markup of what is empty, and is given its words by a style sheet or a script.
    blanks: list[str]
    #: Whether a list is numbered in a way that Markdown has no form for.
    has_odd_numbers: bool


def squeezed(text: str) -> str:
    return "".join(text.split()).lower()


def only_letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).lower()


def worded_lines(code: str) -> int:
    return len(_WORDED_LINE.findall(code))


def shown_on(tree: LexborHTMLParser) -> Shown:
    """The tree is left as it is."""
    main = tree.css_first("main, [role=main]")
    if main is None or main.css_first("h1, p, pre") is None:
        main = tree.body
    templates = _templates(main) if main else set()  # a copy has none of their content
    main = main.clone() if main else tree.create_node("main")
    main.strip_tags(_NOT_TEXT, recursive=True)
    for node in reversed(select(main, generators.NOT_SHOWN)):
        if node.mem_id != main.mem_id and node.css_first("h1") is None:
            node.remove()
    choices, icon_rows = _choices(main), _icon_rows(main)
    folds = _empty_folds(main)
    for node in reversed(select(main, _HIDDEN)):
        if node.mem_id != main.mem_id and node.css_first("h1, h2, h3, p, pre, table") is None:
            node.remove()
    controls, blanks = _controls(main, choices), _blanks(main)
    main.strip_tags(_NOT_PROSE, recursive=True)
    code = [_code(block) for block in main.css("pre:not(pre *)")]
    main.strip_tags(["pre"], recursive=True)
    written, runs = _written(main), runs_of(main)
    is_odd = main.css_first("ol[reversed], ol > li + li[value]") is not None
    main.strip_tags(["a"], recursive=True)
    unlinked = set(runs_of(main))
    main.strip_tags(_PROSE, recursive=True)
    return Shown(
        runs=runs,
        unlinked=unlinked,
        boxed={run for run in runs_of(main) if len(run) <= SHORT and only_letters(run)},
        written=written,
        code=code,
        controls=controls,
        choices=choices,
        icon_rows=icon_rows,
        templates=templates,
        empty_folds=folds,
        blanks=blanks,
        has_odd_numbers=is_odd,
    )


def runs_of(main: LexborNode) -> list[str]:
    return list(filter(None, squeezed(main.text(separator=_END)).split(_END)))


def _templates(main: LexborNode) -> set[str]:
    held = main.css("template:not(nav *, footer *, dialog *, [data-markdown-ignore] *)")
    bodies = (parse_tree((node.html or "").partition(">")[2]).body for node in held)
    return {squeezed(b.text()) for b in bodies if b and b.css_first("p, pre, td, a[href]")}


def _written(main: LexborNode) -> set[str]:
    """A theme may give every paragraph a class. The author's then have that of the long ones."""
    lines = [
        (node.attrs.get("class") if node.tag == "p" else None, node.text(separator=_END))
        for node in main.css(_WRITTEN)
    ]
    usual = {None, "", *(name for name, text in lines if len(text) >= _LONG)}
    # Whole, and run by run, since a line break or a block within may split one.
    parts = _END.join(text for name, text in lines if name in usual)
    wholes = (text.replace(_END, "") for name, text in lines if name in usual and len(text) < 400)
    return set(squeezed(_END.join([parts, *wholes])).split(_END))


def _code(block: LexborNode) -> Code:
    """A title may be set inside the block, beside the code."""
    inner = block.css("code")
    block = inner[0] if len(inner) == 1 else block
    text = block.text()
    lines = worded_lines(text)
    first = block.first_child
    if first is not None and first.is_element_node and "line" in (first.attrs.get("class") or ""):
        parts = [node for node in block.iter() if node.is_element_node]
        if all("line" in (node.attrs.get("class") or "") for node in parts):
            lines = sum(worded_lines(node.text()) for node in parts)
    return Code(only_letters(text), 0 if block.css_first("br") else lines)


def _controls(main: LexborNode, choices: list[Choice]) -> set[str]:
    labels = {label for choice in choices if choice.panels for label in choice.labels}
    found = main.css(
        f":is(h1, p, pre, button:not([role=tab], pre *, p > *, li > *, td > *), {_FIELDS})"
    )
    tags = [node.tag for node in found]
    texts = [number for number, tag in enumerate(tags) if tag in ("h1", "p", "pre")] or [0]
    said = (
        squeezed(node.text()) if node.tag == "button" else f"<{node.attrs.get('name')}>"
        for node in found[tags.index("h1") if "h1" in tags else texts[0] : texts[-1]]
        if node.tag not in ("h1", "p", "pre")
    )
    return set(filter(only_letters, said)) - labels


def _choices(main: LexborNode) -> list[Choice]:
    rows = (_row_of(label) for label in select(main, _LABELS))
    found = []
    for row in {row.mem_id: row for row in rows if row is not None}.values():
        parts = (node for node in row.iter() if node.is_element_node)
        pressed = (node for node in parts if node.css_first(_NO_LABEL) is None)
        texts = (squeezed(node.text()) for node in pressed)
        labels = [text for text, _ in groupby(texts) if 0 < len(text) <= SHORT]
        if len(labels) > 1 and any(map(str.isalnum, "".join(labels))):
            found.append(Choice(labels, min(len(labels), _panels_near(row))))
    return found


def _row_of(label: LexborNode) -> LexborNode | None:
    """Each label may have a wrapper of its own."""
    holder = label.parent
    is_wrapper = holder is not None and squeezed(holder.text()) == squeezed(label.text())
    return holder.parent if holder and is_wrapper else holder


def _panels_near(row: LexborNode) -> int:
    """Those of the smallest element around the row that has any, if it is not the page itself."""
    around: LexborNode | None = row
    for _ in range(_LEVELS):
        if around is None or around.css_first("h1") is not None:
            break
        if panels := select(around, generators.TAB_PANELS):
            return sum(bool(panel.text().strip()) for panel in panels)
        if any(child.tag in ("h2", "h3") for child in around.iter()):
            break
        if blocks := around.css("pre") or around.css("table") or around.css("div:has(> p)"):
            return len({block.text() for block in blocks})
        around = around.parent
    return 0


def _icon_rows(main: LexborNode) -> list[tuple[str, int]]:
    cells = main.css("td:has(svg, i[class], input):not(.icon):not(:has(a, button))")
    rows = {c.parent.mem_id: c.parent for c in cells if c.parent and not c.text().strip()}
    return [
        (
            next(filter(None, (squeezed(cell.text()) for cell in row.iter())), ""),
            sum(bool(c.text().strip() or c.css_first("svg, i, input")) for c in row.iter()),
        )
        for row in rows.values()
    ]


def _blanks(main: LexborNode) -> list[str]:
    empty = ":is(code, kbd, span, i)[class]:empty:not(pre *, a *)"
    found = main.css(f"{empty}, {generators.DRAWN_BY_SCRIPT}")
    return [node.html or "" for node in found if _leaves_a_gap(node)]


def _leaves_a_gap(node: LexborNode) -> bool:
    """An icon beside a word leaves none. One in a word's place has a comma or a stop after it."""
    if node.tag in ("div", "pre") or "math" in (node.attrs.get("class") or "").split():
        return True
    before, after = node.prev, node.next
    if before is None or not before.is_text_node or not re.search(r"\S\s+\Z", before.text()):
        return False
    follows = after.text() if after is not None and after.is_text_node else ""
    return bool(re.match(r"\s*\S" if node.tag in ("code", "kbd") else r"[,.;](\s|\Z)", follows))


def _empty_folds(main: LexborNode) -> set[str]:
    folds = select(main, generators.OPENED_BY_SCRIPT)
    empty = (n for n in folds if n.attrs.get("role") != "tabpanel" and not n.text().strip())
    return {squeezed(fold.prev.text()) for fold in empty if fold.prev}
