"""Which pages stay in an index that is too large, and which parts get files of their own.

A part is one of the site's own groups wherever it has any. Lists are cut where their names
change, and never into equal lengths, so that a new page seldom moves another.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import TypeVar

from fingerpost.formats.tokens import count_tokens
from fingerpost.generation.folder_names import borne_out
from fingerpost.generation.grouping import OPTIONAL, MenuGroup, MenuItem, qualified
from fingerpost.generation.labels import says_nothing
from fingerpost.generation.languages import is_our_heading
from fingerpost.generation.markup import entry_line
from fingerpost.generation.names import humanise

Member = MenuItem | MenuGroup
M = TypeVar("M", bound=Member)

#: Fewer entries than this get no file of their own.
_FEWEST = 6
_MOST_CHILDREN = 16
#: One entry in this many.
_A_FEW = 20
#: The most files that one list is cut into by the alphabet, unless the budget is firm.
_MOST_RANGES = 6
#: In tokens: the most that the link to a child costs, and the least that a child holds.
_LONG_LINK, _WORTH_A_FILE = 70, 150
#: In tokens. The parts of a group hold at least half of this, on average.
_A_USEFUL_FILE = 500
_NAMES_IN_A_TITLE, _LONGEST_TITLE = 4, 100
#: In tokens. A list that the site does not divide is cut by the alphabet only past this.
LONGEST_LIST = 8000


class Divider:
    def __init__(self, *, is_firm: bool) -> None:
        self._is_firm = is_firm
        self._sizes: dict[tuple[str, str], int] = {}

    def size(self, *members: Member) -> int:
        total = 0
        for item in MenuGroup("", list(members)).items:
            if (key := (item.url, item.title)) not in self._sizes:
                line = entry_line(item.title, item.url, item.description)
                self._sizes[key] = count_tokens(line) + 1
            total += self._sizes[key]
        return total

    def divide(self, group: MenuGroup, room: int, loose: str) -> tuple[MenuGroup, list[MenuGroup]]:
        """What stays, and the parts that move out. `loose` names the pages in no group."""
        most = max(2, min(_MOST_CHILDREN, room // _LONG_LINK)) if self._is_firm else _MOST_CHILDREN
        kept, groups = self._sorted_out(group, room, loose)
        parts = self._opened(groups, room, most)
        # Each part's own size decides, so that a new page in one part does not move another.
        moved = list(filter(self._is_worth_a_file, parts))
        small = _without(parts, moved)
        left = self.size(*kept, *small) + _LONG_LINK * len(moved)
        # Small groups read better where they are than in files that they have to share.
        is_too_much = left > room if self._is_firm else self.size(*small) > LONGEST_LIST // 2
        if len(moved) > most or is_too_much:
            return MenuGroup(group.title, kept), self._packed(parts, room, most)
        places = {id(item): place for place, item in enumerate(group.items)}
        stays = sorted(
            [*kept, *_strays_together(small)],
            key=lambda member: min(places[id(item)] for item in MenuGroup("", [member]).items),
        )
        return MenuGroup(group.title, stays), _without(parts, small)

    def _is_worth_a_file(self, part: MenuGroup) -> bool:
        is_large = len(part.items) >= _FEWEST and self.size(part) > _WORTH_A_FILE
        # A number names nothing, unless it is the year of a blog's posts.
        return is_large and not re.fullmatch(r"\d{1,3}", part.title)

    def _sorted_out(
        self, group: MenuGroup, room: int, loose: str
    ) -> tuple[list[Member], list[MenuGroup]]:
        """What stays in any case, and the groups that may move."""
        groups = (inner := _unwrapped(group)).groups
        own = _without(inner.members, groups)
        if inner is not group and own and groups and says_nothing(loose):
            own, groups = [], [MenuGroup(inner.title, own), *groups]
        # A file called "Pages" would hide them, so they stay for as long as they can.
        most = LONGEST_LIST if says_nothing(loose) else room / 2
        if self.size(*own) > (room / 4 if self._is_firm else most):
            home = [item for item in own[:1] if _stem(item) == ""]
            own, groups = home, [MenuGroup(loose, own[len(home) :]), *groups]
        # The links to other editions are there, and a reader looks for them in the root.
        for optional in (g for g in groups if g.title == OPTIONAL or is_our_heading(g.title)):
            is_long = self.size(optional) > room / 3
            if not (is_long and self._is_firm):
                own, groups = [*own, optional], _without(groups, [optional])
        return own, groups

    def _opened(self, groups: list[MenuGroup], room: int, most: int) -> list[MenuGroup]:
        """A group too large for one file sends its own parts, which saves a reader a step."""
        parts, tried = list(groups), list[MenuGroup]()
        while large := [part for part in _without(parts, tried) if self.size(part) > room]:
            tried.append(part := max(large, key=self.size))
            free = most + 1 - sum(len(each.items) >= _FEWEST for each in parts)
            # It doubles with the size, and so is seldom changed by one page.
            filled = 1 << (self.size(part) // _A_USEFUL_FILE).bit_length()
            allowed = min(free if len(large) == 1 else (free + 2) // 2, filled)
            if allowed > 1 and len(pieces := self._pieces(part, room, allowed)) > 1:
                at = next(n for n, each in enumerate(parts) if each is part)
                parts[at : at + 1] = pieces
                tried += (piece for piece in pieces if not (piece.is_the_sites and self._is_firm))
        return parts

    def _pieces(self, group: MenuGroup, room: int, allowed: int) -> list[MenuGroup]:
        """By its groups, else by its addresses, else by the alphabet."""
        inner = _unwrapped(group)
        for found in (inner, _by(_folder, inner), _by(namespace_of, inner)):
            named = [each for each in found.groups if len(each.items) >= _FEWEST]
            largest = sorted(named, key=self.size, reverse=True)[: allowed - 1]
            is_enough = self.size(*_without(found.members, largest)) <= LONGEST_LIST
            if len(named) > allowed and is_enough and not self._is_firm:
                named = _without(named, _without(named, largest))
            elif self.size(*_without(found.members, named)) > self._longest_list(room):
                named = [each for each in found.groups if len(each.items) > 1]
            rest = MenuGroup(group.title, _without(found.members, named))
            if not named or (len(named) == 1 and len(rest.items) < _FEWEST):
                continue
            is_cut = self.size(rest) > self._longest_list(room) and allowed > 3
            rests = self.ranges(rest, room, allowed // 2) if is_cut else [rest] * bool(rest.items)
            if has_rest := len(rests) == 1 and self._is_worth_a_file(rest):
                rests = [replace(rest, is_the_sites=False)]
            most = max(1, allowed - len(rests))
            # One file under the site's own name is better than several under names of ours.
            may_stay = not self._is_firm and self.size(group) <= LONGEST_LIST
            if may_stay and (has_rest or len(named) > most):
                return [group]
            if len(named) > most:
                named = self._packed(named, room // 3, most)
            return [*rests, *(_under(group.title, each) for each in named)]
        is_long = self.size(group) > self._longest_list(room)
        return self.ranges(group, room, allowed) if is_long else [group]

    def _longest_list(self, room: int) -> int:
        return room if self._is_firm else LONGEST_LIST

    def ranges(self, group: MenuGroup, room: int, allowed: int) -> list[MenuGroup]:
        """Named as the volumes of a dictionary are: "Reference: A–F"."""
        titles = list(map(_headword, group.items))
        shared = re.sub(r"[^\W_]*$", "", _shared_start(titles))

        def key(item: MenuItem) -> str:
            return _alphabetical(_headword(item).removeprefix(shared))

        items = sorted(group.items, key=lambda item: (key(item), item.url))
        most = allowed if self._is_firm else min(allowed, _MOST_RANGES)

        def runs_within(capacity: int) -> list[list[MenuItem]]:
            letters = [MenuGroup("", [*run]) for run in self._by_letter(items, key, capacity)]
            return [MenuGroup("", [*run]).items for run in self._runs(letters, capacity)]

        runs = _few_enough(
            runs_within, room if self._is_firm else max(room, LONGEST_LIST // 4), max(2, most)
        )
        words = [[_headword(item).removeprefix(shared) for item in run] for run in runs]
        spans = list(map(_span, words))
        edges = [word for span in spans for word in (span[0], span[-1])]
        marks = [_mark(edges, n) for n in range(len(edges))]
        names = ("–".join(dict.fromkeys(marks[2 * n : 2 * n + 2])) for n in range(len(runs)))
        more = (", …" * (len(span) < len(run)) for span, run in zip(spans, runs, strict=True))
        return [
            MenuGroup(f"{group.title}: {shared}{name}{rest}", [*run], is_the_sites=False)
            for name, rest, run in zip(names, more, runs, strict=True)
        ]

    def _by_letter(
        self, items: list[MenuItem], key: Callable[[MenuItem], str], capacity: int, depth: int = 1
    ) -> Iterator[list[MenuItem]]:
        """Entries that start alike, by as few letters as make each lot fit a file."""
        for start, alike in groupby(items, key=lambda item: key(item)[:depth]):
            if self.size(*(lot := list(alike))) <= capacity:
                yield lot
            elif len(start) < depth:  # their whole titles are the same
                yield from ([item] for item in lot)
            else:
                further = len(_shared_start([key(lot[0]), key(lot[-1])])) + 1
                yield from self._by_letter(lot, key, capacity, further)

    def _packed(self, groups: list[MenuGroup], room: int, most: int) -> list[MenuGroup]:
        """Neighbours share a file, so that there are no more than `most`."""
        runs = _few_enough(lambda capacity: self._runs(groups, capacity), room, most)
        return [run[0] if len(run) == 1 else _joined(run) for run in runs]

    def _runs(self, groups: Sequence[MenuGroup], capacity: int) -> list[list[MenuGroup]]:
        runs: list[list[MenuGroup]] = []
        filled = 0
        for group in groups:
            if not runs or filled + self.size(group) > capacity:
                runs.append([])
                filled = 0
            runs[-1].append(group)
            filled += self.size(group)
        return runs


def _strays_together(parts: Sequence[MenuGroup]) -> list[MenuGroup]:
    """A part of one entry gets no heading of its own, so it goes under that of its whole group."""
    found: dict[object, MenuGroup] = {}
    for part in parts:
        top, is_a_piece, _ = part.title.partition(": ")
        if is_a_piece and len(part.items) < 2:
            found.setdefault(top, MenuGroup(top, is_the_sites=False)).members.extend(part.items)
        else:
            found[id(part)] = part
    return list(found.values())


def _few_enough(cut: Callable[[int], list[list[M]]], capacity: int, most: int) -> list[list[M]]:
    """The capacity grows in large steps, so that it is the same after a small change."""
    while len(runs := cut(capacity)) > most:
        capacity += 1 + capacity // 2
    return runs


def _without(members: Sequence[M], gone: Sequence[Member]) -> list[M]:
    ids = set(map(id, gone))
    return [member for member in members if id(member) not in ids]


def _unwrapped(group: MenuGroup) -> MenuGroup:
    """A group with nothing but one group in it is that group."""
    while len(group.members) == 1 and group.groups:
        group = group.groups[0]
    return group


def _under(title: str, group: MenuGroup) -> MenuGroup:
    """Of a long line of names, the first and the last two say enough."""
    above = title.split(": ")
    ends = ": ".join(dict.fromkeys([above[0], above[-1]]))
    return replace(group, title=qualified(ends, group.title))


def _joined(run: Sequence[MenuGroup]) -> MenuGroup:
    names = [group.title for group in run[:_NAMES_IN_A_TITLE]]
    while len(names) > 1 and len(", ".join(names)) > _LONGEST_TITLE:
        names.pop()
    title = ", ".join(names + ["…"] * (len(run) > len(names)))
    return MenuGroup(title, [*run], is_the_sites=False)


def _by(key: Callable[[str], str], group: MenuGroup) -> MenuGroup:
    """Its entries, grouped by what the part of their paths that differs says."""
    stems = [_stem(item) or "" for item in group.items]
    # A few pages, such as a reference's front pages, may lie above the folder of all the others.
    ordered, few = sorted(stems), len(stems) // _A_FEW
    start = re.sub(r"[^/.]*$", "", _shared_start(ordered[few : len(ordered) - few]))
    shared = len(start)
    lots: dict[str, list[Member]] = defaultdict(list)
    for item, stem in zip(group.items, stems, strict=True):
        below = stem[shared:] if stem.startswith(start) else ""
        lots[key(stem if key is namespace_of else below)].append(item)
    # Where most names have no namespace, `Queue.Builder` is a class within a class.
    if key is namespace_of and 2 * len(lots[""]) > len(stems):
        return MenuGroup(group.title, [*group.items])
    groups = [MenuGroup(name, members) for name, members in lots.items() if name]
    for each in groups if key is _folder else ():
        each.title = borne_out(each.title, [item.title for item in each.items]) or each.title
    return MenuGroup(group.title, [*lots[""], *groups])


def _folder(path: str) -> str:
    name = humanise(path.partition("/")[0]) if "/" in path else ""
    return "" if says_nothing(name) else name


def namespace_of(path: str) -> str:
    """`acme.queue` of `/api/acme.queue.Worker`. A number, as in `v1.2`, is none."""
    found = re.fullmatch(r"(\w+(?:\.[^\W\d]\w*)?)(?:\.[^\W\d][^/]*)", path.rpartition("/")[2])
    return found[1] if found else ""


def _shared_start(texts: Sequence[str]) -> str:
    first, last = min(texts), max(texts)
    same = takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))
    return first[: len(list(same))]


def _stem(member: Member) -> str | None:
    return member.page.stem if isinstance(member, MenuItem) and member.page else None


def _headword(item: MenuItem) -> str:
    """The menu has "Worker" where the title has "Class Worker"."""
    return item.label if item.label and item.title.endswith(item.label) else item.title


def _alphabetical(title: str) -> str:
    """With `2.9` ahead of `2.10`, and marks such as a leading emoji aside."""
    plain = re.sub(r"^\W+", "", title.casefold()) or title
    return re.sub(r"\d+", lambda number: number[0].zfill(12), plain)


def _span(words: list[str]) -> list[str]:
    """Numbered titles with a few others after them go by their numbers: "290–A" is no range."""
    numbered = list(takewhile(lambda word: word[:1].isdigit(), words))
    return numbered if 2 * len(numbered) > len(words) else words


def _mark(edges: list[str], at: int) -> str:
    """As little of a range's first or last title as tells it from the range next to it."""
    plain = [re.sub(r"^\W+", "", edge) or edge for edge in edges]
    beside = at + (1 if at % 2 else -1)
    other = plain[beside] if 0 <= beside < len(plain) else ""
    length = len(_shared_start([plain[at].casefold(), other.casefold()])) + 1
    number = re.match(r"[\d.]*\d", plain[at][length - 1 :])
    mark = plain[at][: length - 1 + (len(number[0]) if number else 1)]
    return mark[:1].upper() + mark[1:40]
