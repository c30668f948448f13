"""What every reading of a site starts from: its snapshot, its scope and its options."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from selectolax.lexbor import LexborHTMLParser

from fingerpost.core import urls
from fingerpost.core.errors import FingerpostError
from fingerpost.core.options import SiteOptions
from fingerpost.core.parallel import is_worker, map_on_cores
from fingerpost.core.progress import Progress
from fingerpost.core.responses import Kind, Recording, Response, Visit
from fingerpost.formats.html import HtmlPage, inspect_html, parse_tree
from fingerpost.formats.main_text import joined_selectors
from fingerpost.formats.relations import Relation, header_relations
from fingerpost.formats.robots import Robots
from fingerpost.site.address import as_base
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.origin import Origin, text_of
from fingerpost.site.pages import beside_its_page
from fingerpost.site.scope import NO_ADDRESS, Scope
from fingerpost.site.snapshot import Snapshot

T = TypeVar("T")


class ServedSite:
    """What can be said of a site from one response at a time."""

    #: The built folder, where the site is one.
    folder: Path | None = None
    #: Whether `base_url` was worked out from the sitemap or canonical links.
    base_inferred = False

    def __init__(
        self,
        address: str,
        start_url: str,
        scope: Scope,
        snapshot: Snapshot,
        options: SiteOptions,
        progress: Progress,
    ) -> None:
        self.address = address
        self.start_url = start_url
        self.scope = scope
        self.base_url = scope.base_url
        self.snapshot = snapshot
        self.options = options
        self._progress = progress
        #: For `main_of`: the parts that the owner leaves out of every page's text.
        self.leave_out = joined_selectors(options.leave_out)
        self._derived: dict[Hashable, Any] = {}
        self._readings: dict[Hashable, Any] = {}

    @classmethod
    def at(
        cls,
        url: str,
        origin: Origin,
        options: SiteOptions,
        progress: Progress | None = None,
        deadline: float | None = None,
    ) -> Self:
        scope = Scope(as_base(url))
        return cls(
            url, url, scope, Snapshot(origin, scope, deadline), options, progress or Progress()
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object = None, error: object = None, *__: object) -> None:
        self.snapshot.origin.close()
        # The stand-in for a folder's address would mean nothing to its owner.
        if isinstance(error, FingerpostError) and NO_ADDRESS in str(error):
            error.args = (str(error).replace(NO_ADDRESS, f"{self.address}/"), *error.args[1:])

    @property
    def progress(self) -> Progress:
        return Progress() if is_worker() else self._progress

    def derive(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work something out from the snapshot once."""
        if key not in self._derived:
            self._derived[key] = compute()
        return cast(T, self._derived[key])

    def reading(self, key: Hashable, compute: Callable[[], T]) -> T:
        """As `derive`, for a plain value that one response gives. A worker can hand it back."""
        if key not in self._readings:
            self._readings[key] = compute()
        return cast(T, self._readings[key])

    def read_on_cores(
        self, read: Callable[[T], object], items: Sequence[T], progress: Progress | None = None
    ) -> None:
        """Make on all cores the readings that `read` needs, so that it is quick afterwards."""
        readings = self._readings

        def new_readings(item: T) -> list[tuple[Hashable, Any]]:
            known = len(readings)
            read(item)
            return list(islice(reversed(readings.items()), len(readings) - known))

        for made in map_on_cores(new_readings, items, progress):
            for key, value in made:
                readings.setdefault(key, value)

    def recording(self) -> Recording:
        return Recording(
            address=self.address,
            start_url=self.start_url,
            base_url=self.base_url,
            served_at=self.scope.served_at,
            responses=self.snapshot.responses,
            has_real_headers=self.snapshot.origin.has_real_headers,
        )

    @property
    def names_index(self) -> bool:
        """Whether SITE was a direct link to llms.txt."""
        return kind_by_name(self.start_url) is Kind.INDEX

    @property
    def home_url(self) -> str:
        return self.start_url if kind_by_name(self.start_url) is None else self.base_url

    @cached_property
    def home(self) -> Visit:
        return self.snapshot.visit(self.home_url)

    @cached_property
    def robots(self) -> Robots:
        visit = self.snapshot.visit(urls.origin_of(self.base_url) + "/robots.txt")
        return Robots(
            visit.final.body if visit.ok and not visit.final.is_html else b"", visit.requested
        )

    def excludes(self, url: str) -> bool:
        return bool(self.options.exclude) and self._matches(url, self.options.exclude)

    def includes(self, url: str) -> bool:
        return not self.options.include or self._matches(url, self.options.include)

    def is_important(self, url: str) -> bool:
        return bool(self.options.important) and self._matches(url, self.options.important)

    def _matches(self, url: str, patterns: Iterable[str]) -> bool:
        url = self.scope.own(url)
        pages = urls.page_spellings(beside_its_page(url)) if urls.looks_like_twin(url) else ()
        names = [url, *pages]
        return any(urls.matches(name, self.base_url, patterns) for name in names)

    def inspect(self, response: Response) -> HtmlPage:
        """Blank for a response that is not HTML."""
        if not response.is_html:
            return HtmlPage(url=response.url)
        return self.reading(
            ("html", response.url, response.content_hash),
            lambda: inspect_html(text_of(response), response.url, self.leave_out),
        )

    def tokens_of(self, response: Response, count: Callable[[], int]) -> int:
        """Of its body as it is. A bundle is too large to decode for each caller."""
        return self.reading(("raw tokens", response.content_hash), count)

    def tree_of(self, response: Response, html: str) -> LexborHTMLParser:
        """`html` is the response's text. One that was inspected has met the limits already."""
        known = self._readings.get(("html", response.url, response.content_hash))
        return LexborHTMLParser(html) if known and not known.refusal else parse_tree(html)

    def relations(self, response: Response) -> list[Relation]:
        return [
            *header_relations(response.headers, response.url),
            *self.inspect(response).relations,
        ]
