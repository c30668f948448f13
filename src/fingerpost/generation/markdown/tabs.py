"""Tabs, opened out: each panel in turn, under its own label."""

import re
from collections.abc import Iterator
from html import escape, unescape
from itertools import chain, islice, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.formats.html import select
from fingerpost.formats.main_text import words_of
from fingerpost.generation.markdown.nodes import (
    ancestors,
    children,
    classes,
    is_within,
    letters,
    put_before,
)

#: Marks a label or a panel, which is the page's own though many pages have the same.
TAB = "data-opened-tab"

_MAY_BE_STRIPS = "[role=tablist], :is(div, ul)[class*=tab i]:not([class*=table i])"
_STRIP = re.compile(r"\btab(s|bed)?-?(list|labels?|nav|head(er)?s?|buttons|bar)\b|\btabs\b")
_OWN_NAMES = ("data-title", "data-label", "data-tab-title", "title")
_SELF_NAMED = f"div[class*=tab i]:is({', '.join(f'[{name}]' for name in _OWN_NAMES)})"
_MAY_BE_CHOSEN = "[class*=active], [class*=selected], [aria-selected=true], [data-state=active]"
_CHOSEN = re.compile(r"(?<!not-)(?<!non-)\b(active|selected)\b(?![:\]])")
_SLOT = re.compile(r"<template[^>]*>([^<]{1,80})</template>")
_LONGEST_LABEL, _LONGEST_BARE_LABEL = 80, 30
#: How far above the labels their panels are looked for.
_LEVELS = 3


def open_tabs(tree: LexborHTMLParser) -> None:
    """Labels often are buttons, so this comes before the page is pruned."""
    within = tree.css_first("main") or tree
    unnamed = [node for node in select(within, _MAY_BE_CHOSEN) if _chooses_code(node)]
    for label in (*within.css("[role=tab] + [role=tab]"), *unnamed):
        if label.parent is not None and not any(map(_is_strip, islice(ancestors(label), _LEVELS))):
            label.parent.attrs["role"] = "tablist"
    for strip in reversed(select(tree, _MAY_BE_STRIPS)):
        labels = _labels_in(strip)
        if not labels:
            continue
        pairs = _named_panels(strip, labels)
        if len(pairs) < len(labels) and (panels := _panels_of(strip, len(labels))):
            pairs = list(zip(labels, panels, strict=True))
        pairs = pairs or _chosen_panel(strip, labels)
        for label, panel in pairs:
            _open(panel, words_of(label), is_alone=len(labels) == 1)
        if pairs or _is_bar(strip, labels):
            strip.remove()
    # A radio button, its label and its panel, then the same again.
    for label in reversed(tree.css("input[type=radio] + label:has(+ div)")):
        panel = next(_after(label))
        if any("tab" in classes(node) for node in (label, panel, label.parent or label)):
            _open(panel, words_of(label))
            label.remove()
    for label in reversed(within.css("[slot=title]:has(+ section)")):
        _open(next(_after(label)), words_of(label))
        label.remove()
    for label in reversed(within.css("template:first-child")):
        panel, words = label.parent or label, _SLOT.fullmatch(label.html or "")
        if words and "-tab" in (panel.tag or ""):
            _open(panel, unescape(words[1]).strip())
    # A script makes the labels, from what each panel says of itself.
    for panel in reversed(select(tree, _SELF_NAMED)):
        if _is_panel(panel) and TAB not in panel.attrs:
            _open(panel, next(filter(None, map(panel.attrs.get, _OWN_NAMES)), ""))


def _open(panel: LexborNode, label: str, *, is_alone: bool = False) -> None:
    # A script fills some panels only on a click, and a label over nothing would mislead.
    # A lone tab waits for no click: where its panel is empty, its label heads what follows.
    is_blank = not words_of(panel) and panel.css_first("img") is None
    if is_blank and (not is_alone or children(panel)):
        return
    own = panel.css_first(":is(div, span, p)[class*=title i]:not(:has(pre))")
    if own is not None and words_of(own) == label and words_of(panel).startswith(label):
        own.remove()
    put_before(panel, f"<p {TAB}><strong>{escape(label)}</strong></p>" if label else "")
    panel.attrs[TAB] = ""
    for name in ("hidden", "aria-hidden", "style", *_OWN_NAMES):
        if name in panel.attrs:
            del panel.attrs[name]
    if "hidden" in classes(panel):
        del panel.attrs["class"]


def _is_chosen(label: LexborNode) -> bool:
    states = (label.attrs.get("aria-selected"), label.attrs.get("data-state"))
    return "true" in states or "active" in states or bool(_CHOSEN.search(classes(label)))


def _is_bar(strip: LexborNode, labels: list[LexborNode]) -> bool:
    """A row of names that lead nowhere, of which one is chosen."""
    return (
        strip.css_first("p, a[href]:not([href^='#'], [href^=javascript])") is None
        and len(labels) > 1
        and len({label.tag for label in labels}) == 1
        and all(0 < letters(label) <= _LONGEST_BARE_LABEL for label in labels)
        and sum(map(_is_chosen, labels)) == 1
    )


def _chooses_code(label: LexborNode) -> bool:
    """Whatever it is called, such a row over a block of code is a strip of tabs."""
    strip = label.parent
    if strip is None or not _is_bar(strip, children(strip)) or is_within(label, "pre", "table"):
        return False
    below = _below(strip)[:1]
    return any(node.css_first("pre") and not node.css_first("h1, h2") for node in below)


def _is_strip(node: LexborNode) -> bool:
    is_named = node.attrs.get("role") == "tablist" or _STRIP.search(classes(node))
    return bool(is_named) and node.css_first("pre, table, h1, h2, h3, [role=tabpanel]") is None


def _labels_in(strip: LexborNode) -> list[LexborNode]:
    if not _is_strip(strip):
        return []
    labels = strip.css("[role=tab]") or strip.css("label") or strip.css("li") or children(strip)
    is_short = all(len(words_of(label)) <= _LONGEST_LABEL for label in labels)
    return labels if is_short and any(map(words_of, labels)) else []


def _panels_of(strip: LexborNode, count: int) -> list[LexborNode]:
    """As many elements as there are labels, after the strip or in a wrapper that follows it."""
    following = _below(strip)
    while len(following) == 1 and not _is_panel(following[0]):
        following = [each for each in children(following[0]) if _may_be_shown(each)]
    if following and not _is_panel(following[0]) and any(map(_is_marked, children(following[0]))):
        following = children(following[0])
    marked = list(filter(_is_marked, following))
    panels = marked[:count] or following
    if len(panels) != count:  # they may lie deeper, beside a preview or a console
        panels = [node for each in following for node in each.css("[class*=pane]:has(pre)")]
    # A paragraph and its code are the parts of one panel.
    is_alike = len({panel.tag == "p" for panel in panels}) == 1
    return panels if len(panels) == count and is_alike else []


def _below(strip: LexborNode) -> list[LexborNode]:
    """What follows it, or else the wrapper that it closes."""
    most = letters(strip) + _LONGEST_LABEL  # one with more text is a part of the page
    bars = takewhile(lambda node: letters(node) <= most, islice(ancestors(strip), _LEVELS - 1))
    return next(filter(None, (list(_after(node)) for node in chain([strip], bars))), [])


def _named_panels(
    strip: LexborNode, labels: list[LexborNode]
) -> list[tuple[LexborNode, LexborNode]]:
    """Each label with the panel that it names."""
    targets = [_target_of(label) for label in labels]
    for around in islice(ancestors(strip), _LEVELS) if any(targets) else ():
        found = around.css(":is(div, section, pre)[id]")
        ids = [node.id for node in found]
        # A theme may give the panels of every set the same names.
        named = zip(labels, targets, strict=True)
        if pairs := [(label, found[ids.index(n)]) for label, n in named if ids.count(n) == 1]:
            return pairs
    return []


def _chosen_panel(
    strip: LexborNode, labels: list[LexborNode]
) -> list[tuple[LexborNode, LexborNode]]:
    """Often only that one is in the page."""
    chosen = list(filter(_is_chosen, labels))
    shown = (_panels_of(strip, 1) or _below(strip)) if len(chosen) == 1 else []
    return [(chosen[0], shown[0])] if len(shown) == 1 else []


def _target_of(label: LexborNode) -> str:
    attrs = (label.css_first("a, button") or label).attrs
    names = (attrs.get(key) for key in ("aria-controls", "data-bs-target", "data-target", "href"))
    return next(filter(None, names), "").removeprefix("#")


def _is_panel(node: LexborNode) -> bool:
    is_named = re.search(r"\btab(bed)?-?(block|pane|panel|item)\b|\blanguage-", classes(node))
    return _is_marked(node) or "label" in node.attrs or node.tag == "pre" or bool(is_named)


def _is_marked(node: LexborNode) -> bool:
    return node.attrs.get("role") == "tabpanel"


def _after(node: LexborNode) -> Iterator[LexborNode]:
    sibling = node.next
    while sibling is not None:
        if sibling.is_element_node and _may_be_shown(sibling):
            yield sibling
        sibling = sibling.next


def _may_be_shown(node: LexborNode) -> bool:
    return node.tag not in ("script", "style", "link", "input", "button", "template")
