"""The words of a diagram that is drawn in the page itself."""

from base64 import b64decode
from contextlib import suppress
from html import escape
from itertools import groupby
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.errors import LimitExceeded
from fingerpost.core.generators.markup import DRAWN_SCREEN
from fingerpost.formats.html import parse_tree
from fingerpost.formats.main_text import words_of
from fingerpost.generation.markdown.nodes import children, classes, is_within, rewrite

#: An icon, a logo or a badge has fewer labels than this, and fewer letters in its name.
_LABELS, _DESCRIPTION = 3, 40
_ONLY_LABELS = " Its labels, without its arrows or layout:"
#: A space, and the characters that draw boxes and bars.
_FRAME = " " + "".join(map(chr, range(0x2500, 0x25A0)))
_NOT_A_FIGURE = ("svg", "a", "button", "pre", "h1", "h2", "h3", "h4", "h5", "h6", "mjx-container")


def keep_drawings(tree: LexborHTMLParser) -> None:
    """Its name, and a list of its labels. Pruning takes every drawing, so this comes first."""
    for image in reversed(tree.css("img[src^='data:image/svg+xml']")):
        if "<text" in (source := _source_of(image)) or "<foreignObject" in source:
            _put_in_place(image, source)
    for drawing in reversed(tree.css("svg:not([aria-hidden=true])")):
        parts = drawing.css("text, foreignObject")
        if not (parts or drawing.attrs.get("role") == "img") or is_within(drawing, *_NOT_A_FIGURE):
            continue
        name = _name_of(drawing)
        labels = _labels(parts)
        if len(labels) >= _LABELS or len(name) >= _DESCRIPTION or (name and len(labels) > 1):
            labels = _lines(parts) if DRAWN_SCREEN in classes(drawing).split() else labels
            items = "".join(f"<li>{escape(label)}</li>" for label in labels)
            said = f"(Diagram: {escape(name)})" if name else "(Diagram)"
            rewrite(
                drawing,
                f"<p>{said}{_ONLY_LABELS}</p><ul>{items}</ul>" if items else f"<p>{said}</p>",
            )


def _source_of(image: LexborNode) -> str:
    kind, _, data = (image.attrs.get("src") or "").partition(",")
    try:
        return b64decode(data).decode() if kind.endswith(";base64") else unquote(data)
    except ValueError:
        return ""


def _put_in_place(image: LexborNode, source: str) -> None:
    """A picture with a name keeps that. One with too few labels stays a picture."""
    with suppress(LimitExceeded):
        drawing = parse_tree(source).css_first("svg")
        is_named = bool((image.attrs.get("alt") or "").strip())
        if drawing and not is_named and len(drawing.css("text, foreignObject")) >= _LABELS:
            rewrite(image, drawing.html or "", "span")


def _name_of(drawing: LexborNode) -> str:
    told = [words_of(node) for node in children(drawing) if node.tag in ("title", "desc")]
    label = " ".join((drawing.attrs.get("aria-label") or "").split())
    return label or " — ".join(filter(None, told))


def _labels(parts: list[LexborNode]) -> list[str]:
    labels = [label for label in dict.fromkeys(map(_label, parts)) if label]
    worded = [label for label in labels if any(map(str.isalpha, label))]
    return worded if 2 * len(worded) < len(labels) else labels  # without the scales of a chart


def _lines(parts: list[LexborNode]) -> list[str]:
    """Of a screen, without their frames. A value may come again, and belongs to its line."""
    lines = []
    for _, row in groupby(parts, key=lambda part: part.attrs.get("y")):
        line, end = "", 0.0
        for part in row:
            start = _length(part, "x")
            line += part.text() if abs(start - end) < 1 else f" {part.text()}"
            end = start + _length(part, "textLength")
        lines.append(" ".join(line.split()).strip(_FRAME))
    return [line for line in lines if any(map(str.isalnum, line))]


def _length(part: LexborNode, name: str) -> float:
    try:
        return float(part.attributes.get(name) or 0)
    except ValueError:
        return 0


def _label(part: LexborNode) -> str:
    """Each line of it is placed by itself, with no space between them."""
    for line in part.css("tspan:is([x], [dy]), br, p"):
        line.insert_before(" ")
    return words_of(part) if any(map(str.isalnum, part.text())) else ""
