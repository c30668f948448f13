"""The owner's lists of pages, and which of them a page that they left out surely belongs in."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice, takewhile

from fingerpost.formats.links import plain_addresses
from fingerpost.formats.llms_txt import Entry, LlmsTxt
from fingerpost.formats.passages import fold
from fingerpost.generation.edits.draft import IndexDraft, listings, page_of, prose_in
from fingerpost.generation.folders import ancestors_of, parent_of
from fingerpost.generation.grouping import OPTIONAL, MenuItem, Trail
from fingerpost.generation.labels import is_of_the_whole, is_way_in
from fingerpost.generation.titles import titles_of
from fingerpost.generation.unlinked import strays
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: More new pages in a row than this, in a menu, were left out together.
_A_GAP = 3


@dataclass(eq=False)
class OwnersList:
    """A heading of any level, and the entries ahead of the next one. There may be none."""

    index: LlmsTxt
    heading: str
    #: The heading's line and the last ahead of the next one, and its level. 0 is none.
    line: int
    end: int
    level: int
    #: How many entries it has, those that are no page of the site too.
    size: int = 0
    #: By page URL.
    entries: dict[str, Entry] = field(default_factory=dict)

    @property
    def last_line(self) -> int:
        """The last that is written, ahead of any rule: what follows that is a footer."""
        lines = self.index.text.split("\n")[self.line : self.end]
        body = "\n".join(["", *takewhile(lambda line: not line.startswith("---"), lines)])
        return self.line + body.rstrip().count("\n")


class OwnersLists:
    def __init__(
        self, site: Site, draft: IndexDraft, items: Sequence[MenuItem], elsewhere: Mapping[str, str]
    ) -> None:
        """`items` are all the site's, in the order of its menus. Some are linked `elsewhere`."""
        away = {link: page for page, link in elsewhere.items()}
        found = (own for index in draft.lists for own in _lists_of(site, index, draft.root, away))
        self._headings = [own for own in found if own.heading != OPTIONAL]
        self._by_heading: dict[str, list[OwnersList]] = defaultdict(list)
        for own in (own for own in self._headings if fold(own.heading)):
            self._by_heading[fold(own.heading)].append(own)
        self._places = {own: n for n, own in enumerate(self._headings)}
        self._all = [own for own in self._headings if own.entries]
        self._home, self._strays = titles_of(site).home, strays(site, items)
        by_url = {item.page.url: (item.page, item.trail) for item in items if item.page}
        #: For each group of the site, how many of its pages each list has: those of its groups
        #: too, and those that are in the group itself. Then the same for each folder.
        self._holders: dict[Trail, Counter[OwnersList]] = defaultdict(Counter)
        self._direct: dict[Trail, Counter[OwnersList]] = defaultdict(Counter)
        self._below: dict[str, Counter[OwnersList]] = defaultdict(Counter)
        self._sizes = Counter(i.trail[: n + 1] for i in items for n in range(len(i.trail)))
        self._own_sizes = Counter(item.trail for item in items)
        self._folder_sizes = Counter(f for p, _ in by_url.values() for f in ancestors_of(p.stem))
        self._general: list[OwnersList] = []
        for own in self._all:
            pages = [by_url[url] for url in own.entries if url in by_url]
            for page, trail in pages:
                self._direct[trail][own] += 1
                for depth in range(1, len(trail) + 1):
                    self._holders[trail[:depth]][own] += 1
                for folder in ancestors_of(page.stem):
                    self._below[folder][own] += 1
            # "Documents" over one group of the menu is that group's name, and not the site's.
            tops = {"".join(trail[:1]) for _, trail in pages}
            is_mixed = len(tops) > 1 or all(not top or is_of_the_whole(top) for top in tops)
            # "Docs" under "Plugin" is that part's.
            is_top = own.level <= 2 or len(self._all) == 1
            is_general = is_of_the_whole(own.heading) and is_mixed and is_top
            if is_general or (len(self._all), own.heading) == (1, ""):
                self._general.append(own)
        self._gaps = self._gaps_in(items)

    def list_for(self, item: MenuItem) -> OwnersList | None:
        """None unless the heading is true of the page: a new section is never wrong."""
        page = item.page
        if page is None or item.trail == (OPTIONAL,):
            return next((own for own in self._titled(item) if self._is_empty(own)), None)
        if page is self._home:
            ways_in = (own for own in self._all[:1] if own.level <= 2 and _is_way_in(own.heading))
            return next(ways_in, None) or self._of_its_group(item, page) or self._any(item, page)
        if own := self._of_its_title(item):
            return own
        if self._below[page.stem]:
            return self._over_its_folder(page) or self._any(item, page)
        if (own := self._of_its_group(item, page)) or page.url in self._strays:
            return own
        own = self._gaps.get(page.url) or self._of_its_kin(item, page)
        return own or self._over_its_group(item) or self._any(item, page)

    def has_some_of(self, group: Trail) -> bool:
        return bool(self._holders.get(group))

    def _near(self, item: MenuItem) -> Counter[OwnersList]:
        """The lists that have pages of the nearest group of which the owner lists any."""
        return next(filter(None, map(self._holders.get, _groups(item))), Counter[OwnersList]())

    def _titled(self, item: MenuItem) -> list[OwnersList]:
        return self._by_heading.get(fold(item.title), [])

    def _is_empty(self, own: OwnersList) -> bool:
        return len(self._under(own)) == 1 and own.last_line == own.line

    def _of_its_title(self, item: MenuItem) -> OwnersList | None:
        """A subheading over other pages may have the name by chance, and so may one in a group."""
        for own in self._titled(item):
            is_alone = item.trail in ((), (item.title,)) and own.level <= 2
            if is_alone or (self._is_empty(own) and item.title not in item.trail):
                return own
        return None

    def _over_its_folder(self, front: Page) -> OwnersList | None:
        """The innermost heading over the pages of a front page's folder."""
        held = self._below[front.stem]
        is_whole = 2 * held.total() >= self._folder_sizes[front.stem]
        for own in sorted(self._headings, key=lambda own: -own.level):
            lists = self._under(own)
            count, size = sum(held[o] for o in lists), sum(len(o.entries) for o in lists)
            is_named = fold(own.heading) == fold(front.stem.rpartition("/")[2]) != ""
            is_true = is_named or (is_whole and (held[own] == count or 4 * count >= 3 * size))
            if is_true and 5 * count >= 4 * held.total():
                return own
        return None

    def _under(self, own: OwnersList) -> list[OwnersList]:
        """With those of its subheadings."""
        later = islice(self._headings, self._places[own] + 1, None if own.level else 0)
        return [own, *takewhile(lambda o: o.index is own.index and o.level > own.level, later)]

    def _of_its_group(self, item: MenuItem, page: Page) -> OwnersList | None:
        near, folder = self._near(item), fold(page.stem.split("/")[-2:][0])
        for group in _groups(item):
            for own in (own for own in near if len(near) == 1 or own in self._direct[item.trail]):
                # A page that no link leads to needs its folder's name, or a list of its kind.
                may_join = page.url not in self._strays or self._strays.issuperset(own.entries)
                may_join |= fold(own.heading) == folder != ""
                is_named = fold(own.heading) == fold(group[-1])
                if is_named or (may_join and self._is_list_of(own, group)):
                    return own
        return None

    def _is_list_of(self, own: OwnersList, group: Trail) -> bool:
        """It has all that is listed of the group, and little else.

        A heading over a few pages that were picked from a large group is true only of those.
        """
        held, heading, name = self._holders[group][own], fold(own.heading), fold(group[-1])
        is_akin = heading in name or name in heading
        is_whole = 3 * self._direct[group][own] >= 2 * self._own_sizes[group]
        is_whole |= 2 * held >= self._sizes[group]
        is_mostly = 4 * held >= 3 * own.size and (is_akin or is_whole)
        # One of several lists that share out a group is true of its own share alone.
        is_main = is_akin or 2 * held > self._holders[group].total()
        return is_mostly and is_main and list(self._direct[group]) == [own]

    def _gaps_in(self, items: Sequence[MenuItem]) -> dict[str, OwnersList]:
        """By URL, the few pages that stand in a menu's group between two of one list."""
        places = {url: own for own in reversed(self._all) for url in own.entries}
        found: dict[str, OwnersList] = {}
        for _, group in groupby((i for i in items if i.label), key=lambda item: item.trail):
            before, gap, shown = None, list[str](), [i.page.url for i in group if i.page]
            # An owner who picks a few pages of a group has left no gaps.
            for url in shown * (3 * len(places.keys() & shown) >= 2 * len(shown)):
                if own := places.get(url):
                    found |= dict.fromkeys(gap, own) if own is before and len(gap) <= _A_GAP else {}
                    before, gap = own, []
                else:
                    gap.append(url)
        return found

    def _of_its_kin(self, item: MenuItem, page: Page) -> OwnersList | None:
        """One list, whatever else it has, has nearly all the rest of its group or its folder."""
        kin = [(self._direct[item.trail], self._own_sizes[item.trail])] * bool(item.trail)
        folder = parent_of(page.stem)
        is_apart = item.label and item.trail and not self._near(item)
        if not is_apart and 2 * self._folder_sizes[folder] <= self._own_sizes.total():
            kin.append((self._below[folder], self._folder_sizes[folder]))
        for held, size in kin:
            if len(held) == 1 and size - held.total() <= max(1, held.total() / 2):
                return next(iter(held))
        return None

    def _over_its_group(self, item: MenuItem) -> OwnersList | None:
        """A heading over all that is listed of a group, and named for it or over little else."""
        held = self._direct[item.trail] if item.trail else Counter[OwnersList]()
        for own in held:
            lists = self._under(own)
            count, size = sum(held[each] for each in lists), sum(each.size for each in lists)
            is_named = f" {item.trail[-1].casefold()} " in f" {own.heading.casefold()} "
            is_its_own = 4 * count >= 3 * size and 2 * count >= self._own_sizes[item.trail]
            if count == held.total() > 1 and (is_named or is_its_own):
                return own
        return None

    def _any(self, item: MenuItem, page: Page) -> OwnersList | None:
        """A general list such as "Docs". Where that is its pages' folder, it takes no others."""
        near, top = self._near(item), item.trail[:1]
        listed = self._holders.get(top, Counter()).total()
        # A group that is mostly new gets a section, as the groups that are all new do.
        if top and not is_of_the_whole(top[0]) and self._sizes[top] - listed > max(listed, 2):
            return None
        for own in (own for own in self._general if own in near or not item.trail):
            named = (f for f in self._below if fold(f.rpartition("/")[2]) == fold(own.heading))
            held = (f for f in named if not self._below[f].keys().isdisjoint(self._under(own)))
            folder = next(held, "") if own.heading else ""
            if page is self._home or f"{page.stem}/".startswith(f"{folder}/"):
                return own
        return None


def _lists_of(
    site: Site, index: LlmsTxt, root: LlmsTxt, away: Mapping[str, str]
) -> list[OwnersList]:
    """None in a README: nothing goes in the middle of the owner's prose."""
    starts = [heading.line for heading in index.headings]
    ends = [line - 1 for line in (*starts, index.text.count("\n") + 2)]
    found = [OwnersList(index, "", 1, ends[0], 0)]
    for heading, end in zip(index.headings, ends[1:], strict=True):
        is_title = index is root and heading is index.headings[0] and heading.level == 1
        name, level = ("", 0) if is_title else (heading.text, heading.level)
        found.append(OwnersList(index, name, heading.line, end, level))
    for entry in (entry for entry in listings(index) if entry.depth == 1):
        own = found[bisect(starts, entry.line)]
        own.size += 1
        if page := page_of(site, entry):
            own.entries[page.url] = entry
        elif url := away.get(entry.links[0].url):
            own.entries[url] = entry
    _add_bare_addresses(site, index, found)
    prose = prose_in(index)
    return [own for own in found if own.line not in prose]


def _add_bare_addresses(site: Site, index: LlmsTxt, lists: Sequence[OwnersList]) -> None:
    """Where most items under a heading are as `Name: https://…`, they are its entries."""
    starts, items = [own.line for own in lists[1:]], defaultdict[OwnersList, list[Entry]](list)
    for entry in (entry for entry in index.entries if entry.depth == 1):
        items[lists[bisect(starts, entry.line)]].append(entry)
    for own in (own for own in items if not own.size):
        named = ((url, entry) for entry in items[own] for _, url in plain_addresses(entry.text))
        pages = {page.url: entry for url, entry in named if (page := site.pages.find(url))}
        if 2 * len(pages) > len(items[own]) > 1:
            own.entries = {url: replace(entry, description="") for url, entry in pages.items()}
            own.size = len(items[own])


def _is_way_in(heading: str) -> bool:
    """Such as "Getting started"."""
    return heading.isascii() and is_way_in(heading) and not is_of_the_whole(heading)


def _groups(item: MenuItem) -> list[Trail]:
    """Innermost first."""
    return [item.trail[:depth] for depth in range(len(item.trail), 0, -1)]
