"""Pages that were built with the site, though no link leads a reader there: working notes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from fingerpost.generation.grouping import OPTIONAL, MenuItem, qualified
from fingerpost.generation.labels import says_nothing
from fingerpost.generation.names import humanise
from fingerpost.generation.selection import select_pages
from fingerpost.generation.titles import titles_of
from fingerpost.site.content import linked_pages
from fingerpost.site.orphans import A_REAL_SITE
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: A larger folder is more likely a part of the docs that a script links to.
_MOST_PAGES = 40


def unlinked_pages(site: Site, items: Sequence[MenuItem]) -> list[tuple[str, set[str]]]:
    """The URLs of those that no chain of links from the home page or a menu leads to.

    They come with the outermost folder that has no other pages, or else singly, with "".
    """
    pages, reached = [item.page for item in items if item.page], _led_to(site, items)
    # What its folder or its namespace puts in a group of linked pages stays with that group.
    shown = {item.trail[:1] for item in items if item.page in reached} - {(), (OPTIONAL,)}
    lost = [i.page for i in items if i.page and i.page not in reached and i.trail[:1] not in shown]
    sizes, apart = (Counter(f for p in each for f in p.folders) for each in (pages, lost))
    found: dict[tuple[str, str], set[str]] = defaultdict(set)
    for page in lost:
        folder = next((f for f in page.folders if apart[f] == sizes[f] > 1), "")
        found[folder, "" if folder else page.url].add(page.url)
    aside = [(folder, own) for (folder, _), own in found.items() if len(own) <= _MOST_PAGES]
    linked, singles = len(pages) - len(lost), sum(not folder for folder, _ in aside)
    if linked < max(A_REAL_SITE, len(pages) / 3):
        return []
    # Many single pages are more likely a list that a script links to.
    return [(folder, own) for folder, own in aside if folder or 2 * singles <= linked]


def strays(site: Site, items: Sequence[MenuItem]) -> set[str]:
    """The URLs of all that no chain of links leads to, where links lead to most of the site."""
    reached = _led_to(site, items)
    lost = {item.page.url for item in items if item.page and item.page not in reached}
    return lost if len(items) - len(lost) >= max(A_REAL_SITE, 2 * len(lost)) else set()


def _led_to(site: Site, items: Sequence[MenuItem]) -> set[Page]:
    starts = [titles_of(site).home, *(item.page for item in items if item.label)]
    return site.derive("reached pages", lambda: site.pages.reached_from(starts))


def listed_by_sitemap_alone(site: Site) -> list[Page]:
    """Those that an index is to list, though neither a link nor llms.txt leads to them."""
    linked, listed = linked_pages(site), set(map(site.pages.find, site.listed_urls))
    mapped = set(map(site.pages.find, site.sitemaps.meant)) - listed - linked
    lost = [page for page in select_pages(site).pages if page in mapped]
    return lost if len(linked) >= max(A_REAL_SITE, 2 * len(lost)) else []


def set_aside(items: Sequence[MenuItem], folder: str, pages: Collection[str]) -> None:
    """Under `Optional`, where only its title can say what a page is part of."""
    name = humanise(folder.rpartition("/")[2])
    for item in items:
        if item.page and item.page.url in pages:
            item.title = item.title if says_nothing(name) else qualified(name, item.title)
            item.trail = (OPTIONAL,)
