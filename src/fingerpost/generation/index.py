"""A whole llms.txt, with its child indexes, from a snapshot. The same site gives the same bytes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil

from fingerpost.browser.documents import document_of
from fingerpost.core.responses import Kind
from fingerpost.formats.llms_txt import LlmsTxt
from fingerpost.formats.tokens import count_tokens
from fingerpost.generation.distinguishing import distinguish
from fingerpost.generation.grouping import OPTIONAL, MenuItem, Trail, in_menu_order, tree_of
from fingerpost.generation.labels import names_no_site
from fingerpost.generation.languages import headings_in
from fingerpost.generation.layout import Layout, Style
from fingerpost.generation.placing import place_pages
from fingerpost.generation.selection import best_address, select_pages
from fingerpost.generation.titles import titles_of
from fingerpost.generation.unlinked import set_aside, unlinked_pages
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.site import Site

#: The bounds of the default budget, in tokens.
LEAST_BUDGET, MOST_BUDGET = 1000, 2500
_STEP = 500


@dataclass(frozen=True, slots=True, kw_only=True)
class Wishes:
    #: Tokens in one file. None takes `default_budget`.
    budget: int | None = None
    #: False keeps everything in one file, whatever its size.
    nested: bool = True
    #: By page URL: twins that are about to be written, and descriptions from a model.
    addresses: Mapping[str, str] | None = None
    descriptions: Mapping[str, str] | None = None
    #: Entries for what is no page, such as a bundle.
    extras: Sequence[MenuItem] = ()
    #: In place of the site's name.
    title: str = ""
    #: The URLs of the pages to list, where another index has the rest.
    only: Collection[str] | None = None
    #: By page URL, the groups to list a page under, in place of the site's own.
    trails: Mapping[str, Trail] | None = None


def generate_index(site: Site, url: str, wishes: Wishes | None = None) -> dict[str, str]:
    """Each file's text by its URL, the one at `url` first. Empty where there is no page to list."""
    wishes = wishes or Wishes()
    others = {p.url for p in select_pages(site).pages} - {*wishes.only} if wishes.only else ()
    items = page_items(site, others)
    if not items:
        return {}
    for item in items:
        if item.page:
            item.url = (wishes.addresses or {}).get(item.page.url, item.url)
            item.trail = (wishes.trails or {}).get(item.page.url, item.trail)
            item.description = (wishes.descriptions or {}).get(item.page.url, "")
    titles = titles_of(site)
    style = style_of(site)
    style = replace(style, site_name=wishes.title or style.site_name)
    if wishes.only is not None and len(wishes.only) < len(items):
        style = replace(style, loose=style.rest)
    listed = (
        [*items, *_specifications(site), *wishes.extras]
        if wishes.only is None
        else [item for item in items if item.page and item.page.url in wishes.only]
    )
    tree = tree_of(listed, style.site_name)
    if style.loose != style.rest:
        tree = in_menu_order(tree, headings_in(titles.language))
    # A reader has chosen an edition's index, so it is in no race with the home page.
    usual = MOST_BUDGET if wishes.title and wishes.only is None else default_budget(site)
    budget = (wishes.budget or usual) if wishes.nested else None
    layout = Layout(tree, style, budget, 0 if wishes.budget else MOST_BUDGET, items)
    return layout.files(url, titles.summary)


def page_items(site: Site, listed: Collection[str] = ()) -> list[MenuItem]:
    """An entry for each page that belongs in an index. The caller may alter them.

    What no link leads to is optional, unless the owner has `listed` it or a page of its folder.
    """

    def place() -> list[MenuItem]:
        return place_pages(site, select_pages(site).pages, titles_of(site))

    items = [
        MenuItem(item.title, best_address(site, item.page), "", item.page, item.label, item.trail)
        for item in site.derive("placed pages", place)
        if item.page
    ]
    for folder, pages in site.derive("unlinked pages", lambda: unlinked_pages(site, items)):
        if pages.isdisjoint(listed):
            set_aside(items, folder, pages)
    return items


def style_of(site: Site) -> Style:
    titles = titles_of(site)
    loose, rest, _ = headings_in(titles.language)
    asked = site.options.docs_version not in (None, "all")
    version = (site.editions.chosen("version") if asked else None) or ""
    return Style(
        site_name=titles.name if version in titles.name else f"{titles.name} {version}",
        loose=loose,
        rest=rest,
        polish=partial(distinguish, titles=titles),
    )


def name_in(site: Site, index: LlmsTxt) -> str:
    """The site's name as an index has it. Of several first-level headings, none need be that."""
    is_one = sum(heading.level == 1 for heading in index.headings) == 1
    name = (index.title or "").strip(" |-–—:") * is_one
    return name if name and not names_no_site(name) else style_of(site).site_name


def default_budget(site: Site) -> int:
    """What the home page costs: an index that is costlier starts out behind browsing.

    It moves in steps, so that a small edit to the home page seldom rearranges the index.
    """
    home = count_tokens(document_of(site, site.home.final).text)
    return min(MOST_BUDGET, max(LEAST_BUDGET, _STEP * ceil(home / _STEP)))


def _specifications(site: Site) -> list[MenuItem]:
    """The OpenAPI files that pages link to."""
    links = {url for page in site.pages for url in page.html.links if site.scope.contains(url)}
    found = sorted(filter(site.may_fetch, (u for u in links if kind_by_name(u) is Kind.OPENAPI)))
    visits = [visit for visit in site.snapshot.visit_all(found[:10]) if site.exists(visit)]
    return [
        MenuItem(f"OpenAPI: {site.scope.relative(url)[1:]}", url, trail=(OPTIONAL,))
        for url in dict.fromkeys(visit.url for visit in visits if not visit.final.is_html)
    ]
