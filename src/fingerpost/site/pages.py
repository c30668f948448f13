"""The site's pages, each under all of its spellings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from fingerpost.core import urls
from fingerpost.core.generators.files import SOURCE_FOLDER, TWIN_TREE
from fingerpost.core.responses import Response
from fingerpost.formats.html import HtmlPage
from fingerpost.site.scope import Scope, single_slashes


def is_source(url: str) -> bool:
    """Whether a twin is a page's source, which Sphinx publishes in a tree of its own."""
    return SOURCE_FOLDER in url and urls.looks_like_twin(url)


def beside_its_page(url: str) -> str:
    """A twin that is kept in a tree of its own, as it would be in the tree of pages."""
    if "/llms.mdx/" in url:
        return TWIN_TREE.sub(lambda twin: twin[1].rstrip("/") + ".md", url, count=1)
    return url.replace(SOURCE_FOLDER, "/", 1) if is_source(url) else url


@dataclass(slots=True, eq=False)
class Page:
    url: str
    #: Below the base URL: the same wherever the site is served.
    path: str
    response: Response
    #: Once the crawl is done, its text is less what repeats across the site.
    html: HtmlPage

    @property
    def stem(self) -> str:
        """Its path without ending or query: `/guide/start`, or "" for the root."""
        return urls.page_key(self.path).partition("?")[0].rstrip("/")

    @property
    def folders(self) -> list[str]:
        """Outermost first, and last the one that it may be the front page of."""
        parts = self.stem.split("/")
        return ["/".join(parts[:depth]) for depth in range(2, len(parts) + 1)]


@dataclass
class Pages:
    """Real, distinct HTML pages of the chosen edition: no stubs, soft 404s or copies."""

    scope: Scope
    #: Takes a URL out of an alias of the edition.
    unaliased: Callable[[str], str] = str
    #: In order of path, once the crawl is done.
    all: list[Page] = field(default_factory=list)
    #: The URLs of those that stand for the site: all that `--include` keeps, or a fair sample.
    drawn: set[str] = field(default_factory=set)
    #: How many pages the sample was drawn from; None where nothing was left out.
    sampled_from: int | None = None
    #: The crawl stopped before it knew the site's pages, so `drawn` is no fair sample.
    cut_short: bool = False
    #: What else was fetched, by why it is not a page.
    skipped: dict[str, list[str]] = field(default_factory=dict)
    #: Addresses that were only guessed at, such as the page of a listed twin.
    guessed: set[str] = field(default_factory=set)
    #: The links of the menus that a script or a frame loads.
    in_menus: set[str] = field(default_factory=set)
    #: Pages that are read as another one, whose title and text they have, by `page_key`.
    copies: dict[str, Page] = field(default_factory=dict)
    #: The links that a page has only at another of its addresses, whose menu may differ.
    links_of_copies: dict[Page, list[str]] = field(default_factory=dict)
    #: The words of the theme: blocks that open or close most pages.
    repeated: frozenset[str] = frozenset()
    #: Folders, such as `raw/`, that hold the pages' twins in a tree of their own, as URLs, each
    #: with the folder of those pages.
    twin_folders: dict[str, str] = field(default_factory=dict)
    #: Listed twins with hyphens in their names for their pages' slashes.
    flat_twins: dict[str, Page] = field(default_factory=dict)
    _by_key: dict[str, Page] = field(default_factory=dict)
    _elsewhere: dict[str, Page] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Page]:
        return iter(self.all)

    def __len__(self) -> int:
        return len(self.all)

    def add(self, page: Page) -> None:
        self.all.append(page)
        self.alias(page.url, page)

    def set_apart(self, key: str) -> Page:
        """Make one of the `copies` a page in its own right."""
        self._by_key[key] = page = self.copies.pop(key)
        self.all.append(page)
        return page

    def keep(self, is_kept: Callable[[Page], bool]) -> None:
        self.all = list(filter(is_kept, self.all))
        kept = set(self.all)
        self._by_key = {key: page for key, page in self._by_key.items() if page in kept}

    def alias(self, url: str, page: Page) -> None:
        if self.scope.on_host(url):
            self._by_key.setdefault(urls.page_key(self.scope.own(url)), page)
        else:
            self._elsewhere.setdefault(url, page)

    def find(self, url: str) -> Page | None:
        """The page that a URL is, redirects to, or is the twin of."""
        if not self.scope.on_host(url):
            return self._elsewhere.get(url)
        own = self.scope.own(urls.normalise(url) or url)
        return self._at(own) or self._at(self.among_pages(single_slashes(own)))

    def reached_from(self, starts: Iterable[Page | None]) -> set[Page]:
        """Those pages, and all that a chain of links leads to."""
        reached, seen = set[Page](), set[str]()
        level = set(filter(None, starts))
        while level:
            reached |= level
            # Each address is looked up once, since every page repeats the menu's links.
            links = {url for page in level for url in page.html.links}
            links.update(url for page in level for url in self.links_of_copies.get(page, ()))
            links -= seen
            seen |= links
            level = set(filter(None, map(self.find, links))) - reached
        return reached

    def among_pages(self, url: str) -> str:
        """A twin's address as it would be beside its page, in the edition that is read."""
        for folder, pages in self.twin_folders.items():
            if url.startswith(folder) and urls.looks_like_twin(url):
                return self.unaliased(pages + url[len(folder) :])
        return self.unaliased(beside_its_page(url))

    def _at(self, url: str) -> Page | None:
        likely, other = urls.page_keys(url)
        return self._by_key.get(likely) or self._by_key.get(other)

    def find_by_tail(self, twin: str) -> Page | None:
        """The page of a twin that is kept in another folder, or on another host."""
        segments = urls.page_key(beside_its_page(twin)).split("/")[1:]
        tails = ("/".join(segments[start:]) for start in range(len(segments)))
        return next(filter(None, (self.find(self.scope.base_url + t) for t in tails if t)), None)
