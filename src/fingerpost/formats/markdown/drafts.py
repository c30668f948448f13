"""Markdown that is still being written: loose text, with marks where its blocks begin and end.

The marks are lone surrogates, which no parsed page can hold.
"""

import re

from fingerpost.formats.text import single_spaced

#: Stands between blocks, and for a `<br>`.
GAP, BREAK = "\ud800", "\ud801"
#: Each opens a block that is finished: a list, an item that has no bullet yet, or any other.
LIST, ITEM, DONE = "\ud802", "\ud803", "\ud804"
_FINISHED = (LIST, ITEM, DONE)

_GAPS = re.compile(f"(?:[{GAP}{BREAK}]\\s*+)++")
_BREAKS = re.compile(f"\\s?{BREAK}[\\s{BREAK}]*+")
#: Where a backslash keeps a line of text from being read as a heading, an item, a quote or code.
_OPENS_A_BLOCK = re.compile(
    r"\d{1,9}(?=[.)] )|(?=#{1,6}(?: |$)|[-+*] |>|```[^`]*$|~~~|-{3,}$|={3,}$)"
)
_BACKTICKS = re.compile("`+")


def finished(block: str, kind: str = DONE) -> str:
    return f"{GAP}{kind}{block}{GAP}"


def blocks_of(draft: str) -> list[tuple[str, str]]:
    """Each block's kind and text."""
    blocks = []
    for part in draft.split(GAP):
        if part.startswith(_FINISHED):
            blocks.append((part[0], part[1:]))
        elif part and not part.isspace() and (text := _paragraph(part)):
            blocks.append((DONE, text))
    return blocks


def joined(blocks: list[tuple[str, str]]) -> str:
    return "\n\n".join(item("- ", text) if kind == ITEM else text for kind, text in blocks)


def item(bullet: str, text: str) -> str:
    indent = "\n" + " " * len(bullet)
    # Twice, since two blank lines in a row share a line end.
    lines = text.replace("\n", indent).replace(f"{indent}\n", "\n\n").replace(f"{indent}\n", "\n\n")
    return bullet + lines


def one_line(draft: str, between: str = " ") -> str:
    """For a draft with no finished block."""
    if GAP in draft or BREAK in draft:
        return between.join(filter(None, map(one_line, _GAPS.split(draft))))
    return " ".join(draft.split())


def wrapped(draft: str, before: str, after: str) -> str:
    """Space stays outside the marks, where Markdown needs it. No mark can span blocks."""
    text = draft.strip(f" \t\n\r\xa0{BREAK}")
    if not text or GAP in text or text.isspace():
        return draft
    start = draft.find(text[0])
    return f"{draft[:start]}{before}{text}{after}{draft[start + len(text) :]}"


def code_span(text: str) -> str:
    if "`" not in text:
        text = text.replace("\n", " ")
        return text if text.isspace() else wrapped(text, "`", "`")
    fence, words = fence_for(text, 1), one_line(text)
    space = " " if "`" in (words[0], words[-1]) else ""
    return f"{fence}{space}{words}{space}{fence}"


def fence_for(code: str, shortest: int) -> str:
    return "`" * max(shortest, max(map(len, _BACKTICKS.findall(code)), default=0) + 1)


def _paragraph(draft: str) -> str:
    text = "\n".join([_as_text(line) for line in map(single_spaced, draft.split("\n")) if line])
    if BREAK not in text:
        return text
    first, *rest = _BREAKS.sub(_line_end, text.strip(f" \n{BREAK}")).split(BREAK)
    return _as_text(first) + "".join(map(_as_text, rest))


def _line_end(breaks: re.Match[str]) -> str:
    return ("  \n" if breaks[0].count(BREAK) == 1 else "\n\n") + BREAK


def _as_text(line: str) -> str:
    found = _OPENS_A_BLOCK.match(line)
    return f"{found[0]}\\{line[found.end() :]}" if found else line
