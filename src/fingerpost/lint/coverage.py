"""Which pages an index is expected to list, and which of those it seems to have forgotten."""

import re
from collections import Counter, defaultdict
from functools import cache

from fingerpost.core import urls
from fingerpost.formats.html import parse_tree
from fingerpost.formats.main_text import main_of
from fingerpost.lint.extent import is_peripheral
from fingerpost.lint.habit import is_the_habit
from fingerpost.lint.prose import word_count
from fingerpost.lint.words import spread
from fingerpost.site.content import front_page, is_housekeeping, why_not_content
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

_MOST = 2 / 3
_FEWEST_WORDS = 15
#: Words with which an overview may open.
_INTRODUCTION = 60
_RETIRED = re.compile(
    r"\b(?:deprecated|obsolete|superseded|defunct|archived)\b|已[弃废]|非推奨", re.I
)


def expected_pages(site: Site) -> list[Page]:
    """An index need not list the page that leads to it."""

    def expect() -> list[Page]:
        home = front_page(site)
        included = (page for page in site.pages if page is not home and site.includes(page.url))
        return [page for page in included if not why_not_content(site, page)]

    return site.derive("expected pages", expect)


def forgotten_pages(site: Site, listed: set[str]) -> set[str]:
    """The URLs of the pages that stand among `listed` ones, and are not listed themselves."""
    pages = expected_pages(site)
    unlisted = sum(page.url not in listed for page in pages)
    if not unlisted or 2 * unlisted >= max(len(pages), 3) or not _mostly(pages, listed):
        return set()
    linked_from = _linked_from(site)
    folders: dict[str, list[Page]] = defaultdict(list)
    for page in pages:
        folders[page.stem.rpartition("/")[0]].append(page)
    covered = {name for name, folder in folders.items() if any(p.url in listed for p in folder)}
    below = _pages_below(pages)
    # The front page of a part that is left out, such as a blog, goes with that part.
    skipped = {name for name, part in below.items() if not any(p.url in listed for p in part)}
    fronts = covered | {name for name in skipped if len(below[name]) > 1}
    forgotten: set[str] = set()
    for name, folder in folders.items():
        if not name and not any(p.url in listed and p.stem not in covered for p in folder):
            continue  # a page beside the docs, such as one that sells the product
        around = (below[above] for above in _folders_from(name) if len(below[above]) > 1)
        neighbours = folder if len(folder) > 1 else next(around, pages)
        left_out = [p for p in folder if p.url not in listed and p.stem not in fronts]
        if left_out and _mostly(neighbours, listed):
            known = [page.url for page in neighbours if page.url in listed]
            reach = Counter(source for url in spread(known, 50) for source in linked_from[url])
            least = max(min(len(known), 50) / 2, 0.9 * max(reach.values(), default=0))
            menus = {source for source, reached in reach.items() if reached >= least}
            forgotten.update(
                page.url
                for page in left_out
                if _is_in_menu(linked_from[page.url], menus, len(known), len(neighbours))
                and has_substance(page)
            )
    return forgotten


def _is_in_menu(sources: set[str], menus: set[str], listed: int, neighbours: int) -> bool:
    """A menu that is on many pages has the page on many. One link to it is in some page's text."""
    if not menus:
        return is_the_habit(listed, neighbours)
    return 3 * len(menus & sources) >= len(menus)


def _pages_below(pages: list[Page]) -> dict[str, list[Page]]:
    below: dict[str, list[Page]] = defaultdict(list)
    for page in pages:
        for folder in _folders_from(page.stem.rpartition("/")[0]):
            below[folder].append(page)
    return below


def _folders_from(folder: str) -> list[str]:
    """It and each above it, the root last."""
    parts = folder.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts), 0, -1)]


def _linked_from(site: Site) -> dict[str, set[str]]:
    find = cache(site.pages.find)
    sources: dict[str, set[str]] = defaultdict(set)
    # A changelog names every page in time, and is no menu.
    for page in (page for page in site.pages if not is_peripheral(page)):
        for url in page.html.links:
            if (found := find(url)) and found is not page:
                sources[found.url].add(page.url)
    return sources


def has_substance(page: Page) -> bool:
    names = (*page.stem.split("/"), page.html.heading)
    is_long = word_count(page.html.text[:1000]) >= _FEWEST_WORDS
    return is_long and not any(map(is_housekeeping, names))


def is_retired(page: Page) -> bool:
    """Whether a page opens by saying that what it describes is no longer to be used."""
    opening = [text for kind, text in page.html.blocks[:6] if kind != "code"][:3]
    return any(_RETIRED.search(text[:120]) for text in opening)


def is_overview(site: Site, page: Page, listed: set[str]) -> bool:
    """Whether a page says little more than which of the listed pages to read."""
    prose = sum(
        word_count(text) for kind, text in page.html.blocks if kind in ("paragraph", "code")
    )
    if prose >= 5 * _INTRODUCTION:
        return False
    main = main_of(parse_tree(text_of(page.response)), site.leave_out)
    hrefs = (link.attrs.get("href") or "" for link in main.css("a[href]")) if main else ()
    found = (site.pages.find(url) for href in hrefs if (url := urls.resolve(page.url, href)))
    leads_to = len({other.url for other in found if other} & listed)
    return leads_to >= 3 and prose < _INTRODUCTION + 20 * leads_to


def _mostly(pages: list[Page], listed: set[str]) -> bool:
    """Whether any one page's neighbours are mostly listed."""
    number = sum(page.url in listed for page in pages)
    return number > 0 and number >= _MOST * (len(pages) - 1)
