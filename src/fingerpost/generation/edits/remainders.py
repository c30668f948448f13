"""The groups to list pages under that join no list of the owner's.

A group's name promises the group. It never stands over the pages that the owner passed over.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from fingerpost.generation.folders import ancestors_of, parent_of
from fingerpost.generation.grouping import OPTIONAL, MenuItem, Trail, common_start, qualified
from fingerpost.generation.languages import headings_in
from fingerpost.generation.titles import titles_of
from fingerpost.generation.unlinked import strays
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: Fewer pages than this, of a group inside another, get no section.
_A_GROUP = 3
#: An owner who lists no more than this share of a group has not chosen among its pages.
_NEXT_TO_NONE = 0.1
#: A home page with fewer characters than this is a few slogans and links.
_AN_INTRODUCTION = 1500


def trails_apart(
    site: Site, items: Sequence[MenuItem], apart: Collection[str], headings: Collection[str]
) -> dict[str, Trail]:
    """By URL, for the pages among `items` that stand `apart`. The owner has these `headings`."""
    new = [(item.page, item) for item in items if item.page and item.page.url in apart]
    lost, offered = strays(site, items), _offered(site, items)
    sizes, unlisted = _counted(items), _counted(item for _, item in new)
    reached = _counted(item for page, item in new if page.url not in lost)
    shown = _counted(item for page, item in new if page in offered)
    named = {heading.casefold() for heading in headings}

    def is_true(group: Trail) -> bool:
        if len(group) == 1 and group[0].casefold() in named and reached[group]:
            return True  # its pages go into that section of the owner's
        elsewhere = sizes[group] - unlisted[group]
        here = (reached if elsewhere <= max(1, _NEXT_TO_NONE * sizes[group]) else shown)[group]
        return here > elsewhere and (len(group) == 1 or here >= _A_GROUP)

    trails: dict[str, Trail] = {}
    rest: dict[str, dict[str, bool]] = defaultdict(dict)
    for page, item in new:
        if item.trail == (OPTIONAL,):
            trails[page.url] = item.trail
        elif group := next(filter(is_true, _groups(item)), ()):
            name = qualified(*group[-2:]) if len(group) > 1 else group[0]
            trails[page.url] = (name, *item.trail[len(group) :])
        elif item.trail and page is not titles_of(site).home:
            rest[parent_of(page.stem)][page.url] = page in offered
        else:
            trails[page.url] = (OPTIONAL,) * (page.url in lost)
    # What is left of one folder stays together: optional, unless the site offers half of it.
    for siblings in rest.values():
        is_main = 2 * sum(siblings.values()) >= len(siblings)
        trails |= dict.fromkeys(siblings, () if is_main else (OPTIONAL,))
    # A front page goes with its folder's pages, where those are all new and in one group.
    below: dict[str, list[Trail]] = defaultdict(list)
    for page in (item.page for item in items if item.page):
        for folder in ancestors_of(page.stem):
            below[folder].append(trails.get(page.url, ()))
    for page, _ in new:
        if not trails[page.url] and (group := common_start(below[page.stem])) != (OPTIONAL,):
            trails[page.url] = group
    # "Other pages" is no place for the home page alone.
    home, loose = titles_of(site).home, [url for url, trail in trails.items() if not trail]
    if home and loose == [home.url]:
        overview = headings_in(titles_of(site).language)[2]
        is_read = len(home.html.text) >= _AN_INTRODUCTION and overview.casefold() not in named
        trails[home.url] = (overview if is_read else OPTIONAL,)
    return trails


def _offered(site: Site, items: Sequence[MenuItem]) -> set[Page]:
    """The pages that a menu has, or the front page of their folder. Others are only mentioned."""
    pages = {item.page for item in items if item.page}
    folders = {parent_of(page.stem) for page in pages}
    fronts = (page for page in pages if page.stem in folders)
    below = {url for page in fronts for url in page.html.links if f"{page.stem}/" in url}
    in_menus = {item.page for item in items if item.page and item.label}
    return in_menus.union(filter(None, map(site.pages.find, below)))


def _counted(items: Iterable[MenuItem]) -> Counter[Trail]:
    return Counter(group for item in items for group in _groups(item))


def _groups(item: MenuItem) -> list[Trail]:
    """Outermost first."""
    return [item.trail[: n + 1] for n in range(len(item.trail))]
