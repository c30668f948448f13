"""Tell each file's format from its first lines, and read its requests as a stream."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import tzinfo
from itertools import chain, islice

from fingerpost.core.hashes import text_hash
from fingerpost.core.progress import Progress
from fingerpost.core.wording import counted
from fingerpost.formats.access_logs import entries
from fingerpost.formats.access_logs.combined import find_layout, read_combined
from fingerpost.formats.access_logs.fields import NOT_WHOLE, Entry, Fields, no_user_agents
from fingerpost.formats.access_logs.files import LogFile, lines_of, text_blocks
from fingerpost.formats.access_logs.privacy import HIDDEN
from fingerpost.formats.access_logs.request import (
    LoggedRequest,
    LogReading,
    UnknownLog,
    UnusableLog,
)

_HEAD_CHARS = 1 << 18
_SAMPLE = 1000
_JSON_STREAM = re.compile(r"\s*(\[\s*[{\]]|\{\s*\n)|[^\n]*\}\s*\{\"")
_JSON_LINE = re.compile(r'[^"{]{0,200}\{\s*"')
#: What `grep` puts before a line of one of several files, and Docker Compose before a service's.
_PREFIX = re.compile(r"[^\s:\"]{0,200}(?:[._/-]log[\d.-]*|\.gz):(?=\S)|[\w.-]{1,80} +\| ")
#: A request line or a JSON object, with its quotes escaped as in a JSON string or a CSV cell.
_QUOTED_LINE = re.compile(r'\] [\\"]"[A-Z]{3,7} /|"\{[\\"]"\w|"#Fields: ')
#: A time, a method, a status or a path.
_HARMLESS_CELL = re.compile(r"\d{4}-\d\d-\d\d[\dT:.Z+ -]*|\d\d:\d\d:\d\d|[A-Z]{3,7}|\d{3}|/.*|-?")


def read_requests(
    files: Sequence[LogFile],
    mapping: Mapping[str, str],
    zone: tzinfo,
    reading: LogReading,
    progress: Progress,
) -> Iterator[LoggedRequest]:
    """In the order of the files. A file that is no log is an error, unless a folder held it."""
    skipped: list[tuple[LogFile, UnusableLog]] = []
    starts: dict[str, LogFile] = {}
    copies: list[tuple[str, str]] = []
    progress.stage("Reading logs", len(files))
    for file in files:
        reading.name = file.name
        blocks = text_blocks(file, reading)
        try:
            head = _head(blocks)
            requests = _open(head, blocks, mapping, zone, reading) if head.strip() else ()
        except UnusableLog as error:
            if not file.in_folder:
                raise
            skipped.append((file, error))
        else:
            if requests and (first := starts.setdefault(text_hash(head), file)) != file:
                copies.append((first.short_name, file.short_name))
            yield from requests
        progress.advance()
    if skipped and not reading.formats:
        raise skipped[0][1]
    if skipped:
        file, why = skipped[0]
        said = str(why).replace(file.name, file.short_name)
        reading.notes.append(f"Left out {counted(len(skipped), 'file')}. {said}")
    if copies:
        reading.notes.append(
            f"{' and '.join(copies[0])} start with the same lines. "
            "If one is a copy, its requests are counted twice: leave it out."
        )


def _head(blocks: Iterator[str]) -> str:
    head = ""
    while len(head) < _HEAD_CHARS and (block := next(blocks, None)) is not None:
        head += block
    return head


def _open(
    head: str, rest: Iterator[str], mapping: Mapping[str, str], zone: tzinfo, reading: LogReading
) -> Iterable[LoggedRequest]:
    try:
        return _by_format(head, rest, mapping, zone, reading)
    except UnknownLog:
        if not _QUOTED_LINE.search(head):
            raise
        raise UnusableLog(
            f"{reading.name} has each line of a log inside one field, as Docker and log services "
            "save them. Export the raw lines, or pipe that field in: "
            "jq -r .log FILE | fingerpost logs -"
        ) from None


def _by_format(
    head: str, rest: Iterator[str], mapping: Mapping[str, str], zone: tzinfo, reading: LogReading
) -> Iterable[LoggedRequest]:
    blocks, lines = chain([head], rest), head.split("\n")
    sample = [line for line in lines if line.strip()][:_SAMPLE]
    rows = lines_of(blocks)
    if all(map(_PREFIX.match, sample[:-1] or sample)) and not entries.find_header(lines, mapping):
        rows, sample = map(_unprefixed, rows), [*map(_unprefixed, sample)]

    def named(found: Iterator[entries.Found], container: str) -> Iterable[LoggedRequest]:
        return _named(found, lambda some: Fields(some, container, mapping, zone, reading), reading)

    if _JSON_STREAM.match(head) and entries.parsed(sample[0]) is None:
        return named(entries.json_stream(blocks), "JSON")
    as_json = sum(bool(_JSON_LINE.match(line)) for line in sample)
    if entries.is_w3c(sample):
        return named(entries.w3c_rows(rows), "W3C")
    if 2 * as_json <= len(sample) and (layout := find_layout(sample)):
        if layout.user_agent is None:
            raise no_user_agents(reading.name, "Set the server's log format to `combined`.")
        reading.formats[reading.name] = "combined"
        return read_combined(rows, layout.request, layout.user_agent, zone, reading)
    if 2 * as_json <= len(sample) and (header := entries.find_header(lines, mapping)):
        return named(entries.csv_rows(rows, header), "CSV")
    if as_json:
        return named(entries.json_lines(rows), "JSON")
    raise _no_log(reading.name)


def _unprefixed(line: str) -> str:
    return line[prefix.end() :] if (prefix := _PREFIX.match(line)) else line


def _no_log(name: str) -> UnknownLog:
    return UnknownLog(
        f"{name} is not an access log in a known format: combined (Apache, nginx), Caddy, "
        "Cloudflare, CloudFront, Vercel or Netlify. For other JSON, or CSV with a header, "
        "name the fields, as in --field path=url --field user_agent=ua."
    )


def _named(
    found: Iterator[entries.Found],
    fields_of: Callable[[list[Entry]], Fields],
    reading: LogReading,
) -> Iterable[LoggedRequest]:
    first, size = [], 0
    for each in islice(found, 5 * _SAMPLE):
        first.append(each)
        size += len(str(each[2]))
        if size > 8 * _HEAD_CHARS:
            break
    if not first:
        return ()
    sample = [entry for _, raw, _ in first if (entry := entries.parsed(raw)) is not None]
    if not sample:
        raise _no_log(reading.name)
    fields = fields_of(sample)
    reading.formats[reading.name] = fields.format.name
    return _requests(chain(first, found), fields, reading)


def _requests(
    found: Iterable[entries.Found], fields: Fields, reading: LogReading
) -> Iterator[LoggedRequest]:
    for number, entry, text in found:
        try:
            if entry is None:
                raise ValueError(NOT_WHOLE)
            request = fields.request(entry)
        except ValueError as error:
            reading.cannot_read(number, "" if reading.example else _shown(text), str(error))
            continue
        if request is None:
            reading.ignored += 1
        else:
            yield request


def _shown(text: str | Sequence[str]) -> str:
    """In a broken row any cell may be a query or an address, with nothing to mark it as one."""
    if isinstance(text, str):
        return text
    return "\t".join(c if len(text) == 1 or _HARMLESS_CELL.fullmatch(c) else HIDDEN for c in text)
