"""The llms-full.txt that goes with an index: under its title, in its order, of sound twins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fingerpost.core import urls
from fingerpost.engine.owners_twins import sound_twins
from fingerpost.formats.llms_txt import LlmsTxt
from fingerpost.generation.bundle import Bundle, bundle_of
from fingerpost.generation.markup import index_head
from fingerpost.site.content import front_page
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site


def bundle_for(site: Site, indexes: Sequence[LlmsTxt]) -> Bundle:
    """The first of the indexes is the one that it stands beside."""
    root = indexes[0]
    order = list(_listed(site, root, {index.url: index for index in indexes[1:]}))
    order.sort(key=lambda page: page is not front_page(site))
    bundle = bundle_of(site, _head_of(site, root), order, sound_twins(site))
    # An index may be divided after its bundle is made, and the next run is to change nothing.
    earlier = text_of(site.snapshot.get(urls.folder_of(root.url) + "llms-full.txt"))
    is_same = len(earlier) == len(bundle.text) and _lines(earlier) == _lines(bundle.text)
    return replace(bundle, text=earlier) if is_same else bundle


def _lines(text: str) -> list[str]:
    return sorted(text.split("\n"))


def _listed(site: Site, index: LlmsTxt, unread: dict[str, LlmsTxt]) -> Iterator[Page]:
    """A child's pages stand where the link to it does."""
    for link in index.links:
        if child := unread.pop(urls.normalise(link.url) or "", None):
            yield from _listed(site, child, unread)
        elif page := site.pages.find(link.url):
            yield page


def _head_of(site: Site, root: LlmsTxt) -> str | None:
    """A heading further down titles a part, and a quotation further down is an aside."""
    if not (root.title and re.match(r"\W*?(?<!#)# ", root.text)):
        return None
    # An index may be the pages' texts, one after another. Its first heading is then one page's.
    inner = {page.html.heading for page in site.pages if page is not front_page(site)}
    titles = re.findall(r"^# (.*\S)", root.text, re.M)
    if root.title in inner and len(inner.intersection(titles)) > 2:
        return None
    is_summary = re.match(r"\s*# .*\s*>", root.text)
    return index_head(root.title, (is_summary and root.summary) or "")
