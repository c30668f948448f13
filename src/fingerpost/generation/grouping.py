"""An index's entries, and the tree that their groups make."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from fingerpost.formats.passages import fold
from fingerpost.generation.labels import (
    is_contents,
    is_edition_name,
    is_generic,
    is_home_name,
    says_nothing,
)
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.pages import Page

#: The proposal's name for the section of links that a reader may skip.
OPTIONAL = "Optional"

#: In pages.
_A_ROW, _A_LAST_ROW, _MOST_OTHERS = 4, 2, 40
_LONGEST_HEADING = 60
_AFTER_A_NAME = re.compile(
    r"( v?\d[\w.+-]*)?"
    r"( (docs|manual|do[ck]umenta(tion|ción|ção|zione)|документация|ドキュメント|文[档檔]|문서))?$",
    re.I,
)

Trail = tuple[str, ...]


@dataclass(slots=True)
class MenuItem:
    title: str
    url: str
    description: str = ""
    page: Page | None = None
    #: What the site's menu calls it.
    label: str = ""
    trail: Trail = ()


@dataclass(slots=True)
class MenuGroup:
    title: str
    #: In the site's own order.
    members: list["MenuItem | MenuGroup"] = field(default_factory=list)
    #: False for one that was made only to fill a file.
    is_the_sites: bool = True

    @property
    def items(self) -> list[MenuItem]:
        """Those of its groups too."""
        return [
            item for m in self.members for item in (m.items if isinstance(m, MenuGroup) else [m])
        ]

    @property
    def groups(self) -> list["MenuGroup"]:
        return [member for member in self.members if isinstance(member, MenuGroup)]


def tree_of(items: Sequence[MenuItem], title: str) -> MenuGroup:
    groups: dict[Trail, MenuGroup] = {(): MenuGroup(title)}
    for item in items:
        for depth in range(1, len(item.trail) + 1):
            if (trail := item.trail[:depth]) not in groups:
                groups[trail] = MenuGroup(trail[-1])
                groups[trail[:-1]].members.append(groups[trail])
        groups[item.trail].members.append(item)
    for group in (group for trail, group in reversed(groups.items()) if trail):
        # As `Reference > acme > client > …`, where only the last level divides anything.
        if len(only := group.groups) == 1 and only[0].groups and len(group.members) <= 3:
            at = next(n for n, member in enumerate(group.members) if member is only[0])
            group.members[at : at + 1] = only[0].members
    return groups[()]


def in_menu_order(tree: MenuGroup, headings: tuple[str, str, str]) -> MenuGroup:
    """Pages in no group keep their places among the groups, or else all stand together.

    Those ahead of the first group stay as they are. Later ones get headings with their own names,
    as chapters of one page would, unless the menu has a long row of them. Those in no menu go last.
    """
    loose, rest, overview = headings
    listed = [member for member in tree.members if member.title != OPTIONAL]
    optional = [member for member in tree.members if member.title == OPTIONAL]
    first = list(takewhile(lambda member: isinstance(member, MenuItem), listed))
    later = listed[len(first) :]
    taken = {name.casefold() for name in (loose, rest, *(group.title for group in tree.groups))}
    if not _has_a_long_row(later):
        later = [_as_a_chapter(member, taken) for member in later]
    groups = [member for member in later if isinstance(member, MenuGroup)]
    shown = [member for member in later if isinstance(member, MenuItem) and member.label]
    others = [member for member in later if isinstance(member, MenuItem) and not member.label]
    members: list[MenuItem | MenuGroup] = [*first, *shown, *groups]
    # The home page alone is no reason to put the menu's later pages ahead of its groups.
    if 0 < len(shown) <= _MOST_OTHERS and len(first) < 2 and overview.casefold() not in taken:
        ahead = takewhile(lambda member: member is not shown[0], later)
        at = sum(isinstance(member, MenuGroup) for member in ahead)
        members = [*_ours(overview, first), *groups[:at], *_ours(loose, shown), *groups[at:]]
    # Too many could not stay in a root that must be divided.
    members += others if len(others) > _MOST_OTHERS else _ours(rest, others)
    return MenuGroup(tree.title, [*members, *optional])


def _ours(heading: str, members: Sequence[MenuItem | MenuGroup]) -> list[MenuGroup]:
    return [MenuGroup(heading, [*members], is_the_sites=False)] if members else []


def _has_a_long_row(members: Sequence[MenuItem | MenuGroup]) -> bool:
    """Of pages that a menu shows one after another, in no group."""
    rows = [
        sum(isinstance(member, MenuItem) and bool(member.label) for member in row)
        for _, row in groupby(members, lambda member: isinstance(member, MenuGroup))
    ]
    return bool(rows) and (max(rows) > _A_ROW or rows[-1] > _A_LAST_ROW)


def _as_a_chapter(member: MenuItem | MenuGroup, taken: set[str]) -> MenuItem | MenuGroup:
    """Under its label in the menu, if that is fit for a heading."""
    name = member.label if isinstance(member, MenuItem) else ""
    if is_edition_name(name):  # "1.2" would read as that version's docs
        name = "" if is_edition_name(member.title) else member.title
    is_vague = says_nothing(name) or is_generic(name) or is_contents(name) or name.startswith("/")
    if is_vague or len(name) > _LONGEST_HEADING or name.casefold() in taken:
        return member
    taken.add(name.casefold())
    return MenuGroup(name, [member], is_the_sites=False)


def names_no_part(name: str, site_name: str) -> bool:
    """The site's own name and that of its home page would stand for all of it."""
    return (
        is_home_name(name)
        or fold(name) == "main"
        or (bare_name(name) == bare_name(site_name) != "")
    )


def shared_folder(stems: Sequence[str]) -> str:
    """The name of the deepest folder with nearly all of these pages, or else with most of them."""
    paths = [tuple(stem.split("/")) for stem in stems]
    counts = Counter(path[: n + 1] for path in paths for n in range(len(path)))
    own = [folder for folder, count in counts.items() if 2 * count > len(paths)]
    own.sort(key=lambda folder: (5 * counts[folder] < 4 * len(paths), -len(folder)))
    names = (name for *_, name in own if not (says_nothing(name) or is_generic(name)))
    editions = FOLDER_NAMES.values()
    return next((name for name in names if not any(e.fullmatch(name) for e in editions)), "")


def bare_name(name: str) -> str:
    """A site's name, less its version and a word such as `documentation`."""
    return fold(_AFTER_A_NAME.sub("", name))


def qualified(above: str, name: str) -> str:
    """A name after those above it, less the last of them where it opens with that itself."""
    outer, colon, last = above.rpartition(": ")
    repeats = re.match(rf"{re.escape(last)}(?!\w)", name, re.I)
    return f"{outer}{colon}{name}" if repeats else f"{above}: {name}"


def common_start(trails: Sequence[Trail]) -> Trail:
    levels = zip(*trails, strict=False)
    same = next((n for n, labels in enumerate(levels) if len(set(labels)) > 1), None)
    return min(trails, key=len, default=())[:same]
