"""Move an index's lines without changing them: into child indexes, or into a better order."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from urllib.parse import unquote

from fingerpost.core import urls, wording
from fingerpost.core.responses import Kind
from fingerpost.formats.llms_txt import Entry, IndexHeading, LlmsTxt, Section, is_manual
from fingerpost.formats.tokens import count_tokens
from fingerpost.generation.children import child_url, contents_in_short, descriptions_of
from fingerpost.generation.dividing import LONGEST_LIST, Divider, namespace_of
from fingerpost.generation.edits.draft import (
    IndexDraft,
    Lines,
    Proposal,
    is_guidance,
    listings,
    page_of,
)
from fingerpost.generation.grouping import (
    OPTIONAL,
    MenuGroup,
    MenuItem,
    Trail,
    names_no_part,
    qualified,
    shared_folder,
)
from fingerpost.generation.index import LEAST_BUDGET, MOST_BUDGET, name_in, page_items, style_of
from fingerpost.generation.labels import is_of_the_whole, says_nothing
from fingerpost.generation.languages import language_name
from fingerpost.generation.layout import Style
from fingerpost.generation.markup import entry_line, escape, slug
from fingerpost.generation.titles import humanise
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.site import Site

#: A hop costs a real agent a turn and a chance to go wrong, neither of which `shortest` prices.
#: So an owner's file is divided only past this many tokens.
_SPLIT_PAST = 4000
_NEARLY_ALL = 0.9
_FEWEST = 3
#: Fewer entries than this move out only where their descriptions are long.
_A_FILE_OF_ITS_OWN = 6
_CONTENTS = re.compile(r"(table of )?contents", re.I)
_NAMES_TRIED = 5
_MOST_RANGES = 16
#: What is left of a divided list stays where it is, up to this many entries.
_LEFT = 12
#: The levels by which a list may be divided: two of subheadings, two of the menu, folders,
#: and last, for a very long list, namespaces.
_MENU, _FOLDERS, _LEVELS = 2, 4, 12

#: Whether a new file may be written at a URL.
IsFree = Callable[[str], bool]


@dataclass(frozen=True, slots=True)
class _Root:
    """How much stays in an index that is divided."""

    #: The tokens below which a list is not worth a file.
    least: int
    #: The characters that say what a child holds. None is as many as `generate` would write.
    notes: int | None


_USUAL, _SHORT = _Root(least=250, notes=None), _Root(least=80, notes=50)


@dataclass(frozen=True, slots=True)
class _Block:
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
    #: Its title or, where a builder left markup in that, its page's.
    name: str
    #: The language folder in its address, where the index lists several.
    language: str

    @property
    def heading(self) -> IndexHeading | None:
        return self.headings[-1] if self.headings else None


def split_index(site: Site, draft: IndexDraft, is_free: IsFree = lambda _: True) -> Proposal | None:
    """Children lie beside their parent, so that its relative links still hold."""
    return _divided(site, draft, _long(draft, _SPLIT_PAST), _USUAL, is_free)


def shorten_root(site: Site, draft: IndexDraft, is_free: IsFree) -> Proposal | None:
    """As `split_index`, whatever the root's size."""
    return _divided(site, draft, _long(draft, 0), _SHORT, is_free)


def _long(draft: IndexDraft, root: int) -> list[LlmsTxt]:
    """A reader has chosen a child, so that is divided again only when it is very long."""
    return [
        index
        for index in draft.lists
        if count_tokens(index.text) > (root if index is draft.root else LONGEST_LIST)
    ]


def _divided(
    site: Site, draft: IndexDraft, indexes: Sequence[LlmsTxt], root: _Root, is_free: IsFree
) -> Proposal | None:
    taken, texts = {*draft.texts, *draft.files}, dict[str, str]()

    def place(index: LlmsTxt, title: str) -> str:
        free = (child_url(urls.folder_of(index.url), title, taken) for _ in range(_NAMES_TRIED))
        return next(filter(is_free, free), "")

    for index in indexes:
        texts |= _split(site, index, draft, root, place)
    children = [urls.path_of(url) for url in texts if url not in draft.texts]
    summary = (
        f"Move its lists into {wording.counted(len(children), 'child index', 'child indexes')}"
    )
    return Proposal(summary, draft.changed(texts), tuple(children)) if children else None


def reorder(draft: IndexDraft, window: int) -> Proposal | None:
    """Past one window, the sections that list most in the least room should come first."""
    root, lines = draft.root, Lines(draft.root)
    if len(root.text) <= window or len(root.sections) < 2 or is_manual(root):
        return None
    # A section belongs to the title above it.
    if sum(heading.level == 1 for heading in root.headings) > 1:
        return None
    texts = {
        section.line: lines.between(section.line, section.end_line).rstrip("\n")
        for section in root.sections
    }

    def place(section: Section) -> tuple[int, float]:
        links = sum(entry.link is not None for entry in section.entries)
        if _speaks_to_agents(root, section):
            return 0, 0
        is_optional = section.title.casefold() == OPTIONAL.casefold()
        return 1 + is_optional, -links / len(texts[section.line])

    ordered = sorted(root.sections, key=place)
    if ordered == list(root.sections):
        return None
    head = lines.between(1, root.sections[0].line - 1).rstrip("\n")
    text = "\n\n".join(filter(None, [head, *(texts[section.line] for section in ordered)])) + "\n"
    names = tuple(section.title for section in ordered)
    return Proposal("Put the densest sections first", draft.changed({root.url: text}), names)


def _split(
    site: Site, index: LlmsTxt, draft: IndexDraft, root: _Root, place: Callable[[LlmsTxt, str], str]
) -> dict[str, str]:
    """Each long list gets a file, at the URL that `place` gives for its title."""
    lines, children, moved = Lines(index), {}, []
    name = name_in(site, index)
    loose = tuple(entry for entry in index.entries if not entry.section)
    sections = index.sections if root is _USUAL else _families(index, lines)
    style, chosen = style_of(site), list[tuple[Section, list[_Block], str, list[_Block]]]()
    for section in (Section("", 0, 0, loose), *sections):
        is_family = bool(section.line) and section not in index.sections
        blocks = _blocks(site, index, section, lines, draft, is_family)
        # Guidance keeps its own short list beside it. Prose never moves from under a section.
        is_short = sum(block.tokens for block in blocks) <= MOST_BUDGET
        if (is_short and _speaks_to_agents(index, section)) or _is_in_prose(index, lines, blocks):
            continue
        # One child that held nearly every entry would add a hop, and no choice.
        is_all = len(blocks) >= _NEARLY_ALL * sum(entry.depth == 1 for entry in listings(index))
        is_all |= _is_no_name(section.title, style)
        most = 0 if is_all and not is_family else MOST_BUDGET
        for title, part in _parts(section.title or style.loose, blocks, most, style):
            if (is_all and len(part) == len(blocks)) or _is_no_name(title, style):
                continue
            is_large = len(part) >= _A_FILE_OF_ITS_OWN or is_all
            least = root.least if is_large else _USUAL.least
            least = LEAST_BUDGET if title == OPTIONAL else least
            if len(part) < _FEWEST or sum(block.tokens for block in part) < least:
                continue
            if not any(site.scope.on_host(block.entry.links[0].url) for block in part):
                continue  # links to other sites, which no reader of this one would look for there
            chosen.append((section, blocks, title, part))
    linked = [e.title for e in listings(index) if e.link and e.link.url in draft.texts]
    named = [(section.title, title) for section, _, title, _ in chosen]
    titles = _told_apart(named, linked, [section.title for section in sections])
    for (section, blocks, _, part), title in zip(chosen, titles, strict=True):
        # A title in another script makes no file name, but the folder of all its pages may.
        is_latin = len(slug(title)) >= len(title) / 2 or title.isascii()
        stem = title if is_latin else shared_folder(["/".join(_path_of(each)) for each in part])
        if not (title and (url := place(index, stem))):
            continue
        intros = {block.entry.line: _lift(lines, block, blocks, part, title) for block in part}
        children[url] = _child_text(index, name, title, part, intros)
        moved.append((title, url, part))
        if section.line and section not in index.sections:
            lines.replace(section.line, section.line, f"## {escape(section.title)}", "")
    said = descriptions_of([_contents(title, part, name) for title, _, part in moved])
    for (title, url, part), whole in zip(moved, said, strict=True):
        notes = contents_in_short(whole.split(", "), root.notes) if root.notes else whole
        lines.insert_after(part[0].entry.line, entry_line(title, url, notes))
    return {index.url: _closed_up(str(lines), index.text), **children}


def _is_no_name(title: str, style: Style) -> bool:
    """Entries move only behind a name that tells a reader to look for them there."""
    return says_nothing(title) or names_no_part(title, style.site_name)


def _told_apart(
    parts: Sequence[tuple[str, str]], taken: Sequence[str], sections: Sequence[str]
) -> list[str]:
    """From each part's section and title, a title that no other child has, or "" for none.

    Nor may a part take the name of another section. "Contents" tells it from nothing.
    """
    times = Counter(title.casefold() for title in (*taken, *(title for _, title in parts)))
    headings = set(map(str.casefold, sections))
    titles = []
    for section, title in parts:
        is_own = title.casefold() == section.casefold()
        if is_own or (times[title.casefold()] == 1 and title.casefold() not in headings):
            titles.append(title)
        else:
            titles.append(
                qualified(section, title) if section and not is_of_the_whole(section) else ""
            )
    times = Counter(title.casefold() for title in (*taken, *titles))
    return [title if times[title.casefold()] == 1 else "" for title in titles]


def _is_in_prose(index: LlmsTxt, lines: Lines, blocks: Sequence[_Block]) -> bool:
    """Whether other text stands among the entries, and would be left with nothing to speak of."""
    listed = {n for e in listings(index) for n in range(e.line, e.end_line + 1)}
    return any(
        lines.source[n - 1].strip() and n not in listed
        for one, after in pairwise(blocks)
        if one.heading == after.heading
        for n in range(one.last + 1, after.entry.line)
    )


def _families(index: LlmsTxt, lines: Lines) -> list[Section]:
    """Short bare lists such as "Guides: Setup" and "Guides: Deploy" count as one, "Guides".

    Not where other lists stand among them, which would make two of that name.
    """
    listed = {n for entry in listings(index) for n in range(entry.line, entry.end_line + 1)}
    found = []
    names = [section.title.partition(": ")[0] for section in index.sections]
    for n, (one, after) in enumerate(pairwise(index.sections)):
        # "Reference: Queues" has the front page of the "Queues: Reading" that follows it.
        is_front = [entry.title for entry in one.entries[:1]] == [names[n + 1]]
        if is_front and one.title.endswith(f": {names[n + 1]}") and ": " in after.title:
            names[n] = names[n + 1]
    for name, run in groupby(zip(names, index.sections, strict=True), key=lambda pair: pair[0]):
        family = [section for _, section in run]
        is_whole = len(family) == sum(each.casefold() == name.casefold() for each in names) > 1
        first, last = family[0].line, family[-1].end_line
        body = (n for section in family for n in range(section.line + 1, section.end_line + 1))
        is_bare = all(n in listed or not lines.between(n, n).strip() for n in body)
        if is_whole and is_bare and count_tokens(lines.between(first, last)) < MOST_BUDGET:
            family = [Section(name, first, last, tuple(e for s in family for e in s.entries))]
        found += family
    return found


def _blocks(
    site: Site, index: LlmsTxt, section: Section, lines: Lines, draft: IndexDraft, is_family: bool
) -> list[_Block]:
    inside = {id(entry) for entry in section.entries}
    headings = [h for h in index.headings if section.line - is_family < h.line <= section.end_line]
    items = site.derive("items", lambda: {i.page: i for i in page_items(site) if i.page})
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
            tokens = count_tokens(text)
            blocks.append(_Block(entry, last, text, tokens, above, source, trail, name, language))
    # One folder named `it` or `id` among others shows no language. Pages that recur in two do.
    paths = {(b.language, "/".join(n for n in _path_of(b) if n != b.language)) for b in blocks}
    times = Counter(path for language, path in paths if language)
    is_mixed = sum(count > 1 for count in times.values()) >= _FEWEST
    return blocks if is_mixed else [replace(block, language="") for block in blocks]


def _parts(
    title: str,
    blocks: Sequence[_Block],
    most: int,
    style: Style,
    depth: int = 0,
    whole: Sequence[_Block] = (),
) -> list[tuple[str, list[_Block]]]:
    """One part if it has at most `most` tokens; else by heading, menu, folder or alphabet.

    Many entries that are in no group are a part too, under the name of the whole. `whole` is
    the list that these are left of.
    """
    tokens = sum(block.tokens for block in blocks)
    if title == OPTIONAL and (aside := _set_aside(blocks)):
        return aside
    if tokens <= most and not _is_no_name(title, style):
        return [(title, list(blocks))]
    for level in range(depth, _LEVELS - (tokens <= LONGEST_LIST)):
        if level >= _FOLDERS and _is_above_languages(blocks, level):
            continue
        groups: dict[str, list[_Block]] = defaultdict(list)
        for block in blocks:
            groups[_group_of(block, level)].append(block)
        # The owner's subheadings are never mixed, however few their entries.
        fewest = 1 if level < _MENU else _A_FILE_OF_ITS_OWN
        if _MENU <= level < _FOLDERS and _is_no_name(title, style):  # the rest cannot move
            fewest = _FEWEST
        large = {name: group for name, group in groups.items() if name and len(group) >= fewest}
        if level >= _MENU:
            large = {n: group for n, group in large.items() if not _is_no_name(n, style)}
        if level >= _FOLDERS and tokens <= LONGEST_LIST and _is_no_name(title, style):
            # A folder's name is not true of the few pages that its other parts leave over.
            sizes = Counter(_group_of(block, level) for block in whole)
            large = {n: group for n, group in large.items() if 2 * len(group) >= sizes[n]}
        if level >= _FOLDERS and tokens <= LONGEST_LIST and _cuts_a_group(blocks, level, large):
            continue
        # A folder that holds nearly all of them, such as a version's, says nothing of any.
        if large and max(map(len, groups.values())) < _NEARLY_ALL * len(blocks):
            rest = [block for block in blocks if _group_of(block, level) not in large]
            is_top = not depth or _is_no_name(title, style)
            named = [(n if is_top else qualified(title, n), g) for n, g in large.items()]
            named += [(title, rest)] * (len(rest) > _LEFT)
            return [
                part
                for name, group in named
                for part in _parts(name, group, _SPLIT_PAST, style, level + 1, whole or blocks)
            ]
    if tokens <= LONGEST_LIST:
        return [(title, list(blocks))]
    return _by_alphabet(style.loose if _CONTENTS.fullmatch(title) else title, blocks)


def _is_above_languages(blocks: Sequence[_Block], level: int) -> bool:
    """Whether one folder holds nearly all entries, so that only their languages would differ."""
    if level == _LEVELS - 1 or not any(block.language for block in blocks):
        return False
    folders = Counter(tuple(_path_of(block)[level - _FOLDERS :][:1]) for block in blocks)
    return max(folders.values()) >= _NEARLY_ALL * len(blocks)


def _cuts_a_group(blocks: Sequence[_Block], level: int, parts: Collection[str]) -> bool:
    """Whether one of several groups of the menu would be partly in a child with other pages."""
    pairs = {(b.trail, name if (name := _group_of(b, level)) in parts else "") for b in blocks}
    groups, names = Counter(trail for trail, _ in pairs), Counter(name for _, name in pairs)
    return any(trail and name and groups[trail] > 1 and names[name] > 1 for trail, name in pairs)


def _set_aside(blocks: Sequence[_Block]) -> list[tuple[str, list[_Block]]]:
    """The optional pages of one folder, whose titles open with its name."""
    folders: dict[str, list[_Block]] = defaultdict(list)
    for block in blocks:
        names = map(humanise, _path_of(block))
        own = (name for name in names if name and block.entry.title.startswith(name))
        folders[next(own, "")].append(block)
    found = [(n, part) for n, part in folders.items() if n and len(part) >= _A_FILE_OF_ITS_OWN]
    return found if 2 * sum(len(part) for _, part in found) > len(blocks) else []


def _by_alphabet(title: str, blocks: Sequence[_Block]) -> list[tuple[str, list[_Block]]]:
    """Within each part, the entries keep the owner's order."""
    items = [MenuItem(b.entry.title, b.entry.links[0].url, b.entry.description) for b in blocks]
    divider = Divider(is_firm=True)
    parts = divider.ranges(MenuGroup(title, [*items]), MOST_BUDGET, _MOST_RANGES)
    return [
        (part.title, [b for b, item in zip(blocks, items, strict=True) if id(item) in own])
        for part in parts
        for own in [set(map(id, part.items))]
    ]


def _group_of(block: _Block, level: int) -> str:
    if level < _MENU:
        return "".join(heading.text for heading in block.headings[level : level + 1])
    if level < _FOLDERS:
        name = "".join(block.trail[level - _MENU :][:1])
        return "" if name == OPTIONAL else name
    *folders, name = _path_of(block)
    if level == _LEVELS - 1:
        return namespace_of(name)
    folder, *below = folders[level - _FOLDERS :] or [""]
    if folder and folder == block.language:
        return language_name(folder)
    return humanise(folder) + f" ({language_name(block.language)})" * (block.language in below)


def _path_of(block: _Block) -> list[str]:
    return unquote(urls.page_stem(block.entry.links[0].url)).split("/")[1:] or [""]


def _child_text(
    parent: LlmsTxt, name: str, title: str, blocks: Sequence[_Block], intros: Mapping[int, str]
) -> str:
    lines, under = [f"# {escape(qualified(name, title))}"], None
    if parent.base != parent.url:
        lines += ["", f"Base URL: {parent.base}"]
    for block in blocks:
        heading = block.heading_source or escape(title)
        if heading != under:
            lines += ["", f"## {heading}", ""]
            under = heading
        if intro := intros[block.entry.line]:
            lines += [intro, ""]
        lines.append(block.text)
    return "\n".join(lines) + "\n"


def _contents(title: str, blocks: Sequence[_Block], site_name: str) -> tuple[list[str], list[str]]:
    headings = [b.heading.text.removeprefix(f"{title}: ") for b in blocks if b.heading]
    tops = [b.trail[0] for b in blocks if b.trail and b.trail[0] not in (OPTIONAL, title)]
    # Many small groups of the menu say more than the first few titles do.
    is_mixed = len(set(tops)) > 2 and 2 * len(tops) > len(blocks) and not headings
    names = (
        tops if is_mixed else [h for h in headings if h != title and not h.endswith(f": {title}")]
    )
    # The name of the child itself, or of the site, says nothing of what it holds.
    return names, [b.name for b in blocks if b.name not in (title, site_name)]


def _lift(
    lines: Lines, block: _Block, blocks: Sequence[_Block], part: Sequence[_Block], title: str
) -> str:
    """Take a block out, and return the prose of a subheading that goes with its entries.

    One that stands over the whole part stays, or the link would be under the one before it.
    With no other beside it, it would only repeat the link's `title`.
    """
    lines.replace(block.entry.line, block.last)
    if block.heading is None:
        return ""
    under = (each for each in blocks if block.heading in each.headings)
    if next(under) is not block or not set(map(id, under)) <= set(map(id, part)):
        return ""
    number = block.heading.line
    intro = lines.between(number + 1, block.entry.line - 1).strip("\n")
    if is_guidance(intro):
        return ""
    stays = all(block.heading in each.headings for each in part)
    is_only = all(each.heading in (None, block.heading) for each in blocks)
    stays &= not (is_only and block.heading.level > 2 and block.heading_source == title)
    lines.replace(number, block.entry.line - 1, *[lines.source[number - 1], ""] * stays)
    return intro


def _closed_up(text: str, original: str) -> str:
    """Without the blank lines that stood between the lines that were moved."""
    run = "\n\n\n"
    while run in original:  # a code block may have its own
        run += "\n"
    while run in text:
        text = text.replace(run, "\n\n")
    return text.rstrip("\n") + "\n"


def _speaks_to_agents(index: LlmsTxt, section: Section) -> bool:
    """By its prose, not its entries: a site may well have a section of pages about agents."""
    listed = {entry.line for entry in listings(index)}
    prose = (
        passage.text
        for passage in index.passages
        if section.line < passage.line <= section.end_line
        and passage.line not in listed
        and passage.kind in ("paragraph", "item")
    )
    text = " ".join(prose)
    return bool(text) and is_guidance(f"{section.title} {text}")
