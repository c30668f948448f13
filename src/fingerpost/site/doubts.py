"""Which of a site's answers might be a failure that will pass, and which few to ask for again."""

import re
from collections import defaultdict
from collections.abc import Container, Hashable, Sequence
from enum import Enum, auto
from functools import cached_property

from fingerpost.core import urls
from fingerpost.core.generators.files import VERSION_LISTS
from fingerpost.core.responses import Accept, Kind, Problem, Response
from fingerpost.site.discovery import IndexedSite
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.missing import is_invented, says_not_found
from fingerpost.site.refusals import gave_no_answer
from fingerpost.site.sitemaps import USUAL_NAMES, Sitemaps

#: A notice that stands in for a page is no longer than this, in characters.
_SHORT = 2000
_TEMPORARY = (302, 303, 307)
_HAS_DIGIT = re.compile(r"\b[^\W\d]*+\d\w*")


class Role(Enum):
    """Why an address was asked for, which says how much depends on its answer."""

    #: robots.txt, an index, a sitemap or a list of versions: the rest is found through these.
    MAP = auto()
    BUNDLE = auto()
    LISTED = auto()
    IN_SITEMAP = auto()
    PAGE = auto()
    #: Spelled as another that is there.
    TWIN = auto()
    #: Most guesses are meant to fail.
    GUESS = auto()


#: How many doubtful answers are asked for again, at most.
_MOST = {
    Role.MAP: 32,
    Role.BUNDLE: 1,
    Role.LISTED: 200,
    Role.IN_SITEMAP: 32,
    Role.PAGE: 6,
    Role.TWIN: 6,
    Role.GUESS: 2,
}
#: Of those that gave no answer. Each may take a whole timeout, and verdicts allow for them anyway.
_MOST_UNANSWERED = 8


class Answers:
    """What the site's own hosts have answered so far, in about the order of asking."""

    def __init__(self, site: IndexedSite) -> None:
        self._site = site
        # What the command has had no need to read is not read for this.
        read = vars(site)
        self._maps: Sitemaps = read.get("sitemaps", Sitemaps())
        self._listed = set(site.listed_urls if "index_tree" in read else ())
        self._in_sitemap = set(self._maps.pages)
        declared = site.robots.sitemaps if "robots" in read else ()
        children = (url for file in self._maps.files for url in file.content.children)
        self._sitemaps = set(map(site.scope.own, (*declared, *children)))
        self.all = [each for each in site.snapshot.responses if self._is_own(each)]
        self.unanswered = [each for each in self.all if gave_no_answer(site, each)]

    def role(self, response: Response) -> Role:
        url, kind = response.url, kind_by_name(response.url)
        if kind in (Kind.ROBOTS, Kind.INDEX) or url in self._sitemaps:
            return Role.MAP
        if url.rpartition("/")[2] in VERSION_LISTS:
            return Role.MAP
        if kind is Kind.SITEMAP and (response.status != 404 or url.endswith(USUAL_NAMES[:2])):
            return Role.MAP
        if url in self._listed:
            return Role.LISTED
        if url in self._in_sitemap:
            return Role.IN_SITEMAP
        if kind is Kind.BUNDLE:
            return Role.BUNDLE
        if is_invented(url):
            return Role.GUESS
        if kind is Kind.TWIN and _ending(url) in self._twin_endings:
            return Role.TWIN
        return Role.GUESS if kind else Role.PAGE

    def to_ask_again(self, earlier: Container[tuple[str, Accept]]) -> list[Response]:
        """The doubtful answers that are due, of those that were not there at an `earlier` look."""
        groups: defaultdict[Role | None, list[Response]] = defaultdict(list)
        lost = {id(each) for each in self.unanswered}
        for each in self._doubtful:
            role = self.role(each)
            groups[None if id(each) in lost and role is not Role.MAP else role].append(each)
        due = self._shortest()
        for group, doubts in groups.items():
            most = _MOST_UNANSWERED if group is None else _MOST[group]
            room = max(1, most - sum(bool(each.recheck) for each in doubts))
            due += _spread([e for e in doubts if (e.url, e.accept) not in earlier], room)
        # A failure of every twin may have outlasted the earlier look, with none working to show it.
        dead = [each for each in groups[Role.LISTED] if each.recheck == "same" and not each.ok]
        return [*(each for each in due if (each.url, each.accept) not in earlier), *dead[:1]]

    def that_worked(self, like: Sequence[Response]) -> list[Response]:
        """The first sound answer of each kind that is in doubt. A failure may keep to one kind."""
        site, doubted = self._site, {id(each) for each in self._doubtful}
        wanted = {kind_by_name(each.url) is Kind.TWIN for each in like}
        first: dict[bool, Response] = {}
        for each in self.all:
            kind = kind_by_name(each.url)
            is_sound = each.ok and id(each) not in doubted and each.url != site.home.url
            if is_sound and kind in (None, Kind.TWIN):
                first.setdefault(kind is Kind.TWIN, each)
        # Everything starts from these two, and a cache may serve them while the rest fails.
        entries = [*site.home.hops, *([site.index.response] if site.index.present else [])]
        now = [site.snapshot.get(each.url) for each in entries]
        chosen = [first.get(is_twin, now[0]) for is_twin in sorted(wanted)]
        if any(self.role(each) is not Role.GUESS for each in like):
            chosen += [e for e in self.all if is_invented(e.url) and e.status in (404, 410)][:1]
        return [*chosen, *(each for each in now if not each.recheck and self._is_own(each))]

    def _is_own(self, response: Response) -> bool:
        site, url = self._site, response.url
        if response.problem not in (None, Problem.NETWORK, Problem.TIMEOUT):
            return False
        is_ours = site.scope.on_host(url) or site.options.allows_host(urls.host_of(url))
        return is_ours and site.scope.served(url) is not None

    @cached_property
    def _twin_endings(self) -> set[str]:
        texts = (each.url for each in self.all if each.ok and not each.is_html)
        return {_ending(url) for url in texts if kind_by_name(url) is Kind.TWIN}

    @cached_property
    def _doubtful(self) -> list[Response]:
        """Failures, and successes of the shapes that failures take."""
        shapes = [shape_of(self._site, each) for each in self.all]
        names: defaultdict[Hashable, set[str]] = defaultdict(set)
        for each, shape in zip(self.all, shapes, strict=True):
            names[shape].add(_name(each.url))
        pages = [self._site.inspect(each) for each in self.all if each.ok and each.is_html]
        has_menus = 2 * sum(bool(page.links) for page in pages) > len(pages)
        return [
            each
            for each, shape in zip(self.all, shapes, strict=True)
            if len(names[shape]) > 1 or self._is_odd(each, has_menus)
        ]

    def _is_odd(self, response: Response, has_menus: bool) -> bool:
        site, kind = self._site, kind_by_name(response.url)
        if response.location:
            is_elsewhere = _name(response.location) != _name(response.url)
            return is_elsewhere and response.status in _TEMPORARY
        if not (response.ok and response.size):
            return True
        if not response.is_html:
            is_sitemap = kind is Kind.SITEMAP or response.url in self._sitemaps
            if is_sitemap:
                return all(file.response.url != response.url for file in self._maps.files)
            if kind is Kind.ROBOTS:
                return not re.search(rb"(?i)user-agent\s*:|sitemap\s*:", response.body)
            # Markdown has a heading or a link, and a page has markup.
            is_text = kind in (None, Kind.TWIN, Kind.INDEX, Kind.BUNDLE) and response.size < _SHORT
            return is_text and not re.search(rb"(?m)^#|\]\(", response.body)
        page = site.inspect(response)
        is_bare = has_menus and not any(map(site.scope.on_host, page.links))
        refuses = page.asks_for_password or gave_no_answer(site, response)
        return kind is not None or is_bare or refuses or says_not_found(site, response)

    def _shortest(self) -> list[Response]:
        """A notice that was served once, in the site's own theme, is odd in nothing but length."""
        doubted = {id(each) for each in self._doubtful}
        pages = (each for each in self.all if each.ok and each.is_html and id(each) not in doubted)
        return sorted(pages, key=lambda each: len(self._site.inspect(each).text))[:1]


def shape_of(site: IndexedSite, response: Response) -> Hashable:
    """The same for one notice at many addresses, whatever time or request number it shows."""
    if response.location:
        return response.location.partition("?")[0]
    page = site.inspect(response) if response.ok else None
    if page and page.blocks and len(text := page.text) < _SHORT:
        return page.title, _HAS_DIGIT.sub("", text.replace(urls.path_of(response.url), ""))
    return response.content_hash


def _name(url: str) -> str:
    """The same for a page in every spelling, and in every folder that is an alias of its own."""
    return urls.page_key(url).partition("?")[0].strip("/").rpartition("/")[2]


def _ending(twin: str) -> str:
    """What a twin's address adds to its page's, such as `.md` or `/index.html.md`."""
    return twin.removeprefix(urls.bare_page(twin))


def _spread(doubts: Sequence[Response], most: int) -> list[Response]:
    """The last of each status, then evenly through time, so that no long failure is missed."""
    unlike = {each.status: at for at, each in enumerate(doubts)}.values()
    room = min(most, len(doubts))
    places = {step * len(doubts) // room for step in range(room)}
    return [doubts[at] for at in sorted({*places, *unlike} if len(unlike) > 1 else places)]
