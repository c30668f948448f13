"""Whether a text really holds a passage, and where.

A page, its twin and a bundle mark up the same sentence differently. Passages are therefore
compared folded: letters and digits alone, in lower case, without link targets or tags.
"""

import html
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from fingerpost.core.parallel import map_on_cores
from fingerpost.formats.rst import blank_references, is_rst
from fingerpost.formats.search import Search

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,10});")
_TAGS = "a|abbr|b|br|code|del|div|em|i|img|kbd|li|mark|p|samp|small|span|strong|sub|sup|td|tr|u|var"
#: The first choice is only a quicker way to the commonest case of the second.
_ADDRESS = r"[^\s()]{0,2000}+(?=\))|(?:[^\s()]|\([^\s()]{0,200}\)){0,2000}+"
_TARGET = rf"""\((?:<[^<>\n]{{0,2000}}>|{_ADDRESS})(?:\s+"[^"\n]{{0,500}}")?\)"""
# One pattern for each first character: a search for a literal is far faster than for a choice.
_MARKUP = (
    re.compile(rf"!\[[^\[\]\n]{{0,300}}\]{_TARGET}"),
    re.compile(rf"\](?:{_TARGET}|\[[^\[\]\n]{{0,100}}\])"),
    re.compile(rf"</?(?:{_TAGS})(?:\s[^<>]{{0,1000}}|/|\\)?>"),
)
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())
#: The same as `\W`, but most letters are spared the look-up in Unicode's tables.
_NOT_WORD = re.compile(r"[^a-z0-9\w]")
#: Chinese and Japanese have no spaces, so there each character counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_CHUNK, _SLAB, _OVERLAP = 1 << 11, 1 << 20, 1 << 15


def fold(text: str) -> str:
    """The form in which passages are compared."""
    return _letters(_blank_markup(text))


def words_in(text: str) -> list[str]:
    """In lower case, and in any script."""
    return _WORD.findall(text.casefold())


def word_pairs(text: str) -> set[tuple[str, str]]:
    """Each word with the next. Two texts that say nearly the same share most of them."""
    return set(pairwise(words_in(text)))


class Passages:
    """Many passages, looked for in a text in one pass."""

    def __init__(self, passages: Iterable[str]) -> None:
        self._numbers: dict[str, list[int]] = {}
        for number, passage in enumerate(passages):
            if folded := fold(passage):
                self._numbers.setdefault(folded, []).append(number)
        self._longest = max(map(len, self._numbers), default=0)
        self._search = Search(self._numbers)

    def held_by(self, folded: str) -> set[int]:
        """The positions, in the order given, of the passages that a folded text holds."""
        # In slabs, as in `locate`: the search's memory grows with its text.
        slabs = (folded[at : at + _SLAB + self._longest] for at in range(0, len(folded), _SLAB))
        return {number for slab in slabs for number, _, _ in self._first_matches(slab)}

    def locate(self, text: str) -> dict[int, tuple[int, int]]:
        """For each passage that the text holds, where in `text` it first starts and ends."""
        found: dict[int, tuple[int, int]] = {}
        # In overlapping slabs, so that searching a 50 MB bundle needs no more memory than a page.
        starts = range(0, len(text), _SLAB)
        slabs = map_on_cores(lambda at: self._locate(text[at : at + _SLAB + _OVERLAP]), starts)
        for at, spans in zip(starts, slabs, strict=True):
            for number, (start, end) in spans.items():
                found.setdefault(number, (at + start, at + end))
        return found

    def _locate(self, text: str) -> dict[int, tuple[int, int]]:
        blank = _blank_markup(text)
        chunks = [_letters(blank[at : at + _CHUNK]) for at in range(0, len(blank), _CHUNK)]
        ends = list(accumulate(map(len, chunks)))

        def past(letters: int) -> int:
            """The offset just past so many letters. Each stride is as long as could still be."""
            chunk = bisect_left(ends, letters)
            at, left = chunk * _CHUNK, letters - ends[chunk] + len(chunks[chunk])
            while left > 0:
                at, left = at + left, left - len(_letters(blank[at : at + left]))
            return min(at, len(text))

        return {
            number: (past(start + 1) - 1, past(end))
            for number, start, end in self._first_matches("".join(chunks))
        }

    def _first_matches(self, folded: str) -> Iterator[tuple[int, int, int]]:
        for passage, start in self._search.first_places(folded).items():
            for number in self._numbers[passage]:
                yield number, start, start + len(passage)


def _blank_markup(text: str) -> str:
    """Spaces in place of what a reader does not read. Every offset stays where it was."""
    if "`" in text and is_rst(text):
        text = blank_references(text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]).ljust(len(entity[0])), text)
    for pattern in _MARKUP if "]" in text or "<" in text else ():
        text = pattern.sub(lambda markup: " " * len(markup[0]), text)
    return text


def _letters(text: str) -> str:
    if text.isascii():
        return text.encode().translate(None, _PUNCTUATION).lower().decode()
    plain = unicodedata.normalize("NFKD", text).casefold().encode(errors="ignore")
    return _NOT_WORD.sub("", plain.translate(None, _PUNCTUATION).decode())
