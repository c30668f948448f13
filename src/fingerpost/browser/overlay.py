"""The snapshot as an arm alters it. The browser and `serve` both see a site through this alone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from fingerpost.browser import pointers
from fingerpost.browser.arms import Arm
from fingerpost.browser.documents import document_of
from fingerpost.browser.withholding import Withholding
from fingerpost.core import urls
from fingerpost.core.errors import LimitExceeded
from fingerpost.core.responses import Accept, Kind, Response, Visit
from fingerpost.formats.html import parse_tree
from fingerpost.formats.links import link_base, links_in, move_addresses, target_of
from fingerpost.site.missing import as_missing
from fingerpost.site.origin import make_response, text_of
from fingerpost.site.site import Site
from fingerpost.site.twins import advertised_twin

_MAY_POINT = frozenset(Kind) - {Kind.OPENAPI, Kind.OTHER}


class Overlay:
    def __init__(self, site: Site, arm: Arm) -> None:
        self.site = site
        self.arm = arm
        self._withholding = Withholding(site, arm)
        self.kind_of = self._withholding.kind_of
        self.withheld_kind = self._withholding.by_url
        # Arms that withhold the same share the work of altering each page.
        self._alike = (arm.withheld, arm.withheld_patterns, frozenset(arm.substitutes))

    @property
    def accept(self) -> Accept:
        """A reader on this arm asks for Markdown wherever that could make a difference."""
        asks = self.arm.asks_for_markdown
        asks = Kind.TWIN not in self.arm.withheld if asks is None else asks
        return Accept.MARKDOWN if asks and self.site.negotiates else Accept.HTML

    def prefetch(self, wanted: Sequence[str]) -> None:
        real = [url for url in wanted if self.costs_a_request(url)]
        if real:
            self.site.progress.stage(f"Following the {self.arm.name} route", len(real))
            self.site.snapshot.visit_all(real, self.accept, self.site.progress)

    def costs_a_request(self, url: str) -> bool:
        if url in self.arm.substitutes or self.site.snapshot.has(url, self.accept):
            return False
        return self.withheld_kind(url) is None

    def visit(self, url: str, accept: Accept | None = None) -> Visit:
        """A withheld URL, or one that leads to it, answers as a missing one does on this site."""
        if url not in self.arm.substitutes:
            url = self.site.scope.own(urls.normalise(url) or url)
        if accept is None or Kind.TWIN in self.arm.withheld:
            accept = self.accept
        hops = self._offered(url, accept)
        if not hops and accept is Accept.MARKDOWN:
            # Some home pages answer a request for Markdown with llms.txt. The page is still there.
            hops = self._offered(url, Accept.HTML)
        if not hops:
            return as_missing(self.site, url, accept, self._without_pointers)
        return Visit(tuple(map(self._without_pointers, hops)))

    def withholds(self, url: str) -> bool:
        """Whether `visit` answers as if nothing were there, for this URL or for where it leads."""
        return not self._offered(url, Accept.HTML)

    def _offered(self, url: str, accept: Accept) -> list[Response]:
        """The hops from `url`, or none at all where any of them is withheld."""
        if url in self.arm.substitutes:
            return [self.arm.substitutes[url]]
        if self.withheld_kind(url) is not None:
            return []
        hops: list[Response] = []
        visit = self.site.snapshot.visit(url, accept)
        is_negotiated = accept is Accept.MARKDOWN and self._is_page_as_markdown(visit)
        for hop in visit.hops:
            if (substitute := self._substitute(hop)) is not None:
                return [*hops, substitute]
            if not is_negotiated and self._withholding.withholds(hop):
                return []
            hops.append(hop)
        return hops

    def _is_page_as_markdown(self, visit: Visit) -> bool:
        """What the site sends for a page that is on offer, to a reader that may ask for it."""
        return bool(
            self.arm.asks_for_markdown
            and visit.ok
            and self.kind_of(visit.final) is Kind.TWIN
            and self._offered(visit.requested, Accept.HTML)
        )

    def _substitute(self, response: Response) -> Response | None:
        """What stands in a response's place. A draft replaces every copy of the live index."""
        substitutes = self.arm.substitutes
        if response.url in substitutes or not substitutes:
            return substitutes.get(response.url)
        live = self.site.index
        is_copy = live.present and response.content_hash == live.response.content_hash
        return (
            substitutes.get(live.url) if is_copy and response.url != self.site.bundle.url else None
        )

    def _without_pointers(self, response: Response) -> Response:
        arm = self.arm
        if not (arm.withheld or arm.withheld_patterns) or response.problem:
            return response
        if Kind.PAGE in arm.withheld:  # a bundle on its own is read as it is
            return response
        key = ("altered", response.url, response.status, response.content_hash, self._alike)
        return self.site.reading(key, lambda: self._alter(response))

    def _alter(self, response: Response) -> Response:
        no_twins = Kind.TWIN in self.arm.withheld
        own_twin = advertised_twin(self.site, response) if no_twins else None

        def withheld(url: str) -> Kind | None:
            is_twin = url == own_twin and url != response.url
            return Kind.TWIN if is_twin else self.withheld_kind(url)

        headers = pointers.strip_headers(response.headers, response.url, withheld, no_twins)
        kind = self.kind_of(response)
        if (response.ok and kind not in _MAY_POINT) or not response.size:
            return replace(response, headers=headers)
        before = text = text_of(response)
        if kind in (Kind.INDEX, Kind.TWIN) and no_twins:
            text = self._linking_to_pages(text, response.url)
        tree = None
        if response.is_html:
            text = pointers.strip_comments(text, response.url, withheld)
            with suppress(LimitExceeded):
                tree = self.site.tree_of(response, text) if text == before else parse_tree(text)
                links, kinds = self.site.inspect(response).links, self.arm.withheld
                text = pointers.strip_html(text, tree, response.url, withheld, kinds, links)
        elif kind is Kind.SITEMAP and response.ok:
            text = pointers.strip_sitemap(text, response.url, withheld)
        else:
            text = pointers.strip_text(text, response.url, withheld)
        if text == before:
            altered = replace(response, headers=headers)
        else:
            headers["content-type"] = f"{response.content_type or 'text/plain'}; charset=utf-8"
            altered = make_response(
                response.url,
                response.status,
                headers,
                text.encode(errors="replace"),
                accept=response.accept,
                elapsed_ms=response.elapsed_ms,
            )
        if tree is not None:  # its view comes next, and need not parse it again
            document_of(self.site, altered, tree=tree)
        return altered

    def _linking_to_pages(self, text: str, url: str) -> str:
        """Without twins, links lead to the pages, or the arm would only measure dead links."""
        twins = [
            link.url for link in links_in(text, url) if self.withheld_kind(link.url) is Kind.TWIN
        ]
        pages, base = self._pages_of(twins), link_base(text, url)
        return move_addresses(text, lambda href: pages.get(target_of(href, base) or ""))

    def _pages_of(self, twins: Sequence[str]) -> dict[str, str]:
        """By the sitemap, then by spelling. A whole crawl is the last resort of an odd site."""
        site, found = self.site, {}
        mapped = site.derive(
            "sitemap keys", lambda: {urls.page_key(page): page for page in site.sitemaps.pages}
        )
        for twin in filter(site.scope.on_host, twins):
            if page := next(filter(None, map(mapped.get, urls.page_keys(twin))), None):
                found[twin] = page
        for attempt in range(3):
            left = [twin for twin in twins if twin not in found]
            guesses = {t: page for t in left for page in urls.page_spellings(t)[attempt:][:1]}
            for twin, visit in zip(guesses, site.snapshot.visit_all(guesses.values()), strict=True):
                if visit.final.is_html and site.exists(visit):
                    found[twin] = visit.url
        if 2 * len(found) < len(twins):
            found |= {twin: known.url for twin in twins if (known := site.pages.find(twin))}
        return found
