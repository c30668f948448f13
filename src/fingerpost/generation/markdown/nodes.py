"""Small steps on a parsed page, which the rewriters share."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape

from selectolax.lexbor import LexborNode

from fingerpost.formats.main_text import words_of
from fingerpost.generation.markdown.rendered import without_spaces

HEADINGS = "h1, h2, h3, h4, h5, h6"
#: Marks what the author's Markdown made, where a theme has given it a class.
WRITTEN = "data-written"


def children(node: LexborNode) -> list[LexborNode]:
    return [child for child in node.iter() if child.is_element_node]


def classes(node: LexborNode) -> str:
    """In lower case, with hyphens between words: `tabItem_x1` is `tab-item-x1`."""
    return _hyphenated(node.attrs.get("class") or "")


@lru_cache(maxsize=1 << 12)
def _hyphenated(names: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", names).lower()


def put_before(node: LexborNode, html: str, tag: str = "div") -> None:
    node.insert_before(node.parser.create_node(tag))
    if node.prev is not None:
        node.prev.inner_html = html


def rewrite(node: LexborNode, html: str, tag: str = "div") -> None:
    """What was inside the node is gone, so nodes are rewritten from the last to the first."""
    put_before(node, html, tag)
    node.remove()


def bold_line(node: LexborNode) -> str:
    """Its words as a paragraph in bold, or nothing where it has none."""
    return f"<p><strong>{escape(words)}</strong></p>" if (words := words_of(node)) else ""


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    above = node.parent
    while above is not None and above.is_element_node:
        yield above
        above = above.parent


def is_within(node: LexborNode, *tags: str) -> bool:
    return any(above.tag in tags for above in ancestors(node))


def beside(node: LexborNode, *, before: bool = False) -> LexborNode | None:
    """The nearest sibling that is an element, or a text with words."""
    other = node.prev if before else node.next
    while other is not None and not (
        other.is_element_node or (other.is_text_node and words_of(other))
    ):
        other = other.prev if before else other.next
    return other


def letters(node: LexborNode) -> int:
    return len(without_spaces(node.text()))


def letters_outside(node: LexborNode, selectors: str) -> int:
    """Of its text, less that of the parts that `selectors` name."""
    return letters(node) - sum(map(letters, node.css(selectors)))


def in_a_sentence(node: LexborNode) -> bool:
    """Whether what holds it has words of its own."""
    return node.parent is not None and any(map(str.isalpha, node.parent.text(deep=False)))


def remove_all(nodes: list[LexborNode]) -> None:
    """They may hold each other, and come in any order."""
    chosen = {node.mem_id: node for node in nodes}
    for node in [n for n in chosen.values() if not any(a.mem_id in chosen for a in ancestors(n))]:
        node.remove()
