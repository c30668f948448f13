"""What shows that a difference between a page and its copy is a fault, and not somebody's choice.

A page may have widgets, demos and cards that no copy is meant to hold, and a copy may be written
by hand. No list of those is ever complete. So a difference counts only where one of these is seen:
a sentence that each side has with its own value, or a gap in text that was otherwise copied.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain

from selectolax.lexbor import LexborNode

from fingerpost.core.errors import LimitExceeded
from fingerpost.core.generators import markup
from fingerpost.formats.html import parse_tree
from fingerpost.formats.main_text import main_of, words_of
from fingerpost.formats.outline import Passage, outline
from fingerpost.formats.passages import fold
from fingerpost.lint.certainty import NEGATION, has_value, is_plain, is_telling, words_in
from fingerpost.lint.copies import Copy
from fingerpost.lint.faithful import Difference
from fingerpost.lint.parity import Haystack, Piece
from fingerpost.lint.prose import is_statement, word_count
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: The share of their words that two forms of one sentence have in common.
_ALIKE = 0.7
_MOST_PAIRED = 20
#: Pages whose trees are kept. All of a large site's would not fit.
_MOST_KEPT = 16
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
#: What Markdown is rendered as.
_OF_MARKDOWN = re.compile(r"h[1-6]|[uod]l|li|dt|blockquote|table|thead|tbody|section")
_FRAMED_CODE = "[role=tabpanel] pre, figure > pre"
_CALLOUTS = "[class*=admonition], [class*=callout], [class*=aside], [class*=custom-block]"
#: A theme's banner speaks of the page, or to the person who reads it.
_OF_THE_PAGE = re.compile(
    r"\b(?:page|document\w{0,5}|docs|article|post|content|translat\w{1,5}|your?|browser)\b", re.I
)
_CONTROLS = "button, input, select, textarea, canvas, iframe, a:has(p, div)"
#: Words that make a loss with no sample in it, where they are not in two statements.
_A_PARAGRAPH = 30
_A_FEW = 3
#: Words in a value of a table, with the name before it.
_A_CELL = 6
#: Folded characters that show a block to be kept.
_TELLING = 12


def changed(difference: Difference, page: Haystack, copy: Haystack) -> Difference:
    """The first sentence or line that the page and the copy each have with its own value."""
    pairs = (
        Difference([lost], [added])
        for lost in difference.lost[:_MOST_PAIRED]
        for added in difference.added[:_MOST_PAIRED]
        if _is_changed(lost, added)
    )
    # A sentence that has gained a "not" still holds the other side's, and so has no pair.
    lost = (Difference([one]) for one in difference.lost if _is_negated(one, copy))
    added = (Difference([], [one]) for one in difference.added if _is_negated(one, page))
    return next(chain(pairs, lost, added), Difference())


def _is_negated(piece: Piece, other: Haystack) -> bool:
    affirmed = NEGATION.sub("", piece.text)
    return not piece.is_code and affirmed != piece.text and other.contains(affirmed)


def _is_changed(one: Piece, other: Piece) -> bool:
    first, second = (re.findall(r"\w+", " ".join(words_in(p.text)))[:100] for p in (one, other))
    match = SequenceMatcher(None, first, second, autojunk=False)
    return match.ratio() >= _ALIKE and any(
        how == "replace" or any(map(has_value, first[start:end] + second[begin:stop]))
        for how, start, end, begin, stop in match.get_opcodes()
        if how != "equal"
    )


def is_written_apart(copy: Copy, added: Sequence[Piece]) -> bool:
    """Whether so much of the copy is in words of its own that it was not made from its page."""
    said = sum(word_count(text) for text in copy.cut.paragraphs if text[0] != "#")
    own = [word_count(piece.text) for piece in added if not piece.is_code]
    return len(own) > 1 and 3 * sum(own) > said


def holes_in(copy: Copy) -> list[str]:
    """Headings with nothing under them, and lines that end in a colon and introduce nothing."""
    try:
        passages = [p for p in outline(copy.read()) if p.kind != "html" or fold(p.text)]
    except LimitExceeded:
        return []
    later: list[Passage | None] = [*passages[1:], None]
    return [one.text for one, after in zip(passages, later, strict=False) if _is_open(one, after)]


def _is_open(one: Passage, after: Passage | None) -> bool:
    if one.kind == "heading":
        return after is None or 0 < after.level <= one.level
    return _introduces(one) and (after is None or after.kind == "heading" or _introduces(after))


def _introduces(passage: Passage) -> bool:
    return passage.kind == "paragraph" and passage.text.endswith((":", "："))


def dropped(
    site: Site,
    page: Page,
    lost: Sequence[Piece],
    copy: Haystack,
    holes: Callable[[], list[str]] = list,
) -> list[Piece]:
    """Those of the `lost` that the author wrote, if they are more than a stray sentence.

    They stand beside text that the copy kept, in the markup that Markdown is rendered as. Or they
    stand under one of the `holes`, which the copy has with nothing under them.
    """
    main = main_element(site, page) if lost else None
    if main is None:
        return []
    texts = list(_beside_kept_text(main, copy))
    found = _among(lost, texts)
    if len(found) < len(lost) and (more := list(_under(main, set(map(fold, holes()))))):
        found = _among(lost, texts + more)
    words = sum(word_count(piece.text) for piece in found)
    is_enough = len(found) > 1 or words >= _A_PARAGRAPH
    is_enough = is_enough or any(_stands_alone(piece, texts, copy) for piece in found)
    return found if is_enough and is_telling(found, copy) else []


def lost_limits(site: Site, page: Page, lost: Sequence[Piece]) -> list[Piece]:
    """Those of the `lost` that stand in a callout, and say what the product does not do."""
    limits = [p for p in lost if not p.is_code and NEGATION.search(p.text)]
    limits = [piece for piece in limits if not _OF_THE_PAGE.search(piece.text)]
    main = main_element(site, page) if limits else None
    boxes = [box for box in main.css(_CALLOUTS) if not box.css_first(_CONTROLS)] if main else []
    return _among(limits, [words_of(box) for box in boxes])


def is_slight_loss(page: Page, difference: Difference) -> bool:
    """A few sentences of a long page, with no sample, number or "not" among them."""
    lost = difference.lost
    if difference.added or any(piece.is_code or has_value(piece.text) for piece in lost):
        return False
    return len(lost) <= _A_FEW and 10 * sum(len(piece.text) for piece in lost) < len(page.html.text)


def main_element(site: Site, page: Page) -> LexborNode | None:
    """The element that holds the page's text. Rules share it, so none may change it."""

    def parse(one: Page) -> LexborNode | None:
        return main_of(parse_tree(text_of(one.response)), site.leave_out)

    return site.derive("main elements", lambda: lru_cache(_MOST_KEPT)(parse))(page)


def _among(pieces: Sequence[Piece], texts: Sequence[str]) -> list[Piece]:
    whole = "\n".join(texts)
    written = Haystack(lambda: whole, lambda: re.sub(r"[<>\[\]]", " ", whole))
    return [piece for piece in pieces if written.bears_out(max(piece.text.split("…"), key=len))]


def _stands_alone(piece: Piece, blocks: Sequence[str], copy: Haystack) -> bool:
    """A line of code does, and so do a table's value and a sentence that was cut from its place."""
    is_value = piece.counts_alone and word_count(piece.text) <= _A_CELL
    is_value = is_value and not is_statement(piece.text)
    return piece.is_code or is_value or any(_is_cut_from(text, piece, copy) for text in blocks)


def _is_cut_from(block: str, piece: Piece, copy: Haystack) -> bool:
    """Whether the piece is a part of this paragraph, and the copy has the rest."""
    before, found, after = block.partition(piece.text)
    rest = [part for part in (before, after) if len(fold(part)) >= _TELLING]
    return bool(found and rest) and all(map(copy.contains, rest))


def plainly_added(added: Sequence[Piece], page: Haystack) -> list[Piece]:
    """The sentences with no mark in them, which cannot be markup that the page shows otherwise."""
    plain = [piece._replace(counts_alone=True) for piece in added if is_plain(piece)]
    return plain if is_telling(plain, page) else []


def _beside_kept_text(main: LexborNode, copy: Haystack) -> Iterator[str]:
    holders: dict[int, LexborNode] = {}
    for node in main.css("p, h1, h2, h3"):
        if (holder := node.parent) and holder.mem_id not in holders:
            text = words_of(node)
            if len(fold(text)) >= (_TELLING if node.tag == "p" else 1) and copy.contains(text):
                holders[holder.mem_id] = holder
    # A copy that kept nothing, such as one that is only an import, lacks all of the page.
    for holder in holders.values() or [node.parent or main for node in main.css("h1, h2")[:1]]:
        yield from _running_text(holder)


def _running_text(holder: LexborNode) -> Iterator[str]:
    waiting = list(holder.iter())
    while waiting:
        node = waiting.pop()
        name = node.attrs.get("class") or "" if node.tag in ("div", "figure", "aside") else None
        if node.tag == "pre":
            yield from [node.text()] if _is_sample(node) else []
        elif node.tag in ("p", "tr", "dd") or (node.tag == "li" and not node.css_first("p, pre")):
            yield from [] if node.css_first(_CONTROLS) else [words_of(node)]
        elif _OF_MARKDOWN.fullmatch(node.tag or "") or (
            name and markup.AROUND_MARKDOWN.search(name)
        ):
            waiting += node.iter()
            yield from (pre.text() for pre in (node.css(_FRAMED_CODE) if name else ()))
        elif name == "" and (node.css_first("pre") or not node.css_first(_CONTROLS)):
            yield node.text(deep=all(part.tag not in ("div", "pre") for part in node.iter()))
            waiting += node.iter()


def _is_sample(pre: LexborNode) -> bool:
    """A bare <pre> is what a script printed."""
    return bool(pre.css_first("code, span") or pre.attrs.get("class"))


def _under(main: LexborNode, holes: set[str]) -> Iterator[str]:
    for above in main.css(", ".join((*_HEADINGS, "p"))) if holes else ():
        node = above.next if fold(words_of(above)) in holes else None
        while node is not None and node.tag not in _HEADINGS:
            if node.tag not in ("-text", "-comment"):
                is_prose = node.tag != "pre" and node.css_first(f"{_CONTROLS}, pre") is None
                parts = [node] if is_prose else filter(_is_sample, node.css("pre"))
                yield from (part.text() for part in parts)
                if above.tag == "p":
                    break
            node = node.next
