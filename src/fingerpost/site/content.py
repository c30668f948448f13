"""Which of a site's pages are content. `generate` lists those, and `check` expects no others."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from fingerpost.core import urls
from fingerpost.core.generators.pages import (
    DRAFT_METAS,
    DRAFT_PATH,
    DRAFT_TITLE,
    FILE_LISTING,
    FLAT_REFERENCE,
    FLAT_REFERENCE_LISTS,
    MACHINERY,
    REFERENCE_LISTS,
    SCRIPTED_MOVE,
    TAGGED_POSTS,
)
from fingerpost.core.responses import Response
from fingerpost.site.leftovers import COPIES, FOLDER_LISTS, leftovers
from fingerpost.site.near_copies import near_copies
from fingerpost.site.origin import text_of
from fingerpost.site.orphans import orphans
from fingerpost.site.page_languages import declared_language, page_languages
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: These may as well be pages about searching or tagging, so their text decides.
_TOOLS = re.compile(
    r"^(/[a-z]{2})?/(search|sitemap|login|sign-?(in|out)|logout|cart|basket|checkout|(my-)?account"
    r"(/.*)?|wishlist|thank-?you)$|/search$"
)
_LISTINGS = re.compile(
    r"/(tags?|tagged|topics?/[^/]+|authors?/[^/]+|archives?)(/[^/]+)?$|/(page/?|index)\d+$"
    r"|/(19|20)\d\d(/\d\d){0,2}$|^(/[a-z]{2})?/contributors/[^/]+$"
)
_A_YEAR = re.compile(r"/(19|20)\d\d$")
_A_DAY = re.compile(r"/(19|20)\d\d/\d\d/\d\d$")
_LIST_HEADING = re.compile(r"^(tag|category|author)s?: |\b(posts?|docs?) tagged\b", re.I)
_LATER_PAGE = re.compile(r"(|.*?/(?:blog|news|posts))/(page/?)?\d{1,3}")
#: One of a numbered series that only fills a list, to try a theme.
_DUMMY = re.compile(r"/(test|dummy|lorem|placeholder)(/|[-_]?(post|page)[-_]?)\d+$")
_CATEGORIES = re.compile(r"/(category|categories)(/[^/]+){0,2}$")
_PRODUCTS = re.compile(r"/(products?|produ[ck]t[eo]?s?|produits?)/[^/]+$")
_HOUSEKEEPING = re.compile(
    r"licen[cs]e(.text)?|change.?log|code.of.conduct|privacy(.policy)?|cookie.policy|authors"
    r"|terms(.of.(use|service)|.and.conditions)?|imprint|legal|impressum|datenschutz|agb",
    re.I,
)
#: After a colon, `none` is a directive's value, and `noindex` is meant for one crawler alone.
_NOINDEX = re.compile(r"(?:^|[,;]|(?<!:)\s)\s*(?<!:\s)(?:noindex|none)\b", re.I)
#: What a search page or a list of posts says for itself.
_OF_A_TOOL = re.compile(
    r"javascript|^(type|enter|searching|search the|no results)\b|\b(posts?|docs?|pages?) tagged"
    r"|^view all|\b(19|20)\d\d\b",
    re.I,
)
#: Characters that no other page has, below which a page says nothing of its own.
_OWN_TEXT = 150
_FEW_IN_ENGLISH = 4
_SEVERAL = 3
#: More paragraphs than a form has.
_MANY = 15
_SCRIPT = re.compile(r"<script\b.*?</script", re.I | re.S)
_QUOTED = re.compile(r"""["'`]([\w./:-]+)["'`]""")
_PRINT_VIEW = re.compile(r"[/._]print(_page)?(/|$)")
_OTHER_FORMAT = re.compile(r"[-_.](slides|revealjs|print|preview)(?=\.html$|/?$)")


def why_not_content(site: Site, page: Page) -> str:
    """What the page is instead, in the plural, or "" where it belongs in an index."""
    return _judge_of(site).why_not(page)


def measured_pages(site: Site) -> set[str]:
    """The URLs of the drawn pages that are content. Where --include names no such page, all."""
    pages = site.pages
    content = {p.url for p in pages if p.url in pages.drawn and not why_not_content(site, p)}
    return content or pages.drawn


def linked_pages(site: Site) -> set[Page]:
    """Those that links lead to from the home page or a menu."""
    return _judge_of(site).linked


def front_page(site: Site) -> Page | None:
    """The home page, or that of the edition that was asked for.

    Where that is only a script's redirect, the page that both its script and a link name.
    """
    page = site.pages.find(site.start_page)
    if page is None or not is_scripted_stub(site, page.response):
        return page
    scripts = "".join(_SCRIPT.findall(text_of(page.response)))
    named = {urls.resolve(page.url, path) for path in _QUOTED.findall(scripts)}
    targets = (site.pages.find(url) for url in page.html.links if url in named)
    return next(filter(None, targets), page)


def noindex_mark(site: Site, page: Page) -> str:
    """How the page asks not to be indexed, or "". A preview marks them all, which says nothing."""
    judge = _judge_of(site)
    return "" if page is judge.home or judge.is_preview else _mark(page)


def is_preview(site: Site) -> bool:
    """Whether every page that is read says `noindex`."""
    return all(_mark(page) for page in site.pages if page.url in site.pages.drawn)


def all_say_noindex(site: Site, addresses: Iterable[str]) -> bool:
    """Whether these pages do, with no crawl."""
    answers = (site.snapshot.visit(url).final for url in addresses)
    return all(_mark(Page(each.url, "", each, site.inspect(each))) for each in answers)


def hides_its_front_page(site: Site) -> bool:
    """It says `noindex`, and is no preview's. It is still where a reader starts."""
    judge = _judge_of(site)
    return judge.home is not None and bool(_mark(judge.home)) and not judge.is_preview


def is_scripted_stub(site: Site, response: Response) -> bool:
    if not response.is_html or response.size > 8192 or len(site.inspect(response).text) > _OWN_TEXT:
        return False
    return bool(SCRIPTED_MOVE.search(text_of(response)))


def is_housekeeping(name: str) -> bool:
    """Whether a title, or one part of a path, is that of a page that few readers come for."""
    return _HOUSEKEEPING.fullmatch(name) is not None


def is_of_a_flat_reference(page: Page) -> bool:
    return page.html.meta.get("generator", "").startswith(FLAT_REFERENCE)


def is_print_view(page: Page) -> bool:
    return _PRINT_VIEW.search(page.stem) is not None


def is_product(url: str) -> bool:
    return _PRODUCTS.search(urls.page_stem(url)) is not None


def is_shop(site: Site) -> bool:
    return _judge_of(site).is_shop


def _judge_of(site: Site) -> "_Judge":
    return site.derive("content", lambda: _Judge(site))


class _Judge:
    """What takes a look at the whole site is worked out only when some page calls for it."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self.home = front_page(site)

    def why_not(self, page: Page) -> str:
        return self._by_itself(page) or (
            "" if page is self.home else self._leftovers.get(page.url, "")
        )

    def _by_itself(self, page: Page) -> str:
        html, stem = page.html, page.stem.lower()
        if FILE_LISTING.match(f"{html.meta.get('generator', '')} {html.title}"):
            return FOLDER_LISTS
        if page is self.home:
            return "translations" if self._is_translation(page) else ""
        if noindex_mark(self._site, page):
            return "noindex"
        is_marked = "draft" in map(html.meta.get, DRAFT_METAS)
        is_filed = DRAFT_PATH.search(stem) and not self._is_published(page)
        if is_marked or is_filed or DRAFT_TITLE.search(html.title):
            return "drafts"
        if self._is_copy(page):
            return COPIES
        if self._is_translation(page):
            return "translations"
        if is_scripted_stub(self._site, page.response):
            return "redirect stubs"
        # A shop's categories are what it offers.
        lists = _LISTINGS.search(stem) or (_CATEGORIES.search(stem) and not self.is_shop)
        is_list = lists and (_LIST_HEADING.search(html.heading) or not self._has_own_text(page))
        is_list = is_list and not (self._is_post_of_a_day(page) or self._is_written_yearly(page))
        if is_list or TAGGED_POSTS.search(stem) or self._continues_a_list(page):
            return "tag and archive pages"
        # A page about searching may stand again in a print view. A list's posts have their pages.
        name = _TOOLS.search(stem) or REFERENCE_LISTS.search(stem)
        is_named_so = name and not (self._explains_its_headings(page) or self._is_long(page))
        if MACHINERY.search(stem) or (is_named_so and not self._has_own_text(page, 3)):
            return "search, login and other tools"
        if is_of_a_flat_reference(page) and FLAT_REFERENCE_LISTS.search(stem):
            return "search, login and other tools"
        if _DUMMY.search(stem) and not self._has_own_text(page):
            return "files for tools and tests"
        return ""

    @cached_property
    def _leftovers(self) -> dict[str, str]:
        pages, vouched = self._site.pages, {self.home, *self._listed}
        found = leftovers(pages, vouched)

        def is_content(page: Page) -> bool:
            return page.url not in found and not self._by_itself(page)

        mapped = set(map(pages.find, self._in_sitemap))
        copies = near_copies(pages, vouched | self.linked, vouched | mapped, is_content)
        lost = orphans(pages, vouched | self.linked)
        return {page.url: COPIES for page in copies} | found | lost

    @cached_property
    def linked(self) -> set[Page]:
        pages = self._site.pages
        return pages.reached_from([self.home, *map(pages.find, pages.in_menus)])

    @cached_property
    def is_preview(self) -> bool:
        return all(map(_mark, self._site.pages))

    @cached_property
    def is_shop(self) -> bool:
        site = self._site
        known = site.sitemaps.meant or [page.url for page in site.pages]
        tills = r"cdn\.shopify\.com|/cdn/shop/|woocommerce|/(cart|basket|checkout)\b"
        sells = re.search(tills, text_of(site.home.final))
        collects = any("/collections/" in url for url in known)
        return bool(sells or collects) and any(map(is_product, known))

    @cached_property
    def _in_sitemap(self) -> frozenset[str]:
        return frozenset(self._site.sitemaps.meant)

    @cached_property
    def _openings(self) -> Counter[str]:
        return Counter(o for page in self._originals for o in {t[:60] for t in _texts(page)})

    @cached_property
    def _originals(self) -> list[Page]:
        """A print view repeats every page, and takes no text from any."""
        pages = self._site.pages
        return [p for p in pages if not (is_print_view(p) or self._is_copy(p))]

    def _is_published(self, page: Page) -> bool:
        """As `/drafts/create` is in a mail API's docs: listed, and linked from other folders."""
        return page in self._listed and page in self._linked_from_outside_drafts

    @cached_property
    def _linked_from_outside_drafts(self) -> set[Page | None]:
        pages = self._site.pages
        outside = (page for page in pages if not DRAFT_PATH.search(page.stem.lower()))
        return set(map(pages.find, {url for page in outside for url in page.html.links}))

    def _is_post_of_a_day(self, page: Page) -> bool:
        """A day's archive has the date for a heading, and its posts below it."""
        stem, heading = page.stem, page.html.heading
        if not (_A_DAY.search(stem) and heading) or re.search(
            r"(19|20)\d\d|archive", heading, re.I
        ):
            return False
        return not any(other.stem.startswith(f"{stem}/") for other in self._site.pages)

    def _is_written_yearly(self, page: Page) -> bool:
        """A post has one year, so prose that only the years' pages share is their own."""
        if not _A_YEAR.search(page.stem):
            return False
        years = (p for p in self._originals if _A_YEAR.sub("", p.stem) == page.stem[:-5] != p.stem)
        held = Counter(o for each in years for o in {text[:60] for text in _texts(each)})
        own = (text for text in _texts(page) if self._openings[text[:60]] == held[text[:60]])
        return sum(map(len, own)) >= _OWN_TEXT

    def _continues_a_list(self, page: Page) -> bool:
        """As `/blog/2/` does, under the heading of `/blog/`."""
        if not (found := _LATER_PAGE.fullmatch(page.stem)):
            return False
        first = self._site.pages.find(f"{self._site.base_url}{found[1][1:]}")
        if first is None or first is page:
            return False
        has_its_title = first.html.title == page.html.title
        if first.html.heading != page.html.heading:  # which a theme may show only the first time
            return has_its_title and bool(found[2]) and not page.html.heading
        if found[1] and has_its_title:
            return True
        return bool(found[2] or re.search(r"\bpage \d", page.html.title, re.I))

    def _is_copy(self, page: Page) -> bool:
        find = self._site.pages.find
        original = find(page.html.canonical) if page.html.canonical else None
        if "?" in page.url and page.url not in self._in_sitemap:
            plain = find(page.url.partition("?")[0])
            if plain is not None and plain.html.heading == page.html.heading:
                return True
        if original is None or original is page:
            return self._is_another_format(page)
        # A template that names the home page as every page's canonical makes none of them a copy.
        return original is not self.home or original.html.heading == page.html.heading

    def _is_another_format(self, page: Page) -> bool:
        """As `intro-slides.html` is, where it mostly says what `intro.html` does.

        A notebook's preview may be a folder below its page, with the sources.
        """
        if (plain := _OTHER_FORMAT.sub("", page.url)) == page.url:
            return False
        find = self._site.pages.find
        original = find(plain) or find(re.sub(r"/_\w+(?=/[^/]+$)", "", plain))
        if original is None or original is page:
            return False
        said, texts = original.html.text, _texts(page)
        # `preview` may be a feature's name, so a page with no prose is not taken for a copy.
        is_told = bool(texts) or "preview" not in urls.page_name(page.url)
        return is_told and 2 * sum(text[:60] in said for text in texts) >= len(texts)

    def _is_translation(self, page: Page) -> bool:
        """One whose address does not say so."""
        own, wanted = self.language_of(page), self.language
        if not own or not wanted or own == wanted:
            return False
        # A theme's default `lang` may stand on the home page alone, or on all but it.
        counts, usual = self.languages, self.language_of(self.home)
        is_edition = counts[own] > 1 and (2 * counts[wanted] >= counts[own] or own == usual)
        # Any boilerplate says `en`, so a few such pages, as demos are, make no English edition.
        is_edition &= own != "en" or own == usual or _FEW_IN_ENGLISH * counts[own] >= counts[wanted]
        return is_edition or any(
            link.language[:2] == wanted and self._site.pages.find(link.url) not in (None, page)
            for link in page.html.relations
            if link.language
        )

    def language_of(self, page: Page | None) -> str:
        return (self._page_languages.get(page) or declared_language(page)) if page else ""

    @cached_property
    def _page_languages(self) -> dict[Page, str]:
        return page_languages(self._site.pages, self._listed)

    @cached_property
    def languages(self) -> Counter[str]:
        return Counter(filter(None, self._page_languages.values()))

    @cached_property
    def language(self) -> str:
        """The one that is read, or "" for all."""
        asked = (self._site.options.language or "").lower().partition("-")[0]
        if asked == "all" or asked in self.languages:
            return "" if asked == "all" else asked
        return self.language_of(self.home)

    @cached_property
    def _listed(self) -> set[Page | None]:
        return set(map(self._site.pages.find, self._site.listed_urls))

    @cached_property
    def _short_texts(self) -> Counter[str]:
        return Counter(o for p in self._originals for o in {_key(*b) for b in p.html.blocks})

    def _explains_its_headings(self, page: Page) -> bool:
        """As a reference does, with a few words under the name of each property."""
        said = {
            text
            for (above, _), (kind, text) in pairwise(page.html.blocks)
            if above == "heading" and kind in ("paragraph", "code", "cell")
            if self._short_texts[_key(kind, text)] == 1 and not _OF_A_TOOL.search(text)
        }
        return len(said) >= _SEVERAL

    def _is_long(self, page: Page) -> bool:
        """As a class's page is, though it inherits its prose. The theme's is on most pages."""
        own = {t for t in _texts(page) if 2 * self._openings[t[:60]] < len(self._originals)}
        return len(own) >= _MANY

    def _has_own_text(self, page: Page, holders: int = 1) -> bool:
        """A little is enough where llms.txt lists the page, or it is named as classes are."""
        own = (text for text in _texts(page) if self._openings[text[:60]] <= holders)
        if sum(map(len, own)) >= _OWN_TEXT:
            return True
        is_vouched = page in self._listed or page.stem.rpartition("/")[2][:1].isupper()
        if is_vouched and any(kind == "code" for kind, _ in page.html.blocks):
            return True  # though a class may be documented under each name that it is exported by
        return any(
            self._short_texts[_key(kind, text)] == 1 and not _OF_A_TOOL.search(text)
            for kind, text in page.html.blocks
            if kind == "code" or (is_vouched and kind != "heading" and len(text.encode()) >= 20)
        )


def languages_of_pages(site: Site) -> tuple[tuple[str, ...], str | None]:
    """Where translations have no folders: every language that the pages declare, and the chosen."""
    judge = _judge_of(site)
    others = {judge.language_of(p) for p in site.pages if judge.why_not(p) == "translations"}
    return ((judge.language, *sorted(others)), judge.language) if others else ((), None)


def _texts(page: Page) -> list[str]:
    """Prose that is too long for a date or a link, and code, which is all that `/api/tags` has."""
    blocks = page.html.blocks
    return [t for kind, t in blocks if kind in ("paragraph", "code") and len(t.encode()) >= 60]


def _key(kind: str, text: str) -> str:
    """A list cuts its posts' prose short. Examples of code often open alike."""
    return text if kind == "code" else text[:30]


def _mark(page: Page) -> str:
    if _NOINDEX.search(meta := page.html.meta.get("robots", "")[:200]):
        return f'<meta name="robots" content="{meta}">'
    header = page.response.headers.get("x-robots-tag", "")[:200]
    return f"X-Robots-Tag: {header}" if _NOINDEX.search(header) else ""
