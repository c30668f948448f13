"""The pages that an owner's index gains little by. They are listed for reach, under Optional."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from fingerpost.core.responses import Kind
from fingerpost.formats.llms_txt import Entry
from fingerpost.formats.passages import fold, word_pairs
from fingerpost.generation.edits.draft import IndexDraft, listings
from fingerpost.generation.folders import parent_of
from fingerpost.generation.grouping import OPTIONAL, MenuItem
from fingerpost.generation.titles import titles_of
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: The files that a repository keeps beside its licence.
_OF_THE_REPOSITORY = re.compile(r"(?i:contributing|credits)|SUPPORT|SECURITY|GOVERNANCE")
#: The index says what a page does, where it has this share of the page's pairs of words.
_SAID = 0.6
_A_LIST = 3


def asides(
    site: Site, draft: IndexDraft, items: Sequence[MenuItem], listed: Collection[str]
) -> set[str]:
    """Their URLs, among `items` that are not `listed`."""
    new = [(item.page, item) for item in items if item.page and item.page.url not in listed]
    folders = defaultdict[str, list[Page]](list)
    for page in (item.page for item in items if item.page and item.page.url in listed):
        folders[parent_of(page.stem)].append(page)
    if len(new) <= _A_LIST and any(map(_counts_those_above, listings(draft.root))):
        return {page.url for page, _ in new}
    found = set(_passed_over(site, items, folders)) - {*listed}
    said = word_pairs(re.sub(r"\]\([^()\s]*\)", " ", "\n".join(draft.texts.values())))
    taken = {fold(entry.title) for entry in listings(draft.root)}
    for page, item in new:
        is_home, name = page is titles_of(site).home, page.stem.rpartition("/")[2]
        if is_home or page.stem in folders:
            # A README at the top of the file is the home page, and its lists are a front page.
            own = word_pairs(page.html.text)
            if len(own & said) > _SAID * len(own) or (is_home and fold(item.title) in taken):
                found.add(page.url)
        elif _OF_THE_REPOSITORY.fullmatch(name) and (name.isupper() or not item.trail):
            found.add(page.url)
    return found


def _counts_those_above(entry: Entry) -> bool:
    """As "the pages above, in one file", which a new page above it would make untrue."""
    is_bundle = kind_by_name(entry.links[0].url) is Kind.BUNDLE
    return is_bundle and entry.section == OPTIONAL and " above" in entry.description


def _passed_over(
    site: Site, items: Sequence[MenuItem], listed: dict[str, list[Page]]
) -> Iterator[str]:
    """In no menu, and not on the front page that lists what the owner does of their folder.

    Where a menu has that folder's pages, they are guides, and one that it lacks was forgotten.
    """
    shown: dict[str, set[Page | None]] = {}
    in_menus = {item.page for item in items if item.label}
    for front in (i.page for i in items if i.page and i.page is not titles_of(site).home):
        own = listed.get(front.stem, [])
        if len(own) >= _A_LIST and 2 * len(in_menus.intersection(own)) < len(own):
            linked = set(map(site.pages.find, front.html.links))
            if 4 * len(linked.intersection(own)) >= 3 * len(own):
                shown[front.stem] = linked
    for page in (item.page for item in items if item.page and item.page not in in_menus):
        if page not in shown.get(parent_of(page.stem), {page}):
            yield page.url
