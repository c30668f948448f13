"""An index and its children as text, and the means to change a few of their lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise, zip_longest

from fingerpost.core import urls
from fingerpost.core.responses import Response
from fingerpost.formats.links import links_in, markdown_links, move_addresses
from fingerpost.formats.llms_txt import (
    Entry,
    IndexHeading,
    Link,
    LlmsTxt,
    Section,
    is_manual,
    lines_in,
    parse_llms_txt,
)
from fingerpost.generation.markup import href
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: What marks words as meant for the agent, and so never ours to move or cut.
_GUIDANCE = re.compile(
    r"\b(agents?|assistants?|llms?|language models?|ai|crawlers?|bots?|instructions?|guidelines"
    r"|important|always|never|do not|don't|must)\b(?![.-]\w)",
    re.I,
)
_CODE_SPAN = re.compile(r"(?<!`)(`++).+?(?<!`)\1(?!`)")
_CODE_OR_BARE = re.compile(
    rf"{_CODE_SPAN.pattern}|(?<![^\s*\[(：])(?<!\]\()(?<!\]: )https?://[^\s\])]+"
)
#: Stands for what is not to change. Unicode keeps it free for such use.
_KEPT = "\ufdd0"
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")


@dataclass(frozen=True)
class IndexDraft:
    #: By URL, the root first.
    texts: Mapping[str, str]
    #: What else would change with the indexes, by URL: twins, bundles, pages. A 404 is a removal.
    files: Mapping[str, Response] = field(default_factory=dict)

    @cached_property
    def indexes(self) -> list[LlmsTxt]:
        return [_parsed(text, url) for url, text in self.texts.items()]

    @property
    def root(self) -> LlmsTxt:
        return self.indexes[0]

    @cached_property
    def lists(self) -> list[LlmsTxt]:
        """The indexes whose entries may be moved or cut."""
        return [index for index in self.indexes if not is_manual(index)]

    def changed(self, texts: Mapping[str, str]) -> "IndexDraft":
        """Where most of the root's links start at `/`, so do those that are new."""
        if self.texts and texts and (origin := self._unsaid_origin):
            whole = re.compile(rf"\]\({re.escape(origin)}(/[^\s)]*)")
            old = {path for text in self.texts.values() for path in whole.findall(text)}
            texts = {
                url: whole.sub(lambda link: link[0] if link[1] in old else f"]({link[1]}", text)
                for url, text in texts.items()
            }
        return IndexDraft({**self.texts, **texts}, self.files)

    @cached_property
    def _unsaid_origin(self) -> str:
        origin = urls.origin_of(self.root.url)
        own = [link.href for link in self.root.links if link.url.startswith(f"{origin}/")]
        return origin * (2 * sum(re.match("/(?!/)", each) is not None for each in own) > len(own))

    def with_files(self, files: Mapping[str, Response]) -> "IndexDraft":
        return IndexDraft(self.texts, {**self.files, **files})

    def pages(self, site: Site) -> set[str]:
        """The URLs of the pages that any link in it means, whether or not that link works."""
        seen = (url for index in self.indexes for _, url in links_in(index.text, index.url))
        return {page.url for url in seen if (page := site.pages.find(url))}


@dataclass(frozen=True, slots=True)
class Proposal:
    summary: str
    draft: IndexDraft
    details: tuple[str, ...] = ()
    #: What the owner must be told, if it is kept.
    caution: str = ""


class Lines:
    """One file's lines. Numbers start at 1, and stay those of the original while it is edited."""

    def __init__(self, index: LlmsTxt) -> None:
        self.source = index.text.split("\n")
        self._now = [[line] for line in self.source]

    def between(self, first: int, last: int) -> str:
        return "\n".join(self.source[first - 1 : last])

    def replace(self, first: int, last: int, *lines: str) -> None:
        self._now[first - 1 : last] = [list(lines), *([] for _ in range(first, last))]

    def insert_after(self, number: int, *lines: str) -> None:
        self._now[number - 1].extend(lines)

    def drop_emptied(self, sections: Iterable[Section]) -> None:
        """A heading goes with the last of what stood under it."""
        for section in sections:
            body = slice(section.line, section.end_line)
            is_left = any(line.strip() for lines in self._now[body] for line in lines)
            if not is_left and any(map(str.strip, self.source[body])):
                self.replace(section.line, section.end_line)

    def block_end(self, entry: Entry) -> int:
        """An entry's last line, with all that is nested in it."""
        indent, end = _indent(self.source[entry.line - 1]), entry.end_line
        for number in range(entry.end_line + 1, len(self.source) + 1):
            if line := self.source[number - 1].rstrip():
                if _indent(line) <= indent:
                    break
                end = number
        return end

    def last_written(self, first: int, last: int) -> int:
        """The last of these lines that is not blank."""
        return next((n for n in range(last, first, -1) if self.source[n - 1].strip()), first)

    def opening(self, entry: Entry) -> str | None:
        """An entry's bullet and links, as written, without its notes."""
        text = self.between(entry.line, entry.end_line)
        start = end = bullet.end() if (bullet := _BULLET.match(text)) else 0
        for link in markdown_links(text) if bullet else ():
            if link.is_image or text[end : link.start].strip(" \t\n*_"):
                break
            closing = text[link.end : link.end + 2]
            end = link.end + len(closing) - len(closing.lstrip("*_"))
        return text[:end] if end > start else None

    def __str__(self) -> str:
        return "\n".join(line for lines in self._now for line in lines)


def listings(index: LlmsTxt) -> Iterator[Entry]:
    """The list items that open with a link. Others are prose, whatever they link to."""
    items = (e for e in index.entries if e.form == "item" and not e.label.strip("*_ "))
    return (entry for entry in items if entry.link and not entry.link.href.startswith("#"))


def parts_in(index: LlmsTxt) -> list[int]:
    """The lines of its first-level headings, other than a title at the top.

    Several in a row are a block of comments, which names no part.
    """
    tops = [each.line for each in index.headings if each.level == 1]
    alone = (line for line in tops if {line - 1, line + 1}.isdisjoint(tops))
    return [line for line in alone if line > index.headings[0].line]


def prose_in(index: LlmsTxt) -> set[int]:
    """The lines of those of its several parts that are text, as a README is, and no list."""
    if not (parts := parts_in(index)):
        return set()
    source = index.text.split("\n")
    listed = {n for entry in listings(index) for n in range(entry.line, entry.end_line + 1)}
    listed.update(heading.line for heading in index.headings)
    found = set[int]()
    for start, end in pairwise([1, *parts, len(source) + 1]):
        written = [n for n in range(start, end) if source[n - 1].strip()]
        if 3 * len(listed.intersection(written)) < len(written):
            found.update(written)
    return found


def page_of(site: Site, entry: Entry) -> Page | None:
    url = urls.normalise(entry.link.url) if entry.link else None
    return site.pages.find(url) if url else None


def own_page(site: Site, link: Link, page: Page) -> str:
    """The address of a link's page. Pages that say the same, as empty ones do, are read as one."""
    url = (urls.normalise(link.url) or page.url).partition("#")[0]
    if urls.page_name(url) != urls.page_name(page.url) and site.scope.contains(url):
        for spelling in urls.page_spellings(url) if urls.looks_like_twin(url) else [url]:
            visit = site.snapshot.visit(spelling)
            if visit.ok and visit.final.is_html and site.pages.find(visit.url) is page:
                return visit.url
    return page.url


def kept_apart(site: Site, draft: IndexDraft) -> set[str]:
    """The URLs of the entries that work, and must not change, since two links would then be one.

    Such an entry is another's page by a redirect or as a copy, or its twin is listed as well.
    """
    ways: dict[Page, dict[str, str]] = defaultdict(dict)
    with_twin: set[Page | None] = set()
    for index in draft.indexes:
        lines = Lines(index)
        for entry in listings(index):
            if not ((page := page_of(site, entry)) and site.scope.on_host(entry.links[0].url)):
                continue
            url = entry.links[0].url
            beside = site.pages.among_pages(site.scope.own(urls.normalise(url) or url))
            ways[page][url] = urls.page_stem(beside)
            nested = links_in(lines.between(entry.end_line + 1, lines.block_end(entry)), index.url)
            twins = filter(urls.looks_like_twin, [url, *(each.url for each in nested)])
            with_twin.update({page} & set(map(site.pages.find, twins)))
    found = set[str]()
    for page, stems in ways.items():
        if len(set(stems.values())) > 1:
            found.update(url for url, stem in stems.items() if stem != urls.page_stem(page.url))
        if page in with_twin:
            found.update(url for url in stems if not urls.looks_like_twin(url))
    return {url for url in found if site.exists(site.snapshot.visit(url))}


def is_guidance(text: str) -> bool:
    return _GUIDANCE.search(text) is not None


def relinked(
    index: LlmsTxt,
    moves: Mapping[str, str],
    *,
    bare_too: bool = False,
    from_line: Mapping[int, Mapping[str, str]] | None = None,
) -> str:
    """The text with some addresses, as they are written, replaced. Code is left alone.

    A bare address is among the owner's words, and may be an example: only a repair changes it.
    `from_line` has the moves that take over at a line, where one address stands for two pages.
    """
    if not moves:
        return index.text
    now = dict(moves)

    def moved(number: int, line: str) -> str:
        now.update((from_line or {}).get(number, {}))
        words = _CODE_SPAN if bare_too else _CODE_OR_BARE
        kept = iter([found[0] for found in words.finditer(line)])
        line = move_addresses(words.sub(_KEPT, line), now.get)
        return re.sub(_KEPT, lambda _: next(kept), line)

    code = lines_in(index, "code")
    return "\n".join(
        line if number in code or _KEPT in line else moved(number, line)
        for number, line in enumerate(index.text.split("\n"), 1)
    )


def with_whole_addresses(index: LlmsTxt) -> str:
    """The text as it must be in another folder, where its relative links would not hold."""
    relative = (link for link in index.links if not re.match(r"[/#]|[a-zA-Z][\w+.-]*:", link.href))
    return relinked(index, {link.href: href(link.url) for link in relative})


def without_emptied(before: LlmsTxt, text: str) -> str:
    """Less the headings that an edit has left with nothing under them."""
    meant = {heading.text for heading in _empty_headings(before)}
    while True:
        after = _parsed(text, before.url)
        emptied = [h for h in _empty_headings(after) if h.level > 1 and h.text not in meant]
        lines = Lines(after)
        emptied = [h for h in emptied if re.fullmatch(r"#+ [^\[]*", lines.between(h.line, h.line))]
        if not emptied:
            return text
        for heading in emptied:
            is_spaced = lines.source[heading.line : heading.line + 1] == [""]
            lines.replace(heading.line, heading.line + is_spaced)
        text = str(lines).rstrip("\n") + "\n"


def _empty_headings(index: LlmsTxt) -> Iterator[IndexHeading]:
    source = index.text.split("\n")
    for heading, after in zip_longest(index.headings, index.headings[1:]):
        below = source[heading.line : after.line - 1 if after else None]
        if not (any(map(str.strip, below)) or (after and after.level > heading.level)):
            yield heading


def where(draft: IndexDraft, index: LlmsTxt, line: int) -> str:
    return f"line {line}" if index is draft.root else f"line {line} of {urls.path_of(index.url)}"


@lru_cache(maxsize=64)
def _parsed(text: str, url: str) -> LlmsTxt:
    return parse_llms_txt(text, url)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
