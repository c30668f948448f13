"""Find the page that a broken link was meant for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from fingerpost.core import urls
from fingerpost.core.generators.files import SOURCE_FOLDER
from fingerpost.formats.llms_txt import Link, LlmsTxt
from fingerpost.formats.passages import fold
from fingerpost.generation.edits.draft import IndexDraft
from fingerpost.generation.edits.moved_files import one_folder_deeper
from fingerpost.generation.names import title_parts
from fingerpost.generation.selection import best_address, select_pages
from fingerpost.generation.titles import titles_of
from fingerpost.generation.versions import versions_in
from fingerpost.site.base_url import is_version_name, served_from
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: The folders to look in for a page whose neighbours have moved.
_MOST_GUESSES = 3
_SEVERAL = 3
_SOURCE = re.compile(r"(?<!/index)(?<!/readme)\.(qmd|rmd)$", re.I)
_FRONT = re.compile(r"(?<=/)(index/|readme(/|\.md|\.html)?)$", re.I)
_IN_A_REPOSITORY = re.compile(r"/(blob|tree|raw|src)/")
_DEEPEST_BASE = 4


@dataclass(frozen=True, slots=True)
class LinkChecks:
    """The word of `check` on one of the site's URLs."""

    #: It is known to lead nowhere. One that was refused or not answered is not.
    is_dead: Callable[[str], bool]
    #: It is on the host but outside the folder at hand, so it may be fixed and not dropped.
    is_outside: Callable[[str], bool]
    #: The address that works once a common slip is undone.
    repair: Callable[[str], str | None]


def find_moved_pages(site: Site, checks: LinkChecks) -> None:
    """Add to the site's pages those that only a broken link was meant for.

    Where a folder's other pages have moved, the crawl may know of those and not of this one.
    """
    lost = [url for url in site.listed_urls if site.scope.contains(url) and checks.is_dead(url)]
    lost = [url for url in lost if not site.excludes(url) and site.pages.find(url) is None]
    by_name = defaultdict(list)
    for page in site.pages:
        by_name[_last_name(page.url)].append(page)
    moves: dict[str, set[str]] = defaultdict(set)
    for url in lost:
        if len(namesakes := by_name[_last_name(url)]) == 1:
            moves[_folder(url)].add(_folder(namesakes[0].url))
    guesses = [
        folder + url.removeprefix(_folder(url))
        for url in lost
        for folder in sorted(moves[_folder(url)])[:_MOST_GUESSES]
    ]
    meant = (checks.repair(url) or one_folder_deeper(site, url) for url in lost)
    site.add_pages_behind([*filter(None, meant), *guesses])
    if site.folder and len(site.pages) == 1:
        _follow_mended_links(site, checks)


def _follow_mended_links(site: Site, checks: LinkChecks) -> None:
    """Where only a script makes the site's own links work, as when all lack its base path."""
    tried: set[str] = set()
    while links := {url for page in site.pages for url in page.html.links} - tried:
        tried |= links
        lost = (url for url in sorted(links) if site.scope.on_host(url) and not urls.is_asset(url))
        meant = (checks.repair(url) or url.rstrip("/") for url in lost if not site.pages.find(url))
        site.add_pages_behind(list(meant))


def own_urls(site: Site, index: LlmsTxt) -> list[str]:
    found = filter(None, (urls.normalise(link.url) for link in index.links))
    excluded = site.options.exclude
    return [
        url
        for url in found
        if site.scope.on_host(url) and not urls.matches(url, site.base_url, excluded)
    ]


class Finder:
    """The page that a link was meant for. A guess needs the entry's title to bear it out."""

    def __init__(self, site: Site, draft: IndexDraft, checks: LinkChecks) -> None:
        self._site, self._checks = site, checks
        self._own = {url for index in draft.indexes for url in own_urls(site, index)}
        above, _, last = site.base_url.removesuffix("/").rpartition("/")
        #: The folder above, where this one is a version's.
        self._above = f"{above}/" if FOLDER_NAMES["version"].fullmatch(last) else ""
        listed = draft.pages(site)
        self._former = "" if listed else _former_origin(site, draft)
        self._former_base = self._base_elsewhere(draft, listed)
        #: Those that some of the site's pages are in, and others are not.
        held = Counter(name for page in site.pages for name in versions_in(page.url))
        self._versions = {name for name, count in held.items() if count < len(site.pages) - 1}
        self._versions -= versions_in(site.edition_root)
        self._by_name: dict[str, list[Page]] = defaultdict(list)
        self._by_title: dict[str, list[Page]] = defaultdict(list)
        self._all_by_name: dict[str, list[Page]] = defaultdict(list)
        for page in select_pages(site).pages:
            self._all_by_name[_last_name(page.url)].append(page)
            if page.url not in listed:
                self._by_name[_last_name(page.url)].append(page)
                for title in self._names(page):
                    self._by_title[title].append(page)
        self._found = {link: self._by_itself(link) for each in draft.indexes for link in each.links}
        fixed = ((urls.normalise(link.url), new) for link, new in self._found.items())
        moves = Counter(_move(old, new) for old, new in set(fixed) if old and new)
        #: The folders from and to which several links have moved, the commonest first.
        self._habits = [move for move, count in moves.most_common() if count >= _SEVERAL]

    def meant(self, link: Link, first: Link | None) -> str | None:
        """`first` is the link that opens its entry, where it is in one."""
        site, url = self._site, urls.normalise(link.url)
        # In a sentence, the address above the folder is the site's own, and leads here or nearby.
        if url is None or (first is None and url == self._above):
            return None
        if (found := self._found[link]) or not self._may_be_lost(link, url):
            return found
        # It may have the slip that its siblings had.
        guesses = [new + url.removeprefix(old) for old, new in self._habits if url.startswith(old)]
        # A description that was taken from a page has that page's relative links.
        if first and first != link and url in self._own and (page := site.pages.find(first.url)):
            guesses += filter(None, [urls.resolve(page.url, link.href)])
        for guess in guesses:
            if (page := self._listable(guess)) and self._is_of_its_version(page.url, url):
                return self._address(guess, page)
        return None

    def _may_be_lost(self, link: Link, url: str) -> bool:
        if link.href.startswith(("#", "`")):
            return False
        if not self._site.scope.on_host(url):
            return not self._site.may_fetch(url)
        is_lost = url in self._own and (self._checks.is_dead(url) or self._checks.is_outside(url))
        return is_lost and not self.rivals(link)

    def _listable(self, url: str) -> Page | None:
        page = self._site.pages.find(url)
        return page if page and page in self._all_by_name[_last_name(page.url)] else None

    def _address(self, url: str, page: Page) -> str:
        """Two pages that say the same are read as one, and each link keeps its own."""
        is_its_own = _last_name(url) != _last_name(page.url) and self._site.snapshot.visit(url).ok
        return url if is_its_own else best_address(self._site, page)

    def _by_itself(self, link: Link) -> str | None:
        site, url = self._site, urls.normalise(link.url)
        # In backticks it is a name in code, which the builder should have looked up.
        if url is None or link.href.startswith(("#", "`")):
            return None
        if not site.scope.on_host(url):
            return self._here(link, url)
        if url not in self._own:
            return None
        if self._checks.is_outside(url):
            return None if self._is_of_the_release(url) else self._repaired(url)
        # The page has what its source only names, and would otherwise be listed beside it.
        if SOURCE_FOLDER in url and not site.pages.find(url):
            built = url.replace(SOURCE_FOLDER, "/", 1).removesuffix(".txt").rpartition(".")[0]
            if page := self._listable(f"{built}.md"):
                return page.url
        if not self._checks.is_dead(url):
            visit = site.snapshot.visit(url)
            # `/latest/` leads to today's release by a 302, and must go on doing so.
            for_good = all(hop.status in (200, 301, 308) for hop in visit.hops)
            has_moved = visit.ok and for_good and visit.url != url and site.pages.find(visit.url)
            is_less_safe = url.startswith("https:") and visit.url.startswith("http:")
            # A site's own address goes on being that, wherever it leads today.
            is_front = url.endswith("/") and visit.url.startswith(url)
            return visit.url if has_moved and not (is_less_safe or is_front) else None
        if rivals := self.rivals(link):
            named = [page for page in rivals if fold(link.title) in self._title_parts(page)]
            named = named or [page for page in rivals if self._agrees(link, page)]
            return best_address(site, named[0]) if len(named) == 1 else None
        if (repaired := self._repaired(url)) and self._is_of_its_version(repaired, url):
            return repaired
        # A README links to a page's source, which is not published.
        if (built := _SOURCE.sub("", url)) != url:
            pages = self._all_by_name[_last_name(built)]
            if len(pages) == 1 and self._is_of_its_version(pages[0].url, url):
                return best_address(site, pages[0])
        namesakes = [page for page in self._by_name[_last_name(url)] if self._agrees(link, page)]
        for pages in (namesakes, self._by_title[fold(link.title)]):
            addresses = (best_address(site, page) for page in pages)
            if found := [each for each in addresses if self._is_of_its_version(each, url)]:
                return found[0] if len(found) == 1 else None
        return self._deeper(url)

    def _deeper(self, url: str) -> str | None:
        """A page that is private, or has its own entry, is not the one that was meant."""
        site, file = self._site, one_folder_deeper(self._site, url)
        if file is None or file in self._own or site.excludes(file):
            return None
        if page := site.pages.find(file):
            return best_address(site, page) if page in self._by_name[_last_name(url)] else None
        return None if site.snapshot.visit(file).final.is_html else file

    def rivals(self, link: Link) -> list[Page]:
        """Where a dead link lacks a folder, and several folders have such a page."""
        site, url = self._site, urls.normalise(link.url) or ""
        if url not in self._own or not site.scope.contains(url) or site.pages.find(url):
            return []
        path = urls.page_stem(site.scope.relative(url))
        pages = [
            page
            for page in self._all_by_name[_last_name(url)]
            if urls.page_stem(page.path).endswith(path) and self._is_of_its_version(page.url, url)
        ]
        return pages if path and len(pages) > 1 and self._checks.is_dead(url) else []

    def _title_parts(self, page: Page) -> set[str]:
        """With the `push` of "Add a job — push • Acme"."""
        return self._names(page).union(filter(None, map(fold, title_parts(page.html.title))))

    def _repaired(self, url: str) -> str | None:
        """`guides/index/` and `guides/README.md`, which a script made, meant `guides/`."""
        if (repaired := self._checks.repair(url)) or not (front := _FRONT.search(url)):
            return repaired
        folder = url[: front.start()]
        if self._site.scope.contains(folder) and self._site.pages.find(folder):
            return folder
        return self._site.base_url if folder == self._above else self._checks.repair(folder)

    def _is_of_the_release(self, url: str) -> bool:
        """Among links into this version, one to the folder above is meant, and may well work."""
        inside = sum(map(self._site.scope.contains, self._own))
        return bool(self._above) and url.startswith(self._above) and 2 * inside > len(self._own)

    def _is_of_its_version(self, guess: str, dead: str) -> bool:
        """A version that is gone from the site may give way to the current one."""
        return versions_in(guess) & self._versions == versions_in(dead) & self._versions

    def _here(self, link: Link, url: str) -> str | None:
        """A former or a local address of this site. Another site's `/pricing` is its own."""
        site = self._site
        if site.may_fetch(url):
            return None
        is_former = bool(self._former_base) and url.startswith(self._former_base)
        here = urls.origin_of(site.base_url) + urls.path_of(url)
        here = self._rebased(url, self._former_base) if is_former else here
        if (page := site.pages.find(here)) is None:
            return None
        is_ours = urls.looks_like_twin(url) or urls.is_local(urls.host_of(url))
        is_former |= urls.origin_of(url) == self._former
        return (
            self._address(here, page)
            if is_former or (is_ours and self._agrees(link, page))
            else None
        )

    def _base_elsewhere(self, draft: IndexDraft, listed: Collection[str]) -> str:
        """As `acme.github.io/acme/`, under which most of the pages are listed, by their titles.

        They would otherwise be listed a second time, at their address here.
        """
        site, found = self._site, defaultdict[str, set[str]](set)
        for link in (link for index in draft.indexes for link in index.links):
            url = urls.normalise(link.url)
            for base in _bases_of(site, url) if url and not site.scope.on_host(url) else ():
                page = site.pages.find(self._rebased(url or "", base))
                if page and page.url not in listed and self._agrees(link, page):
                    found[base].add(page.url)
        least = max(_SEVERAL, len(select_pages(site).pages) / 2)
        return next((base for base, pages in found.items() if len(pages) >= least), "")

    def _rebased(self, url: str, base: str) -> str:
        """Without its query, which was for the other host."""
        return self._site.base_url + url.removeprefix(base).partition("?")[0]

    def _agrees(self, link: Link, page: Page) -> bool:
        title = fold(link.title)
        return bool(title) and any(title in name or name in title for name in self._names(page))

    def _names(self, page: Page) -> set[str]:
        return set(filter(None, map(fold, titles_of(self._site).options(page))))


def _bases_of(site: Site, url: str) -> Iterator[str]:
    """The folders that the site may have had. A source, or a version, is linked on purpose."""
    base, folders = urls.origin_of(url) + "/", urls.path_of(url).split("/")[1:-1]
    is_source = _IN_A_REPOSITORY.search(url) or urls.looks_like_twin(url)
    for depth, name in enumerate(folders[:_DEEPEST_BASE]):
        base += f"{name}/"
        is_repository = served_from(site, base) != base
        if not depth or is_repository or not (is_source or is_version_name(name)):
            yield base


def _former_origin(site: Site, draft: IndexDraft) -> str:
    """For an index that lists no page here: the origin at which it lists several of them."""
    links = (urls.normalise(link.url) for index in draft.indexes for link in index.links)
    here = urls.origin_of(site.base_url)
    paths = {(urls.origin_of(url), urls.path_of(url)) for url in links if url}
    counts = Counter(
        origin for origin, path in paths if path != "/" and site.pages.find(here + path)
    )
    return next((origin for origin, count in counts.most_common(1) if count >= _SEVERAL), "")


def _move(old: str, new: str) -> tuple[str, str]:
    """The two addresses, less the end of the path that they share."""
    one, other = (urls.bare_page(url).split("/") for url in (old, new))
    while min(len(one), len(other)) > 3 and one[-1] == other[-1]:
        del one[-1], other[-1]
    return "/".join(one) + "/", "/".join(other) + "/"


def _folder(url: str) -> str:
    """The one above a page, however the page or its twin is spelled."""
    return urls.bare_page(url).rpartition("/")[0] + "/"


def _last_name(url: str) -> str:
    return fold(urls.page_name(url.partition("?")[0]))
