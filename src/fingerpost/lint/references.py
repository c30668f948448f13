"""The addresses that a copy gives an agent: its links, its images and its pointers."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from fingerpost.core import urls
from fingerpost.formats.links import MarkdownLink, link_base, plain_addresses, unescaped
from fingerpost.lint.copies import Copy
from fingerpost.lint.prose import INLINE_CODE, links_of

#: A line that says which page a copy, or a part of a bundle, was made from.
_SOURCE = re.compile(
    r"""^[>*_ ]{0,6}(?:source|url|source[ _]url|canonical(?:[ _]url)?)[*_]{0,2}:[*_ ]{1,4}"""
    r"""["'<]?((?:https?:/)?/[^\s"'<>]{1,2000})["'>]? *$""",
    re.I | re.M,
)
_IMAGE_TAG = re.compile(
    r"""<img\s[^<>]{0,500}?(?<![\w:-])src=["']([^"'<>\s]{1,999}\.\w{3,4})["']"""
)
#: What a build would have filled in, or what a reader is to.
_UNFILLED = re.compile(r"[{}<>*]|%7B|^\\?\[|^@|/:\w|\$\w")
#: Characters at the top of a twin, where its front matter and pointers are.
_HEAD = 1000


class Reference(NamedTuple):
    #: `source` is a pointer to the copy's own page, and `pointer` one to an index.
    kind: Literal["link", "image", "pointer", "source"]
    href: str
    url: str
    #: The words of a link.
    label: str = ""

    @property
    def is_relative(self) -> bool:
        return not self.href.startswith("/") and "://" not in self.href


def references_in(copy: Copy) -> Iterator[Reference]:
    head = next(copy.slabs())[:_HEAD]
    base = link_base(head, copy.url)
    links = links_of(copy.cut)
    labels = {link.href: link.label for link in links}
    for kind, href in dict.fromkeys(_written(copy, head, links)):
        if not _UNFILLED.search(href) and (url := urls.resolve(base, unescaped(href))):
            yield Reference(kind, href, url, labels.get(href, ""))


def _written(
    copy: Copy, head: str, links: list[MarkdownLink]
) -> Iterator[tuple[Literal["link", "image", "pointer", "source"], str]]:
    for link in links:
        yield "image" if link.is_image else "link", link.href
    if head.startswith("---"):
        yield from (("source", href) for href in _SOURCE.findall(head.partition("\n---")[0]))
    is_bundle = len(copy.pages) > 1
    for number, text in enumerate(copy.cut.paragraphs):
        if "<img" in text:
            yield from (("image", src) for src in _IMAGE_TAG.findall(INLINE_CODE.sub("", text)))
        if (is_bundle or number < 3) and ("://" in text or ": /" in text or ": '/" in text):
            yield from (("source", href) for href in _SOURCE.findall(text))
        if "/llms" in text:
            found = plain_addresses(INLINE_CODE.sub("", text))
            ends = ("/llms.txt", "/llms-full.txt")
            yield from (("pointer", href) for _, href in found if href.endswith(ends))
