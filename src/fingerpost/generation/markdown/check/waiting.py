"""What a page shows only after a click, or once a script or a style sheet supplies it."""

import re
from html import unescape

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.generators import markup
from fingerpost.formats.html import parse_tree, select
from fingerpost.generation.markdown.check.flow import LONG, among_text
from fingerpost.generation.markdown.check.things import DATA
from fingerpost.generation.markdown.rendered import (
    LETTER,
    runs_of,
    squeezed,
)

_HIDDEN = (
    "[hidden], [style*='display:none'], [style*='display: none'], .hidden, .d-none,"
    "[aria-hidden=true]:not(kbd, code, :is(p, td) > span:has(+ [class*=hidden], + .sr-only))"
)
_PLAIN_SLOT = re.compile(r"<template[^>]*>([^<{]+)</template>")
_PLACES = ("td", "h2", "h3", "h4", "dd")
_EMPTY_PARTS = f":empty:not(br, td, svg *, pre *):is({', '.join(f'{tag} *' for tag in _PLACES)})"
#: In characters.
_A_PAGE = 1500
#: A line's end, as it is or as JSON has it.
_SOURCE = re.compile(r"\n|\\n")
_DIAGRAM = re.compile(r'"(\w{2,8}Diagram(?:-v2)?|(?:flowchart|graph) [TLRB][DBRLT]);?\\+n')


def take_hidden(main: LexborNode) -> set[str]:
    found = [n for n in select(main, _HIDDEN) if n.mem_id != main.mem_id and not _may_open(n)]
    worded = {node.mem_id for node in found if LETTER.search(node.text())}
    among = among_text(main, _HIDDEN) if worded else []
    runs = {run for node in among if node.mem_id in worded for run in runs_of(node)}
    for node in reversed(found):
        node.remove()
    return runs


def _may_open(hidden: LexborNode) -> bool:
    """Whether it has text that a click would show, such as the answer to a question."""
    if hidden.css_first("h1, h2, h3, p, pre, table") is not None:
        return True
    said = hidden.text(deep=False).strip() if hidden.tag in ("div", "dd") else ""
    return "aria-hidden" not in hidden.attrs and said.endswith((".", "。"))


def templates_in(main: LexborNode) -> set[str]:
    held = main.css("template:not(nav *, footer *, dialog *, [data-markdown-ignore] *)")
    bodies = (parse_tree((node.html or "").partition(">")[2]).body for node in held)
    return {squeezed(b.text()) for b in bodies if b and b.css_first("p, pre, td, a[href]")}


def slots_in(main: LexborNode) -> list[str]:
    """The words that a custom element is given to show, such as a tab's label."""
    held = (n for n in main.css("template:not(nav *)") if n.parent and "-" in (n.parent.tag or ""))
    texts = (_PLAIN_SLOT.fullmatch(node.html or "") for node in held)
    return [
        text for found in texts if found and LETTER.search(text := squeezed(unescape(found[1])))
    ]


def values_in(main: LexborNode) -> set[str]:
    """What the empty parts of an empty cell or heading hold as data, or else their markup."""
    found = set()
    for part in main.css(_EMPTY_PARTS):
        place = part
        while place.parent is not None and place.tag not in _PLACES:
            place = place.parent
        if place.text().strip() or place.css_first("svg, img, input, a, button, i") is not None:
            continue
        data = {squeezed(v) for name, v in part.attributes.items() if v and DATA.match(name)}
        found |= data or ({f"<{part.tag}>"} if "-" in (part.tag or "") else set())
    return found


def is_a_shell(tree: LexborHTMLParser) -> bool:
    """A few bare lines for crawlers, which an app's script replaces with the page."""
    app = tree.css_first(markup.APP)
    if app is None or app.css_first("[class], pre, table") or not tree.css_first("script[src]"):
        return False
    return len(squeezed(app.text())) < _A_PAGE


def diagrams_in(tree: LexborHTMLParser) -> set[str]:
    scripts = (node.text() for node in tree.css("body script:not([src])"))
    return {squeezed(start) for text in scripts for start in _DIAGRAM.findall(text)}


def held_samples(main: LexborNode) -> list[str]:
    """A form that opens an example in a playground has its code, which the page may not show."""
    found = []
    for field in main.css("form input[type=hidden][value]"):
        box = field
        while box.parent and box.parent.css_first("h1, h2, h3, h4, pre") is None:
            box = box.parent
        is_shown = box.parent is not None and box.parent.css_first("h1, h2, h3, h4") is None
        value = field.attrs.get("value") or ""
        if not is_shown and len(value) > LONG and _SOURCE.search(value):
            found.append(value)
    return found


def blanks_in(main: LexborNode) -> list[str]:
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


def is_empty(panel: LexborNode) -> bool:
    return panel.css_first("img, svg, iframe, video, pre") is None and not panel.text().strip()


def empty_folds(main: LexborNode) -> set[str]:
    folds = select(main, markup.OPENED_BY_SCRIPT)
    empty = (n for n in folds if n.attrs.get("role") != "tabpanel" and not n.text().strip())
    return {squeezed(fold.prev.text()) for fold in empty if fold.prev}


def icon_rows_in(main: LexborNode) -> list[tuple[str, int]]:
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
