"""Give the pages that an index leaves out an entry: in a list of the owner's, or a new one."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from fingerpost.core import wording
from fingerpost.formats.llms_txt import LlmsTxt, Section
from fingerpost.formats.passages import fold
from fingerpost.generation.edits.asides import asides
from fingerpost.generation.edits.draft import (
    IndexDraft,
    Lines,
    Proposal,
    listings,
    page_of,
    parts_in,
    prose_in,
)
from fingerpost.generation.edits.fitting import (
    in_owners_folder,
    match_descriptions,
    tell_from_owners,
)
from fingerpost.generation.edits.intact import only_adds
from fingerpost.generation.edits.owners_lists import OwnersList, OwnersLists
from fingerpost.generation.edits.remainders import trails_apart
from fingerpost.generation.folders import parent_of
from fingerpost.generation.grouping import OPTIONAL, MenuItem, Trail, names_no_part, tree_of
from fingerpost.generation.index import Wishes, generate_index, name_in, page_items, style_of
from fingerpost.generation.labels import says_nothing, without_audience
from fingerpost.generation.layout import IndexSection, Style, section_lines, sections_of
from fingerpost.generation.markup import entry_line
from fingerpost.generation.sentences import has_text
from fingerpost.generation.titles import titles_of
from fingerpost.site.site import Site

#: A list of the owner's takes in this many new entries, or twice its own number.
_A_FILEFUL = 60
#: A group of this many new pages keeps its name, as a subheading.
_A_GROUP = 3
#: Nothing goes ahead of an entry that says so.
_READ_FIRST = re.compile(r"\b(read (this |it |me )?first|(start|begin) here)\b", re.I)

S = TypeVar("S", Section, IndexSection)
#: A section's title, its heading as written, and its entries.
_Written = tuple[str, str, list[str]]


def add_missing_pages(
    site: Site,
    draft: IndexDraft,
    only: Collection[str] | None = None,
    why: str = "it leaves out",
    is_free: Callable[[str], bool] | None = None,
    *,
    elsewhere: Mapping[str, str] | None = None,
) -> Proposal | None:
    """All that `generate` would list or, by their URLs, `only` some.

    Where `is_free` says which files may be written, many new pages get child indexes. If their
    places would disturb the owner's text, they all go at its end. Those that the owner lists
    `elsewhere`, by page URL with their links, count as listed.
    """
    root, listed, style = draft.root, draft.pages(site).union(elsewhere or ()), style_of(site)
    wanted = {i.page.url for i in page_items(site) if i.page} - listed
    wanted &= wanted if only is None else set(only)
    if not wanted:
        return None
    lines = {index.url: Lines(index) for index in draft.indexes}
    everything = _items(site, draft, listed)
    lists = OwnersLists(site, draft, everything, elsewhere or {})
    titled = {_url(item): item for each in _sections(everything, style) for item in each.items}
    items = [titled[_url(item)] for item in everything]
    joining: dict[OwnersList, list[MenuItem]] = defaultdict(list)
    apart = set(wanted)
    for item, as_it_was in zip(items, everything, strict=True):
        if _url(item) in wanted and (found := lists.list_for(as_it_was)):
            joining[found].append(item)
    subsections: list[tuple[OwnersList, IndexSection]] = []
    for found, missing in joining.items():
        if is_free is None or len(missing) <= max(_A_FILEFUL, 2 * len(found.entries)):
            groups = _new_groups(missing, lists, style.site_name) if 1 < found.level < 6 else []
            grouped = {_url(item) for group in groups for item in group.items}
            match_descriptions(site, missing, list(found.entries.values()), root)
            loose = [item for item in missing if _url(item) not in grouped]
            tell_from_owners(site, loose, found.entries.values())
            _insert(site, items, loose, found, lines[found.index.url])
            subsections += ((found, group) for group in groups)
            apart -= set(map(_url, missing))
    prose = prose_in(root)
    headings = [each.title for each in root.sections if each.line not in prose]
    trails = trails_apart(site, everything, apart, headings) if listed else {}
    rest = [
        replace(item, trail=trails.get(_url(item), item.trail))
        for item in everything
        if _url(item) in apart
    ]
    if listed and not _named(root, style.loose):
        style = replace(style, loose=style.rest)
    fresh = _sections(rest, style, keeps_groups=bool(listed)) if rest else []
    children, new = _laid_out(site, draft, fresh, trails, is_free) if is_free else ({}, [])
    new = new or _as_lines(site, fresh, root)
    # Several of these may follow one line: entries first, then subheadings, then new sections.
    for title, _, entries in new:
        if namesake := _named(root, title):
            _extend(root, lines[root.url], namesake, entries)
    for found, group in subsections:
        own, (heading, *below) = lines[found.index.url], section_lines(group)
        own.insert_after(
            own.last_written(1, found.end), "", "#" * (found.level - 1) + heading, *below
        )
    opening = _opening(everything, fresh, listed)
    first = next((s for s in root.sections if any(page_of(site, e) for e in s.entries)), None)
    for title, heading, entries in new:
        if not _named(root, title):
            _add_section(
                root, lines[root.url], title, heading, entries, first if title in opening else None
            )
    count = wording.counted(len(wanted), "page")
    summary = f"Add {count} that {why}" if listed else f"List {count}, where it lists none"
    if children:
        summary += f", with {wording.counted(len(children), 'child index', 'child indexes')}"
    after = draft.changed({url: str(text) for url, text in lines.items()} | children)
    added = [item for item in items if item.page and item.page.url in wanted]
    if not all(map(only_adds, draft.indexes, after.indexes)):
        summary = summary.partition(", with ")[0]
        last = section_lines(IndexSection(style.rest, added))
        after = draft.changed({root.url: "\n".join([root.text.rstrip("\n"), "", *last, ""])})
    return Proposal(summary, after, tuple(item.page.path for item in added if item.page))


def _items(site: Site, draft: IndexDraft, listed: Collection[str]) -> list[MenuItem]:
    """The owner's name for the site is surer than ours, which may be the home page's slogan."""
    titles, items = titles_of(site), page_items(site, listed)
    for item in (item for item in items if item.page is titles.home and item.title == titles.name):
        name = without_audience(name_in(site, draft.root))
        item.title = item.title if says_nothing(name) else name
    in_owners_folder(site, draft, (item for item in items if _url(item) not in listed))
    aside = asides(site, draft, items, listed) if listed else set()
    for item in (item for item in items if _url(item) in aside):
        item.trail = (OPTIONAL,)
    # What one folder has of them stays together, after the licence and the like.
    return sorted(items, key=lambda item: _url(item) in aside and item.page is not titles.home)


def _opening(
    items: Sequence[MenuItem], sections: Sequence[IndexSection], listed: Collection[str]
) -> set[str]:
    """The titles of those that the menu has ahead of every page that the owner lists."""
    shown = [_url(item) for n, item in enumerate(items) if item.label or not n]
    ahead = {*shown[:1], *takewhile(lambda url: url not in listed, shown[1:])}
    named = (each for each in sections if all(item.trail for item in each.items))
    found = {each.title for each in named if ahead.issuperset(map(_url, each.items))}
    return found - {OPTIONAL} if len(ahead) < len(shown) else set()


def _new_groups(
    items: Sequence[MenuItem], lists: OwnersLists, site_name: str
) -> list[IndexSection]:
    """Those of the menu's groups of which the owner lists nothing."""
    found: dict[Trail, list[MenuItem]] = defaultdict(list)
    for item in items:
        groups = (item.trail[: n + 1] for n in range(len(item.trail)))
        found[next((group for group in groups if not lists.has_some_of(group)), ())].append(item)
    names = Counter(group[-1].casefold() for group in found if group)

    def title(group: Trail) -> str:
        if names[group[-1].casefold()] > 1:
            return ": ".join(group[-2:])
        # "API > acme" is the API, where no other group is.
        is_alone = sum(other[: len(group) - 1] == group[:-1] for other in found) == 1
        is_vague = names_no_part(group[-1], site_name) and len(group) > 1
        return ": ".join(group[-1 - is_vague : -1 if is_vague and is_alone else None])

    return [
        IndexSection(title(group), own)
        for group, own in found.items()
        if group and len(own) >= _A_GROUP
    ]


def _sections(
    items: Sequence[MenuItem], style: Style, *, keeps_groups: bool = False
) -> list[IndexSection]:
    """With `keeps_groups`, one page has its group's name over it, unless that only repeats it."""
    alone = Counter(item.trail[:1] for item in items if keeps_groups and item.trail)
    single = {
        _url(item): IndexSection(item.trail[0], [replace(item)])
        for item in items
        if alone[item.trail[:1]] == 1 and fold(item.trail[0]) not in fold(item.title)
    }
    others = [item for item in items if _url(item) not in single]
    sections = [
        *single.values(),
        *(sections_of(tree_of(others, ""), style.loose) if others else ()),
    ]
    places = {_url(item): n for n, item in enumerate(items)}
    sections.sort(key=lambda each: places[_url(each.items[0])] if single else 0)
    style.polish(sections)
    # "Design" goes ahead of "Design: Queues".
    for whole in [each for each in sections if keeps_groups]:
        first = next(
            n
            for n, s in enumerate(sections)
            if s is whole or s.title.startswith(f"{whole.title}: ")
        )
        sections.insert(first, sections.pop(sections.index(whole)))
    return sections


def _laid_out(
    site: Site,
    draft: IndexDraft,
    sections: Sequence[IndexSection],
    trails: Mapping[str, Trail],
    is_free: Callable[[str], bool],
) -> tuple[dict[str, str], list[_Written]]:
    """The child indexes that `generate` would give these pages, and the sections for the root.

    None where most of the index is the owner's, or a child would have no free name.
    """
    root, pages = draft.root, {_url(item) for section in sections for item in section.items}
    if len(pages) <= len(draft.pages(site)):
        return {}, []
    wishes = Wishes(only=pages, trails=trails, title=name_in(site, root))
    made = IndexDraft(generate_index(site, root.url, wishes))
    children = {url: text for url, text in made.texts.items() if url != root.url}
    if any(url in draft.texts or not is_free(url) for url in children):
        return {}, []
    source, written = Lines(made.root), list[_Written]()
    for section in _namesakes_first(root, made.root.sections, style_of(site).rest):
        entries = [source.between(entry.line, entry.end_line) for entry in section.entries]
        written.append((section.title, source.source[section.line - 1], entries))
    return children, written if children else []


def _add_section(
    root: LlmsTxt,
    lines: Lines,
    title: str,
    heading: str,
    entries: Sequence[str],
    ahead_of: Section | None = None,
) -> None:
    """Into the owner's section of that name, or else as the last one ahead of Optional.

    In a file of several first-level parts it is another such, since none would be true of it.
    """
    if namesake := _named(root, title):
        _extend(root, lines, namesake, entries)
        return
    parts = parts_in(root)
    after = (None if parts else ahead_of) or _named(root, OPTIONAL)
    end = lines.last_written(1, after.line - 1 if after else len(lines.source))
    is_a_part = title != OPTIONAL and any(line <= end for line in parts)
    lines.insert_after(end, "", heading[is_a_part:], "", *entries)


def _extend(root: LlmsTxt, lines: Lines, section: Section, entries: Sequence[str]) -> None:
    """Ahead of its subheadings, since the entries belong under none of those."""
    inner = (h.line - 1 for h in root.headings if section.line < h.line <= section.end_line)
    last = lines.last_written(section.line, next(inner, section.end_line))
    ends_a_list = any(lines.block_end(entry) == last for entry in section.entries)
    lines.insert_after(last, *[""] * (not ends_a_list), *entries)


def with_extras(index: LlmsTxt, entries: Sequence[str]) -> str:
    """The text with entries for what is no page, such as a bundle, in its Optional section."""
    _add_section(index, lines := Lines(index), OPTIONAL, f"## {OPTIONAL}", entries)
    return str(lines)


def _namesakes_first(root: LlmsTxt, sections: Sequence[S], last: str) -> list[S]:
    """Or the entries for the owner's last section would come after a new heading."""
    ends = {last: 1, OPTIONAL: 2}
    return sorted(sections, key=lambda s: (_named(root, s.title) is None, ends.get(s.title, 0)))


def _named(index: LlmsTxt, title: str) -> Section | None:
    named = (each for each in index.sections if each.title.casefold() == title.casefold())
    return next((each for each in named if each.line not in prose_in(index)), None)


def _url(item: MenuItem) -> str:
    return item.page.url if item.page else item.url


def _insert(
    site: Site,
    in_menu: Sequence[MenuItem],
    missing: Sequence[MenuItem],
    into: OwnersList,
    own: Lines,
) -> None:
    """Each after the entry that comes before it in the site's menu, else after its folder's last.

    The front page of the site, or of a folder, goes ahead of its pages; with no text, last.
    """
    if not into.entries:
        written = (entry_line(item.title, item.url, item.description) for item in missing)
        ends_a_list = any(own.block_end(e) == into.last_line for e in listings(into.index))
        own.insert_after(into.last_line, *[""] * (not ends_a_list), *written)
        return
    entries = sorted(into.entries.values(), key=lambda entry: entry.line)
    known = ((site.pages.find(url), entry) for url, entry in into.entries.items())
    stems = sorted(((page.stem, e) for page, e in known if page), key=lambda pair: pair[1].line)
    after, new = entries[-1], set(map(_url, missing))
    for item in in_menu:
        after = into.entries.get(_url(item), after)
        if item.page and _url(item) in new:
            # Another bullet would start another list.
            bullet = next((m for m in "*+" if own.source[after.line - 1].startswith(m)), "-")
            line = bullet + entry_line(item.title, item.url, item.description)[1:]
            folder = item.page.stem if item.page is not titles_of(site).home else ""
            below = [entry for stem, entry in stems if f"{stem}/".startswith(f"{folder}/")]
            beside = [entry for stem, entry in stems if parent_of(stem) == parent_of(folder)]
            is_first = below and _READ_FIRST.search(f"{below[0].title} {below[0].description}")
            if below and below[0].line > 1 and has_text(item.page) and not is_first:
                own.insert_after(below[0].line - 1, line)
            else:
                peers = below or (beside if after not in beside and not item.label else [])
                own.insert_after(own.block_end(peers[-1] if peers else after), line)


def _as_lines(site: Site, sections: Sequence[IndexSection], root: LlmsTxt) -> list[_Written]:
    written = []
    for section in _namesakes_first(root, sections, style_of(site).rest):
        if any(page_of(site, entry) for entry in listings(root)):
            match_descriptions(site, section.items, list(listings(root)), root)
        if namesake := _named(root, section.title):
            tell_from_owners(site, section.items, namesake.entries)
        heading, _, *entries = section_lines(section)
        written.append((section.title, heading, entries))
    return written
