"""The llms-full.txt that goes with an index: under its title, in its order, of sound twins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fingerpost.core import urls
from fingerpost.formats.llms_txt import LlmsTxt
from fingerpost.generation.bundle import Bundle, bundle_of
from fingerpost.generation.markdown.owners import as_part_of_bundle, has_controls
from fingerpost.generation.markup import index_head
from fingerpost.generation.selection import best_address, select_pages, twin_of
from fingerpost.generation.titles import titles_of
from fingerpost.generation.twins import LINK_BACK
from fingerpost.jobs.improve.twins import faults_of_twin
from fingerpost.lint.copies import Copy
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page, is_source
from fingerpost.site.site import Site


def bundle_for(site: Site, indexes: Sequence[LlmsTxt]) -> Bundle:
    """The first of the indexes is the one that it stands beside."""
    root = indexes[0]
    order = list(_listed(site, root, {index.url: index for index in indexes[1:]}))
    theirs = site.derive("sound twins", lambda: _sound_twins(site))
    bundle = bundle_of(site, _head_of(root), order, theirs)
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


def _head_of(root: LlmsTxt) -> str | None:
    """A heading further down titles a part, and a quotation further down is an aside."""
    if not (root.title and re.match(r"\W*?(?<!#)# ", root.text)):
        return None
    is_summary = re.match(r"\s*# .*\s*>", root.text)
    return index_head(root.title, (is_summary and root.summary) or "")


def _sound_twins(site: Site) -> dict[Page, str]:
    """The owner's, where they are true to their pages."""
    found = {}
    for page in select_pages(site).pages:
        twin = twin_of(site, page.url)
        if twin is None or is_source(twin.url) or best_address(site, page) == page.url:
            continue
        if LINK_BACK not in (text := text_of(twin.final)) and _is_sound(site, page, text):
            title = titles_of(site).options(page)[0]
            found[page] = as_part_of_bundle(text, twin.final.url, title)
    return found


def _is_sound(site: Site, page: Page, text: str) -> bool:
    copy = Copy(page.url, lambda: text, (page,))
    if faults_of_twin(site, page) or copy.leftovers:
        return False
    return not has_controls(copy.cut.paragraphs, page.html.text)
