"""Make one file's entries read differently, in as few words as will do it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from fingerpost.core.generators.names import STORAGE_FOLDER
from fingerpost.formats.passages import fold
from fingerpost.generation.folders import parent_of
from fingerpost.generation.grouping import OPTIONAL, MenuItem
from fingerpost.generation.labels import is_generic, is_of_the_whole
from fingerpost.generation.languages import headings_in
from fingerpost.generation.layout import IndexSection
from fingerpost.generation.names import NAME_WORDS, humanise, is_a_direction
from fingerpost.generation.titles import Titles
from fingerpost.site.editions import FOLDER_NAMES

#: A number or a code, such as `E1042`, which says nothing to one who does not know it.
_OPAQUE = re.compile(r"[\W\d_]*|[A-Z]{1,4}[-_ ]?\d{3,}")
#: Past this share of described neighbours, a reader passes over a bare title.
_MOSTLY = 0.7


def distinguish(sections: list[IndexSection], titles: Titles) -> None:
    """By another of a page's names, then by its group, then by its path and a description."""
    items = [item for section in sections for item in section.items if item.page]
    taken = {item.title.casefold() for item in items}
    for item in _alike(items):
        names = titles.options(item.page, item.label) if item.page else []
        fuller = (name for name in names if _says_more(name, item.title, titles.name))
        item.title = next((name for name in fuller if name.casefold() not in taken), item.title)
        taken.add(item.title.casefold())
    for section in sections:
        for same in _sets_alike(section.items):
            if _are_tabs(same) and same[0].title not in section.title:
                _name_as_tabs(same)
            else:
                _name_by_label(same, taken)
    sizes = Counter(item.trail[:n] for item in items for n in range(len(item.trail) + 1))
    repeated = set(map(id, _alike(items)))
    for section in sections:
        for same in _sets_alike(section.items):
            _name_by_folder(same)
        # A group that all of them are in tells none from another.
        apart = (same for same in _sets_alike(section.items) if len({*map(_group_of, same)}) > 1)
        confusable = {id(item) for same in apart for item in same}
        for item in (item for item in section.items if item.page and item.page is not titles.home):
            group = _group_of(item)
            is_vague = is_generic(item.title) and (
                id(item) in repeated or group not in section.title
            )
            # A group of one page that has no heading of its own still says what that page is of.
            is_lone = sizes[item.trail] == 1 and item.trail[-1:] == (group,)
            is_vague |= is_lone and id(item) in repeated and group not in section.title + item.title
            if group and (is_vague or (id(item) in confusable and group not in section.title)):
                item.title = f"{group}: {item.title}"
        opaque = [item for item in section.items if _OPAQUE.fullmatch(item.title)]
        for item in (*opaque, *_alike(section.items)):
            describe(item, titles)
    _even_out(sections, titles)
    _name_home_section(sections, titles)
    for section in sections:
        for alike in _sets_alike(section.items):
            same = [item for item in alike if item.page is None or item.page is not titles.home]
            for item, mark in zip(same, _shortened(_marks(same), same), strict=True):
                if mark and mark.casefold() != item.title.casefold():
                    item.title += f" ({mark})"


def _marks(same: list[MenuItem]) -> Sequence[str]:
    """The last part of their paths in which all differ, or else those that they do not share."""
    paths = [unquote(item.page.stem if item.page else item.url).split("/") for item in same]
    if len({*map(tuple, paths)}) < len(paths):  # they differ in a query or an ending
        return [unquote(item.page.path if item.page else item.url) for item in same]
    levels = zip(*map(reversed, paths), strict=False)
    shared = set(paths[0]).intersection(*paths) if len(paths) > 1 else {""}
    rest = ["/".join(part for part in path if part not in shared) for path in paths]
    return next((level for level in levels if len({*level} - {""}) == len(same)), rest)


def _shortened(marks: Sequence[str], same: list[MenuItem]) -> Sequence[str]:
    """Less the title's own words at either end. A folder's front page needs none beside its own."""
    words = "|".join(NAME_WORDS.findall(same[0].title)) if same else ""
    ends = re.compile(rf"^(?:(?:{words})[-_.])+|(?:[-_.](?:{words}))+$", re.I)
    stems = [item.page.stem if item.page else item.url for item in same]
    short = [
        "" if any(other.startswith(f"{stem}/") for other in stems) else ends.sub("", mark)
        for stem, mark in zip(stems, marks, strict=True)
    ]
    return short if len(set(short)) == len(short) else marks


def _name_home_section(sections: list[IndexSection], titles: Titles) -> None:
    """Over the home page alone, "Pages" would say that there are no others."""
    loose, _, overview = headings_in(titles.language)
    if len(sections) > 1 and all(each.title.casefold() != overview.casefold() for each in sections):
        for n, section in enumerate(sections):
            if section.title == loose and [item.page for item in section.items] == [titles.home]:
                sections[n] = IndexSection(overview, section.items)


def _says_more(name: str, title: str, site_name: str) -> bool:
    """The site's name, which a `<title>` adds, tells no page from another."""
    is_fuller = fold(title) in fold(name) and not name.endswith(".")  # a card's name and blurb
    return is_fuller and fold(site_name) not in fold(name).replace(fold(title), "")


def _are_tabs(same: list[MenuItem]) -> bool:
    """Whether all lie right below the first, and have labels of their own."""
    top, *rest = same
    parents = {parent_of(item.page.stem) if item.page else "" for item in rest}
    labels = {fold(item.label) for item in rest} - {"", fold(top.title)}
    return top.page is not None and parents == {top.page.stem} - {""} and len(labels) == len(rest)


def _name_as_tabs(same: list[MenuItem]) -> None:
    """A tab's label, such as "API", does not say whose it is."""
    for item in same[1:]:
        is_whole = fold(item.title) in fold(item.label)
        item.title = item.label if is_whole else f"{item.title}: {item.label}"


def _name_by_label(same: list[MenuItem], taken: set[str]) -> None:
    """Where the menu tells apart pages of one title."""
    labels = [(item.label or item.title).casefold() for item in same]
    if len(set(labels)) == len(same):
        for item, label in zip(same, labels, strict=True):
            is_vague = is_generic(label) or is_of_the_whole(label) or label.startswith("/")
            if label not in taken and not (is_vague or is_a_direction(label)):
                item.title = item.label or item.title
                taken.add(label)


def _name_by_folder(same: list[MenuItem]) -> None:
    """Where pages of one group and title differ in a folder, as `js/client` and `lua/client`."""
    paths = [item.page.stem.split("/")[:-1] for item in same if item.page]
    if len(paths) == len(same) and len({item.trail for item in same}) == 1:
        levels = zip(*map(reversed, paths), strict=False)
        apart = (level for level in levels if len({*map(fold, level)} - {""}) == len(same))
        # Paths of unequal length would set a folder against one that all of them are in.
        shared = set(paths[0]).intersection(*paths)
        names = next((level for level in apart if shared.isdisjoint(level)), ())
        for item, name in zip(same, names, strict=False):
            item.title = f"{humanise(name)}: {item.title}"


def _alike(items: Iterable[MenuItem]) -> list[MenuItem]:
    return [item for same in _sets_alike(items) for item in same]


def _sets_alike(items: Iterable[MenuItem]) -> list[list[MenuItem]]:
    by_reading: dict[str, list[MenuItem]] = defaultdict(list)
    for item in items:
        by_reading[item.title.casefold()].append(item)
    return [same for same in by_reading.values() if len(same) > 1]


def _group_of(item: MenuItem) -> str:
    """The nearest name above an entry that is not its own."""
    folders = item.page.stem.split("/")[1:] if item.page else []
    folders = [name for name in folders[:-1] if not _is_of_the_whole(name)] + folders[-1:]
    if item.trail[-1:] == (item.title,) and not is_generic(item.title):
        folders = []  # they only spell its group's name, perhaps in another language
    names = [*reversed(item.trail), *map(humanise, reversed(folders[:-1]))]
    if item.trail in ((), (OPTIONAL,)) and folders:
        adds = re.search(r"[^\W\d]{3}", fold(folders[-1]).replace(fold(item.title), ""))
        is_numbered = fold(item.title) in fold(folders[-1]) and not adds  # `ch01-introduction`
        names.insert(0, humanise(folders[-1]) if is_generic(item.title) and not is_numbered else "")
    # A menu shows a group of one page as a mere link, which is named as the page's address is.
    if is_generic(item.title) and folders and fold(item.label).endswith(fold(folders[-1])):
        names.insert(0, item.label)
    telling = (n for n in names if not (is_generic(n) or is_of_the_whole(n) or n == OPTIONAL))
    return next((name for name in telling if fold(name) not in ("", fold(item.title))), "")


def _is_of_the_whole(folder: str) -> bool:
    """A language's folder, a version's, or one that is just for the docs."""
    patterns = (STORAGE_FOLDER, *FOLDER_NAMES.values())
    return is_of_the_whole(folder) or any(pattern.fullmatch(folder) for pattern in patterns)


def describe(item: MenuItem, titles: Titles) -> None:
    """In a sentence of the page's own, or not at all: its headings may be a widget's.

    An optional page, which may be a leftover, gets none.
    """
    if item.page and not item.description and item.trail != (OPTIONAL,):
        is_home = item.page is titles.home
        item.description = titles.summary if is_home else titles.description(item.page)


def _even_out(sections: list[IndexSection], titles: Titles) -> None:
    """Where most of an entry's neighbours have a description, it gets one too."""
    everyone = [item for section in sections for item in section.items]
    for section in sorted(sections, key=lambda section: len(section.items) == 1):
        around = section.items if len(section.items) > 1 else everyone
        described = sum(bool(item.description) for item in around)
        if described and described >= _MOSTLY * (len(around) - 1):
            for item in section.items:
                describe(item, titles)
