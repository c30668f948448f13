"""Make new entries fit among the owner's: their addresses, titles and descriptions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from fingerpost.formats.llms_txt import Entry, LlmsTxt
from fingerpost.formats.passages import fold
from fingerpost.generation.distinguishing import describe
from fingerpost.generation.edits.draft import IndexDraft, listings, page_of
from fingerpost.generation.grouping import MenuItem
from fingerpost.generation.labels import is_generic
from fingerpost.generation.languages import headings_in
from fingerpost.generation.titles import titles_of
from fingerpost.site.base_url import is_version_name
from fingerpost.site.site import Site


def in_owners_folder(site: Site, draft: IndexDraft, items: Iterable[MenuItem]) -> None:
    """Where `/latest/` and `/1.2/` hold the same pages, the one that most entries name."""
    links = (e.links[0].url for i in draft.indexes for e in listings(i) if page_of(site, e))
    tops = Counter(site.scope.top_of(url) for url in links if site.scope.contains(url))
    theirs = next((top for top, n in tops.items() if 2 * n > tops.total()), "")
    for item in items if is_version_name(theirs) else ():
        if is_version_name(ours := site.scope.top_of(item.url)) and ours != theirs:
            url = item.url.replace(site.base_url + ours, site.base_url + theirs, 1)
            if site.exists(site.snapshot.visit(url)) and site.pages.find(url) is item.page:
                item.url = url


def tell_from_owners(site: Site, items: Iterable[MenuItem], neighbours: Iterable[Entry]) -> None:
    """Give another title to those that have the title of an entry in their list."""
    taken = {entry.title.casefold(): entry for entry in neighbours}
    titles = titles_of(site)
    for item in items:
        if item.page and (entry := taken.get(item.title.casefold())):
            label, stem = item.label or item.title, item.page.stem
            if item.page is titles.home or any(f"{stem}/" in k.url for k in entry.links[:1]):
                item.title += f": {headings_in(titles.language)[2]}"
            elif label.casefold() not in taken and not is_generic(label):
                item.title = label
            else:
                names = reversed(unquote(stem).split("/"))
                mark = next((n for n in names if fold(n) not in fold(item.title)), "")
                item.title += f" ({mark})" * bool(mark)


def match_descriptions(
    site: Site, items: Sequence[MenuItem], neighbours: Sequence[Entry], root: LlmsTxt
) -> None:
    """Among described entries, a bare title would be passed over. The summary is said once."""
    if sum(bool(entry.description) for entry in neighbours) > max(1, len(neighbours) / 2):
        for item in items:
            describe(item, titles_of(site))
    for item in (item for item in items if fold(item.description) in fold(root.summary or "")):
        item.description = ""
