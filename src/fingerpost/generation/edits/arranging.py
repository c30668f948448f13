"""Move an index's lines without changing them: into child indexes, or into a better order."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from fingerpost.core import urls, wording
from fingerpost.formats.llms_txt import LlmsTxt, Section, is_manual
from fingerpost.formats.tokens import count_tokens
from fingerpost.generation.children import child_url, contents_in_short, descriptions_of
from fingerpost.generation.dividing import LONGEST_LIST
from fingerpost.generation.edits.draft import (
    IndexDraft,
    Lines,
    Proposal,
    is_guidance,
    listings,
    parts_in,
    prose_in,
    without_emptied,
)
from fingerpost.generation.edits.intact import only_moves
from fingerpost.generation.edits.parts import (
    FEWEST_TO_MOVE,
    NEARLY_ALL,
    SPLIT_PAST,
    Block,
    blocks_of,
    is_no_part,
    parts_of,
    path_of,
)
from fingerpost.generation.grouping import (
    OPTIONAL,
    Trail,
    common_start,
    qualified,
    shared_folder,
)
from fingerpost.generation.index import LEAST_BUDGET, MOST_BUDGET, name_in, style_of
from fingerpost.generation.labels import is_of_the_whole
from fingerpost.generation.markup import entry_line, escape, slug
from fingerpost.site.site import Site

_NAMES_TRIED = 5
#: A list with fewer entries or tokens than these is not worth a file.
_FEWEST, _LEAST = 8, 100
#: The list that opens the root is the way in, and stays whole up to this many entries.
_AN_OPENING = 30
#: Nor does a list move that has less than this share of the tokens that must stay.
_FELT = 0.1

#: Whether a new file may be written at a URL.
IsFree = Callable[[str], bool]


class _Root(NamedTuple):
    """How much stays in an index that is divided."""

    #: Lists move until it has no more tokens than this.
    goal: int
    #: The characters that say what a child holds. None is as many as `generate` would write.
    notes: int | None = None
    #: A list with fewer entries stays.
    fewest: int = _FEWEST

    @property
    def is_last_resort(self) -> bool:
        """Then lists move that save little, and those under the opening list's subheadings."""
        return self.fewest <= FEWEST_TO_MOVE


class _Move(NamedTuple):
    """A list that could be a child index: a `part` of its section's `blocks`, or all of them."""

    section: Section
    blocks: list[Block]
    title: str
    part: list[Block]


def split_index(site: Site, draft: IndexDraft, is_free: IsFree = lambda _: True) -> Proposal | None:
    """Children lie beside their parent, so that its relative links still hold."""
    return _divided(site, draft, _long(draft, SPLIT_PAST), _Root(MOST_BUDGET), is_free)


def shorten_root(
    site: Site, draft: IndexDraft, is_free: IsFree, goal: int = 0, fewest: int = _FEWEST
) -> Proposal | None:
    """As `split_index`, whatever the root's size, and until it has `goal` tokens."""
    return _divided(site, draft, _long(draft, 0), _Root(goal, notes=50, fewest=fewest), is_free)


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
        made = IndexDraft(_split(site, index, draft, root, place))
        texts |= made.texts if only_moves(index, made.indexes) else {}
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
    sections = _families(index, lines) if root.notes else index.sections
    chosen = _fewest(list(_moves(site, index, draft, sections, root)), index, root)
    linked = [e.title for e in listings(index) if e.link and e.link.url in draft.texts]
    named = [(section.title, title) for section, _, title, _ in chosen]
    titles = _told_apart(named, linked, [section.title for section in sections])
    for (section, blocks, _, part), title in zip(chosen, titles, strict=True):
        # A title in another script makes no file name, but the folder of all its pages may.
        is_latin = len(slug(title)) >= len(title) / 2 or title.isascii()
        above = urls.path_of(site.base_url).count("/") - 1
        stem = title if is_latin else shared_folder(["/".join(path_of(b)[above:]) for b in part])
        if not (title and (url := place(index, stem))):
            continue
        intros = {block.entry.line: _lift(lines, block, blocks, part, title) for block in part}
        children[url] = _child_text(index, name, title, part, intros)
        moved.append((title, url, part))
        if section.line and section not in index.sections:
            marks = "#" if section.line in parts_in(index) else "##"
            lines.replace(section.line, section.line, f"{marks} {escape(section.title)}", "")
    contents = [_contents(title, part, name) for title, _, part in moved]
    for (title, url, part), notes, (headings, titles) in zip(
        moved, descriptions_of(contents), contents, strict=True
    ):
        if notes and root.notes:
            notes = contents_in_short([*headings * (len({*headings}) > 1), *titles], root.notes)
        lines.insert_after(part[0].entry.line, entry_line(title, url, notes))
    return {index.url: without_emptied(index, _closed_up(str(lines), index.text)), **children}


def _moves(
    site: Site, index: LlmsTxt, draft: IndexDraft, sections: Sequence[Section], root: _Root
) -> Iterator[_Move]:
    lines, style, prose = Lines(index), style_of(site), prose_in(index)
    loose = tuple(entry for entry in index.entries if not entry.section)
    is_first = index is draft.root
    for section in (Section("", 0, 0, loose), *sections):
        is_family = bool(section.line) and section not in index.sections
        blocks = blocks_of(site, index, section, lines, draft, is_family)
        own = [b for b in blocks if site.scope.on_host(b.entry.links[0].url)]
        # Nobody would look in a child for links to other sites, or for a piece of a README.
        if not own or (blocks[0].entry.line in prose and _is_a_way_in(blocks)):
            continue
        # A section for the home page alone is not yet the owner's opening.
        opens, is_first = is_first, is_first and len(own) == 1
        # After a README, no list is the way in.
        opens &= not (root.is_last_resort and min(prose, default=section.line) < section.line)
        if opens and _is_a_way_in(blocks) and not root.is_last_resort:
            continue
        # Guidance keeps its own short list beside it. Prose never moves from under a section.
        is_short = _tokens(blocks) <= MOST_BUDGET
        if (is_short and _speaks_to_agents(index, section)) or _is_in_prose(index, lines, blocks):
            continue
        # A file called "Guides" would be taken to hold "Guides: Setup" too.
        if is_short and any(each.title.startswith(f"{section.title}: ") for each in sections):
            continue
        # One child that held nearly every entry would add a hop, and no choice.
        is_all = len(blocks) >= NEARLY_ALL * sum(entry.depth == 1 for entry in listings(index))
        is_all |= is_no_part(section.title, style)
        most = 0 if is_all and not is_family else MOST_BUDGET
        for title, part in parts_of(section.title or style.loose, blocks, most, style):
            stays = (is_all and len(part) == len(blocks)) or is_no_part(title, style)
            stays |= opens and part[0] is own[0] and _is_a_way_in(part)
            stays |= len(part) < root.fewest or _tokens(part) < _LEAST
            if not stays and any(site.scope.on_host(b.entry.links[0].url) for b in part):
                yield _Move(section, blocks, title, part)


def _is_a_way_in(blocks: Sequence[Block]) -> bool:
    """Whether a list is short enough to be the owner's choice of where to start."""
    return len(blocks) <= _AN_OPENING and _tokens(blocks) <= 2 * LEAST_BUDGET


def _tokens(blocks: Sequence[Block]) -> int:
    return sum(block.tokens for block in blocks)


def _fewest(moves: Sequence[_Move], index: LlmsTxt, root: _Root) -> list[_Move]:
    """Optional lists and then the longest, until the goal is met. In the order of the file."""
    sizes = [_tokens(move.part) for move in moves]
    left, chosen = count_tokens(index.text), list[int]()
    # Where prose keeps the file long, a short list makes no difference.
    least = 0 if root.is_last_resort else _FELT * (left - sum(sizes))
    ranks = [
        (move.section.title != OPTIONAL, -size) for move, size in zip(moves, sizes, strict=True)
    ]
    for n in sorted(range(len(moves)), key=ranks.__getitem__):
        # The parts of a very long list, such as its letters, all go.
        is_long = sizes[n] > LEAST_BUDGET or _tokens(moves[n].blocks) > LONGEST_LIST
        if is_long or (left > root.goal and sizes[n] >= least):
            chosen.append(n)
            left -= sizes[n]
    return [moves[n] for n in sorted(chosen)]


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


def _is_in_prose(index: LlmsTxt, lines: Lines, blocks: Sequence[Block]) -> bool:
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


def _child_text(
    parent: LlmsTxt, name: str, title: str, blocks: Sequence[Block], intros: Mapping[int, str]
) -> str:
    lines, under = [f"# {escape(qualified(name, title))}"], list[str]()
    if parent.base != parent.url:
        lines += ["", f"Base URL: {parent.base}"]
    for block, above in zip(blocks, _headings_within(blocks), strict=True):
        path = [*map(escape, above[:-1]), block.heading_source or escape(title)]
        if path != under:
            same = min(len(common_start([tuple(path), tuple(under)])), len(path) - 1)
            for depth in range(same, len(path)):
                lines += ["", f"{'#' * (2 + depth)} {path[depth]}"]
            lines.append("")
            under = path
        if intro := intros[block.entry.line]:
            lines += [intro, ""]
        lines.append(block.text)
    return "\n".join(lines) + "\n"


def _headings_within(blocks: Sequence[Block]) -> list[Trail]:
    """Each one's heading and those above it, less the outer ones that all of them are under."""
    paths = [tuple(heading.text for heading in block.headings) for block in blocks]
    shared = len(common_start(paths))
    return [path[shared:] or path[-1:] for path in paths]


def _contents(title: str, blocks: Sequence[Block], site_name: str) -> tuple[list[str], list[str]]:
    headings = [path[0].removeprefix(f"{title}: ") for path in _headings_within(blocks) if path]
    names = [h for h in headings if h != title and not h.endswith(f": {title}")]
    # A plugin may give each page a subheading, which is only its file's name.
    names = names if 2 * len(set(names)) <= len(blocks) else []
    # The name of the child itself, or of the site, says nothing of what it holds.
    return names, [b.name for b in blocks if b.name not in (title, site_name)]


def _lift(
    lines: Lines, block: Block, blocks: Sequence[Block], part: Sequence[Block], title: str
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
