"""Whether a twin's code is its page's, character for character."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from fingerpost.core.generators.markup import CODE_AS_BLOCK
from fingerpost.generation.markdown.rendered import (
    Rendered,
    as_inline,
    next_element,
    squeezed,
    without_spaces,
)

_GUTTERS = (
    ":is(span, div, a, i, td):is([class*=line i], [class*=gutter], [class*=num], .ln, .lnt, .cl-ln,"
    "[style*=user-select])"
    ":not(.line, .token-line, .number, .hljs-number, :has(* *))"
)
_AFTER_A_BLOCK = f"{CODE_AS_BLOCK} + code"
_FOR_NUMBERS = re.compile(r"gutter|line-?n|(?<![\w-])lines(?![\w-])", re.I)
_WORDED_LINE = re.compile(r"[^\W\d_].*")
_LINE_NUMBER = re.compile(r"^ *(\d+)(?![\d.):,])", re.M)
_PROMPT = re.compile(r"^\$ ", re.M)
_DIFF_SIGN = re.compile(r"^[-+ ]", re.M)
_TAKEN_OUT = re.compile(r"^[ \t]*[-−].*", re.M)
_MAY_BE_REMOVED = (
    ":is(del, s, strike, [class*=del i], [class*=remov i], [class*=strike], [class*=minus],"
    "[class*=line-through], [style*=line-through], [data-diff])"
)
_REMOVED = re.compile(
    r"(?<![a-z])(del(ete|eted|etion)?|remov(e|ed|al)|strike\w*|line-through|(diff|line)\W*minus)"
    r"(?![a-z])|[a-z](Delet|Remov)| -\Z"
)
_MARGIN = re.compile(r"[\d\s+$>-]+")
#: Shorter code may well be what it prints.
_TELLING = 12
_INNER_SPACE = re.compile(r"\S \S")
_INDENT = re.compile(r"^([^\S\n]*)\S", re.M)


class Code(NamedTuple):
    """A block of the page."""

    text: str
    #: How many of its lines have a letter. 0 where its markup does not tell.
    lines: int
    #: Without their spaces: the lines, or parts of lines, that it shows as taken out.
    removed: tuple[str, ...] = ()
    #: Whether it holds a table of values, which lines of code cannot keep apart.
    has_table: bool = False
    #: Whether it holds another block beside text of its own, as a message holds a sample.
    has_block: bool = False
    #: Whether it only numbers the lines of another block.
    is_gutter: bool = False


def code_in(block: LexborNode) -> Code:
    """Without the numbers of its lines, or a title that is set inside it. The block is changed."""
    has_table = any(map(_has_values, block.css("tr")))
    held = block.css("pre")[1:]
    has_block = bool(held) and without_spaces(held[0].text()) != without_spaces(block.text())
    is_gutter = _is_gutter(block)
    inner = block.css("code")
    for part in block.css(_AFTER_A_BLOCK) if len(inner) > 1 else ():
        part.insert_before("\n")
    block = inner[0] if len(inner) == 1 else block
    text = block.text()
    if text.lstrip()[:1].isdigit():
        for node in reversed(block.css(_GUTTERS)):
            if node.mem_id != block.mem_id and squeezed(node.text()).isdigit():
                node.remove()
        text = block.text()
    lines = _worded_lines(text)
    first = block.first_child
    if first is not None and first.is_comment_node:
        first = first.next
    if first is not None and first.is_element_node and "line" in (first.attrs.get("class") or ""):
        parts = [node for node in block.iter() if node.is_element_node]
        if all("line" in (node.attrs.get("class") or "") for node in parts):
            lines = sum(_worded_lines(node.text()) for node in parts)
    lines = 0 if block.css_first("br") else lines
    return Code(text, lines, _removed(block), has_table, has_block, is_gutter)


def _is_gutter(block: LexborNode) -> bool:
    """Numbers in a cell, or in a box that is named for them. Any others are a program's output."""
    text = block.text()
    if not (text.lstrip()[:1].isdigit() and without_spaces(text).isdigit()):
        return False
    boxes = (block, block.parent or block)
    return any(box.tag == "td" or _FOR_NUMBERS.search(_marks_of(box)) for box in boxes)


def _has_values(row: LexborNode) -> bool:
    """More than a line of code, after its number or its sign."""
    cells = [text for cell in row.iter() if (text := cell.text().strip())]
    return len(cells) > 1 and (len(cells) > 3 or not all(map(_MARGIN.fullmatch, cells[:-1])))


def _removed(block: LexborNode) -> tuple[str, ...]:
    parts = (
        node.text()
        for node in block.css(_MAY_BE_REMOVED)
        if node.tag in ("del", "s", "strike")
        or (node.tag not in ("pre", "code") and _REMOVED.search(_marks_of(node)))
    )
    return tuple(
        ink for part in parts for line in part.split("\n") if (ink := without_spaces(line))
    )


def _marks_of(node: LexborNode) -> str:
    return " ".join(node.attrs.get(name) or "" for name in ("class", "style", "data-diff"))


def faults_of_blocks(
    blocks: list[Code], prose: list[str], twin: Rendered
) -> Iterator[tuple[str, str]]:
    """Each with its evidence. `prose` is the page's other text, where code may lack a `<pre>`."""
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for code in twin.code:
        alike[without_spaces(code)].append(code)
        numbers = _LINE_NUMBER.findall(code) if code.lstrip().startswith("1") else []
        is_counted = len(numbers) == code.count("\n") > 2
        if is_counted and numbers == [str(n + 1) for n in range(len(numbers))]:
            yield "line numbers in code", code
    unmatched = set(alike)
    diffs = (node.text() for node in twin.tree.css("code.language-diff"))
    marked = {without_spaces(_DIFF_SIGN.sub("", code)): without_spaces(code) for code in diffs}
    for text, lines, removed, has_table, has_block, is_gutter in dict.fromkeys(blocks):
        if has_block:
            yield "a block within code", text
        if is_gutter and without_spaces(text) in alike:
            yield "line numbers in code", text
        if has_table:
            yield "a table within code", text
        if removed:
            signed = [
                without_spaces(line) for code in twin.code for line in _TAKEN_OUT.findall(code)
            ]
            if not all(part in "".join(signed) for part in removed):
                yield "removed code shown as live", text
        if (ink := without_spaces(text)) in alike:
            unmatched.discard(ink)
            if not any(_is_laid_out_as(code, text, lines) for code in alike[ink]):
                yield "lines of code joined or broken", text
        elif ink in marked:
            unmatched.discard(marked[ink])
        elif not ink or ink.isdigit():  # the numbers of lines, in a block of their own
            continue
        elif holder := next((other for other in alike if ink in other), None):
            if len(holder) < 2 * len(ink):
                unmatched.discard(holder)
        elif lines > 1 or ink not in without_spaces(twin.spaced):
            yield "code changed or lost", text
        elif not _is_a_value(ink, twin):
            yield "code outside a fence", text
    # A page often has a sample twice, as source and as result, so one copy cannot vouch for both.
    unmatched -= {without_spaces(node.text()) for node in twin.tree.css("code.language-mermaid")}
    for ink in sorted(unmatched):
        spellings = (ink.lower(), squeezed(_PROMPT.sub("", alike[ink][0])))
        if not any(text in "".join(prose) for text in spellings):
            yield "code changed or lost", alike[ink][0]


def _is_a_value(ink: str, twin: Rendered) -> bool:
    """A line of code may be inline where a fence cannot stand: in a row that says more."""
    for row in twin.tree.css("tr:has(code)"):
        cells = [text for cell in row.iter() if (text := without_spaces(cell.text()))]
        if any(ink in text for text in cells) and sum(not text.isdigit() for text in cells) > 1:
            return True
    return False


def repeated_as_prose(twin: Rendered) -> Iterator[str]:
    """What a button copies, where only a style sheet hides it."""
    for block in twin.tree.css("pre"):
        after = next_element(block)
        if after is None or after.tag == "pre" or after.css_first("code") is not None:
            continue
        code, said = squeezed(block.text()), squeezed(after.text())
        if len(code) >= _TELLING and said and code.startswith(said) and 2 * code in twin.text:
            yield code


def changed_spans(spans: set[str], unlinked: set[str], twin: Rendered) -> Iterator[str]:
    """The page's inline code that the twin lacks or spells otherwise. A link's may be a menu's."""
    left = [span for span in spans if span not in twin.spaced]
    text = as_inline(twin.spaced) if left else ""
    for span in sorted(left):
        if span not in text and (squeezed(span) in unlinked or twin.has(squeezed(span))):
            yield span


def _worded_lines(code: str) -> int:
    return len(_WORDED_LINE.findall(code))


def _is_laid_out_as(ours: str, theirs: str, lines: int) -> bool:
    if lines > 1 and _worded_lines(ours) != lines:
        return False
    if ours.strip() == theirs.strip():
        return True
    if not _INNER_SPACE.search(theirs):  # a highlighter's no-break spaces stand for plain ones
        theirs = theirs.replace("\xa0", " ")
    if not all(line.strip() in theirs for line in ours.split("\n")):
        return False
    # Where the page ends its lines with elements, its text does not show where each begins.
    mine, others = _indents(ours), _indents(theirs)
    return len(mine) != len(others) or mine[1:] == others[1:]


def _indents(code: str) -> list[int]:
    widths = [len(indent) for indent in _INDENT.findall(code)]
    least = min(widths, default=0)
    return [width - least for width in widths]
