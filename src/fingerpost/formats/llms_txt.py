"""llms.txt, read generously: whatever a Markdown reader would see in it.

Nothing here judges the file. The lint rules do that, from what this module records.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import urljoin

from fingerpost.formats.links import declared_base
from fingerpost.formats.outline import Anchor, Passage, outline

Form = Literal["item", "line", "row", "heading"]

#: What may stand between a name and its notes, or between the links that share them.
_JOINERS = " \n:：-–—|·,/&"
_NAME_END = re.compile(r" · |: | [-–—|] ")
_PLAIN_URL = re.compile(r"https?://[\w.-]+(?::\d+)?/[\w/#%~-]*(?:\.\w[\w/#%~-]*)*", re.ASCII)
#: Each of an entry's opening links repeats its notes, so their number has to be bounded.
_SHARING_LINKS = 50
#: In characters of prose and code.
_A_MANUAL = 20_000


@dataclass(frozen=True, slots=True)
class Link:
    #: Absolute, with its fragment.
    url: str
    #: As written.
    href: str
    title: str
    #: The notes of the entry that it names. A link in running text has none.
    description: str
    line: int
    #: The title of the section that it stands in, or "" ahead of the first.
    section: str


@dataclass(frozen=True, slots=True)
class Entry:
    """A list item, or a line, table row or heading that does the job of one."""

    title: str
    description: str
    #: The link that names it. An entry may have none: `name · description · #tags`.
    link: Link | None
    #: Every link in it, those in its notes too.
    links: tuple[Link, ...]
    line: int
    #: Its last line, nested items aside.
    end_line: int
    section: str
    #: All of its plain text, on one line.
    text: str
    #: Words ahead of its link.
    label: str
    form: Form
    #: 1 for a top-level list item, 2 beneath that, and 0 outside a list.
    depth: int


@dataclass(frozen=True, slots=True)
class IndexHeading:
    level: int
    text: str
    line: int


@dataclass(frozen=True, slots=True)
class Section:
    """An H2, or an H1 after the title, and all up to the next of either."""

    title: str
    line: int
    end_line: int
    entries: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class LlmsTxt:
    url: str
    text: str
    #: The first H1.
    title: str | None
    #: The first blockquote ahead of the sections.
    summary: str | None
    sections: tuple[Section, ...]
    #: In file order, those ahead of the first section too.
    entries: tuple[Entry, ...]
    #: Every Markdown link outside code, in file order.
    links: tuple[Link, ...]
    headings: tuple[IndexHeading, ...]
    passages: tuple[Passage, ...]

    @property
    def base(self) -> str:
        """What its relative links start from: its `Base URL:` line, or else its own URL."""
        return declared_base(self.text) or self.url


def parse_llms_txt(text: str, url: str) -> LlmsTxt:
    """Read decoded text (`formats.text.decode`) that is served at `url`. No text is malformed."""
    passages, base = outline(text), declared_base(text) or url
    title: str | None = None
    summary: list[Passage] = []
    headings: list[IndexHeading] = []
    links: list[Link] = []
    entries: list[Entry] = []
    opened: list[tuple[IndexHeading, int]] = []
    for position, passage in enumerate(passages):
        if passage.kind == "heading" and not passage.quoted:
            heading = IndexHeading(passage.level, _tidy(passage.text), passage.line)
            headings.append(heading)
            if heading.level == 1 and title is None:
                title = heading.text
            elif heading.level <= 2:
                opened.append((heading, len(entries)))
        elif passage.quoted and not opened and not passage.depth:
            follows_on = not summary or summary[-1] is passages[position - 1]
            if follows_on:
                summary.append(passage)
        section = opened[-1][0].text if opened else ""
        for part, form in _parts(passage):
            if form:
                entries.append(_entry(part, form, section, base))
                links += entries[-1].links
            else:
                links += (_link(part, anchor, "", section, base) for anchor in part.anchors)
    last_line = text.rstrip("\n").count("\n") + 1
    closed = [(heading.line - 1, first) for heading, first in opened[1:]]
    closed.append((last_line, len(entries)))
    sections = tuple(
        Section(heading.text, heading.line, end_line, tuple(entries[first:end]))
        for (heading, first), (end_line, end) in zip(opened, closed, strict=False)
    )
    said = _tidy(" ".join(passage.text for passage in summary)) or None
    return LlmsTxt(
        url, text, title, said, sections, tuple(entries), tuple(links), tuple(headings), passages
    )


def lines_in(index: LlmsTxt, kind: str) -> set[int]:
    """The numbers of the lines that its passages of one kind take up."""
    return {n for p in index.passages if p.kind == kind for n in range(p.line, p.end_line + 1)}


def is_manual(index: LlmsTxt) -> bool:
    """Whether the file is pages joined end to end, with their links as part of their text."""
    said = sum(len(p.text) for p in index.passages if p.kind in ("paragraph", "code"))
    offers = (e for e in index.entries if e.link and not e.link.href.startswith("#"))
    listed = sum(len(entry.text) for entry in offers if not any(map(str.isalnum, entry.label)))
    return said >= max(_A_MANUAL, 4 * listed)


def _parts(passage: Passage) -> Iterator[tuple[Passage, Form | None]]:
    """The passage as entries, or as itself with no form where it is prose."""
    if passage.anchors and passage.kind != "item" and all(a.is_picture for a in passage.anchors):
        yield passage, None  # badges and banners
    elif passage.kind == "item":
        yield passage, "item"
    elif passage.kind == "row" and passage.anchors:
        yield passage, "row"
    elif passage.kind == "heading" and passage.anchors and passage.level > 1:
        yield passage, "heading"
    elif passage.kind == "paragraph" and not passage.quoted and not passage.depth:
        lines = list(_lines(passage))
        listed = [_reads_as_entry(line, alone=len(lines) == 1) for line in lines]
        if 2 * sum(listed) <= len(lines):
            yield passage, None
            return
        # Among `name · notes` lines, a bare name is an entry that has no notes.
        for line, is_entry in zip(lines, listed, strict=True):
            yield line, "line" if is_entry or len(line.text.split()) == 1 else None
    else:
        yield passage, None


def _lines(passage: Passage) -> Iterator[Passage]:
    """Split a paragraph at each line end that is not inside a link."""
    anchors, taken, start, line = passage.anchors, 0, 0, passage.line
    upto = 0
    for match in re.finditer(r"\n|\Z", passage.text):
        end = match.start()
        while upto < len(anchors) and anchors[upto].end <= end:
            upto += 1
        if upto < len(anchors) and anchors[upto].start < end:
            continue
        text = passage.text[start:end]
        own = tuple(
            replace(a, start=a.start - start, end=a.end - start) for a in anchors[taken:upto]
        )
        line = own[0].line if own else line
        end_line = line + text.count("\n")
        prose = passage.prose[start:end]
        yield replace(passage, line=line, end_line=end_line, text=text, prose=prose, anchors=own)
        taken, start, line = upto, end + 1, end_line + 1


def _reads_as_entry(line: Passage, *, alone: bool) -> bool:
    if not line.anchors:
        return " · " in line.prose
    if line.anchors[0].is_picture:
        return False
    before = line.text[: line.anchors[0].start].strip()
    after = line.text[line.anchors[0].end :].strip()
    stands_apart = not after or after[0] in ":：-–—|·"
    if not any(char.isalnum() for char in before):
        mid_sentence = after.startswith((",", ".", ";")) or after.endswith(",")
        return stands_apart or not (alone or mid_sentence)
    return stands_apart and before.endswith(":") and len(before) <= 60


def _entry(passage: Passage, form: Form, section: str, url: str) -> Entry:
    text, anchors = passage.text, passage.anchors
    whole = _tidy(text)
    if anchors:
        naming = 1
        while naming < min(len(anchors), _SHARING_LINKS) and not text[
            anchors[naming - 1].end : anchors[naming].start
        ].strip(" \n,/|&"):
            naming += 1
        notes = _tidy(text[anchors[naming - 1].end :].lstrip(_JOINERS))
        notes = notes if any(char.isalnum() for char in notes) else ""
        links = tuple(
            _link(passage, anchor, notes if n < naming else "", section, url)
            for n, anchor in enumerate(anchors)
        )
        title, label = links[0].title, _tidy(text[: anchors[0].start])
    else:
        title, notes = [*(part.strip() for part in _NAME_END.split(whole, maxsplit=1)), ""][:2]
        links, label = (), ""
    link = links[0] if links else None
    span = (passage.line, passage.end_line)
    return Entry(title, notes, link, links, *span, section, whole, label, form, passage.depth)


def _link(passage: Passage, anchor: Anchor, notes: str, section: str, base: str) -> Link:
    title = _tidy(passage.text[anchor.start : anchor.end])
    return Link(_absolute(anchor.href, base), anchor.href, title, notes, anchor.line, section)


def _absolute(href: str, base: str) -> str:
    if _PLAIN_URL.fullmatch(href):
        return href
    try:
        return urljoin(base, href.strip())
    except ValueError:  # such as `http://[host]/`, which a rule reports
        return href


def _tidy(text: str) -> str:
    return " ".join(text.split())
