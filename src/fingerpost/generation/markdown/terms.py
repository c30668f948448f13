"""Lists of terms, and the signatures of an API's reference."""

import re
from html import escape

from selectolax.lexbor import LexborNode

from fingerpost.core.generators.markup import LISTS_OF_NAMES, SIGNATURES, SIGNATURES_IN_BOXES
from fingerpost.formats.html import select
from fingerpost.formats.main_text import words_of
from fingerpost.generation.markdown.nodes import (
    HEADINGS,
    ancestors,
    beside,
    children,
    is_within,
    rewrite,
)


def list_names(main: LexborNode) -> None:
    """As items, or each would be a paragraph of one word."""
    for box in reversed(select(main, LISTS_OF_NAMES)):
        parts = children(box)
        if len(parts) > 1 and parts[0].tag == "h5" and all(part.tag == "div" for part in parts[1:]):
            items = "".join(f"<li>{part.inner_html}</li>" for part in parts[1:])
            box.inner_html = f"{parts[0].html}<ul>{items}</ul>"


def mark_terms(main: LexborNode) -> None:
    """A signature is code. Any other term is bold, or nothing would tell it from its meaning."""
    for line in reversed(main.css("div[class$=signature]:not(:has(code, pre, div, p))")):
        line.inner_html = f"<code>{escape(words_of(line))}</code>"
    if main.css_first("dt") is None:
        return
    signatures = {term.mem_id for term in select(main, SIGNATURES)}
    for term in reversed(main.css("dt")):
        if term.mem_id in signatures and term.css_first("code.name") is None:
            term.inner_html = f"<code>{escape(words_of(term))}</code>"
        elif words_of(term) and term.css_first("strong, b, code, p, div, pre") is None:
            term.inner_html = f"<strong>{term.inner_html}</strong>"
    for node, level in reversed(_levels(main, signatures) if signatures else []):
        if node.tag != (tag := f"h{min(level, 6)}"):
            rewrite(node, node.inner_html or "", tag)


def _levels(main: LexborNode, signatures: set[int]) -> list[tuple[LexborNode, int]]:
    """A signature is a heading below what it belongs to: its section, or its class."""
    found = []
    #: By definition, or by 0 for the page: the level of its title, and of its last heading.
    titled, last = {0: 0}, {0: 1}
    for node in main.css(f":is(dt, {HEADINGS})"):
        if node.tag == "dt" and (node.mem_id not in signatures or is_within(node, "li", "td")):
            continue
        holder = next((above.mem_id for above in ancestors(node) if above.mem_id in titled), 0)
        if node.tag == "dt":
            level = last[holder] + 1
            if (meaning := beside(node)) is not None and meaning.tag == "dd":
                titled[meaning.mem_id] = last[meaning.mem_id] = level
            if (before := beside(node, before=True)) is not None and before.tag == "dt":
                continue  # another form of the same
        else:
            level = last[holder] = max(int((node.tag or "h1")[1]), titled[holder] + 1)
        found.append((node, level))
    return found


def join_signatures(main: LexborNode) -> None:
    """Its lines are one paragraph, and each has its comment beside it."""
    for signature in reversed(main.css(SIGNATURES_IN_BOXES)):
        if signature.css_first("pre, ul, ol, table") is not None:
            continue
        for comment in signature.css("code + span"):
            comment.insert_before(" ")
        html = re.sub(r"\s*</?p>\s*", " ", signature.inner_html or "")
        rewrite(signature, re.sub(r"(?:</?div\b[^>]*>)+", "<br>", html), "p")
