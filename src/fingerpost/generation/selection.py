"""The pages that an index is to list, and the best address of each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from fingerpost.core.generators.pages import MACHINERY
from fingerpost.core.responses import Kind, Response, Visit
from fingerpost.formats.passages import fold
from fingerpost.generation.versions import current_address
from fingerpost.site.content import front_page, hides_its_front_page, is_print_view, why_not_content
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.leftovers import (
    COPIES,
    EMPTY,
    FOLDER_LISTS,
    FRAGMENTS,
    NOTES,
    SCRAPS,
    STARTERS,
    TRIALS,
    UNWRITTEN,
)
from fingerpost.site.locks import is_locked
from fingerpost.site.origin import text_of
from fingerpost.site.orphans import INPUTS, INTERNAL
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: A twin with less than this share of its page's text is a stub.
_WHOLE_ENOUGH = 0.25
#: The letters by which a paragraph is known.
_OPENING = 20
#: In bytes: a sentence or two.
_SOMETHING = 100
#: A translation is in its language's index, and no author wrote the others.
_NOT_MISSED = ("translations", UNWRITTEN, FOLDER_LISTS)
#: These are judgements that may be wrong, so every such page is named.
_ALWAYS_NAMED = (SCRAPS, FRAGMENTS, NOTES, TRIALS, INTERNAL, INPUTS, STARTERS)
_LATER_PAGE = re.compile(r"/page/\d+$")
_ADDRESS = re.compile(r"\]\([^()\s]*\)")


@dataclass(frozen=True, slots=True)
class Selection:
    pages: tuple[Page, ...]
    #: The paths of the rest, by what they are.
    left_out: dict[str, list[str]]


def select_pages(site: Site) -> Selection:
    def select() -> Selection:
        kept, left_out = [], defaultdict(list)
        for page in (page for page in site.pages if page.url in site.pages.drawn):
            if why := _why_not(site, page):
                left_out[why].append(page.path)
            else:
                kept.append(page)
        return Selection(tuple(kept), dict(left_out))

    return site.derive("selection", select)


def _why_not(site: Site, page: Page) -> str:
    if is_locked(site, page.url):
        return "locked pages"
    if page is front_page(site) and hides_its_front_page(site):
        return "noindex"
    return why_not_content(site, page)


def passed_over(site: Site) -> dict[str, list[str]]:
    """Of `left_out`, and of those that are read as another page, the ones that an owner may miss.

    The want of a link has kept them out, or a link leads to them and no listed page has their text.
    """
    selection, pages, front = select_pages(site), site.pages, front_page(site)
    reasons = {path: why for why, paths in selection.left_out.items() for path in paths}
    found, listed = defaultdict(list), set(selection.pages)
    for copy in pages.copies.values():
        if pages.find(copy.url) in listed:
            found[COPIES].append(copy.path)
    if not reasons:
        return dict(found)
    links = {url for page in (front, *selection.pages) if page for url in page.html.links}
    linked = {front, *map(pages.find, links | pages.in_menus)}
    said = {text[:_OPENING] for page in selection.pages for _, text in page.html.blocks}
    for page in (page for page in pages if page.path in reasons and not _is_generated(page)):
        why = reasons[page.path]
        if why in _ALWAYS_NAMED or (page in linked and why == EMPTY):
            found[why].append(page.path)
        elif page in linked and why not in _NOT_MISSED:
            prose = (text for kind, text in page.html.blocks if kind in ("paragraph", "code"))
            if sum(len(t.encode()) for t in prose if t[:_OPENING] not in said) >= _SOMETHING:
                found[why].append(page.path)
    return dict(found)


def _is_generated(page: Page) -> bool:
    """Its text may stand nowhere else, but no author wrote the page."""
    return is_print_view(page) or any(p.search(page.stem) for p in (MACHINERY, _LATER_PAGE))


def twin_of(site: Site, page_url: str) -> Visit | None:
    """Not one in another edition, which an old version's page may point to."""
    twin = site.twins.get(page_url)
    is_elsewhere = twin and site.editions.other(site.scope.relative(twin.url))
    return None if twin and is_elsewhere and site.scope.contains(twin.url) else twin


def best_address(site: Site, page: Page) -> str:
    """Its twin's, where it has a whole one."""
    return current_address(site, page, _twin_or_page(site, page))


def _twin_or_page(site: Site, page: Page) -> str:
    twin = twin_of(site, page.url)
    if twin is None or not twin.final.size or kind_by_name(twin.url) not in (Kind.TWIN, None):
        return page.url
    return page.url if is_stub(twin.final, page) else twin.url


def stale_twins(site: Site, pages: Sequence[Page]) -> dict[str, str]:
    """The pages whose twin is of an older text, or another language: each is its own address."""
    found = {}
    for page in pages:
        said = {fold(text)[:_OPENING] for kind, text in page.html.blocks if kind == "paragraph"}
        said = {opening for opening in said if len(opening) == _OPENING}
        if len(said) > 1 and (twin := twin_of(site, page.url)):
            copy = fold(_ADDRESS.sub("", text_of(twin.final)))
            if 2 * sum(opening in copy for opening in said) < len(said):
                found[page.url] = page.url
    return found


def is_stub(twin: Response, page: Page) -> bool:
    text = text_of(twin).strip()
    return not text or len(text) < _WHOLE_ENOUGH * len(page.html.text)
