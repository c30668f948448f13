"""The `generated` route: an llms.txt that we build and never deploy."""

import re
from dataclasses import replace

from fingerpost.browser.arms import AbsentArm, Arm
from fingerpost.browser.candidates import draft_arm, index_url
from fingerpost.core import urls
from fingerpost.core.options import RouteOptions
from fingerpost.generation.distinguishing import distinguish
from fingerpost.generation.grouping import MenuItem
from fingerpost.generation.index import generate_index
from fingerpost.generation.layout import IndexSection, index_text
from fingerpost.generation.selection import select_pages
from fingerpost.generation.titles import titles_of
from fingerpost.site.content import is_shop
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

GENERATED = "generated"
LABEL = "generated (not deployed)"
#: The method's 15 links, which is the default, and what `generate` writes.
GENERATORS = ("ranked", "full")
DISCLOSURE = (
    "The generated route reads an llms.txt that fingerpost built from the sitemap. The site does "
    "not serve it, so its figures say what such a file would cost, not what any agent meets today."
)

LINKS = 15
_ABOUT = "about|company|story|mission"
_CONTACT = "contact|support|help|faqs?"
#: Each layout's sections, by the words in a path. They follow the five standard questions.
_GENERIC = {
    "About": _ABOUT,
    "Products and services": "products?|services?|features?|solutions?|platform",
    "Pricing": "pricing|prices?|plans?",
    "Getting started": "(quick)?start(ed)?|install(ation)?|signup|tutorial|docs?|guides?",
    "Contact": _CONTACT,
}
_SHOP = {
    "About": _ABOUT,
    "Collections": "collections?|category|categories",
    "Products": "products?",
    "Policies": "policies|shipping|delivery|returns?|refunds?",
    "Contact": _CONTACT,
}
_REST = "Other pages"


def generated_arm(site: Site, options: RouteOptions) -> Arm | AbsentArm:
    absent = AbsentArm(
        GENERATED, "no sitemap lists any of the site's pages", LABEL, disclosure=DISCLOSURE
    )
    if not site.sitemaps.pages:
        return absent
    home, generator = index_url(site), (options.generator or GENERATORS[0]).lower()
    texts = generate_index(site, home) if generator == "full" else ranked_index(site, home)
    if not texts:
        return absent
    # It takes the live file's place as well, or a page's link to that would lend its entries.
    entry = f"{urls.GENERATED}{urls.host_of(site.base_url)}/llms.txt"
    # Nothing can be relative to that address.
    text = texts[home].replace("](/", f"]({urls.origin_of(site.base_url)}/")
    arm = draft_arm(site, {entry: text, **texts}, GENERATED, listed_only=options.listed_only)
    return replace(arm, label=LABEL, via=GENERATED, disclosure=DISCLOSURE)


def ranked_index(site: Site, url: str) -> dict[str, str]:
    """The sections take turns at the 15 places, each giving its shallowest page that is left."""
    layout = _SHOP if is_shop(site) else _GENERIC
    titles = titles_of(site)
    listed = {page.url for each in site.sitemaps.pages if (page := site.pages.find(each))}
    pages = [page for page in select_pages(site).pages if page.url in listed or page is titles.home]
    waiting: dict[str, list[Page]] = {name: [] for name in (*layout, _REST)}
    for page in sorted(pages, key=_rank):
        waiting["About" if page is titles.home else _section_of(page, layout)].append(page)
    turns = sorted(
        (name == _REST, turn, place, name, page.url)
        for place, (name, queue) in enumerate(waiting.items())
        for turn, page in enumerate(queue[:LINKS])
    )
    chosen = {turn[-1] for turn in turns[:LINKS]}
    sections = [
        IndexSection(name, items)
        for name, queue in waiting.items()
        if (
            items := [
                MenuItem(titles.options(p)[0], p.url, page=p) for p in queue if p.url in chosen
            ]
        )
    ]
    distinguish(sections, titles)
    return {url: index_text(titles.name, titles.summary, sections)} if sections else {}


def _rank(page: Page) -> tuple[int, int, str]:
    stem = page.stem
    return stem.count("/"), len(stem), page.path


def _section_of(page: Page, layout: dict[str, str]) -> str:
    """The outermost folder that says anything wins: `/products/about-time` is a product."""
    for segment in page.stem.lower().split("/"):
        for name, words in layout.items():
            if re.search(rf"(?<![a-z])({words})(?![a-z])", segment):
                return name
    return _REST
