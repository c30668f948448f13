"""What the indexes of a folder leave out or take in, which its owner would not expect."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from fingerpost.core import urls, wording
from fingerpost.engine.caveats import unreached_notes, unread_notes
from fingerpost.generation.editions import all_editions, other_editions, versions_left_out
from fingerpost.generation.selection import passed_over, select_pages
from fingerpost.generation.unlinked import listed_by_sitemap_alone
from fingerpost.site.base_url import is_version_name
from fingerpost.site.leftovers import UNWRITTEN
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: So many pages are named, of those that an owner may miss for one reason.
_NAMED = 8
_REASONS = {"noindex": "say noindex", UNWRITTEN: "have no text yet"}


def listing_cautions(site: Site, listed: Collection[str] | None = None) -> Iterator[str]:
    """`listed` has the URLs of the pages that the indexes list in the end."""
    yield from _not_listed(site, listed)
    yield from unread_notes(site)
    yield from unreached_notes(
        site, [e.folder for e in other_editions(site) if e.folder != site.base_url]
    )
    if added := [page.path for page in listed_by_sitemap_alone(site)]:
        yield (
            f"The sitemap has pages that no link leads to: {wording.some(added)}. "
            "To keep one out of llms.txt, mark it noindex."
        )
    if followed := site.editions.follows_index:
        yield (
            f"Your llms.txt lists the {followed} {site.editions.chosen(followed)}, and the home "
            "page leads to another. The root index keeps to yours."
        )
    yield from _edition_cautions(site)


def _not_listed(site: Site, listed: Collection[str] | None) -> Iterator[str]:
    selection = select_pages(site)
    missing = [page for page in selection.pages if listed is not None and page.url not in listed]
    # The owner may list a page at another address, as under `/latest/`.
    away = (url for url in site.listed_urls if missing and not site.scope.contains(url))
    elsewhere = {site.pages.find_by_tail(url) or _home_at(site, url) for url in away}
    if lost := [page.path for page in missing if page not in elsewhere]:
        yield f"Not listed, as no edit could add them: {wording.some(lost, _NAMED)}."
    for why, paths in _left_out(site, listed or ()).items():
        reason = _REASONS.get(why, f"seem to be {why}")
        yield f"Not listed, as they {reason}: {wording.some(paths, _NAMED)}."


def _left_out(site: Site, listed: Collection[str]) -> dict[str, list[str]]:
    """The paths by reason, of every edition that has an index."""
    editions = [site, *(edition.site for edition in all_editions(site))]
    # The owner's own entries stay, whatever we take their pages for.
    done = {page.path for page in site.pages if page.url in listed}
    for each in editions[1:]:
        owned = filter(None, map(each.pages.find, each.listed_urls))
        done.update(page.path for page in (*owned, *select_pages(each).pages))
    found = defaultdict[str, list[str]](list)
    for each in editions:
        unwritten = select_pages(each).left_out.get(UNWRITTEN, [])
        for why, paths in (*passed_over(each).items(), (UNWRITTEN, unwritten)):
            found[why] += [path for path in paths if path not in done]
            done.update(paths)
    return {why: paths for why, paths in found.items() if paths}


def _home_at(site: Site, url: str) -> Page | None:
    is_version = site.scope.on_host(url) and is_version_name(urls.page_name(url))
    return site.pages.find(site.home_url) if is_version else None


def _edition_cautions(site: Site) -> Iterator[str]:
    if passed := [
        site.scope.relative(e.passed_over) for e in other_editions(site) if e.passed_over
    ]:
        yield (
            f"No link in {wording.some(passed)} leads to a page of its own folder, "
            "so the root does not link to it."
        )
    if old := versions_left_out(site):
        yield (
            f"{wording.counted(len(old), 'older version')} got no index: {wording.some(old)}. "
            "To write one, add --docs-version NAME."
        )
