"""All that `generate` makes of a site: an index for each language and version, twins, bundles."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from fingerpost.generation.bundle import bundle_of
from fingerpost.generation.editions import (
    Edition,
    asks_for_all,
    other_editions,
    title_of,
    usual_edition,
)
from fingerpost.generation.grouping import OPTIONAL, MenuItem
from fingerpost.generation.index import Wishes, generate_index, page_items
from fingerpost.generation.markup import index_head
from fingerpost.generation.selection import select_pages, stale_twins
from fingerpost.generation.titles import titles_of
from fingerpost.generation.twins import missing_twins, twin_places, twin_text, withdrawn_twins
from fingerpost.site.discovery import absence_of, parse_index
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: In characters, and in pages.
_A_FRONT_PAGE, _A_SITE = 1000, 5


@dataclass(frozen=True, slots=True, kw_only=True)
class Order:
    budget: int | None = None
    full: bool = False
    twins: bool = False
    #: By page URL.
    descriptions: Mapping[str, str] = field(default_factory=dict)
    #: The URLs of the files that an earlier run wrote.
    ours: Collection[str] = ()
    #: Whether an edition gets a new index even where the site has one for it.
    replace: bool = False
    #: The owner's Markdown of an edition's pages, where llms-full.txt is to have it.
    theirs: Callable[[Site], Mapping[Page, str]] = lambda _: {}


@dataclass(frozen=True, slots=True)
class EditionFiles:
    #: For the root to list: an entry for each edition's index.
    links: list[MenuItem]
    #: Each file's text by its URL.
    files: dict[str, str]


def root_url(site: Site) -> str:
    """An edition that was asked for by name has its index in its own folder."""
    return (site.chosen_root or site.base_url) + "llms.txt"


def all_files(site: Site, order: Order) -> dict[str, str]:
    """Each file's text by its URL, the root index first."""
    site = usual_edition(site)
    url, others = root_url(site), edition_files(site, order)
    own = _files_of(site, url, order, others.links)
    if not own:
        return {}
    # A reader who is in the edition's folder looks for the index there.
    if (beside := folder_of_most(site)) and _may_write(site, beside + "llms.txt", order):
        own.setdefault(beside + "llms.txt", own[url])
    return own | {url: text for url, text in others.files.items() if url not in own}


def one_file(site: Site, order: Order) -> dict[str, str]:
    """The index as one text, by its URL. It can link to no index that the site lacks."""
    usual, extras = usual_edition(site), list[MenuItem]()
    for edition in other_editions(site):
        if asks_for_all(site):
            items = page_items(edition.site)
            extras += (replace(item, trail=(edition.label, *item.trail[:1])) for item in items)
        elif _leads_anywhere(site, edition.index_url):
            extras.append(_link_to(edition))
    wishes = Wishes(nested=False, descriptions=order.descriptions, extras=extras)
    return generate_index(usual, root_url(usual), wishes)


def edition_files(site: Site, order: Order) -> EditionFiles:
    """The files of every language and version but the one that the root index lists."""
    links: list[MenuItem] = []
    files: dict[str, str] = {}
    for edition in other_editions(site):
        if _may_write(site, edition.index_url, order):
            if _is_only_a_front(edition.site, site):
                continue
            below = edition_files(edition.site, order)
            title = title_of(edition, site)
            own = _files_of(edition.site, edition.index_url, order, below.links, title)
            if not own:
                continue
            files |= below.files | own
        elif not _leads_anywhere(site, edition.index_url):
            continue
        links.append(_link_to(edition))
    return EditionFiles(links, files)


def _is_only_a_front(edition: Site, site: Site) -> bool:
    """A theme builds a short front page for each language that it is told of, translated or not."""
    pages = select_pages(edition).pages
    is_short = len(pages) == 1 and len(pages[0].html.text) < _A_FRONT_PAGE
    return is_short and len(select_pages(site).pages) >= _A_SITE and not other_editions(edition)


def _leads_anywhere(site: Site, index_url: str) -> bool:
    """A theme may write an index with no links for a language that has no pages."""
    visit = site.snapshot.visit(index_url)
    return not absence_of(site, visit) and bool(parse_index(visit.final).links)


def _link_to(edition: Edition) -> MenuItem:
    return MenuItem(edition.label, edition.index_url, trail=(OPTIONAL,))


def _files_of(
    site: Site, url: str, order: Order, links: Sequence[MenuItem], title: str = ""
) -> dict[str, str]:
    pages, copies = select_pages(site).pages, {}
    addresses = missing_twins(site, pages, order.ours) if order.twins else {}
    site.progress.stage("Writing Markdown copies", len(addresses))
    for page in (page for page in pages if page.url in addresses):
        copies[addresses[page.url]] = twin_text(site, page, url)
        site.progress.advance()
    if order.full and url.endswith("/llms.txt"):
        head = title and index_head(title, titles_of(site).summary)
        if not (bundle := bundle_of(site, head, theirs=order.theirs(site))).refusal:
            address = url.removesuffix("llms.txt") + "llms-full.txt"
            copies[address] = bundle.text
            links = [MenuItem("llms-full.txt", address, trail=(OPTIONAL,)), *links]
    places = twin_places(site, pages, order.ours) if order.twins else {}
    # No other step compares another edition's own twins with their pages.
    stale = stale_twins(site, pages) if title else {}
    wishes = Wishes(
        budget=order.budget,
        addresses=stale | places | withdrawn_twins(site, places, order.ours if order.twins else ()),
        descriptions=order.descriptions,
        extras=links,
        title=title,
    )
    indexes = generate_index(site, url, wishes)
    return indexes | copies if indexes else {}


def _may_write(site: Site, url: str, order: Order) -> bool:
    return order.replace or url in order.ours or bool(absence_of(site, site.snapshot.visit(url)))


def folder_of_most(site: Site) -> str | None:
    """The folder of the edition that the root lists, where most of its pages are in one."""
    pages = select_pages(site).pages
    folders = [f"{site.base_url}{a.parent[1:]}{a.chosen}/" for a in site.editions.axes if a.chosen]
    held = (
        f for f in reversed(folders) if 2 * sum(p.url.startswith(f) for p in pages) > len(pages)
    )
    return next(held, None)
