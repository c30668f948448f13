"""A response as a fetch tool shows it: text, cut into windows."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from fingerpost.core import urls
from fingerpost.core.errors import LimitExceeded
from fingerpost.core.hashes import text_hash
from fingerpost.core.responses import Response
from fingerpost.formats.links import links_in
from fingerpost.formats.sitemap import gunzip
from fingerpost.formats.text import decode
from fingerpost.formats.tokens import CountedText, count_tokens
from fingerpost.formats.view import view_of
from fingerpost.site.origin import text_of
from fingerpost.site.site import Site


@dataclass(frozen=True, slots=True)
class Window:
    start: int
    end: int
    #: Shown after the text, and charged with it.
    footer: str
    tokens: int


class Excerpt(NamedTuple):
    """A stretch of a response: of its text, of its list of links, or of what curl prints."""

    form: Literal["text", "links", "printed"]
    start: int
    end: int


class PageText:
    """A text that a reader is shown, a window at a time."""

    def __init__(self, url: str, text: str) -> None:
        self.url = url
        self.text = text
        self.content_hash = text_hash(text)
        self._excerpts: dict[tuple[int, int], Window] = {}
        self._ends: dict[int, list[int]] = {}
        self._windows: dict[int, tuple[Window, ...]] = {}

    @cached_property
    def link_ends(self) -> dict[str, int]:
        """Each link in reading order, with the offset by which a reader has seen it."""
        return {link.url: link.end for link in links_in(self.text, self.url)}

    @cached_property
    def counted(self) -> CountedText:
        return CountedText(self.text)

    def ends(self, size: int) -> list[int]:
        """Where its windows end. Their tokens, which cost more to count, are in `windows`."""
        size = min(size, len(self.text))
        if size not in self._ends:
            self._ends[size] = cut(self.text, size)
        return self._ends[size]

    def around(self, start: int, end: int, size: int) -> Excerpt:
        """About `size` characters with this stretch in their middle."""
        first = max(0, min(start, (start + end - size) // 2))
        return Excerpt("text", first, min(len(self.text), max(end, (start + end + size) // 2)))

    def windows(self, size: int) -> tuple[Window, ...]:
        size = min(size, len(self.text))
        if size not in self._windows:
            ends = self.ends(size)
            windows = []
            for part, (start, end) in enumerate(zip([0, *ends], ends, strict=False), 1):
                footer = f"\n\n[Part {part} of {len(ends)}]" if len(ends) > 1 else ""
                tokens = self.counted.between(self.text, start, end, footer)
                windows.append(Window(start, end, footer, tokens))
            self._windows[size] = tuple(windows)
        return self._windows[size]

    def excerpt(self, start: int, end: int) -> Window:
        """Any stretch of the text, as a search shows it."""
        if (start, end) not in self._excerpts:
            tokens = self.counted.between(self.text, start, end)
            self._excerpts[start, end] = Window(start, min(end, len(self.text)), "", tokens)
        return self._excerpts[start, end]

    @cached_property
    def link_list(self) -> "PageText":
        """Its addresses alone, a line each, as a shell agent lists them."""
        origin = urls.origin_of(self.url) + "/"
        lines = [
            url[len(origin) - 1 :] if url.startswith(origin) else url for url in self.link_ends
        ]
        listed = PageText(self.url, "".join(f"{line}\n" for line in lines))
        ends = accumulate(len(line) + 1 for line in lines)
        listed.link_ends = dict(zip(self.link_ends, ends, strict=True))
        return listed

    def links_by_window(self, size: int) -> list[list[str]]:
        """Each link, in the first window by whose end a reader has seen all of its address."""
        links, seen_by = list(self.link_ends), list(self.link_ends.values())
        cuts = [0, *(bisect_right(seen_by, end) for end in self.ends(size))]
        return [links[first:last] for first, last in pairwise(cuts)]


def cut(text: str, size: int) -> list[int]:
    """Where each window ends: at a line's end if one is near, so that links stay whole."""
    ends, start = [], 0
    while len(text) - start > size:
        limit, near = start + size, start + size * 9 // 10
        breaks = (text.rfind(mark, near, limit) for mark in ("\n", " ", ">"))
        start = next((at + 1 for at in breaks if at >= 0), limit)
        ends.append(start)
    return [*ends, len(text)]


def document_of(
    site: Site, response: Response, *, main_text: bool = False, tree: LexborHTMLParser | None = None
) -> PageText:
    """The one view that every route is charged by. `tree` is the page's, if one is at hand."""
    main_text = main_text and response.is_html and response.ok

    def make() -> PageText:
        made = PageText(response.url, _view(site, response, main_text, tree))
        # Most pages look the same with their pointers and without.
        return site.reading(("text", made.url, made.content_hash), lambda: made)

    key = ("document", response.url, response.status, response.content_hash, main_text)
    return keep(site, site.reading(key, make))


def read_through(site: Site, response: Response, *, main_text: bool = False) -> PageText:
    """Its document, with the links and tokens that every reader asks for, while a core has it."""
    document = document_of(site, response, main_text=main_text)
    _ = document.link_ends, document.counted
    return document


def printed(site: Site, response: Response) -> PageText:
    """As curl prints it: HTML as it is, and the body of an error too."""
    if response.ok and not response.is_html:
        return document_of(site, response)
    key = ("printed", response.url, response.content_hash)
    return site.derive(key, lambda: PageText(response.url, _raw(response)))


def keep(site: Site, document: PageText) -> PageText:
    # A twin is often sent for its page's address too, and one string will do for both.
    document.text = shown_texts(site).setdefault(document.content_hash, document.text)
    return document


def shown_texts(site: Site) -> dict[str, str]:
    """Every text that was shown, by the hash in its ledger entries."""
    return site.derive("shown texts", dict)


def raw_tokens(site: Site, response: Response) -> int:
    def count() -> int:
        if response.ok and not response.is_html:
            document = document_of(site, response)
            if document.content_hash == response.content_hash:  # it is shown as it is
                return document.counted.between(document.text, 0, len(document.text))
        return count_tokens(_raw(response))

    return site.tokens_of(response, count)


def _raw(response: Response) -> str:
    if response.is_html:
        return text_of(response)
    try:
        text = decode(gunzip(response.body, max(response.size, 1 << 26)), response.charset).text
    except LimitExceeded:
        return ""
    return "" if "\0" in text[:1024] else text


def _view(site: Site, response: Response, main_text: bool, tree: LexborHTMLParser | None) -> str:
    if response.problem:
        return f"[Not fetched: {response.detail}]"
    if response.location:
        return f"[Redirected to {response.location}]\n"
    if not response.ok:
        # Fetch tools give the status alone, which also makes every missing URL answer alike.
        phrase = next((status.phrase for status in HTTPStatus if status == response.status), "")
        return f"[HTTP {response.status} {phrase}".strip() + "]"
    is_generated = response.url.startswith(urls.GENERATED)
    if response.is_html and not is_generated:
        try:
            tree = site.tree_of(response, _raw(response)) if tree is None else tree
        except LimitExceeded as error:
            return f"[Not shown: {error}]"
        return view_of(tree, response.url, main_text=main_text)
    text = _raw(response)
    if is_generated:  # the method charges it with whitespace collapsed
        return re.sub(r"\s+", lambda run: "\n" if "\n" in run[0] else " ", text).strip()
    return text if text or not response.size else "[Not text]"
