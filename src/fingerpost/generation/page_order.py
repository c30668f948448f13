"""A manual that is read page by page: each page's link to the next one, and to the one above."""

import re
from collections.abc import Collection, Iterator, Sequence
from html import unescape

from fingerpost.core import urls
from fingerpost.core.generators.names import UP_LINK
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

_HREF = re.compile(r"""\shref=["']?([^"'\s>]+)""")
#: Far quicker to look for than the whole link.
_REL_UP = re.compile(r"""rel=["']?up""")
#: A menu with this many pages besides a page's neighbours is more than its pager.
_FEWEST_OTHERS = 3


class PageOrder:
    def __init__(self, site: Site, pages: Sequence[Page], home: Page | None) -> None:
        self._site, self._pages, self._home = site, pages, home
        self._wanted = {page.url for page in pages}
        self._next = {page.url: after for page in site.pages if (after := self._next_of(page))}
        self._previous = {after.url: url for url, after in self._next.items()}
        self._up = {page.url: above for page in pages if (above := self._up_from(page))}

    def in_order(self) -> Iterator[Page]:
        """From the home page on. Pages that nothing leads on to start runs of their own."""
        seen: set[str] = set()
        firsts = (p for p in self._pages if p.url in self._next and p.url not in self._previous)
        for first in (self._home, *firsts):
            page = first
            while page and page.url not in seen:
                seen.add(page.url)
                yield page
                page = self._next.get(page.url)

    def above(self, page: Page) -> list[Page]:
        """Its chapter, part and so on, outermost first. The home page is not among them."""
        found = {page.url: page}
        while (page := self._up.get(page.url, page)).url not in found:
            found[page.url] = page
        return list(found.values())[:0:-1]

    def is_pager(self, page: Page, menu: Sequence[Page]) -> bool:
        """Whether a menu only leads back, on and up. A real one has the page between those."""
        after = self._next.get(page.url)
        beside = {after.url if after else None, self._previous.get(page.url)} - {None}
        listed = [each.url for each in menu]
        if not beside or not beside <= set(listed) or _is_between(page.url, beside, listed):
            return False
        known = {page.url, *beside, *(each.url for each in self.above(page))}
        others = {each.url for each in menu if each is not self._home} - known
        return len(others) < _FEWEST_OTHERS

    def _next_of(self, page: Page) -> Page | None:
        links = (link.url for link in page.html.relations if "next" in link.rel)
        return next(filter(None, map(self._site.pages.find, links)), None)

    def _up_from(self, page: Page) -> Page | None:
        html = text_of(page.response)
        link = UP_LINK.search(html) if "accesskey=" in html or _REL_UP.search(html) else None
        href = _HREF.search(link[0]) if link else None
        url = urls.resolve(page.url, unescape(href[1])) if href else None
        above = self._site.pages.find(url) if url else None
        return above if above and above is not self._home and above.url in self._wanted else None


def _is_between(url: str, beside: Collection[str | None], listed: Sequence[str]) -> bool:
    places = (at for at, each in enumerate(listed) if each == url)
    return any({*beside} <= {*listed[max(0, at - 1) : at + 2]} for at in places)
