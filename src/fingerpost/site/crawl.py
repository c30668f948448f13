"""Find the site's pages: from its sitemap, its links and its index."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from fingerpost.core import limits, urls
from fingerpost.core.generators.pages import SCRIPTED_MOVE
from fingerpost.core.hashes import sample_key
from fingerpost.core.responses import Kind, Problem, Visit
from fingerpost.formats.html import HtmlPage
from fingerpost.site.discovery import IndexedSite
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.missing import names_the_error, says_not_found
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page, Pages, beside_its_page
from fingerpost.site.refusals import gave_no_answer, is_login
from fingerpost.site.repeats import repeated_text, without_repeats
from fingerpost.site.scripted import behind_the_home_page, in_a_scripts_menu
from fingerpost.site.twins import advertised_twin, flat_twins, twin_folders
from fingerpost.site.unreached import behind_no_link

NEEDS_JAVASCRIPT, UNANSWERED, TOO_LARGE = "need JavaScript", "gave no answer", "are past a limit"
FORBIDDEN, FAILING = "are forbidden by robots.txt", "answer with an error"
#: The reasons for leaving a page out that the user is told of.
LEFT_OUT = (NEEDS_JAVASCRIPT, UNANSWERED, TOO_LARGE, FORBIDDEN, FAILING)


def crawl(found: "Crawler") -> Pages:
    """Every page or, past `max_pages`, a fair sample of the sitemap's."""
    site, options = found.site, found.site.options
    listed = list(dict.fromkeys(map(site.unaliased, filter(found.wants, site.sitemaps.meant))))
    included = [url for url in listed if site.includes(url)]
    important = [url for url in listed if site.is_important(url)]
    if len(included) > options.max_pages:
        sample = sorted(included, key=lambda url: sample_key(site.scope.relative(url)))[
            : options.max_pages
        ]
        found.fetch([site.home_url, *sample, *important])
        pages = found.finish()
        pages.drawn &= {page.url for url in sample if (page := pages.find(url))}
        pages.sampled_from = len(included)
        return pages
    if options.include and included:
        found.fetch([site.home_url, *included, *important])
    else:
        found.follow(found.fetch([site.home_url, site.start_page, *listed]))
        found.follow(found.fetch(filter(found.wants, behind_the_home_page(site))))
        found.follow_menu(in_a_scripts_menu(site, found.pages))
        found.follow(found.fetch(filter(found.wants, behind_no_link(site, found.pages))))
    found.follow(found.fetch_behind_index())
    return found.finish()


def spellings(url: str) -> list[str]:
    return urls.page_spellings(beside_its_page(url)) if kind_by_name(url) is Kind.TWIN else [url]


class Crawler:
    def __init__(self, site: IndexedSite) -> None:
        self.site = site
        self.pages = Pages(site.scope, site.unaliased)
        self.asked: set[str] = set()
        self.menus: set[str] = set()
        self.linked: set[str] = set()
        self.by_content: dict[tuple[str, int], Page] = {}
        self.by_canonical: dict[str, Page] = {}
        self.variants: Counter[str] = Counter()
        #: Pages that are read as another one, and whose links are yet to be followed.
        self.unfollowed: list[HtmlPage] = []

    def wants(self, url: str) -> bool:
        site = self.site
        return site.scope.contains(url) and site.may_fetch(url) and kind_by_name(url) is None

    def fetch(self, wanted: Iterable[str]) -> list[Page]:
        fresh = [
            url for url in dict.fromkeys(map(self.site.unaliased, wanted)) if url not in self.asked
        ]
        self.asked.update(fresh)
        self.site.progress.stage("Fetching pages", len(fresh))
        visits = self.site.snapshot.visit_all(fresh, progress=self.site.progress)
        self.site.read_on_cores(self.site.inspect, [visit.final for visit in visits if visit.ok])
        # A page under its own address comes ahead of its copies and of redirects to it.
        visits.sort(key=lambda visit: (len(visit.hops) > 1, not self._is_canonical(visit)))
        return [page for visit in visits if (page := self._take(visit))]

    def follow(self, level: list[Page]) -> None:
        """Breadth first, along the links."""
        site, learned_at = self.site, 0
        while level or self.unfollowed:
            read, self.unfollowed = [*(page.html for page in level), *self.unfollowed], []
            linked = dict.fromkeys(url for html in read for url in html.links)
            links = dict.fromkeys(map(site.scope.own, (*linked, *self._behind_menus(read))))
            # Only as the crawl grows, or a long chain of pages would cost its square.
            if len(self.asked) + len(links) > 1.1 * learned_at:
                learned_at = len(self.asked) + len(links)
                site.learn_editions([*(page.url for page in self.pages), *links])
            links = dict.fromkeys(map(site.unaliased, links))
            wanted = [url for url in links if url not in self.asked and self._is_new(url)]
            room = max(0, site.options.max_pages - len(self.pages))
            # Dead links and copies are no pages, but they are requests, and must end as well.
            room = room if len(self.asked) < 3 * site.options.max_pages + 100 else 0
            if len(wanted) > room:
                self._ran_out(len(wanted) - room)
            level = self.fetch(wanted[:room]) if room and wanted else []
            self.linked.update(links)
            level += self._copies_with_a_place()

    def follow_menu(self, links: list[str]) -> None:
        """One that no page shows as links."""
        if links:
            self.pages.in_menus.update(links)
            self.unfollowed.append(HtmlPage(url=self.site.home_url, links=tuple(links)))
            self.follow([])

    def _copies_with_a_place(self) -> list[Page]:
        """Two tutorials may share a step word for word. Each is a page where links lead to both."""
        pages = self.pages
        if not pages.copies:
            return []
        linked = set(map(urls.page_key, filter(self.site.scope.contains, self.linked)))
        placed = [
            key
            for key, copy in pages.copies.items()
            if (original := pages.find(copy.url)) and key in linked
            if urls.page_key(original.url) in linked
            if copy.response.content_hash != original.response.content_hash
            if _last_name(copy) == _last_name(original)  # or one is the other before it was renamed
        ]
        return list(map(pages.set_apart, placed))

    def add_behind(self, links: Iterable[str]) -> None:
        """To a crawl that has finished."""
        pages, known = self.pages, len(self.pages)
        self.follow(self.fetch_behind_index(links))
        for page in pages.all[known:]:
            pages.drawn.update([page.url] * self.site.includes(page.url))
        pages.all.sort(key=lambda page: page.path)

    def fetch_behind_index(self, links: Iterable[str] | None = None) -> list[Page]:
        """Pages that nothing but llms.txt leads to, or a draft of it with these `links`."""
        listed = self.site.listed_urls if links is None else links
        entries = [url for url in listed if self.site.scope.contains(url)]
        named = self.site.twins_named_as_indexes
        entries = [k.removesuffix("/llms.txt") + ".md" if k in named else k for k in entries]
        room = max(0, self.site.options.max_pages - len(self.pages))
        found: list[Page] = []
        for attempt in range(3):
            guesses = []
            for url in entries:
                if self.pages.find(url) is None and self.site.includes(url):
                    guesses += spellings(url)[attempt : attempt + 1]
            guesses = list(map(self.site.unaliased, guesses))
            wanted = [url for url in guesses if url not in self.asked and self.wants(url)]
            self.pages.guessed.update(wanted)
            if len(wanted) > room and self.pages.sampled_from is None:
                self._ran_out(len(wanted) - room)
            found += self.fetch(wanted[:room])
        return found

    def finish(self) -> Pages:
        site, pages = self.site, self.pages
        # An edition, or an alias, may have been recognised only after it was fetched.
        site.learn_editions(page.url for page in pages)
        pages.keep(
            lambda page: (
                site.may_fetch(page.url)
                and ((own := site.unaliased(page.url)) == page.url or own not in self.asked)
            )
        )
        pages.all.sort(key=lambda page: page.path)
        for twin in site.twins_named_as_indexes:
            if owner := pages.find(urls.folder_of(twin)):
                pages.alias(twin, owner)
        pages.drawn = {page.url for page in pages if site.includes(page.url)}
        pages.repeated = repeated_text([page.html for page in pages])
        for page in pages:
            page.html = without_repeats(page.html, pages.repeated)
        pages.twin_folders = twin_folders(site, pages)
        pages.flat_twins |= flat_twins(site, pages)
        for twin, page in pages.flat_twins.items():
            pages.alias(twin, page)
        return pages

    def _behind_menus(self, level: list[HtmlPage]) -> list[str]:
        """The pages that a person finds in a menu that the browser loads for them."""
        menus = dict.fromkeys(url for html in level for url in html.menus)
        self.menus.update(
            fresh := [url for url in menus if url not in self.menus and self.wants(url)]
        )
        visits = self.site.snapshot.visit_all(fresh)
        links = [url for v in visits if v.ok for url in self.site.inspect(v.final).links]
        self.pages.in_menus.update(links)
        return links

    def _ran_out(self, left: int) -> None:
        self.pages.sampled_from = (self.pages.sampled_from or self.site.options.max_pages) + left
        # A sitemap that lists nearly every page is still a fair frame.
        self.pages.cut_short |= 10 * left > len(self.site.sitemaps.meant)

    def _is_new(self, url: str) -> bool:
        known = self.pages.find(url)
        if not self.wants(url) or (known and urls.page_key(url) == urls.page_key(known.url)):
            return False
        if "?" in url:
            self.variants[urls.path_of(url)] += 1
            return self.variants[urls.path_of(url)] <= limits.QUERY_VARIANTS
        return True

    def _is_canonical(self, visit: Visit) -> bool:
        canonical = self.site.inspect(visit.final).canonical if visit.ok else None
        return canonical is None or urls.page_key(canonical) == urls.page_key(visit.url)

    def _take(self, visit: Visit) -> Page | None:
        """The new page that a visit found, if it did."""
        site, response = self.site, visit.final
        if why := self._not_a_page(visit):
            self.pages.skipped.setdefault(why, []).append(visit.requested)
            return None
        html = site.inspect(response)
        if not self.wants(visit.url):  # the home page is a way in even where it is not measured
            is_home = visit.requested == site.home_url
            return (
                Page(visit.url, site.scope.relative(visit.url), response, html) if is_home else None
            )
        content = (html.title, hash(html.blocks or response.content_hash))
        same = self.by_content.get(content)
        if same is None and "?" in visit.url and html.canonical:
            same = self.pages.find(html.canonical)
        # A shop shows one product under each of its collections, with other trimmings.
        canonical = urls.page_key(html.canonical or visit.url)
        if same is None and (other := self.by_canonical.get(canonical)):
            same = other if _mostly_alike(html, other.html) else None
        page = same or Page(visit.url, site.scope.relative(visit.url), response, html)
        if same is None:
            self.by_content[content] = page
            self.by_canonical.setdefault(canonical, page)
            page.html = without_repeats(html, self.pages.repeated)
            self.pages.add(page)
            if twin := advertised_twin(site, response):
                self.pages.alias(twin, page)
        elif self._is_canonical(visit) and _lie_apart(path := site.scope.relative(visit.url), page):
            own = without_repeats(html, self.pages.repeated)
            self.pages.copies[urls.page_key(visit.url)] = Page(visit.url, path, response, own)
        if same and _has_another_menu(visit.url, html, same):
            onward = tuple(k for k in html.links if urls.page_key(k) != urls.page_key(visit.url))
            self.unfollowed.append(replace(html, links=onward))
            self.pages.links_of_copies.setdefault(same, []).extend(onward)
        for hop in visit.hops:
            self.pages.alias(hop.url, page)
        return None if same else page

    def _not_a_page(self, visit: Visit) -> str:
        site, response = self.site, visit.final
        if gave_no_answer(site, response) and response.status not in (500, 501):
            return UNANSWERED
        if response.problem is Problem.ROBOTS:
            return FORBIDDEN
        if response.status == 403 or response.status >= 500:
            return FAILING
        if response.problem is Problem.TOO_LARGE:
            return TOO_LARGE
        if response.status in (404, 410):
            return "are not there"
        if not (visit.ok and response.is_html):
            return "are not HTML pages"
        html = site.inspect(response)
        if html.refusal:
            return TOO_LARGE
        if html.needs_javascript:
            is_stub = response.size < 2048 and SCRIPTED_MOVE.search(text_of(response))
            is_home = visit.requested == site.home_url
            if urls.page_key(site.scope.relative(visit.url)) == "/404":
                return "say not found"
            return "are redirect stubs" if is_stub and not is_home else NEEDS_JAVASCRIPT
        if is_login(site, visit):
            return "ask for a login"
        path = urls.page_key(site.scope.relative(visit.url))
        is_named_404 = path == "/404" or (path.endswith("/404") and len(html.text) < 400)
        is_404 = says_not_found(site, response)
        if len(visit.hops) == 1 and names_the_error(site, visit.url):
            is_404 &= not any(
                path == urls.page_key(site.scope.relative(k)) for k in site.listed_urls
            )
        else:
            is_404 |= is_named_404
        return "say not found" if is_404 or site.answers_as_missing(visit) else ""


def _last_name(page: Page) -> str:
    return urls.page_name(page.path).rpartition(".")[2]


def _lie_apart(path: str, page: Page) -> bool:
    """Not as a first chapter and its book's front page do, nor as two editions of a page."""
    ours, theirs = set(urls.page_stem(path).split("/")), set(page.stem.split("/"))
    is_edition = any(p.fullmatch(part) for p in FOLDER_NAMES.values() for part in ours ^ theirs)
    return "?" not in path and bool(ours - theirs and theirs - ours) and not is_edition


def _has_another_menu(url: str, copy: HtmlPage, page: Page) -> bool:
    """As where the home page's text also opens the guide, beside the guide's sidebar.

    A copy of a whole tree has the same links, each within its own folder.
    """
    known = {*page.html.links, *page.html.menus}
    new = [link for link in (*copy.links, *copy.menus) if link not in known]
    here, there = urls.folder_of(url), urls.folder_of(page.url)
    moved = sum(link.replace(here, there, 1) in known for link in new)
    return "?" not in url and 2 * moved < len(new)


def _mostly_alike(one: HtmlPage, other: HtmlPage) -> bool:
    """A canonical link alone is no proof: some sites point every page's at the home page."""
    ours, theirs = set(one.blocks), set(other.blocks)
    shared, whole = (sum(len(b.text) for b in each) for each in (ours & theirs, ours | theirs))
    return one.heading == other.heading and 2 * shared > whole
