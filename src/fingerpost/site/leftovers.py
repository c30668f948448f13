"""Pages that a build leaves in the site, though they are no part of the docs.

Each sign could fit a real page too, so it counts only where no real page links there.
"""

import re
from collections.abc import Collection

from fingerpost.core import urls
from fingerpost.core.generators import (
    AGENT_RULES,
    STARTER_PATH,
    STARTER_POST,
    STARTER_TITLES,
    TOOL_FILE,
    WORKING_NOTES,
)
from fingerpost.site.pages import Page, Pages

_MOVED = re.compile(r"\b(moved|redirect(ing|ed))\b", re.I)
_TRIAL = re.compile(r"/(test|testpage|tmp|temp|scratch|untitled)[-_]?\d*$", re.I)
#: In characters: the most that a page says which only tells where its text has gone.
_A_NOTICE = 600
_NOTES = "working notes"
_MOSTLY = 0.8


def leftovers(pages: Pages, vouched: Collection[Page | None]) -> dict[str, str]:
    """What each is, in the plural, by URL. The `vouched` pages are none."""
    found = {page.url: kind for page in pages if page not in vouched and (kind := _kind(page))}
    if not found:
        return {}
    linked = {url for page in pages if page.url not in found for url in page.html.links}
    wanted = {page.url for page in map(pages.find, linked) if page}
    notes = {url for url, kind in found.items() if kind == _NOTES}
    # Where a script makes the menu, the want of a link says nothing.
    wanted |= notes if len(wanted) < _MOSTLY * (len(pages) - len(found)) else set()
    # A folded menu links to one page of a folder, and that one to the others.
    while opened := [page for page in pages if page.url in notes and page.url in wanted]:
        notes -= wanted
        links = {url for page in opened for url in page.html.links}
        wanted |= notes & {page.url for page in map(pages.find, links) if page}
    wanted -= {page.url for page in pages if page.url in found and _is_sample_post(page)}
    return {url: kind for url, kind in found.items() if url not in wanted}


def _is_sample_post(page: Page) -> bool:
    """A blog links to every post, so the text decides."""
    opening = [text for kind, text in page.html.blocks[:6] if kind == "paragraph"]
    is_filler = STARTER_PATH.search(urls.page_stem(page.path)) and "Lorem ipsum" in "".join(opening)
    return bool(is_filler) or any(map(STARTER_POST.match, opening))


def _kind(page: Page) -> str:
    html, stem = page.html, urls.page_stem(page.path)
    if STARTER_PATH.search(stem) or html.heading in STARTER_TITLES or _is_sample_post(page):
        return "a starter project's pages"
    if TOOL_FILE.search(stem) or AGENT_RULES.search(stem) or _TRIAL.search(stem):
        return "files for tools and tests"
    if WORKING_NOTES.search(stem):
        return _NOTES
    if _MOVED.search(html.heading or html.title) and len(html.text) < _A_NOTICE:
        return "redirect stubs"
    return "empty pages" if html.text.strip() in ("", html.heading) else ""
