"""An index's entries, and the tree that their groups make."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from fingerpost.formats.passages import fold
from fingerpost.generation.labels import is_generic, is_home_name, says_nothing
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


def in_menu_order(tree: MenuGroup, rest: str) -> MenuGroup:
    """Pages in no group keep their places among the groups.

    Those ahead of the first group stay as they are. A later one gets a heading with its own name,
    as a chapter of one page would, unless it is in no menu or in a long row: those go under `rest`.
    """
    members: list[MenuItem | MenuGroup] = []
    others = MenuGroup(rest, is_the_sites=False)
    taken = {rest.casefold(), *(group.title.casefold() for group in tree.groups)}
    is_later = False
    listed = (member for member in tree.members if member.title != OPTIONAL)
    rows = [list(run) for _, run in groupby(listed, lambda m: isinstance(m, MenuGroup))]
    for row in rows:
        is_later |= isinstance(row[0], MenuGroup)
        most = _A_LAST_ROW if row is rows[-1] else _A_ROW
        shown = sum(isinstance(member, MenuItem) and bool(member.label) for member in row)
        for member in row:
            if isinstance(member, MenuGroup) or not is_later:
                members.append(member)
            elif (name := _heading_for(member)) and name.casefold() not in taken and shown <= most:
                taken.add(name.casefold())
                members.append(MenuGroup(name, [member], is_the_sites=False))
            else:
                is_first = shown > most and all(each is not others for each in members)
                members += [others] * is_first
                others.members.append(member)
    if others.members and all(each is not others for each in members):
        members.append(others)
    if len(others.members) > _MOST_OTHERS:  # too many to keep in a root that must be divided
        members = [*(member for member in members if member is not others), *others.members]
    return MenuGroup(tree.title, [*members, *(m for m in tree.members if m.title == OPTIONAL)])


def _heading_for(item: MenuItem) -> str:
    is_fit = len(item.label) <= _LONGEST_HEADING and not is_generic(item.label)
    return item.label if is_fit and not (says_nothing(item.label) or "/" in item.label[:1]) else ""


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
