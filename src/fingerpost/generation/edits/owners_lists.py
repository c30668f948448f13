"""The owner's lists of pages, and which of them a page that they left out surely belongs in."""

from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from fingerpost.formats.llms_txt import Entry, LlmsTxt
from fingerpost.formats.passages import fold
from fingerpost.generation.edits.draft import IndexDraft, Lines, listings, page_of
from fingerpost.generation.folders import parent_of
from fingerpost.generation.grouping import OPTIONAL, MenuItem, Trail
from fingerpost.generation.index import page_items
from fingerpost.generation.labels import is_of_the_whole
from fingerpost.generation.unlinked import strays
from fingerpost.site.site import Site


@dataclass(eq=False)
class OwnersList:
    """The entries under one heading, of any level."""

    index: LlmsTxt
    heading: str
    #: The last line ahead of the next heading, and the level of its own. 0 is none.
    end: int
    level: int
    #: How many entries it has, those that are no page of the site too.
    size: int = 0
    #: By page URL.
    entries: dict[str, Entry] = field(default_factory=dict)


class OwnersLists:
    def __init__(self, site: Site, draft: IndexDraft) -> None:
        found: dict[tuple[str, int], OwnersList] = {}
        for index in draft.lists:
            starts = [heading.line for heading in index.headings]
            last = len(Lines(index).source)
            for entry in listings(index):
                if entry.depth == 1:
                    at = bisect(starts, entry.line)
                    heading = index.headings[at - 1].text if at else ""
                    heading = "" if heading == index.title and index is draft.root else heading
                    end = starts[at] - 1 if at < len(starts) else last
                    level = index.headings[at - 1].level if heading else 0
                    own = found.setdefault((index.url, at), OwnersList(index, heading, end, level))
                    own.size += 1
                    if page := page_of(site, entry):
                        own.entries[page.url] = entry
        self._all = [own for own in found.values() if own.entries]
        items = {i.page.url: i for i in page_items(site, draft.pages(site)) if i.page}
        #: For each group of the site, how many of its pages each list has: those of its groups
        #: too, and those that are in the group itself.
        self._holders: dict[Trail, Counter[OwnersList]] = defaultdict(Counter)
        self._direct: dict[Trail, Counter[OwnersList]] = defaultdict(Counter)
        self._sizes = Counter(i.trail[: n + 1] for i in items.values() for n in range(len(i.trail)))
        self._own_sizes = Counter(item.trail for item in items.values())
        self._folders = {parent_of(i.page.stem) for i in items.values() if i.page}
        self._general: list[OwnersList] = []
        self._strays = strays(site, list(items.values()))
        for own in (own for own in self._all if own.heading != OPTIONAL):
            trails = [items[url].trail for url in own.entries if url in items]
            for trail in trails:
                self._direct[trail][own] += 1
                for depth in range(1, len(trail) + 1):
                    self._holders[trail[:depth]][own] += 1
            # "Documents" over one group of the menu is that group's name, and not the site's.
            tops = {"".join(trail[:1]) for trail in trails}
            is_mixed = len(tops) > 1 or all(not top or is_of_the_whole(top) for top in tops)
            # "Docs" under "Plugin" is that part's.
            is_top = own.level <= 2 or len(self._all) == 1
            is_general = is_of_the_whole(own.heading) and is_mixed and is_top
            if is_general or (len(self._all), own.heading) == (1, ""):
                self._general.append(own)

    def list_for(self, item: MenuItem) -> OwnersList | None:
        """None unless the heading is true of the page: a new section is never wrong.

        The page's group decides, so all new pages of one group that a link leads to go together.
        """
        trail = item.trail
        if trail == (OPTIONAL,):
            return None
        if not trail and (named := [o for o in self._all if fold(o.heading) == fold(item.title)]):
            return named[0]
        groups = [trail[:depth] for depth in range(len(trail), 0, -1)]
        #: The lists that have pages of the nearest group of which the owner lists any.
        near = next(filter(None, map(self._holders.get, groups)), Counter[OwnersList]())
        # A page that no link leads to needs its group's or folder's name, or a list of its kind.
        is_stray = item.page is not None and item.page.url in self._strays
        folder = fold(item.page.stem.split("/")[-2:][0]) if item.page else ""
        is_front = item.page is not None and item.page.stem in self._folders
        for group in groups:
            for own in (own for own in near if len(near) == 1 or own in self._direct[trail]):
                is_its_folder = fold(own.heading) == folder != ""
                may_join = not is_stray or is_its_folder or self._strays.issuperset(own.entries)
                # The front page of a whole folder is not one of the pages that a heading sums up.
                may_join &= not is_front or _is_akin(own, group)
                if _names(own, group) or (may_join and self._is_list_of(own, group)):
                    return own
        if is_stray:
            return None
        return next((own for own in self._general if own in near or not trail), None)

    def has_some_of(self, group: Trail) -> bool:
        return bool(self._holders.get(group))

    def _is_list_of(self, own: OwnersList, group: Trail) -> bool:
        """It has all that is listed of the group, and little else.

        A heading over a few pages that were picked from a large group is true only of those.
        """
        held = self._holders[group][own]
        is_akin = _is_akin(own, group)
        is_whole = 3 * self._direct[group][own] >= 2 * self._own_sizes[group]
        is_whole |= 2 * held >= self._sizes[group]
        is_mostly = 4 * held >= 3 * own.size and (is_akin or is_whole)
        # One of several lists that share out a group is true of its own share alone.
        is_main = is_akin or 2 * held > self._holders[group].total()
        return is_mostly and is_main and list(self._direct[group]) == [own]


def _is_akin(own: OwnersList, group: Trail) -> bool:
    heading, name = fold(own.heading), fold(group[-1])
    return heading in name or name in heading or own.heading.casefold().startswith("all ")


def _names(own: OwnersList, group: Trail) -> bool:
    return fold(own.heading) == fold(group[-1])
