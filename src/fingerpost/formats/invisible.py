"""Text in characters that nothing displays, and that a model reads all the same."""

import re
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

#: The flag of a region such as Scotland: a black flag, its code in tags, and a closing tag.
_LETTERS, _DIGITS = "\U000e0061-\U000e007a", "\U000e0030-\U000e0039"
_FLAG = f"\U0001f3f4[{_LETTERS}]{{2}}[{_LETTERS}{_DIGITS}]{{1,4}}\U000e007f"
_ZERO_WIDTH = "\u200b\u200c\u200d\ufeff\u2060\u2061\u2062\u2063\u2064\u180e"
_TAGS, _SELECTORS = "\U000e0000-\U000e007f", "\ufe00-\ufe0f\U000e0100-\U000e01ef"
#: One selector or joiner belongs to the letter or emoji before it. A run of them has no such use.
_RUN = re.compile(
    f"{_FLAG}|(?P<tags>[{_TAGS}]+)|(?P<selectors>[{_SELECTORS}]{{4,}})"
    f"|(?P<zero_width>[{_ZERO_WIDTH}]{{8,}})"
)
#: Every run holds one of these, and a search for one set of characters is many times faster.
_SIGN_OF_A_RUN = re.compile(
    f"[{_TAGS}{_SELECTORS}{_ZERO_WIDTH}](?:(?<=[{_TAGS}])|[{_SELECTORS}{_ZERO_WIDTH}]{{3}})"
)
_KINDS = {
    "tags": "Unicode tag characters",
    "selectors": "variation selectors",
    "zero_width": "zero-width characters",
}
_MOST_DECODED = 16_000


class Invisible(NamedTuple):
    """All the hidden characters of one kind on one line."""

    line: int
    kind: str
    characters: int
    #: What they spell, or "" where that cannot be told.
    decoded: str


def find_invisible(text: str) -> Iterator[Invisible]:
    if not _may_hide(text):
        return
    runs: dict[tuple[int, str], list[str]] = {}
    line, counted_to = 1, 0
    for found in _RUN.finditer(text):
        # One character over and over spells nothing: an editor has left it behind.
        if found.lastgroup == "tags" or (found.lastgroup and len(set(found[0])) > 1):
            line, counted_to = line + text.count("\n", counted_to, found.start()), found.start()
            runs.setdefault((line, found.lastgroup), []).append(found[0])
    for (line, kind), parts in runs.items():
        run = "".join(parts)
        yield Invisible(line, _KINDS[kind], len(run), _decoded(kind, run[:_MOST_DECODED]))


def mark_invisible(text: str) -> str:
    """With a count in place of each run, so that quoting a text does not pass its secret on."""

    def mark(found: re.Match[str]) -> str:
        return f"[{len(found[0]):,} invisible]" if found.lastgroup else found[0]

    return _RUN.sub(mark, text) if _may_hide(text) else text


def _may_hide(text: str) -> bool:
    return not text.isascii() and _SIGN_OF_A_RUN.search(text) is not None


def _decoded(kind: str, run: str) -> str:
    codes = list(map(ord, run))
    if kind == "tags":
        return "".join(chr(code - 0xE0000) for code in codes if 0xE0020 <= code < 0xE007F).strip()
    if kind == "selectors":
        return _readable(bytes(c - 0xFE00 if c < 0xE0100 else c - 0xE0100 + 16 for c in codes))
    symbols = sorted(set(run), key=_ZERO_WIDTH.index)
    if len(symbols) > 4:
        return ""
    # Each character stands for one bit, or for two. Which is which is up to the writer.
    base, width = (2, 8) if len(symbols) == 2 else (4, 4)
    for digits in permutations("0123"[:base], len(symbols)):
        number = run.translate(dict(zip(map(ord, symbols), digits, strict=True)))
        groups = (number[at : at + width] for at in range(0, len(number) - width + 1, width))
        if text := _readable(bytes(int(group, base) for group in groups)):
            return text
    return ""


def _readable(data: bytes) -> str:
    try:
        text = " ".join(data.replace(b"\0", b" ").decode().split())
    except UnicodeDecodeError:
        return ""
    return text if len(text) > 2 and text.isprintable() else ""
