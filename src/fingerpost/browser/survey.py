"""Walk all that an arm's links lead to, unmetered, and note where each passage stands."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial

from fingerpost.browser.arms import Arm
from fingerpost.browser.documents import PageText, printed, raw_tokens, read_through
from fingerpost.browser.graph import Edge, LinkGraph, Match, Node, Opening
from fingerpost.browser.view import arm_view
from fingerpost.core import limits, urls
from fingerpost.core.cases import Target
from fingerpost.core.responses import Kind, Response, Visit
from fingerpost.formats.passages import Passages, fold
from fingerpost.site.bundle_parts import parts_among
from fingerpost.site.crawl import UNANSWERED
from fingerpost.site.editions import Editions
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.pages import Page
from fingerpost.site.refusals import gave_no_answer
from fingerpost.site.site import Site, pages_elsewhere

_LISTINGS = (Kind.INDEX, Kind.SITEMAP, Kind.ROBOTS)
_DATA = re.compile(r"\.(json|ya?ml|csv|tsv|py|sh|toml)$", re.I)


class PassageIndex:
    """The passages of all cases. Arms that show the same document search it once."""

    def __init__(self, targets: Sequence[Target]) -> None:
        self.targets = targets
        self._sought = [(target, passage) for target in targets for passage in target.passages]
        self._found: dict[str, list[tuple[Target, str, int, int]]] = {}
        self._by_page: dict[str, list[tuple[Target, str]]] = {}
        for target, passage in self._sought:
            for page in set(target.pages):
                self._by_page.setdefault(page, []).append((target, passage))

    @cached_property
    def _passages(self) -> Passages:
        return Passages(passage for _, passage in self._sought)

    def of_page(self, url: str) -> list[tuple[Target, str]]:
        return self._by_page.get(url, [])

    def within(self, document: PageText) -> list[tuple[Target, str, int, int]]:
        if document.content_hash not in self._found:
            spans = self._passages.locate(document.text).items()
            self._found[document.content_hash] = [(*self._sought[n], *span) for n, span in spans]
        return self._found[document.content_hash]


class Survey:
    def __init__(self, site: Site, arm: Arm, passages: PassageIndex) -> None:
        self._site, self._arm, self._passages = site, arm, passages
        self._view = arm_view(site, arm)
        self._visits: dict[str, Visit] = {}
        self._documents: dict[str, tuple[PageText, Kind]] = {}
        self._unexplored: set[str] = set()
        self._elsewhere = set(pages_elsewhere(site))
        self._sitemaps = {file.requested for file in site.sitemaps.files}
        self._target_pages = {url for target in passages.targets for url in target.pages}
        self._variants: Counter[str] = Counter()
        #: Shared by all arms, with the editions that each answer was given for.
        self._allowed: dict[str, tuple[Editions, bool]] = site.derive("may fetch", dict)
        #: Requests left for finding the way. The targets' own pages and twins come free.
        self._allowance = site.options.max_pages
        self._walk()

    @property
    def listed(self) -> set[str]:
        """The URLs of the pages that the entry, or an index or sitemap below it, links to.

        An index that links to the sitemap does not list what that does.
        """
        found: set[str] = set()
        level, seen = [self._visits[self._arm.entry].url], set()
        is_index = any(each.url == level[0] for each in self.documents(Kind.INDEX))
        below = (Kind.INDEX,) if is_index else _LISTINGS
        while level:
            url = level.pop()
            if url in self._documents and url not in seen:
                seen.add(url)
                for link in self._documents[url][0].link_ends:
                    visit = self._visits.get(link)
                    behind = self._documents.get(visit.url) if visit else None
                    if visit and behind and behind[1] in below:
                        level.append(visit.url)
                    elif (visit is None and link in self._unexplored) or behind:
                        found.update(self._page_behind(visit.url if visit else link))
        return found

    def documents(self, kind: Kind) -> list[PageText]:
        """Those of a kind that the arm's links lead to."""
        return [document for document, its in self._documents.values() if its is kind]

    def _page_behind(self, url: str) -> set[str]:
        """By its address or, for a twin that is spelled otherwise, by its words."""
        page, read = self._site.pages.find(url), self._documents.get(url)
        if page is None and read and read[1] is Kind.TWIN:
            held = {own for target, *_ in self._held(*read) for own in target.pages}
            if len(held) == 1 and _repeats(read[0].text, self._site.pages.find(min(held))):
                return held
            page = self._site.pages.find_by_tail(url)
        return {page.url} if page else set()

    def graph(self, window: int, parts: int | None = None) -> LinkGraph:
        """`parts` is how many windows of a document the reader can ask for."""

        def edge(visits: Sequence[Visit]) -> Edge:
            before = [hop for visit in visits for hop in visit.hops][:-1]
            tokens = sum(self._view.document(hop).windows(window)[0].tokens for hop in before)
            return Edge(visits[-1].url, tokens, len(before))

        edges = {
            url: edge([visit])
            for url, visit in self._visits.items()
            if visit.ok and visit.url in self._documents and url not in self._unanswered
        }
        nodes, matches = {}, defaultdict(list)
        for url, (document, kind) in self._documents.items():
            nodes[url] = Node(document, kind, self._follows(kind), window, parts)
            ends = document.ends(window)
            for target, passage, start, end in self._held(document, kind):
                span = bisect_right(ends, start), bisect_left(ends, end)
                matches[target.case].append(Match(url, passage, *span, start, end))
        first = (*self._arm.discovery, self._arm.entry)
        opening = [self._view.visit(url) for url in first]
        refused = defaultdict(list)
        for url in self._unanswered:
            if page := self._site.pages.find(url):
                refused[page.url].append(url)
        unexplored = frozenset(self._unexplored | self._unanswered)
        return LinkGraph(
            start=edge(opening) if self._arm.entry in edges else None,
            openings=[
                Opening(url, edge([visit]), partial(printed, self._site, visit.final))
                for url, visit in zip(first, opening, strict=True)
            ],
            guesses=self._arm.guesses,
            edges=edges,
            nodes=nodes,
            matches=matches,
            unexplored=unexplored,
            blocked={
                target.case: own
                for target in self._passages.targets
                if (own := [url for page in target.pages for url in refused.get(page, ())])
            },
            twin_unseen=self._twin_unseen(unexplored, matches),
        )

    @cached_property
    def _unanswered(self) -> set[str]:
        site = self._site
        known = set(site.pages.skipped.get(UNANSWERED, ()))
        return {
            url
            for url, visit in self._visits.items()
            if (not visit.ok or url in known or kind_by_name(url))
            and gave_no_answer(site, visit.final)
        }

    def _twin_unseen(
        self, unexplored: frozenset[str], matches: Mapping[str, Sequence[Match]]
    ) -> frozenset[str]:
        if not any(url in self._elsewhere or kind_by_name(url) is Kind.INDEX for url in unexplored):
            return frozenset()
        return frozenset(
            case
            for case, seen in matches.items()
            if all(self._documents[each.document][1] is not Kind.TWIN for each in seen)
        )

    def _walk(self) -> None:
        level = list(dict.fromkeys([self._arm.entry, *self._arm.guesses]))
        while level:
            level = self._affordable(self._onward(self._open(level)))
        if self._unexplored and Kind.PAGE not in self._arm.withheld:
            # What a target's own page costs bounds what any path to it can.
            self._open([url for url in sorted(self._target_pages) if url not in self._visits])
            self._unexplored -= self._visits.keys()

    def _open(self, wanted: list[str]) -> list[tuple[PageText, Kind]]:
        self._view.overlay.prefetch(wanted)
        self._site.progress.stage(f"Reading the {self._arm.name} route", len(wanted))
        fresh = []
        self._site.read_on_cores(self._prepare, wanted, self._site.progress)
        for url, (visit, read) in zip(wanted, map(self._read, wanted), strict=True):
            self._visits[url] = visit
            if read and visit.url not in self._documents:
                self._documents[visit.url] = read
                fresh.append(read)
        return fresh

    def _prepare(self, url: str) -> None:
        visit, read = self._read(url)
        if read:
            read_through(self._site, visit.final, main_text=self._arm.main_text)
            if self._held(*read):
                raw_tokens(self._site, visit.final)

    def _read(self, url: str) -> tuple[Visit, tuple[PageText, Kind] | None]:
        visit = self._view.visit(url)
        if not visit.ok or not (
            url in (self._arm.entry, *self._arm.guesses) or self._may_open(visit.final)
        ):
            return visit, None
        document = self._view.document(visit.final)
        return visit, (document, self._view.kind_of(visit.final))

    def _may_open(self, response: Response) -> bool:
        """A redirect may end in another edition, or on a page that was excluded."""
        return response.url in self._arm.substitutes or self._may_fetch(response.url)

    def _may_fetch(self, url: str) -> bool:
        site, known = self._site, self._allowed.get(url)
        if known is None or known[0] is not site.editions:
            known = self._allowed[url] = site.editions, site.may_fetch(url)
        return known[1]

    def _follows(self, kind: Kind) -> bool:
        return self._arm.follows is None or kind in self._arm.follows

    def _onward(self, documents: Iterable[tuple[PageText, Kind]]) -> list[str]:
        links: dict[str, None] = {}
        listed: set[str] = set()
        for document, kind in documents:
            if self._follows(kind):
                links.update(dict.fromkeys(self._worth_following(document, kind)))
                listed.update(document.link_ends if kind in _LISTINGS else ())
        self._unexplored |= self._elsewhere & listed
        return [url for url in links if self._is_new(url, url in listed)]

    def _worth_following(self, document: PageText, kind: Kind) -> Iterable[str]:
        """Where a sitemap lists a page and then a copy of it, a reader takes the page."""
        ends = document.link_ends
        if kind is not Kind.SITEMAP:
            return ends
        pages = ((url, self._site.pages.find(url)) for url in ends)
        return [
            url
            for url, page in pages
            if page is None or kind_by_name(url) or ends.get(page.url, ends[url]) >= ends[url]
        ]

    def _is_new(self, url: str, listed: bool) -> bool:
        site = self._site
        if url in self._visits or url in self._unexplored:
            return False
        if url in self._arm.substitutes:
            # A draft's file in another edition is no way in, just as it will be none once deployed.
            return not site.scope.contains(url) or self._may_fetch(url)
        if not self._may_fetch(url) or self._view.overlay.withheld_kind(url):
            return False
        if not site.scope.contains(url):
            # A listing may keep its files elsewhere on the host, or on one that the user allowed.
            is_file = kind_by_name(url) is not None or url in self._sitemaps
            return listed and (is_file or not site.scope.on_host(url))
        if "?" in url and not listed and not site.snapshot.has(url):
            self._variants[urls.path_of(url)] += 1
            return self._variants[urls.path_of(url)] <= limits.QUERY_VARIANTS
        return not _DATA.search(urls.path_of(url))

    def _affordable(self, links: list[str]) -> list[str]:
        """Where the budget cannot pay for all, files come first, then links near a target."""
        self._unexplored.update(set(self._site.index_tree.unread).intersection(links))
        if (parts := parts_among(self._site, links)) and self._site.has_too_many_parts:
            self._unexplored.update(url for url in parts if not self._site.snapshot.has(url))
        free: list[str] = []
        paid: list[str] = []
        for url in (url for url in links if url not in self._unexplored):
            page = self._site.pages.find(url)
            is_target = page is not None and page.url in self._target_pages
            (free if is_target or not self._view.overlay.costs_a_request(url) else paid).append(url)
        if len(paid) > self._allowance:
            near = {folder for url in self._target_pages for folder in _folders(url)}
            paid.sort(
                key=lambda url: (
                    kind_by_name(url) in (None, Kind.TWIN),
                    -len(near.intersection(_folders(url))),
                )
            )
            self._unexplored.update(paid[self._allowance :])
            paid = paid[: self._allowance]
        self._allowance -= len(paid)
        return free + paid

    def _held(self, document: PageText, kind: Kind) -> list[tuple[Target, str, int, int]]:
        """The same words on another page, or in another page's twin, are not the target."""
        page = None if kind in (Kind.INDEX, Kind.BUNDLE) else self._site.pages.find(document.url)
        if page is None:
            return [] if kind is Kind.PAGE else self._passages.within(document)
        own = self._passages.of_page(page.url)
        texts = tuple(passage for _, passage in own)
        key = ("passages", document.content_hash, texts)
        spans = self._site.reading(
            key, lambda: Passages(texts).locate(document.text) if own else {}
        )
        return [(*own[number], *span) for number, span in spans.items()]


def _folders(url: str) -> list[str]:
    path = urls.path_of(url)
    return [path[: slash.end()] for slash in re.finditer("/", path)]


def _repeats(text: str, page: Page | None) -> bool:
    """A list of an API's functions may quote one passage of a page, and is no twin of it."""
    said, folded = {fold(b.text)[:20] for b in page.html.blocks} if page else set(), fold(text)
    return 2 * sum(opening in folded for opening in said) >= len(said)
