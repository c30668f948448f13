"""A tree of pages as files: sections in one index or, past a budget, child indexes below it."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from fingerpost.core import urls
from fingerpost.formats.passages import fold
from fingerpost.formats.tokens import count_tokens
from fingerpost.generation.children import child_url, descriptions_of
from fingerpost.generation.dividing import LONGEST_LIST, Divider
from fingerpost.generation.folder import is_savable, path_below
from fingerpost.generation.grouping import OPTIONAL, MenuGroup, MenuItem, qualified, shared_folder
from fingerpost.generation.labels import is_edition_name, is_generic, says_nothing, without_number
from fingerpost.generation.markup import entry_line, escape, index_head, slug

#: A group of no more entries than this is one section, unless it has two large groups.
_SECTION_ENTRIES = 12
#: A group within a group is small with fewer entries than this.
_FEWEST = 3
_MOST_SMALL = 6
#: In words. A title no longer than this leans on the name of its group.
_TERSE = 2
#: About what the line that links to a child costs.
_LINK = 40
#: A file of a tolerable size is divided only if that brings its cost below this share.
_WORTH_A_HOP = 0.7


@dataclass(frozen=True, slots=True)
class IndexSection:
    title: str
    items: list[MenuItem]


@dataclass(frozen=True, slots=True, kw_only=True)
class Style:
    site_name: str
    #: The heading over pages that belong to no group.
    loose: str
    #: The heading over the pages that an owner's index leaves out, and that belong to no group.
    rest: str
    #: The last word on one file's entries, which it may retitle or describe.
    polish: Callable[[list[IndexSection]], None]


def sections_of(group: MenuGroup, loose: str, *, starts_loose: bool = False) -> list[IndexSection]:
    """The proposal has one level of heading, so deeper groups carry their parent's name."""
    found: dict[str, list[MenuItem]] = {}
    counts = Counter(_titles_of_groups(group))

    def visit(within: MenuGroup, title: str, depth: int) -> None:
        apart = _with_headings(within, depth)
        ids = set(map(id, apart))
        own = [member for member in within.members if id(member) not in ids]
        # A group's own pages stand where the first of them does.
        for child in sorted(within.members, key=lambda m: within is group and id(m) in ids):
            if not isinstance(child, MenuGroup) or id(child) not in ids:
                if child is own[0]:
                    found.setdefault(title, []).extend(MenuGroup(title, own).items)
                continue
            named = child.title if within is group else qualified(within.title, child.title)
            if within is not group and counts[within.title] > 1:  # as each product's "Guides"
                named = qualified(title, child.title)
            outermost = title.partition(": ")[0]
            if is_edition_name(outermost) and depth > 1 and not named.startswith(f"{outermost}: "):
                named = qualified(outermost, named)  # or an old version's would pass for today's
            visit(child, named, depth + 1)

    visit(group, loose, 0)
    # A few stray pages do not go ahead of where the site itself starts.
    if loose in found and found[loose][0] is not group.items[0] and not starts_loose:
        found[loose] = found.pop(loose)
    # Headings that differ only in case are one heading to a reader.
    merged: dict[str, IndexSection] = {}
    for title, items in found.items():
        merged.setdefault(title.casefold(), IndexSection(title, [])).items.extend(
            map(replace, items)
        )
    return sorted(merged.values(), key=lambda section: section.title == OPTIONAL)


def _with_headings(within: MenuGroup, depth: int) -> list[MenuGroup]:
    """The groups that get sections. Small ones do beside their larger neighbours, if few."""
    # A folder's one page may be its front page, whose title is all that the group has.
    real = [
        g
        for g in within.groups
        if g.items[1:] or not g.is_the_sites or g.title == OPTIONAL or g.title != g.items[0].title
    ]
    large = [g for g in real if len(g.items) >= _FEWEST or not g.is_the_sites]
    if depth == 0:
        return within.groups if large or real[1:] else real
    is_short = len(within.items) <= _SECTION_ENTRIES
    if not large or (is_short and (depth > 1 or len(large) < 2)):
        needed = [g for g in real if _needs_its_name(g) and len(g.items) < len(within.items)]
        return needed if len(needed) <= _MOST_SMALL else []
    return real if len(real) - len(large) <= _MOST_SMALL else large


def _needs_its_name(group: MenuGroup) -> bool:
    """Whether a menu's group says what its titles do not, as "Helm chart" over "Usage" does."""
    items, name = group.items, fold(group.title)
    is_unsaid = all(item.label and name not in fold(item.title) for item in items)
    is_terse = 2 * sum(len(item.title.split()) <= _TERSE for item in items) > len(items)
    is_vague = says_nothing(group.title) or is_generic(group.title)
    return len(items) > 1 and is_unsaid and is_terse and not is_vague


def _titles_of_groups(group: MenuGroup) -> list[str]:
    return [title for each in group.groups for title in (each.title, *_titles_of_groups(each))]


def section_lines(section: IndexSection) -> list[str]:
    entries = (entry_line(item.title, item.url, item.description) for item in section.items)
    return [f"## {escape(section.title)}", "", *entries]


def index_text(title: str, summary: str, sections: Sequence[IndexSection]) -> str:
    bodies = ("\n".join(section_lines(section)) for section in sections)
    return "\n\n".join([index_head(title, summary), *bodies]) + "\n"


class Layout:
    def __init__(
        self,
        tree: MenuGroup,
        style: Style,
        budget: int | None,
        tolerated: int,
        pages: Sequence[MenuItem],
    ) -> None:
        """With no `budget`, one file holds everything. `pages` are all that the site has.

        The root may pass the budget, up to `tolerated` tokens, where dividing it would save little.
        A budget that tolerates nothing is firm, and holds for the children as well.
        """
        self._tree, self._style = tree, style
        self._budget, self._tolerated = budget or sys.maxsize, tolerated
        self._divider = Divider(is_firm=not tolerated)
        self._taken: set[str] = set()
        self._folders = Counter(f for item in pages for f in _folders_above(item))
        self._names: set[str] = set()
        self._titles = set(_titles_of_groups(tree))
        self._places = {item.url: n for n, item in enumerate(tree.items)}

    def files(self, url: str, summary: str) -> dict[str, str]:
        """By URL, the root first."""
        self._taken, self._names = {url}, {self._style.site_name}
        return dict(self._files(self._tree, url, self._style.site_name, summary))

    def _files(
        self, group: MenuGroup, url: str, title: str, summary: str
    ) -> Iterator[tuple[str, str]]:
        is_root = group is self._tree
        loose = self._style.loose if is_root else self._heading(group)
        text = self._text(group, [], loose, title, summary)
        # A reader has chosen a child, so it is divided again only when it is very long.
        budget = self._budget if is_root or not self._tolerated else LONGEST_LIST
        moved: list[MenuGroup] = []
        if (tokens := count_tokens(text)) > budget:
            room = budget if is_root or not self._tolerated else budget // 2
            # An edit to the summary must not rearrange the index, so it counts only where it must.
            room -= 0 if self._tolerated else count_tokens(title + summary) + 40
            stays, parts = self._divider.divide(group, room, loose)
            is_progress = all(len(part.items) < len(group.items) for part in parts)
            pays = self._usual_cost(stays, parts) < _WORTH_A_HOP * self._divider.size(group)
            if is_progress and (tokens > self._tolerated or pays):
                group, moved = stays, parts
        children = [(child, self._address(child, url)) for child in moved]
        said = descriptions_of([(_headings(child), _titles(child)) for child in moved])
        links = [
            (child, MenuItem(child.title, at, notes))
            for (child, at), notes in zip(children, said, strict=True)
        ]
        yield url, self._text(group, links, loose, title, summary) if moved else text
        for child, at in children:
            name = qualified(self._style.site_name, child.title)
            name = f"{title}: {child.title}" if name in self._names else name
            self._names.add(name)
            yield from self._files(child, at, name, "")

    def _heading(self, child: MenuGroup) -> str:
        """Over a child's pages that are in none of its groups. Its title has the whole name."""
        if not child.is_the_sites:
            return child.title
        ends = (name for name in self._titles if f": {child.title}".endswith(f": {name}"))
        return max(ends, key=len, default=child.title.rpartition(": ")[2])

    def _text(
        self,
        group: MenuGroup,
        links: Sequence[tuple[MenuGroup, MenuItem]],
        loose: str,
        title: str,
        summary: str,
    ) -> str:
        """The link to a child stands where its pages would have, under their top group's name."""
        sections = sections_of(group, loose, starts_loose=group is not self._tree)
        firsts = {id(section): self._place(section.items[0]) for section in sections}
        for child, link in links:
            # A menu's label may have a colon of its own.
            starts = (name for name in self._titles if f"{link.title}: ".startswith(f"{name}: "))
            top = min(starts, key=len, default=link.title.partition(": ")[0])
            rest = link.title[len(top) + 2 :]
            named = (each for each in sections if each.title.casefold() == top.casefold())
            if (section := next(named, None)) is None:
                section, first = IndexSection(top, []), min(map(self._place, child.items))
                later = (
                    n
                    for n, each in enumerate(sections)
                    if each.title == OPTIONAL or (each.title != loose and firsts[id(each)] > first)
                )
                firsts[id(section)] = first
                sections.insert(next(later, len(sections)), section)
            section.items.append(replace(link, title=rest or top))
        self._style.polish(sections)
        return index_text(title, summary, sections)

    def _place(self, item: MenuItem) -> int:
        return self._places[item.url]

    def _usual_cost(self, stays: MenuGroup, moved: list[MenuGroup]) -> float:
        """What a reader pays for the entries that it reads, if every page is as much in demand."""
        size, entries = self._divider.size, sum(len(group.items) for group in (stays, *moved))
        return size(stays) + sum(_LINK + size(g) * len(g.items) / entries for g in moved)

    def _address(self, group: MenuGroup, parent: str) -> str:
        """An llms.txt covers all below it, so a group gets one only in a folder of its own."""
        items, beside = group.items, urls.folder_of(parent)
        shared = set.intersection(*(set(_folders_above(item)) for item in items))
        folder = max(shared, key=len, default="")
        is_own = folder.startswith(beside) and self._folders[folder] == len(items)
        url = folder + "llms.txt"
        if is_own and url not in self._taken and is_savable(path_below(beside, url)):
            self._taken.add(url)
            return url
        # A title in another script makes no file name, but its folder or its first page may.
        stems = [unquote(item.page.stem) for item in items if item.page]
        places = (shared_folder(some) for some in (stems, *([stem] for stem in stems)))
        is_latin = 2 * len(slug(group.title)) >= min(len(group.title), 30)
        name = group.title if is_latin else f"{next(filter(slug, places), '')} {group.title}"
        return child_url(beside, name, self._taken)


def _folders_above(item: MenuItem) -> list[str]:
    url = item.page.url.partition("?")[0] if item.page else ""
    return [url[: at + 1] for at, char in enumerate(url) if char == "/"]


def _headings(group: MenuGroup) -> list[str]:
    """Where they speak for most of its entries, and its title does not name them already."""
    groups = [each for each in group.groups if group.is_the_sites or each.title not in group.title]
    is_most = 2 * sum(len(each.items) for each in group.groups) >= len(group.items)
    own = _titles(MenuGroup(group.title, [m for m in group.members if isinstance(m, MenuItem)]))
    also = own[:_FEWEST] if 4 * len(own) > len(group.items) else []
    return [*(each.title for each in groups), *also] if is_most else []


def _titles(group: MenuGroup) -> list[str]:
    """Less that of its front page, which the link to it has already."""
    own = group.title.rpartition(": ")[2]
    titles = (without_number(item.title) for item in group.items)
    return [title for title in titles if title != own and not is_generic(title)]
