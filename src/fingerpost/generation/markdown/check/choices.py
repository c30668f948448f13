"""Rows of labels to press, such as tabs, as the check reads them: with no code of the converter."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from fingerpost.core.generators import markup
from fingerpost.formats.html import select
from fingerpost.generation.markdown.rendered import SHORT, next_element, squeezed

_LABELS = (
    ":is(button, [role=tab], [role=radio]):is(button + *, [role=tab] + *, [role=radio] + *),"
    "label:is(label + *, label + input + *), :is(li + li, div + div) > [role=tab],"
    "li + li > :is(button, a[data-toggle], a[data-bs-toggle]),"
    ":is(div, ul)[class*=tab i]:not([class*=table i], :has(p, pre, table, h2, h3)) > * + *"
)
_NO_LABEL = (
    "pre, table, ol, ul, h1, h2, h3, a[href]:not([href^='#'], [href^=javascript], [href=''])"
)
_CHOSEN = (
    "[aria-selected=true], [data-state=active], [checked], [class*=active i], [class*=selected i]"
)
_MARKED = ":is(span, div, li):is([class*=active], [class*=selected]):not(:has(p, pre, div, a))"
_NAMES_A_PANEL = ("aria-controls", "data-bs-target", "data-target", "href")
#: How far from a row of labels the things that it chooses among are looked for, up or down.
_LEVELS = 4


class Choice(NamedTuple):
    labels: list[str]
    #: How many things below it need one of them as their name.
    panels: int
    #: The text of each label's panel, where an id or its place in the widget shows which that is.
    own: dict[str, str]


def choices_in(main: LexborNode) -> list[Choice]:
    rows = {row.mem_id: row for row in map(_row_of, select(main, _LABELS)) if row is not None}
    # Of a row that only has one part marked as chosen, no label need be kept.
    marked = (node.parent for node in main.css(_MARKED))
    others = {row.mem_id: row for row in marked if row and row.mem_id not in rows}
    found = []
    for row in (*rows.values(), *others.values()):
        parts = (node for node in row.iter() if node.is_element_node)
        texts = ((squeezed(n.text()), n) for n in parts if n.css_first(_NO_LABEL) is None)
        pressed = [(text, node) for text, node in texts if 0 < len(text) <= SHORT]
        labels = [text for text, _ in groupby(text for text, _ in pressed)]
        if len(labels) > 1 and any(map(str.isalnum, "".join(labels))):
            own = {text: squeezed(panel.text()) for text, panel in _pairs(row, pressed)}
            panels = min(len(labels), _panels_near(row)) if row.mem_id in rows else 0
            found.append(Choice(labels, panels, own))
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
        if panels := select(around, markup.TAB_PANELS):
            return sum(bool(panel.text().strip()) for panel in panels)
        if any(child.tag in ("h2", "h3") for child in around.iter()):
            break
        if blocks := around.css("pre") or around.css("table") or around.css("div:has(> p)"):
            return len({block.text() for block in blocks})
        around = around.parent
    return 0


def _pairs(row: LexborNode, labels: list[tuple[str, LexborNode]]) -> list[tuple[str, LexborNode]]:
    """Each label with its panel: by id, else by place among parts that are alike."""
    texts = [text for text, _ in labels]
    if row.css_first("pre, p, table") is not None:  # each panel follows its label
        after = ((text, next_element(node)) for text, node in labels)
        if inside := [(text, n) for text, n in after if n and squeezed(n.text()) not in texts]:
            return inside
    level = rest = _rest_of_widget(row)
    by_id = {node.id: node for part in rest for node in part.css(":is(div, section, pre)[id]")}
    if named := [(text, by_id[name]) for text, node in labels if (name := _target(node)) in by_id]:
        return named
    for _ in range(_LEVELS):
        alike: defaultdict[str, list[LexborNode]] = defaultdict(list)
        for node in level:
            alike[f"{node.tag} {node.attrs.get('role')}"].append(node)
        for kind, nodes in alike.items():
            is_marked = kind.endswith("tabpanel") and len(nodes) >= len(labels)
            if is_marked or (len(nodes) == len(labels) and _are_alike(nodes)):
                return list(zip(texts, nodes, strict=False))
        if any(kind.endswith("tabpanel") for kind in alike):
            break
        level = [child for node in level for child in node.iter() if child.is_element_node]
        level = [node for node in level if node.tag not in ("p", "code", "span")]
    # Only the chosen panel is in the page.
    chosen = [text for text, node in labels if node.css_first(_CHOSEN) is not None]
    shown = [node for node in rest if node.text().strip()]
    return [(chosen[0], shown[0])] if len(chosen) == 1 and shown else []


def _rest_of_widget(row: LexborNode) -> list[LexborNode]:
    """What follows the row, or a bar that has little else. Beyond that lies another part."""
    bar, most = row, len(squeezed(row.text())) + 2 * SHORT
    for _ in range(_LEVELS):
        rest: list[LexborNode] = []
        after = next_element(bar)
        while after is not None and after.tag not in ("h1", "h2", "h3"):
            rest.append(after)
            after = next_element(after)
        if any(n.tag != "button" and (n.text().strip() or n.css_first("img")) for n in rest):
            return rest
        if bar.parent is None or len(squeezed(bar.parent.text())) > most:
            break
        bar = bar.parent
    return []


def _target(label: LexborNode) -> str:
    attrs = (label.css_first("a, button") or label).attrs
    return next(filter(None, map(attrs.get, _NAMES_A_PANEL)), "").removeprefix("#")


def _are_alike(nodes: list[LexborNode]) -> bool:
    """They share a class, or a stem as in `language-js` and `language-ts`, or have only a state."""
    stems = [
        {name.partition("-")[0] for name in (node.attrs.get("class") or "").split()}
        - {"active", "hidden"}
        for node in nodes
    ]
    return not any(stems) or bool(stems[0].intersection(*stems))
