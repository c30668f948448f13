"""One order of pages, from menus that each show a part of the site."""

from collections.abc import Sequence

from fingerpost.generation.folders import parent_of
from fingerpost.site.pages import Page


class MenuOrder:
    def __init__(self) -> None:
        self.pages: list[Page] = []
        #: The length of the longest menu that has each page.
        self._lengths: dict[Page, int] = {}

    def take(self, menu: Sequence[Page]) -> None:
        """A sidebar's pages go where the menu at the top had its link to them."""
        listed = list(dict.fromkeys(menu))
        known = [page for page in listed if page in self._lengths]
        # A long menu knows the order of its pages better than a few links to them did.
        if all(2 * self._lengths[page] < len(listed) for page in known):
            own = set(known)
            at = next((n for n, page in enumerate(self.pages) if page in own), len(self.pages))
            self.pages[at:] = [*listed, *(page for page in self.pages[at:] if page not in own)]
        elif len(known) < len(listed):
            self._fill_in(listed, known)
        for page in listed:
            self._lengths[page] = max(len(listed), self._lengths.get(page, 0))

    def _fill_in(self, listed: Sequence[Page], known: Sequence[Page]) -> None:
        """Each new page between the two that this menu has around it."""
        new = [page for page in listed if page not in self._lengths]
        # One link to a page in another folder is only a way back from this part of the site.
        folder = parent_of(known[0].stem) or known[0].stem
        if len(known) == 1 and not f"{new[0].stem}/".startswith(f"{folder}/"):
            self.pages += new
            return
        places = {page: n for n, page in enumerate(self.pages)}
        before: Page | None = None
        keys = {page: (n, 0) for page, n in places.items()}
        waiting: list[Page] = []
        for page in (*listed, None):
            if page is not None and page not in places:
                waiting.append(page)
                continue
            if waiting and before and (page is None or _follows(waiting[0], before, page, places)):
                keys |= dict.fromkeys(waiting, (places[before], 1))
            elif page:
                keys |= dict.fromkeys(waiting, (places[page], -1))
            before, waiting = page, []
        self.pages = sorted(keys, key=keys.__getitem__)


def _follows(new: Page, before: Page, after: Page, places: dict[Page, int]) -> bool:
    """Whether it goes right after the page before it, where other menus put more in between."""
    is_near = before.stem in new.stem or parent_of(before.stem) == parent_of(new.stem)
    return is_near or places[after] < places[before]
