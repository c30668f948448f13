"""The links that a reader can see in a text, and where they stand. This is the only scanner.

This is looser than a Markdown parser on purpose: an agent follows a bare URL, an address in a
sitemap, or the target of a malformed entry. Only the rules that hunt for
malformed links have patterns of their own.
"""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from fingerpost.core import urls

# Brackets in an address are escaped, or come in pairs, as in Javadoc's and Wikipedia's.
_ANY_ADDRESS = r"(?:[^\s()\\]|\\\S|\((?:[^\s()]|\([^\s()]{0,200}+\)){0,200}+\)){1,4096}+"
# The first choice is only a quicker way to the commonest case.
_ADDRESS = rf"(?>[^\s()\\]{{1,4096}}+(?=\))|{_ANY_ADDRESS})"
_TARGET = rf"\]\(\s{{0,9}}(?:<([^<>\n]{{1,4096}})>|({_ADDRESS}))"
# A label may hold brackets in pairs, and so an image.
_LABEL = r"(?:[^\[\]\\]|\\.|\[[^\[\]]{0,500}+\]){0,1000}+"
_TITLE = r"""(?:\s{1,9}(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'|[^()\n]{0,300}))?\s{0,9}"""
_LINK = re.compile(rf"(!?)(?<!\\)\[({_LABEL}){_TARGET}{_TITLE}\)")
_PATTERNS = (
    re.compile(_TARGET),
    re.compile(r"\]: {1,4}<?((?:\.{0,2}/|[\w/-]{1,200}\.(?:md|html))[^\s<>]{0,4096}+)()"),
    re.compile(r"""href=(?:"([^"\n]{1,4096})"|'([^'\n]{1,4096})')"""),
    # The addresses in a sitemap or robots.txt that are no bare URL: relative, or with a space.
    re.compile(r"<loc>\s{0,99}+(/[^<\n]{0,4096}+|http[^<\s]{1,4096}+ [^<\n]{1,4096}+)()"),
    re.compile(r"itemap: {0,9}(/\S{1,4096}+)()"),
)
_BARE = re.compile(r"https?://(?:[^\s<>\"`()\[\]|\\]++|\([^\s()<>]{0,200}\))++")
_BASE_LINE = re.compile(r"^ {0,3}Base URL:[ \t]*<?(https?://[^\s<>]+)>?[ \t\r]*$", re.M | re.I)
_SECTION = re.compile(r"^ {0,3}##[ \t]", re.M)
_FENCE = re.compile(r"^ {0,3}(?:```|~~~)", re.M)
_INDEX_NAME = re.compile(r"\.txt$|/_llms/", re.I)
_TOP = 1 << 16
_AFTER_AN_ADDRESS = ".,;:!?*'"
_ENTITY = re.compile(r"&#?\w{1,10};")
_ESCAPED = re.compile(r"\\([^\w\s]|_)")


class SeenLink(NamedTuple):
    #: The offset just past the link's address.
    end: int
    url: str


class MarkdownLink(NamedTuple):
    """A whole `[label](address "title")`, or an image."""

    label: str
    #: As written.
    href: str
    start: int
    end: int
    is_image: bool


def links_in(text: str, url: str) -> list[SeenLink]:
    """The first sight of each distinct link, in reading order."""
    seen: dict[str, int] = {}
    base = link_base(text, url)
    for end, href, _ in sorted(_addresses(text)):
        if target := target_of(href, base):
            seen.setdefault(target, end)
    return [SeenLink(end, target) for target, end in seen.items()]


def link_base(text: str, url: str) -> str:
    """What the relative links of the text at `url` start from.

    Only an index can name a base: on a page, a `Base URL:` line is about some API.
    """
    return (_INDEX_NAME.search(urls.path_of(url)) and declared_base(text)) or url


def declared_base(text: str) -> str | None:
    """The folder that a `Base URL:` line names, where one stands alone in the top section."""
    found = _base_line(text)
    base = urls.normalise(found[1].partition("?")[0]) if found else None
    return base and base.removesuffix("/") + "/"


def _base_line(text: str) -> re.Match[str] | None:
    section = _SECTION.search(text, 0, _TOP)
    lines = _BASE_LINE.finditer(text, 0, section.start() if section else _TOP)
    return next((k for k in lines if len(_FENCE.findall(text, 0, k.start())) % 2 == 0), None)


def target_of(href: str, url: str) -> str | None:
    """Where an address leads from `url`, a `link_base`. None within the page, or off the web."""
    return urls.resolve(url, unescaped(href)) if href[:1] not in "#" else None


def plain_addresses(text: str) -> Iterator[tuple[int, str]]:
    """Each address that starts with its scheme, after its offset, in a link's brackets or not."""
    for found in _BARE.finditer(text):
        yield found.start(), found[0].rstrip(_AFTER_AN_ADDRESS)


def markdown_links(text: str) -> Iterator[MarkdownLink]:
    for found in _LINK.finditer(text) if "](" in text else ():
        yield MarkdownLink(found[2], found[3] or found[4] or "", *found.span(), bool(found[1]))


def rewrite_links(text: str, rewrite: Callable[[MarkdownLink], str | None]) -> str:
    """Each whole link replaced by what `rewrite` gives for it. None leaves it as it is."""
    return _replaced(text, ((k.start, k.end, rewrite(k)) for k in markdown_links(text)))


def move_addresses(text: str, move: Callable[[str], str | None]) -> str:
    """As `rewrite_links`, for the address alone of every link that `links_in` sees."""
    spans = sorted((start, -len(href), href) for _, href, start in _addresses(text))
    return _replaced(text, ((start, start + len(href), move(href)) for start, _, href in spans))


def _addresses(text: str) -> Iterator[tuple[int, str, int]]:
    """Each address as written, after the offset by which it is seen and before its own."""
    for pattern in _PATTERNS:
        for found in pattern.finditer(text):
            group = 1 if found[1] else 2
            yield found.end(), found[group], found.start(group)
    for found in _BARE.finditer(text):
        yield found.end(), found[0].rstrip(_AFTER_AN_ADDRESS), found.start()


def _replaced(text: str, changes: Iterable[tuple[int, int, str | None]]) -> str:
    pieces: list[str] = []
    at = 0
    for start, end, new in changes:
        if new is not None and start >= at:
            pieces += text[at:start], new
            at = end
    return "".join([*pieces, text[at:]])


def unescaped(href: str) -> str:
    """Converters escape marks in an address, as in `mailto\\:`, and a reader undoes that."""
    if "&" in href:
        href = _ENTITY.sub(lambda entity: html.unescape(entity[0]), href)
    return _ESCAPED.sub(r"\1", href) if "\\" in href else href
