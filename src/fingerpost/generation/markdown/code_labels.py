"""What a page draws on its code: a file's name above it, and numbered notes on its lines."""

import re
from html import escape
from itertools import islice

from selectolax.lexbor import LexborNode

from fingerpost.core.generators.markup import CODE_NOTE_NUMBERS, CODE_NOTES, CODE_TITLE_ATTRIBUTE
from fingerpost.formats.main_text import BREAK, words_of
from fingerpost.generation.markdown.nodes import (
    ancestors,
    beside,
    children,
    letters,
    put_before,
    rewrite,
)

#: How many elements above a block of code may name its file.
_LEVELS = 3
_FILE = re.compile(r"[\w~$@.:/\\\[\]{}<>+-]*([./]\w[\w-]*|[a-z]file)")
#: Stands before and after a note's number. Unicode keeps it free for such use.
_NUMBER = "\ufdd7"
_NUMBERED = re.compile(rf"{_NUMBER}(\w+){_NUMBER}")


def name_files(main: LexborNode) -> None:
    """A name that only an attribute holds becomes a line above its code."""
    for block in main.css("pre:not(pre *)"):
        for box in (block.css_first("code") or block, block, *islice(ancestors(block), _LEVELS)):
            if name := _file_named_by(box):
                is_shown = name in (words_of(box), words_of(beside(box, before=True)))
                if not is_shown and letters(box) <= letters(block):
                    put_before(block, f"<code>{escape(name)}</code>", "p")
                break


def _file_named_by(box: LexborNode) -> str:
    for attribute, value in box.attributes.items():
        if value and CODE_TITLE_ATTRIBUTE.fullmatch(attribute) and _FILE.fullmatch(value):
            return value
    return ""


def quote_noted_lines(main: LexborNode) -> None:
    """The number of a note is no part of the code, so the note is headed by its line."""
    for note in main.css(CODE_NOTES):
        number = (note.attrs["data-code-lines"] or "").partition(",")[0]
        name = f"{note.attrs['data-code-cell']}-{number}"
        term = beside(note.parent or note, before=True)
        line = main.css_first(f"pre [id='{name}']") if re.fullmatch(r"[\w-]+", name, re.A) else None
        if term is not None and term.tag == "dt" and line is not None:
            term.inner_html = _quoted(line.text())
    if main.css_first(CODE_NOTE_NUMBERS) is not None:
        for block in reversed(main.css("pre:has(i.conum):not(pre *)")):
            _list_notes(block, _take_numbers(block))


def _take_numbers(block: LexborNode) -> dict[str, list[str]]:
    """The lines that each number stood in."""
    marks, copy = block.css(CODE_NOTE_NUMBERS), block.clone()
    for mark in copy.css("i.conum + b"):
        mark.replace_with(f"{_NUMBER}{words_of(mark).strip('()')}{_NUMBER}")
    for mark in marks:
        before = mark.prev and mark.prev.prev
        if before and before.is_text_node and before.text().endswith(" "):
            before.replace_with(before.text().rstrip(" "))  # it would undo a backslash before it
        mark.remove()
    lines: dict[str, list[str]] = {}
    for line in copy.text().split("\n"):
        for number in _NUMBERED.findall(line):
            lines.setdefault(number, []).append(_quoted(_NUMBERED.sub("", line)))
    return lines


def _list_notes(block: LexborNode, lines: dict[str, list[str]]) -> None:
    """In place of the table of notes below the code. With none, the text may cite the numbers."""
    below = next(filter(None, map(beside, (block, *islice(ancestors(block), _LEVELS)))), None)
    is_notes = below is not None and below.is_element_node and below.css_matches(".colist")
    table = below.css_first("table") if below and is_notes else None
    rows = (
        [children(row) for row in table.css("tr:has(> td:first-child > .conum)")] if table else []
    )
    notes = {words_of(cells[0]): cells[-1].inner_html for cells in rows}
    listed = "".join(
        f"<dt>({escape(number)}) {', '.join(filter(None, lines.get(number, ())))}</dt>"
        f"<dd>{notes.get(number) or ''}</dd>"
        for number in notes | lines
    )
    if table and notes:
        rewrite(table, listed, "dl")
    else:
        block.insert_after(block.parser.create_node("dl"))
        (block.next or block).inner_html = listed


def _quoted(line: str) -> str:
    words = " ".join(line.replace(BREAK, "").split())
    return f"<code>{escape(words)}</code>" if words else ""
