"""The site's pages by folder, and what each folder is called."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from fingerpost.core.generators.names import API_FOLDER, ASSET_FOLDER, STORAGE_FOLDER
from fingerpost.formats.passages import fold, words_in
from fingerpost.generation.folder_names import borne_out, is_usual
from fingerpost.generation.grouping import names_no_part
from fingerpost.generation.labels import (
    is_edition_name,
    is_generic,
    is_way_in,
    says_nothing,
    without_number,
)
from fingerpost.generation.menus import MenuLink, current_tabs
from fingerpost.generation.names import agree, humanise
from fingerpost.generation.titles import Titles
from fingerpost.generation.versions import is_numbered, version_name
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.placeholders import is_empty, is_placeholder
from fingerpost.site.site import Site

_LONGEST_NAME = 60
#: In links.
_A_PAGER, _A_TOP_MENU = 3, 12
#: More pages than this need a heading, even a poor one.
_A_FEW_PAGES = 5
_DATE = re.compile(r"/(19|20)\d\d(/\d\d){0,2}(?=/)|/(19|20)\d\d-\d\d-\d\d")
_COUNTDOWN = str.maketrans("0123456789", "9876543210")


class Folders:
    """A folder is a path with no last slash, as `Page.stem` is."""

    def __init__(self, site: Site, pages: Sequence[Page], titles: Titles) -> None:
        self._site, self._titles = site, titles
        self._is_english = titles.language[:2] in ("", "en")
        self.pages = sorted(pages, key=lambda p: (p is not titles.home, natural_order(p.stem)))
        #: By folder: its front page, the pages right in it, and all that are below it.
        self.fronts = {page.stem: page for page in reversed(self.pages)}
        self.own: dict[str, list[Page]] = defaultdict(list)
        self._below: dict[str, list[Page]] = defaultdict(list)
        for page in self.pages:
            self.own[parent_of(page.stem)].append(page)
            for folder in ancestors_of(page.stem):
                self._below[folder].append(page)
        self.sizes = Counter({folder: len(below) for folder, below in self._below.items()})
        #: By page URL, what the menus that have been read so far call it.
        self.labels: dict[str, str] = {}
        #: By folder, what menus call the way into it.
        self._entrances: dict[str, str] = {}
        #: By folder with no front page, what a menu's link to that very address says.
        self._linked_as: dict[str, str] = {}
        self._plain_names: dict[str, str] = {}

    def within(self, folder: str) -> list[Page]:
        """Its front page and all that are below it."""
        beside = self.own.get(parent_of(folder), ())
        fronts = (page for page in beside if page.stem == folder and page is not self._titles.home)
        return [*fronts, *self._below[folder]]

    def note_entrances(self, menu: Sequence[tuple[Page, MenuLink]], shown_on: Page) -> None:
        """A menu's one link into a folder may be named for the folder, and so may its one group."""
        if len(menu) > _A_TOP_MENU:
            menu = [(page, link) for page, link in menu if link.trail and not link.heads]
        into: dict[str, list[tuple[Page, MenuLink]]] = defaultdict(list)
        for page, link in (each for each in menu if each[0] is not self._titles.home):
            for folder in page.folders:
                into[folder].append((page, link))
        sizes = Counter(link.trail for _, link in menu)
        for folder, ((page, link), *others) in into.items():
            if not self.sizes[folder] or f"{shown_on.stem}/".startswith(f"{folder}/"):
                continue
            is_group = link.trail and sum(k.trail == link.trail for _, k in into[folder])
            if is_group == sizes[link.trail] == len(others) + 1:
                self._entrances.setdefault(folder, link.trail[-1])
            elif not others and not agree(fold(link.label), fold(page.html.heading)):
                self._entrances.setdefault(folder, link.label)

    def note_links(self, menu: Sequence[MenuLink]) -> None:
        """A link to a folder itself names it, even where no page that we list is there."""
        if len(menu) <= _A_PAGER:
            return
        for link in (link for link in menu if self._site.scope.contains(link.url)):
            folder = self._site.scope.relative(link.url).removesuffix("/index.html").rstrip("/")
            if self.sizes[folder] and folder not in self.fronts and not link.is_inner:
                self._linked_as.setdefault(folder, link.label)

    def is_borrowed(self, folder: str, name: str) -> bool:
        """Whether a name is only the word in the address, on a site that is not in English."""
        return not self._is_english and name == humanise(folder.rpartition("/")[2])

    def is_nameless(self, folder: str, grouped: int) -> bool:
        """Whether the word in its address says how files are kept, or is foreign to the site.

        An unusual word will do only where it sets pages apart: not over nearly the whole site,
        nor where most of the pages are `grouped` by the menus under other names.
        """
        segment, pages = folder.rpartition("/")[2], self._below[folder]
        is_the_site = self._is_the_site(folder)
        if STORAGE_FOLDER.fullmatch(segment) or (is_the_site and self._is_sole_version(folder)):
            return True
        inner = "/".join(pages[0].stem.split("/")[: folder.count("/") + 2])
        if self.is_a_parts_version(inner):  # which has the name
            return True
        name = self.name_of(folder)
        is_foreign = self.is_borrowed(folder, name) and name.isascii() and name[1:].islower()
        is_foreign &= len(pages) <= _A_FEW_PAGES and folder not in self._entrances
        is_odd = name == humanise(segment) and not is_usual(name) and folder not in self._entrances
        is_needless = is_odd and (is_the_site or 2 * grouped > len(pages))
        is_doubtful = is_foreign or is_needless or ASSET_FOLDER.fullmatch(name.lower()) is not None
        return is_doubtful and folder not in self._linked_as and not _said(name, pages)

    def is_edition(self, folder: str) -> bool:
        """Or a folder above that of the language or version that is read."""
        return self._site.scope.relative(self._site.edition_root).startswith(f"{folder}/")

    def name_of(self, folder: str, *, by_its_front: bool = True) -> str:
        hub = (self.fronts.get(folder) or self._empty_front(folder)) if by_its_front else None
        names = [self.labels.get(hub.url, ""), self._titles.options(hub)[0]] if hub else []
        names.append(self._linked_as.get(folder, ""))
        own = (name for name in names if 0 < len(name) <= _LONGEST_NAME and not is_generic(name))
        own = (name for name in own if not names_no_part(name, self._titles.name))
        own = (name for name in own if not self._titles.name.startswith(f"{name} "))
        parent, is_a_part = parent_of(folder), self.is_a_parts_version(folder)
        if is_numbered(folder.rpartition("/")[2]) and not is_a_part:
            # Its front page is that version's first, such as "Getting started".
            return next((n for n in own if re.search(r"\d", n)), version_name(folder + "/"))
        if name := next(own, ""):
            return name
        is_sole_language = _is_a_code(folder) and self.sizes[parent] == self.sizes[folder]
        if parent and (is_a_part or is_sole_language):
            return self.name_of(parent)
        if folder not in self._plain_names:
            self._plain_names[folder] = self._plain_name(folder)
        return self._plain_names[folder]

    def _is_the_site(self, folder: str) -> bool:
        return len(self.pages) - self.sizes[folder] <= min(_A_FEW_PAGES, self.sizes[folder] // 3)

    def _is_sole_version(self, folder: str) -> bool:
        """With no page beside it, its number tells it from nothing."""
        if not (self.sizes[folder] and is_numbered(folder.rpartition("/")[2])):
            return False
        beside = self._below[parent] if (parent := parent_of(folder)) else self.pages
        return {*beside} <= {*self.within(folder), self._titles.home}

    def is_a_parts_version(self, folder: str) -> bool:
        """As `/broker/1.6/` may be, and `/docs/1.6/` is not."""
        above = parent_of(folder).rpartition("/")[2]
        return self._is_sole_version(folder) and not (
            says_nothing(above) or self._is_the_site(folder)
        )

    def _plain_name(self, folder: str) -> str:
        """The word in its address, unless the site never uses it and has a name of its own."""
        word, pages = humanise(folder.rpartition("/")[2]), self._below[folder]
        if names_no_part(word, self._titles.name):
            return word
        entrance = self._entrance(folder)
        if not self._is_english and (tab := self._tab_of(folder) or entrance):
            return tab
        if {*words_in(word)} < {*words_in(entrance)}:  # ".NET API Reference" for `api_net`
            return entrance
        if API_FOLDER.fullmatch(folder.rpartition("/")[2]):
            return "API"
        said = _said(word, pages)
        spelled = self._spellings.get(fold(word), "")
        if spelled and (not spelled.islower() or not said):
            return spelled
        if said or is_usual(word):
            return said or word
        namesake = self.fronts.get(f"{folder}/{folder.rpartition('/')[2]}")
        title = self._titles.options(namesake)[0] if namesake else ""
        title = title if len(title) <= _LONGEST_NAME and not is_generic(title) else ""
        tab = self._tab_of(folder) if self._is_english else ""
        return tab or title or (entrance if entrance and not is_way_in(entrance) else word)

    def _entrance(self, folder: str) -> str:
        name = without_number(self._entrances.get(folder, ""))
        is_fit = len(name) <= _LONGEST_NAME and not (is_generic(name) or is_edition_name(name))
        return name if is_fit and not names_no_part(name, self._titles.name) else ""

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """As "CQRS & Mediator" is of `cqrs-mediator`. A page that is in no index may have it."""
        headings = (page.html.heading for page in self._site.pages)
        return {fold(text): text for text in sorted(headings) if 0 < len(text) <= _LONGEST_NAME}

    def _tab_of(self, folder: str) -> str:
        """The link at the top that is marked as current on this folder's pages alone."""
        inside = self._below[folder]
        if len(inside) < 2:
            return ""

        def tabs(page: Page) -> set[MenuLink]:
            found = current_tabs(text_of(page.response), page.url)
            return {tab for tab in found if self._site.pages.find(tab.url) in inside}

        if len(shared := tabs(inside[0]) & tabs(inside[-1])) != 1:
            return ""
        members = {*inside, self.fronts.get(folder), self._titles.home}
        others = [p for p in self._below.get(parent_of(folder), self.pages) if p not in members]
        is_wider = any(shared & tabs(page) for page in others[:: len(others) // 3 + 1])
        return "" if is_wider else shared.pop().label

    def _empty_front(self, folder: str) -> Page | None:
        """It is in no index, and still has the folder's name for a title."""
        page = self._site.pages.find(f"{self._site.base_url}{folder[1:]}/")
        is_own = page and page.stem == folder and page.html.heading
        return page if page and is_own and (is_empty(page) or is_placeholder(page)) else None


def _said(word: str, pages: Sequence[Page]) -> str:
    titles = [page.html.heading or page.html.title for page in pages]
    return borne_out(word, titles, [page.html.text for page in pages])


def _is_a_code(folder: str) -> bool:
    return FOLDER_NAMES["language"].fullmatch(folder.rpartition("/")[2].lower()) is not None


def parent_of(stem: str) -> str:
    return stem.rpartition("/")[0]


def ancestors_of(stem: str) -> list[str]:
    return [stem[: slash.start()] for slash in re.finditer("/", stem) if slash.start()]


def natural_order(stem: str) -> tuple[int, str]:
    """Shallow pages first, `step-2` ahead of `step-10`, and the newest post ahead of the oldest."""
    stem = _DATE.sub(lambda date: date[0].translate(_COUNTDOWN), stem)
    return stem.count("/"), re.sub(r"\d+", lambda number: number[0].zfill(12), stem)
