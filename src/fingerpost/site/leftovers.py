"""Pages that a build leaves in the site, though they are no part of the docs.

Most signs could fit a real page too, so they count only where no real page links there.
"""

import re
from collections import Counter
from collections.abc import Collection
from statistics import median

from fingerpost.core import urls
from fingerpost.core.generators.pages import (
    AGENT_RULES,
    BUILD_REPORT,
    COVERAGE_REPORT,
    DATA_VIEW,
    DEMO_FOLDER,
    FILLER,
    FOLDER_CATALOGUE,
    LICENCE_STUB,
    NO_TITLE,
    PROFILE_TAB,
    STARTER_COMMAND,
    STARTER_PATH,
    STARTER_POST,
    STARTER_TITLES,
    TOOL_FILE,
    WORKING_NOTES,
)
from fingerpost.formats.html import parse_tree
from fingerpost.formats.main_text import words_of
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page, Pages
from fingerpost.site.placeholders import (
    is_empty,
    is_placeholder,
    is_template,
    shows_something,
    stubs,
)
from fingerpost.site.unreached import stylesheets

_MOVED = re.compile(r"\b(moved|redirect(ing|ed))\b", re.I)
_GONE = re.compile(r"this (page|guide|document|content) (has|was) (been )?moved\b", re.I)
#: A file's name with a variable that the build did not fill in. An API's `/{id}` is none.
_UNFILLED = re.compile(r"/(\{|%7B)\w+(\}|%7D)-[\w-]+$", re.I)
_TRIAL = re.compile(r"/(test|testpage|tmp|temp|scratch|untitled)[-_]?\d*$", re.I)
_BLANK_MAIN = re.compile(r"<main\b[^<>]*>(\s|</?div\b[^<>]*>)*+</main>")
_PICTURES = re.compile(r"/(assets|images|img|static)$")
#: In characters: the most that a page says which only tells where its text has gone.
_A_NOTICE = 600
#: In characters: a page with less needs a link to show that readers are meant to find it.
_A_SCRAP = 400
#: In characters: the longest label that a link in a list has.
_A_LINK = 120
_PARTS = re.compile(r" (?:[|·•–—-]|::) ")
NOTES, TRIALS = "working notes", "scratch pages"
SCRAPS, FRAGMENTS = "short pages that nothing links to", "fragments that nothing links to"
STARTERS, FOLDER_LISTS = "a starter project's pages", "lists of a folder's pages"
UNWRITTEN, EMPTY, COPIES = "placeholders and templates", "empty pages", "copies of other pages"
_MOSTLY = 0.8
#: How many pages show which styles are the site's.
_THEMED = 30
#: In pages.
_A_SITE = 5


def leftovers(pages: Pages, vouched: Collection[Page | None]) -> dict[str, str]:
    """What each is, in the plural, by URL. The `vouched` pages are none."""
    doubted = [page for page in pages if page not in vouched]
    in_menus = set(map(pages.find, pages.in_menus))
    loose = [page for page in doubted if page not in in_menus]
    found = _unproven(pages, loose) | _scraps(pages, loose)
    found |= {page.url: UNWRITTEN for page in stubs(pages.all) if page not in vouched}
    return found | _by_their_signs(pages, doubted) | _demos(pages, doubted)


def _unproven(pages: Pages, doubted: Collection[Page]) -> dict[str, str]:
    """A page that no other links to must show that it is one: by a title, and by its own text."""
    linked: Counter[Page | None] = Counter()
    for url, times in Counter(url for page in pages for url in page.html.links).items():
        linked[pages.find(url)] += times
    titles = Counter(page.html.title for page in pages)
    names = {part for title in titles for part in _PARTS.split(title)[1:]}

    def is_untitled(page: Page) -> bool:
        title = page.html.title
        return not page.html.heading and (not title or titles[title] > 1 or title in names)

    has_titles = sum(map(is_untitled, pages)) <= (1 - _MOSTLY) * len(pages)
    found = {}
    for page in doubted if pages.sampled_from is None else ():
        few = len(page.html.links) >= linked[page]
        if few and linked[page] == sum(pages.find(url) is page for url in page.html.links):
            is_bare = is_untitled(page) and all(k != "code" for k, _ in page.html.blocks)
            if has_titles and is_bare and (page.html.title in names or not _has_a_banner(page)):
                found[page.url] = FRAGMENTS
            elif _is_only_links(page):
                found[page.url] = "lists that nothing links to"
    return found


def _has_a_banner(page: Page) -> bool:
    """Its title stands in an `<h1>` above the main text. One that is a link is the site's logo."""
    tree = parse_tree(text_of(page.response))
    logos = set(map(words_of, tree.css("a h1, h1 a")))
    return page.html.title in set(map(words_of, tree.css("h1"))) - logos - {""}


def _is_only_links(page: Page) -> bool:
    said = [text for _, text in page.html.blocks if text != page.html.heading]
    if not said or max(map(len, said)) > _A_LINK:
        return False
    labels = set(map(words_of, parse_tree(text_of(page.response)).css("a[href]:not([href^='#'])")))
    return labels.issuperset(said)


def _demos(pages: Pages, doubted: Collection[Page]) -> dict[str, str]:
    """In a folder that is named so, with no link back to the docs or none of their styles."""
    folders = {page: found[0] for page in doubted if (found := DEMO_FOLDER.match(page.stem))}
    docs = [page for page in pages if page not in folders] if folders else []
    theme = set[str]().union(*map(_styles, docs[:: 1 + len(docs) // _THEMED]))

    def stands_alone(page: Page) -> bool:
        if theme and theme.isdisjoint(_styles(page)):
            return True
        linked = filter(None, map(pages.find, page.html.links))
        return all(f"{other.stem}/".startswith(f"{folders[page]}/") for other in linked)

    apps = [page for page in folders if stands_alone(page)]
    has_docs = len(pages) - len(apps) > min(len(apps), _A_SITE)
    return {page.url: "demo apps" for page in apps} if has_docs else {}


def _styles(page: Page) -> set[str]:
    return stylesheets(page.url, text_of(page.response))


def _scraps(pages: Pages, doubted: Collection[Page]) -> dict[str, str]:
    """Far shorter than the site's usual page, where links lead to nearly all the others."""
    short = {page: size for page in doubted if (size := len(page.html.text.encode())) < _A_SCRAP}
    usual = median(len(page.html.text.encode()) for page in pages) if short else 0
    if not (scraps := {page for page, size in short.items() if 2 * size < usual}):
        return {}
    links = {url for page in pages if page not in scraps for url in page.html.links}
    linked = set(map(pages.find, links))
    for page in scraps:
        linked |= set(map(pages.find, set(page.html.links) - links)) - {page}
    # The link may be on a page that was not read, or in a menu that a script makes.
    if pages.sampled_from or len(linked - {None}) < _MOSTLY * len(pages):
        return {}
    return {page.url: SCRAPS for page in scraps - linked}


def _by_their_signs(pages: Pages, doubted: Collection[Page]) -> dict[str, str]:
    found = {page.url: kind for page in doubted if (kind := _kind(page))}
    if not found:
        return {}
    linked = {url for page in pages if page.url not in found for url in page.html.links}
    wanted = {page.url for page in map(pages.find, linked) if page}
    notes = {url for url, kind in found.items() if kind == NOTES}
    # Where a script makes the menu, the want of a link says nothing.
    wanted |= notes if 2 * len(wanted) < len(pages) - len(found) else set()
    # A folded menu links to one page of a folder, and that one to the others.
    while opened := [page for page in pages if page.url in notes and page.url in wanted]:
        notes -= wanted
        links = {url for page in opened for url in page.html.links}
        wanted |= notes & {page.url for page in map(pages.find, links) if page}
    wanted -= {page.url for page in pages if page.url in found and _has_nothing_to_read(page)}
    return {url: kind for url, kind in found.items() if url not in wanted}


def _has_nothing_to_read(page: Page) -> bool:
    """A menu that a build makes links to these as well."""
    if _is_sample_post(page) or is_placeholder(page) or is_template(page) or _has_moved(page):
        return True
    if _UNFILLED.search(page.stem) or _is_coverage_report(page) or _by_product(page):
        return True
    # A real page may be named `test`, but it has a title, or lies among others of its kind.
    if _TRIAL.match(page.stem) and not page.html.heading and len(page.html.text) < _A_SCRAP:
        return True
    return is_empty(page) and not shows_something(page)


def _by_product(page: Page) -> str:
    """What it is, where the build has made it with no text from an author."""
    html = page.html
    if BUILD_REPORT.search(f"{page.stem} {html.title}"):
        return "files for tools and tests"
    if DATA_VIEW.search(html.title):
        return COPIES
    tab = PROFILE_TAB.fullmatch(urls.page_stem(page.url))
    if tab and tab[1] in map(urls.page_stem, html.links):
        return "tabs of other pages"
    if len(html.blocks) == 2 and LICENCE_STUB.match(html.blocks[1].text):
        return "files for tools and tests"
    if html.title.startswith(NO_TITLE) and _BLANK_MAIN.search(text_of(page.response)):
        return EMPTY
    is_bare = not any(kind in ("paragraph", "code", "item") for kind, _ in html.blocks)
    is_bare = is_bare and page.url.endswith(("/", "/index.html"))
    return FOLDER_LISTS * (is_bare and FOLDER_CATALOGUE in text_of(page.response))


def _is_coverage_report(page: Page) -> bool:
    """Or a page with nothing but a frame for one."""
    is_a_frame = urls.page_name(page.url) == "coverage" and is_empty(page)
    return is_a_frame or any(COVERAGE_REPORT.match(text) for _, text in page.html.blocks[:8])


def _has_moved(page: Page) -> bool:
    """Its one paragraph says where its text has gone."""
    body = [text for _, text in page.html.blocks[:4] if text != page.html.heading]
    return bool(body and _GONE.match(body[0])) and len(page.html.text) < _A_SCRAP / 2


def _is_sample_post(page: Page) -> bool:
    """A blog links to every post, so the text decides."""
    opening = next((text for kind, text in page.html.blocks[:20] if kind == "paragraph"), "")
    is_filler = STARTER_PATH.search(page.stem) and FILLER.search(opening)
    return bool(is_filler or STARTER_POST.match(opening))


def _kind(page: Page) -> str:
    html, stem = page.html, page.stem
    if STARTER_PATH.search(stem) or html.heading in STARTER_TITLES or _is_sample_post(page):
        return STARTERS
    if stem.endswith("/intro") and STARTER_COMMAND in html.text:
        return STARTERS
    if _TRIAL.search(stem):
        return TRIALS
    if TOOL_FILE.search(stem) or AGENT_RULES.search(stem):
        return "files for tools and tests"
    if (_PICTURES.search(stem) and not html.heading) or _is_coverage_report(page):
        return "files for tools and tests"
    if kind := _by_product(page):
        return kind
    if WORKING_NOTES.search(stem):
        return NOTES
    is_notice = _MOVED.search(html.heading or html.title) and len(html.text) < _A_NOTICE
    if is_notice or _has_moved(page):
        return "redirect stubs"
    if is_placeholder(page) or is_template(page) or _UNFILLED.search(stem):
        return UNWRITTEN
    return EMPTY if is_empty(page) else ""
