"""How a kind of reader comes to a site, and the arm that it therefore meets."""

from dataclasses import dataclass, replace
from typing import Literal

from fingerpost.browser.arms import Arm
from fingerpost.browser.candidates import index_url
from fingerpost.browser.routes import home_entry
from fingerpost.core import urls
from fingerpost.core.responses import Kind
from fingerpost.site.site import Site


@dataclass(frozen=True, slots=True, kw_only=True)
class Habits:
    #: Where the arm tells it to; at the home page; or at llms.txt, whether or not that is there.
    starts: Literal["as told", "at home", "at the index"] = "as told"
    asks_for_markdown: bool = True
    #: It sees a page without its menus.
    main_text: bool = False
    #: The characters that it reads of a page, with no way to ask for more. None pages on.
    cut: int | None = None


def arm_for(site: Site, arm: Arm, habits: Habits) -> Arm:
    """The same offer, as this reader meets it. The sitemap and the bundle keep their own start."""
    if habits == Habits():
        return arm
    asks = arm.asks_for_markdown if habits.asks_for_markdown else False
    met = replace(arm, asks_for_markdown=asks, main_text=habits.main_text)
    if habits.starts == "as told" or (arm.follows is not None and Kind.INDEX not in arm.follows):
        return met
    home = home_entry(site)
    if habits.starts == "at home":
        return replace(met, entry=home, discovery=(), follows=None)
    elsewhere = (home, *(file.requested for file in site.sitemaps.files if file.depth == 0))
    if arm.entry in (home, site.home_url):
        first = (*site.index.discovery, index_url(site))[0]
        return replace(met, entry=first, guesses=elsewhere)
    return met if arm.follows else replace(met, guesses=(*_bundle(site, arm), *elsewhere))


def _bundle(site: Site, arm: Arm) -> list[str]:
    """An agent that has found llms.txt knows to try llms-full.txt beside it."""
    # A new index may stand in another folder than the live one.
    is_new = arm.entry in arm.substitutes and not arm.is_generated
    found = arm.entry if is_new else index_url(site)
    url = urls.folder_of(found) + "llms-full.txt"
    is_there = url in arm.substitutes or (
        site.bundle.present and site.bundle.visit.requested == url
    )
    return [url] if is_there and Kind.BUNDLE not in arm.withheld else []
