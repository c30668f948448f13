"""The entries of a log with named fields, from JSON, CSV or W3C text."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pydantic_core import from_json

from fingerpost.core import limits
from fingerpost.formats.access_logs.fields import Entry, known_columns

_BETWEEN = re.compile(r"[\s,\[\]]*")
_NEXT_OBJECT = re.compile(r"(?:\n|\}\s*[,\]])[\s,\[\]]*(?=\{)")
_TITLE_LINES = 50
#: CloudFront's first columns, for a file that has lost its header to `tail` or `grep`.
_CLOUDFRONT = (
    "date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status cs(Referer) "
    "cs(User-Agent) cs-uri-query cs(Cookie) x-edge-result-type x-edge-request-id x-host-header"
)
_CLOUDFRONT_ROW = re.compile(r"\d{4}-\d\d-\d\d\t[\d:]{8}\t[A-Z]{3}[\w-]*\t\d+\t")

#: A line number, the entry there (parsed, as JSON, or None if it is broken), and its text or cells.
Found = tuple[int, Entry | str | None, str | Sequence[str]]


class Header(NamedTuple):
    #: How many lines there are up to the first row.
    lines: int
    delimiter: str
    columns: list[str]


def json_lines(lines: Iterable[str]) -> Iterator[Found]:
    """An object on each line, after whatever a service manager put before it."""
    for number, line in enumerate(lines, 1):
        if line and not line.isspace():
            yield number, line if line[0] == "{" else line[max(0, line.find("{")) :], line


def parsed(entry: Entry | str | None) -> Entry | None:
    if not isinstance(entry, str):
        return entry
    try:
        value = from_json(entry)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def json_stream(blocks: Iterator[str]) -> Iterator[Found]:
    """Objects in arrays or spread over lines, as a drain's batches are saved."""
    decode = json.JSONDecoder().raw_decode
    text, at, number, has_more = "", 0, 1, True
    while True:
        while has_more and len(text) - at < limits.LOG_LINE_CHARS:
            block = next(blocks, None)
            text, at, has_more = text[at:] + (block or ""), 0, block is not None
        between = _BETWEEN.match(text, at)
        start = between.end() if between else at
        number += text.count("\n", at, start)
        if start - at > 1000 or start == len(text):  # so that a whole object is in `text`
            if start == len(text) and not has_more:
                return
            at = start
            continue
        try:
            entry, at = decode(text, start)
        except (ValueError, RecursionError):
            entry = None
        if not isinstance(entry, dict):
            following = _NEXT_OBJECT.search(text, start)
            entry, at = None, following.end() if following else len(text)
        yield number, entry, text[start:at]
        number += text.count("\n", start, at)


def is_w3c(lines: Sequence[str]) -> bool:
    if any(line.startswith("#Fields:") for line in lines[:50]):
        return True
    return any(map(_CLOUDFRONT_ROW.match, lines[:50])) and not find_header(lines, {})


def w3c_rows(lines: Iterable[str]) -> Iterator[Found]:
    """Each `#Fields:` line names the columns below it, so joined files read as they did apart."""
    columns, delimiter = _CLOUDFRONT.split(), ""
    for number, line in enumerate(lines, 1):
        if line.startswith("#Fields:"):
            # A spreadsheet that saves it as CSV pads this line with empty cells.
            columns, delimiter = line.rstrip(",;").split()[1:], line[-1] * (line[-1] in ",;")
        elif line.strip() and not line.startswith("#"):
            if delimiter:
                cells = _cells(line, delimiter)
            elif "\t" in line:
                cells = line.split("\t")
            else:
                cells = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', line)]
            if len(cells) >= len(columns):
                yield number, dict(zip(columns, cells, strict=False)), cells
            else:
                yield number, None, cells if "\t" in line or line[0].isdigit() else line


def find_header(lines: Sequence[str], mapping: Mapping[str, str]) -> Header | None:
    """The line, under any title, that names most fields."""
    best, most = None, 1
    for number, line in enumerate(lines[:_TITLE_LINES], 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            if (known := known_columns(cells, mapping)) > most:
                best, most = Header(number, delimiter, [cell.strip() for cell in cells]), known
    return best


def csv_rows(lines: Iterator[str], header: Header) -> Iterator[Found]:
    """Each line is read alone, or one unclosed quote would swallow the rows below it.

    Lines are joined only where together they make a whole row.
    """
    width = len(header.columns)
    while width and not header.columns[width - 1]:
        width -= 1
    held: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if number <= header.lines or not (held or line.strip(header.delimiter + ' "')):
            continue
        cells = _cells(line, header.delimiter)
        if held and len(cells) < width:
            held.append((number, line))
            cells = _cells("\n".join(text for _, text in held), header.delimiter)
            if len(cells) >= width:
                number, held = held[0][0], []
            elif len(held) < 100:
                continue
        elif not cells:
            held = [(number, line)]
            continue
        yield from ((at, None, text.split(header.delimiter)) for at, text in held if text)
        held = []
        if len(cells) >= width and not any(cells[len(header.columns) :]):
            if cells[:width] != header.columns[:width]:
                yield number, dict(zip(header.columns, cells, strict=False)), cells
        elif cells:
            yield number, None, cells
    yield from ((at, None, text.split(header.delimiter)) for at, text in held if text)


def _cells(text: str, delimiter: str) -> list[str]:
    """Empty where a quote is left open."""
    if text.count('"') % 2:
        return []
    try:
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]
