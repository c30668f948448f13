"""The parts that an owner's list may be divided into, each under a name that is true of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from fingerpost.core import urls
from fingerpost.core.responses import Kind
from fingerpost.formats.llms_txt import Entry, IndexHeading, LlmsTxt, Section
from fingerpost.formats.tokens import count_tokens
from fingerpost.generation.dividing import LONGEST_LIST, Divider, namespace_of
from fingerpost.generation.edits.draft import (
    IndexDraft,
    Lines,
    listings,
    page_of,
)
from fingerpost.generation.folder_names import borne_out, is_usual
from fingerpost.generation.grouping import (
    OPTIONAL,
    MenuGroup,
    MenuItem,
    Trail,
    names_no_part,
    qualified,
)
from fingerpost.generation.index import MOST_BUDGET, page_items
from fingerpost.generation.labels import says_nothing
from fingerpost.generation.languages import language_name
from fingerpost.generation.layout import Style
from fingerpost.generation.names import humanise
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: A hop costs a real agent a turn and a chance to go wrong, neither of which `shortest` prices.
#: So an owner's file is divided only past this many tokens.
SPLIT_PAST = 4000
NEARLY_ALL = 0.9
FEWEST_TO_MOVE = 3
#: Fewer entries than this move out only where their descriptions are long.
A_FILE_OF_ITS_OWN = 6
_CONTENTS = re.compile(r"(table of )?contents", re.I)
_MOST_RANGES = 16
#: What is left of a divided list stays where it is, up to this many entries.
_LEFT = 12
#: The levels by which a list may be divided: two of subheadings, two of the menu, folders,
#: and last namespaces.
_MENU, _FOLDERS, _LEVELS = 2, 4, 12


@dataclass(frozen=True, slots=True)
class Block:
    """A top-level entry, with all that is nested in it."""

    entry: Entry
    last: int
    text: str
    tokens: int
    #: The subheadings that it stands under, outermost first.
    headings: tuple[IndexHeading, ...]
    #: The last of them as written: it may be a link.
    heading_source: str
    #: The groups above its page in the site's menu.
    trail: Trail
    #: For each of those, how many of its pages the whole index lists.
    listed_of: tuple[int, ...]
    #: Its title or, where a builder left markup in that, its page's.
    name: str
    #: The language folder in its address, where the index lists several.
    language: str

    @property
    def heading(self) -> IndexHeading | None:
        return self.headings[-1] if self.headings else None


def is_no_part(title: str, style: Style) -> bool:
    """Entries move only behind a name that tells a reader to look for them there."""
    is_bare = title.casefold() == OPTIONAL.casefold() or title.isdigit()
    return is_bare or says_nothing(title) or names_no_part(title, style.site_name)


def blocks_of(
    site: Site, index: LlmsTxt, section: Section, lines: Lines, draft: IndexDraft, is_family: bool
) -> list[Block]:
    inside = {id(entry) for entry in section.entries}
    headings = [h for h in index.headings if section.line - is_family < h.line <= section.end_line]
    items = site.derive("items", lambda: {i.page: i for i in page_items(site) if i.page})
    sizes = site.derive(("listed by group", index.text), lambda: _by_group(site, index, items))
    blocks = []
    for entry in listings(index):
        # The ways to other indexes and to the bundle are what a short root is for.
        url = entry.link.url if entry.link else ""
        stays = url in draft.texts or kind_by_name(url) in (Kind.INDEX, Kind.BUNDLE)
        if id(entry) in inside and entry.depth == 1 and not stays:
            last = lines.block_end(entry)
            text = lines.between(entry.line, last)
            above: tuple[IndexHeading, ...] = ()
            for heading in (h for h in headings if h.line < entry.line):
                above = (*(h for h in above if h.level < heading.level), heading)
            source = lines.source[above[-1].line - 1].lstrip("# ") if above else ""
            item = items.get(page) if (page := page_of(site, entry)) else None
            trail = item.trail if item else ()
            is_unfit = not entry.title.strip() or re.search(r"[\]}]\{|\{\{", entry.title)
            name = item.title if item and is_unfit else entry.title
            folders = urls.path_of(url).split("/")[:-1]
            language = next(filter(FOLDER_NAMES["language"].fullmatch, folders), "")
            tokens, of = count_tokens(text), tuple(sizes[trail[: n + 1]] for n in range(len(trail)))
            blocks.append(
                Block(entry, last, text, tokens, above, source, trail, of, name, language)
            )
    # One folder named `it` or `id` among others shows no language. Pages that recur in two do.
    paths = {(b.language, "/".join(n for n in path_of(b) if n != b.language)) for b in blocks}
    times = Counter(path for language, path in paths if language)
    is_mixed = sum(count > 1 for count in times.values()) >= FEWEST_TO_MOVE
    return blocks if is_mixed else [replace(block, language="") for block in blocks]


def _by_group(site: Site, index: LlmsTxt, items: Mapping[Page, MenuItem]) -> Counter[Trail]:
    pages = filter(None, {page_of(site, entry) for entry in listings(index)})
    trails = (items[page].trail for page in pages if page in items)
    return Counter(trail[: n + 1] for trail in trails for n in range(len(trail)))


def parts_of(
    title: str,
    blocks: Sequence[Block],
    most: int,
    style: Style,
    depth: int = 0,
) -> list[tuple[str, list[Block]]]:
    """One part if it has at most `most` tokens; else by heading or menu.

    Folders give names that nobody chose, so they divide only a list that is very long or in
    several languages. Many entries in no group are a part too.
    """
    tokens = sum(block.tokens for block in blocks)
    if title == OPTIONAL and (aside := _set_aside(blocks)):
        return aside
    if tokens <= most and not is_no_part(title, style):
        return [(title, list(blocks))]
    is_mixed = len({block.language for block in blocks} - {""}) > 1
    for level in range(depth, _LEVELS if tokens > LONGEST_LIST or is_mixed else _FOLDERS):
        if level >= _FOLDERS and _is_above_languages(blocks, level):
            continue
        groups: dict[str, list[Block]] = defaultdict(list)
        for block in blocks:
            groups[_group_of(block, level)].append(block)
        # The owner's subheadings are never mixed, however few their entries.
        fewest = 1 if level < _MENU else A_FILE_OF_ITS_OWN
        if _MENU <= level < _FOLDERS and is_no_part(title, style):  # the rest cannot move
            fewest = FEWEST_TO_MOVE
        large = {name: group for name, group in groups.items() if name and len(group) >= fewest}
        if level >= _MENU:
            large = {n: group for n, group in large.items() if not is_no_part(n, style)}
        if _MENU <= level < _FOLDERS and tokens <= LONGEST_LIST:
            large = {n: group for n, group in large.items() if _is_most_of_its_group(group, level)}
        # A folder that holds nearly all of them, such as a version's, says nothing of any.
        if large and max(map(len, groups.values())) < NEARLY_ALL * len(blocks):
            rest = [block for block in blocks if _group_of(block, level) not in large]
            is_top = not depth or is_no_part(title, style)
            named = [(_witnessed(n, g, level), g) for n, g in large.items()]
            named = [(n if is_top else qualified(title, n), group) for n, group in named]
            named += [(title, rest)] * (len(rest) > _LEFT)
            # The name of the whole would promise more than what its groups leave over.
            is_leftover = level >= _MENU and not is_no_part(title, style)
            return [
                (qualified(title, style.rest) if is_leftover and each == title else each, part)
                for name, group in named
                for each, part in parts_of(name, group, SPLIT_PAST, style, level + 1)
            ]
    if tokens <= LONGEST_LIST:
        return [(title, list(blocks))]
    return _by_alphabet(style.loose if _CONTENTS.fullmatch(title) else title, blocks)


def _is_most_of_its_group(part: Sequence[Block], level: int) -> bool:
    """A group's name is not true of the few pages that the owner's other lists leave over."""
    return 2 * len(part) > max(block.listed_of[level - _MENU] for block in part)


def _witnessed(name: str, group: Sequence[Block], level: int) -> str:
    """A folder's word, as its entries spell it."""
    if not _FOLDERS <= level < _LEVELS - 1:
        return name
    folder = _folder_of(group[0], level)
    word = humanise(folder.rpartition("/")[2])
    if is_usual(word) or not name.startswith(word):
        return name
    said = borne_out(word, [b.name for b in group], [b.entry.description for b in group])
    return (said or word) + name.removeprefix(word)


def _folder_of(block: Block, level: int) -> str:
    return "/".join(["", *path_of(block)[:-1][: level - _FOLDERS + 1]])


def _is_above_languages(blocks: Sequence[Block], level: int) -> bool:
    """Whether one folder holds nearly all entries, so that only their languages would differ."""
    if level == _LEVELS - 1 or not any(block.language for block in blocks):
        return False
    folders = Counter(tuple(path_of(block)[level - _FOLDERS :][:1]) for block in blocks)
    return max(folders.values()) >= NEARLY_ALL * len(blocks)


def _set_aside(blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    """The optional pages of one folder, whose titles open with its name."""
    folders: dict[str, list[Block]] = defaultdict(list)
    for block in blocks:
        names = map(humanise, path_of(block))
        own = (name for name in names if name and block.entry.title.startswith(name))
        folders[next(own, "")].append(block)
    found = [(n, part) for n, part in folders.items() if n and len(part) >= A_FILE_OF_ITS_OWN]
    return found if 2 * sum(len(part) for _, part in found) > len(blocks) else []


def _by_alphabet(title: str, blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    """Within each part, the entries keep the owner's order."""
    items = [MenuItem(b.entry.title, b.entry.links[0].url, b.entry.description) for b in blocks]
    divider = Divider(is_firm=True)
    parts = divider.ranges(MenuGroup(title, [*items]), MOST_BUDGET, _MOST_RANGES)
    return [
        (part.title, [b for b, item in zip(blocks, items, strict=True) if id(item) in own])
        for part in parts
        for own in [set(map(id, part.items))]
    ]


def _group_of(block: Block, level: int) -> str:
    if level < _MENU:
        return "".join(heading.text for heading in block.headings[level : level + 1])
    if level < _FOLDERS:
        name = "".join(block.trail[level - _MENU :][:1])
        return "" if name == OPTIONAL else name
    *folders, name = path_of(block)
    if level == _LEVELS - 1:
        return namespace_of(name)
    folder = "".join(folders[level - _FOLDERS :][:1])
    if folder and folder == block.language:
        return language_name(folder)
    language = f" ({language_name(block.language)})" if block.language and folder else ""
    return humanise(folder) + language


def path_of(block: Block) -> list[str]:
    return unquote(urls.page_stem(block.entry.links[0].url)).split("/")[1:] or [""]
