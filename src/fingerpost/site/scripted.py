"""Where a script sends a person, read from its text. An agent that browses is not sent there."""

from fingerpost.core import urls
from fingerpost.core.generators.pages import (
    EXPORTED_REDIRECT,
    MENU_ENTRY_IN_DATA,
    PAGE_DATA,
    SCRIPTED_TARGET,
)
from fingerpost.site.discovery import IndexedSite
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Pages

#: In bytes: a larger page with no text is an app, which may redirect only now and then.
_A_STUB = 2048


def behind_the_home_page(site: IndexedSite) -> list[str]:
    """The page that a home page with no text redirects to, where it names only one."""
    home = site.home.final
    if not (home.ok and home.is_html and site.inspect(home).needs_javascript):
        return []
    if exported := EXPORTED_REDIRECT.search(text_of(home)):
        targets = {urls.resolve(site.base_url, exported[1])}  # written from the site's base
    else:
        written = SCRIPTED_TARGET.findall(text_of(home)) if home.size < _A_STUB else []
        targets = {urls.resolve(home.url, path) for path in written}
    return list(filter(None, targets)) if len(targets) == 1 else []


def in_a_scripts_menu(site: IndexedSite, pages: Pages) -> list[str]:
    """The URLs in a menu that the pages hold as data, where no sitemap lists them."""
    if len(site.sitemaps.meant) > 1 or not pages or PAGE_DATA not in text_of(pages.all[0].response):
        return []
    paths = {path for p in pages for path in MENU_ENTRY_IN_DATA.findall(text_of(p.response))}
    # They are written from the app's base, which the pages that are known have to confirm.
    for base in (site.base_url, urls.origin_of(site.base_url) + "/"):
        entries = list(filter(None, (urls.resolve(base, path) for path in sorted(paths))))
        if any(map(pages.find, entries)):
            return entries
    return []
