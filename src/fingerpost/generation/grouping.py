"""The site's pages as a tree: by its menus, its chapters and pages of contents, then by folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile

from fingerpost.core import urls
from fingerpost.core.generators import AGENT_RULES, STORAGE_FOLDER
from fingerpost.formats.passages import fold
from fingerpost.generation.labels import (
    is_edition_name,
    is_generic,
    is_home_name,
    is_interface_text,
    is_of_the_whole,
    says_nothing,
)
from fingerpost.generation.languages import language_name
from fingerpost.generation.menus import (
    MenuLink,
    menu_files,
    read_contents,
    read_menu_file,
    read_menus,
)
from fingerpost.generation.page_order import PageOrder
from fingerpost.generation.titles import Titles, has_text, humanise
from fingerpost.generation.versions import is_numbered, version_folder, version_name
from fingerpost.site.content import is_housekeeping, is_product, is_shop, stem_of
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.placeholders import is_empty, is_placeholder
from fingerpost.site.site import Site

#: The proposal's name for the section of links that a reader may skip.
OPTIONAL = "Optional"
#: Pages of one folder whose menus are read in vain before its others are taken to have none.
_FRUITLESS = 3
_DEEPEST = 6
_LONGEST_NAME = 60
_A_REAL_MENU = 8
_MOST_OF_THE_SITE = 0.75
#: With more pages than this outside it, a folder is only a part of the site, however large.
_A_PART_APART = 20
_DATE = re.compile(r"/(19|20)\d\d(/\d\d){0,2}(?=/)|/(19|20)\d\d-\d\d-\d\d")
#: A menu counts its items, so one new page would rename all that follow it.
_NUMBER = re.compile(r"^(\d{1,2}\.)+ +(?=\S)")
_BLOG = re.compile(r"(/[^/]+){0,2}?/(blogs?|news|_?posts)(?=/|$)", re.I)
_COUNTDOWN = str.maketrans("0123456789", "9876543210")

Trail = tuple[str, ...]

_SHELF = re.compile(r"(.*/(?:collections?|(?:product-)?category|categories)/.+?)(?:/page/\d+)?")
_FEWEST = 3


@dataclass(slots=True)
class MenuItem:
    title: str
    url: str
    description: str = ""
    page: Page | None = None
    #: What the site's menu calls it.
    label: str = ""
    trail: Trail = ()


@dataclass(slots=True)
class MenuGroup:
    title: str
    #: In the site's own order.
    members: list["MenuItem | MenuGroup"] = field(default_factory=list)
    #: False for one that was made only to fill a file.
    is_the_sites: bool = True

    @property
    def items(self) -> list[MenuItem]:
        """Those of its groups too."""
        return [
            item for m in self.members for item in (m.items if isinstance(m, MenuGroup) else [m])
        ]

    @property
    def groups(self) -> list["MenuGroup"]:
        return [member for member in self.members if isinstance(member, MenuGroup)]


def tree_of(items: Sequence[MenuItem], title: str) -> MenuGroup:
    groups: dict[Trail, MenuGroup] = {(): MenuGroup(title)}
    for item in items:
        for depth in range(1, len(item.trail) + 1):
            if (trail := item.trail[:depth]) not in groups:
                groups[trail] = MenuGroup(trail[-1])
                groups[trail[:-1]].members.append(groups[trail])
        groups[item.trail].members.append(item)
    for group in (group for trail, group in reversed(groups.items()) if trail):
        # As `Reference > acme > client > …`, where only the last level divides anything.
        if len(only := group.groups) == 1 and only[0].groups and len(group.members) <= 3:
            at = next(n for n, member in enumerate(group.members) if member is only[0])
            group.members[at : at + 1] = only[0].members
    return groups[()]


def place_pages(site: Site, pages: Sequence[Page], titles: Titles) -> list[MenuItem]:
    """An item for each page, in reading order, with its trail and its best title."""
    return _Placer(site, pages, titles).items()


class _Placer:
    def __init__(self, site: Site, pages: Sequence[Page], titles: Titles) -> None:
        self._site, self._titles = site, titles
        self._pages = sorted(pages, key=lambda p: (p is not titles.home, _natural(stem_of(p))))
        self._wanted = {page.url for page in pages}
        self._by_stem = {stem_of(page): page for page in reversed(self._pages)}
        self._folders: dict[str, list[Page]] = defaultdict(list)
        for page in self._pages:
            self._folders[_parent(stem_of(page))].append(page)
        self._sizes = Counter(f for page in pages for f in _ancestors(stem_of(page)))
        self._order = {titles.home.url: 0} if titles.home else {}
        #: The length of the longest menu that has each page.
        self._ordered_by: dict[str, int] = {}
        self._book = PageOrder(site, self._pages, titles.home)
        self._labels: dict[str, str] = {}
        self._trails: dict[str, Trail] = {}
        #: For each trail from a menu: whether the page heads its group, and the menu's length.
        self._sources: dict[str, tuple[bool, int]] = {}
        #: Pages that a menu shows beside its groups, in none of them.
        self._ungrouped: set[str] = set()
        self._blogs: set[str] = set()
        #: The codes of the site's languages, which a switcher may show and a folder go by.
        codes = [*site.editions.names("language"), *(page.html.language for page in pages)]
        self._languages = {c.lower() for code in codes for c in (code, code.partition("-")[0])}
        self._menu_files: set[str] = set()
        #: By folder, the trails that the menus give to the pages anywhere below it.
        self._below: dict[str, list[Trail]] = defaultdict(list)

    def items(self) -> list[MenuItem]:
        self._follow_menus()
        self._drop_misread()
        in_menus = dict(self._trails)
        in_order = list(self._book.in_order())
        if len(in_order) > 2 * len(self._order):  # the menus are a few stray links
            self._order.clear()
        for page in in_order:
            self._order.setdefault(page.url, len(self._order))
        for page in (page for page in self._pages if page.url in in_menus):
            for folder in _ancestors(stem_of(page)):
                self._below[folder].append(in_menus[page.url])
        folder_trails: dict[str, Trail] = {}
        for folder in sorted({*self._sizes, ""}, key=_natural):
            folder_trails[folder] = self._trail_of(folder, folder_trails, in_menus)
            self._follow_contents(folder, folder_trails[folder])
        self._follow_chapters(in_menus)
        self._follow_namespaces(in_menus)
        for url, shelf in collections_of(self._site, self._titles).items():
            if url not in self._trails and (product := self._site.pages.find(url)):
                self._trails[url] = (*folder_trails.get(_parent(stem_of(product)), ()), shelf)
        items = []
        for page in self._in_order():
            stem, label = stem_of(page), self._labels.get(page.url, "")
            by_folder = folder_trails.get(stem, folder_trails[_parent(stem)])
            trail = self._trails.get(page.url, () if page is self._titles.home else by_folder)
            title = self._titles.options(page, label)[0]
            items.append(MenuItem(title, page.url, "", page, label, trail))
        self._blogs_together(items)
        tops = Counter(item.trail[:1] for item in items)
        for item in (item for item in items if len(item.trail) < 2 or tops[item.trail[:1]] < 3):
            if any(
                map(
                    is_housekeeping,
                    (urls.page_name(item.url), item.title),
                )
            ):
                item.trail = (OPTIONAL,)
        for item in (
            item for item in items if item.page and AGENT_RULES.search(stem_of(item.page))
        ):
            item.trail = (OPTIONAL,)
        _tidy_trails(items, self._titles.name, self._languages)
        # A blog is in the menu at the top, which is read ahead of the docs' own.
        items.sort(key=lambda item: "".join(item.trail[:1]) in self._blogs)
        return self._versions_apart(items)

    def _blogs_together(self, items: Sequence[MenuItem]) -> None:
        """What stands beside a post is a year, a box of links or the menu at the top: no group."""
        posts: dict[str, list[MenuItem]] = defaultdict(list)
        for item in items:
            if item.page and (found := _BLOG.match(stem_of(item.page))):
                posts[found[0]].append(item)
        for folder, own in posts.items():
            # A manual may be kept in `posts`, and then has one menu for nearly all of its pages.
            in_a_menu = sum(2 * self._sources.get(i.url, (0, 0))[1] > len(own) for i in own)
            groups = {i.trail for i in own if not any(map(str.isdigit, i.trail))} - {()}
            is_manual = len(groups) > 1 and 2 * in_a_menu > len(own)
            if len(own) < 2 or (is_manual and (2 * len(own) > len(items) or "blog" not in folder)):
                continue
            name = self._name_of(folder)
            name = humanise(folder.rpartition("/")[2]) if name in self._blogs else name
            self._blogs.add(name)
            for item in (item for item in own if item.page is not self._titles.home):
                item.trail = (name,)

    def _versions_apart(self, items: Sequence[MenuItem]) -> list[MenuItem]:
        """Last and under its own name, since a version's menu has the current one's groups."""
        by_folder: dict[str, list[MenuItem]] = defaultdict(list)
        for item in items:
            page = None if item.page is self._titles.home else item.page
            by_folder[version_folder(self._site, page) if page else ""].append(item)
        current = by_folder.pop("", [])
        taken = {item.trail[:1] for item in current} | {(), (OPTIONAL,)}
        for folder, own in by_folder.items():
            name, tops = version_name(folder), {item.trail[:1] for item in own}
            if len(tops) > 1 or tops & taken or not re.search(r"\d", own[0].trail[0]):
                unsaid = (OPTIONAL, name, humanise(folder.split("/")[-2]))
                for item in own:
                    item.trail = (name, *(each for each in item.trail if each not in unsaid))
        return [*current, *(item for own in by_folder.values() for item in own)]

    def _in_order(self) -> list[Page]:
        """A folder's front page that no menu has goes ahead of the others, if it has any text."""
        firsts: dict[str, float] = {}
        for page in (page for page in self._pages if page.url in self._order):
            for folder in _ancestors(stem_of(page)):
                ahead = self._order[page.url] - 0.5
                firsts[folder] = min(ahead, firsts.get(folder, ahead))

        def place(page: Page) -> float:
            is_front = stem_of(page) in firsts and has_text(page)
            return self._order.get(
                page.url, firsts[stem_of(page)] if is_front else len(self._order)
            )

        return sorted(self._pages, key=lambda p: (p is not self._titles.home, place(p)))

    def _follow_menus(self) -> None:
        """A menu may show only its own part of the site, so pages are read until all are placed."""
        fruitless: Counter[str] = Counter()
        for page in self._pages:
            folder = _parent(stem_of(page))
            is_placed = page.url in self._trails and stem_of(page) not in self._sizes
            if is_placed or fruitless[folder] >= _FRUITLESS + len(self._folders[folder]) ** 0.5:
                continue
            before = len(self._trails)
            for menu in self._menus_of(page):
                own = list(self._own(menu))
                if not self._book.is_pager(page, [target for target, _ in own]):
                    self._follow_menu(_at_their_addresses(own), page)
            fruitless[folder] += len(self._trails) == before

    def _drop_misread(self) -> None:
        """Where a group and the folder of its name share no page, the menu's labels have slipped.

        That takes two such groups, one of which has the other's pages. Their folders then decide.
        """
        named: dict[str, set[str]] = defaultdict(set)
        filed: dict[str, set[str]] = defaultdict(set)
        for page in (page for page in self._pages if page.url in self._trails):
            for name in self._trails[page.url]:
                named[fold(name)].add(page.url)
            for name in stem_of(page).split("/")[1:-1]:
                filed[fold(name)].add(page.url)
        odd = [name for name in named if filed[name] and filed[name].isdisjoint(named[name])]
        if any(filed[one] == named[other] for one in odd for other in odd):
            for url in {url for name in odd for url in named[name] | filed[name]}:
                del self._trails[url]

    def _follow_menu(self, menu: Sequence[tuple[Page, MenuLink]], shown_on: Page) -> None:
        name, part = fold(self._titles.name), self._part_of(menu)
        within = {target.url for target, _ in menu}
        # A sidebar may open with the links of the menu at the top, for a narrow screen.
        grouped = [(target, link) for target, link in menu if link.trail]
        if not part and len({link.trail[0] for _, link in grouped}) > 2:
            part, within = self._part_of(grouped), {target.url for target, _ in grouped}
        is_grouped = 2 * sum(bool(link.trail) for _, link in menu) > len(menu)
        is_grouped |= bool(grouped) and len(menu) >= _A_REAL_MENU
        # A group with no page of its own may link to its first page, which has another name.
        listed = {target.url for target, link in menu if not link.heads}
        self._take_order([target for target, _ in menu if target is not self._titles.home])
        for target, link in menu:
            is_home = target is self._titles.home
            # Any menu may link home, under any heading.
            if is_home and len(menu) < _A_REAL_MENU and link.trail:
                continue
            if fold(link.label) not in ("", name) and not (link.heads and target.url in listed):
                self._labels.setdefault(target.url, _NUMBER.sub("", link.label))
            trail = link.trail[1:] if fold("".join(link.trail[:1])) == name else link.trail
            if part and target.url in within and not is_home and trail[:1] != (part,):
                trail = (part, *trail)
            if not trail:
                if is_grouped and shown_on is not self._titles.home:
                    self._ungrouped.add(target.url)
                continue
            # A folded category shows as a plain link, until one of its own pages is read. And a
            # sidebar knows a page's place better than a short menu at the top does.
            heads, length = self._sources.get(target.url, (False, 0))
            if (link.heads and not heads) or (len(menu) > 3 * length and link.heads >= heads):
                self._trails[target.url], self._sources[target.url] = trail, (link.heads, len(menu))

    def _take_order(self, menu: Sequence[Page]) -> None:
        """A long menu knows the order of its pages better than a few links to them did."""
        listed = list(dict.fromkeys(page.url for page in menu))
        is_better = all(2 * self._ordered_by.get(url, 0) < len(listed) for url in listed)
        for url in listed:
            self._order.setdefault(url, len(self._order))
            self._ordered_by[url] = max(len(listed), self._ordered_by.get(url, 0))
        if is_better:
            self._order.update(zip(listed, sorted(self._order[u] for u in listed), strict=True))

    def _menus_of(self, page: Page) -> list[list[MenuLink]]:
        """With those that a script would fetch from a file of their own, each file once."""
        html = text_of(page.response)
        found = read_menus(html, page.url)
        for url in menu_files(html, page.url):
            if url not in self._menu_files and self._site.scope.contains(url):
                self._menu_files.add(url)
                visit = self._site.snapshot.visit(url)
                if visit.ok and visit.final.is_html and not self._site.inspect(visit.final).refusal:
                    found.insert(0, read_menu_file(text_of(visit.final), visit.url))
        return found

    def _follow_chapters(self, in_menus: dict[str, Trail]) -> None:
        """A page that no menu has goes under the pages that its links lead up to."""
        lines = {page.url: self._book.above(page) for page in self._pages}
        heads = {head.url for line in lines.values() for head in line}
        placed = dict(self._trails)
        for page in (page for page in self._pages if page.url not in in_menus):
            if line := [*lines[page.url], *[page] * (page.url in heads)]:
                names = [self._titles.options(head)[0] for head in line]
                start = placed.get(line[0].url, ())
                self._trails[page.url] = (*start[: -1 if names[0] in start[-1:] else None], *names)
        for page in (page for page in self._pages if page.url not in self._trails):
            if (hub := self._by_stem.get(_parent(stem_of(page)))) and hub.url in heads:
                self._trails[page.url] = self._trails[hub.url]

    def _follow_namespaces(self, in_menus: dict[str, Trail]) -> None:
        """`acme.queue._base`, which no menu has, goes where the menu has `acme.queue`."""
        for page in (p for p in self._pages if p.url not in in_menus and p.url not in self._labels):
            folder, _, name = stem_of(page).rpartition("/")
            while name := name.rpartition(".")[0]:
                if (owner := self._by_stem.get(f"{folder}/{name}")) and owner.url in in_menus:
                    own, trail = self._trails.get(page.url, ()), in_menus[owner.url]
                    if own == trail[: len(own)]:
                        self._trails[page.url] = trail
                    break

    def _part_of(self, menu: Sequence[tuple[Page, MenuLink]]) -> str:
        """The part of the site that a menu keeps within. Its "Guides" are not another part's."""
        stems = [stem_of(page) for page, _ in menu if page is not self._titles.home]
        if len(stems) < 3 or not any(link.trail for _, link in menu):
            return ""
        folder = "/".join(_common([tuple(stem.split("/")) for stem in stems]))
        is_headed = menu[0][1].heads and len({link.trail[:1] for _, link in menu}) == 1
        others = len(self._pages) - self._sizes[folder]
        is_part = not self._is_edition(folder) and others > min(
            _A_PART_APART, (1 - _MOST_OF_THE_SITE) * len(self._pages)
        )
        if not is_part or is_headed:
            return ""
        # One entry among others in a group of this very menu has a page's title, not the part's.
        hub = self._by_stem.get(folder)
        is_an_entry = any(
            page is hub
            and link.trail
            and not link.heads
            and self._labels.get(page.url, link.label) == link.label
            for page, link in menu
        )
        plain = humanise(folder.rpartition("/")[2])
        is_plain = is_an_entry and not (says_nothing(plain) or is_numbered(plain))
        return self._group_over(folder) or (plain if is_plain else self._name_of(folder))

    def _group_over(self, folder: str) -> str:
        """A menu's group that holds this folder alone, and has its front page as a mere entry."""
        hub = self._by_stem.get(folder)
        if hub is None or len(trail := self._trails.get(hub.url, ())) != 1:
            return ""
        own = [p for p in self._pages if self._trails.get(p.url, ())[:1] == trail]
        is_within = all(f"{stem_of(page)}/".startswith(f"{folder}/") for page in own)
        return trail[0] if is_within and len(own) > 1 and not self._sources[hub.url][0] else ""

    def _is_edition(self, folder: str) -> bool:
        """Or a folder above that of the language or version that is read."""
        return self._site.scope.relative(self._site.edition_root).startswith(f"{folder}/")

    def _name_of(self, folder: str) -> str:
        hub = self._by_stem.get(folder) or self._empty_front(folder)
        names = (self._labels.get(hub.url, ""), self._titles.options(hub)[0]) if hub else ()
        own = (name for name in names if 0 < len(name) <= _LONGEST_NAME and not is_generic(name))
        own = (name for name in own if not names_no_part(name, self._titles.name))
        last = folder.rpartition("/")[2]
        if is_numbered(last):  # its front page is that version's first, such as "Getting started"
            return next(
                (name for name in own if re.search(r"\d", name)), version_name(folder + "/")
            )
        return next(own, humanise(last))

    def _empty_front(self, folder: str) -> Page | None:
        """It is in no index, and still has the folder's name for a title."""
        page = self._site.pages.find(f"{self._site.base_url}{folder[1:]}/")
        is_own = page and stem_of(page) == folder and page.html.heading
        return page if page and is_own and (is_empty(page) or is_placeholder(page)) else None

    def _trail_of(self, folder: str, above: dict[str, Trail], in_menus: dict[str, Trail]) -> Trail:
        """Where a folder's pages go that no menu has: with their neighbours, if those agree."""
        if not folder or self._is_edition(folder):
            return ()
        hub, parent = self._by_stem.get(folder), above[_parent(folder)]
        shown = (p.url for p in self._folders[folder] if stem_of(p) not in self._sizes)
        trails = [
            in_menus.get(url, ()) for url in shown if url in in_menus or url in self._ungrouped
        ]
        if shared := _common(trails or self._below[folder]):
            return shared
        if beside := self._below[_parent(folder)]:  # its own pages may be in one group of many
            parent = _common([parent, *beside])
        # A date, or a folder that holds the whole site, says nothing of a page.
        is_date = re.search(r"/\d\d$", folder) is not None
        is_home = hub is not None and hub is self._titles.home
        holds_all = self._sizes[folder] >= len(self._pages) - 2 and not self._folders[folder]
        if is_date or is_home or holds_all or self._sizes[folder] + (hub is not None) < 2:
            return parent
        name, parent = self._name_of(folder), in_menus.get(hub.url, parent) if hub else parent
        if hub is None and STORAGE_FOLDER.fullmatch(folder.rpartition("/")[2]):
            return parent
        if is_of_the_whole(name) and 2 * self._sizes[folder] > len(self._pages):
            return parent
        return parent if parent[-1:] == (name,) else (*parent, name)

    def _follow_contents(self, folder: str, trail: Trail) -> None:
        hub = self._by_stem.get(folder)
        unplaced = (p for p in self._folders[folder] if p is not hub and p.url not in self._trails)
        # A folder's front page goes with its folder.
        loose = {page.url for page in unplaced if stem_of(page) not in self._sizes}
        if hub is None or len(loose) < 2:
            return
        links: dict[str, MenuLink] = {}
        for target, link in self._own(read_contents(text_of(hub.response), hub.url)):
            if target.url in loose:
                links.setdefault(target.url, link)
        if 2 * len(links) < len(loose):
            return
        self._order.setdefault(hub.url, len(self._order))
        is_grouped = 1 < len({link.trail for link in links.values()}) <= len(links) / 2
        for url, link in links.items():
            self._order.setdefault(url, len(self._order))
            if is_grouped:
                self._trails[url] = (*trail, *link.trail)

    def _own(self, links: Sequence[MenuLink]) -> Iterator[tuple[Page, MenuLink]]:
        """Less the links that offer a page in another form: its twin, or a switcher's choice."""
        scope, editions = self._site.scope, self._site.editions
        away = (k for k in links if editions.axes and scope.contains(k.url))
        choices = Counter(k.trail for k in away if editions.other(scope.relative(k.url)))
        sizes = Counter(link.trail for link in links)
        for link in (k for k in links if not k.trail or 2 * choices[k.trail] < sizes[k.trail]):
            page = None if urls.looks_like_twin(link.url) else self._site.pages.find(link.url)
            if page is None or page.url not in self._wanted or is_interface_text(link.label):
                continue
            if not is_edition_name(link.label) or fold(link.label) in fold(page.html.heading):
                yield page, link


def _tidy_trails(items: Sequence[MenuItem], site_name: str, languages: set[str]) -> None:
    """A name such as "Docs" over most of the site says nothing of any one page."""
    codes = {name.lower() for item in items for name in item.trail} & languages
    for item in items:
        names = (_NUMBER.sub("", name.rstrip("/")) or name for name in item.trail)
        names = (name for name in names if len(codes) > 1 or name.lower() not in codes)
        item.trail = tuple(language_name(n) if n.lower() in codes else n for n in names)
    while tops := Counter(item.trail[0] for item in items if len(item.trail) > 1):
        top, count = tops.most_common(1)[0]
        is_the_site = _bare(top) == _bare(site_name) or is_edition_name(top)
        others = sum(item.trail[:1] not in ((top,), (OPTIONAL,)) for item in items)
        is_caption = others < 2 and all(top not in (item.title, item.label) for item in items)
        is_needless = is_the_site or is_of_the_whole(top) or is_caption
        if not is_needless or 2 * count < len(items):
            break
        for item in items:
            item.trail = item.trail[item.trail[:1] == (top,) :]
    for item in items:
        item.trail = tuple(dropwhile(lambda name: names_no_part(name, site_name), item.trail))
    # A folder's "Acme" is the menu's "acme".
    spelled: dict[tuple[Trail, str], Trail] = {}
    for item in items:
        trail: Trail = ()
        for name in item.trail[:_DEEPEST]:
            trail = spelled.setdefault((trail, name.casefold()), (*trail, name))
        item.trail = trail


def names_no_part(name: str, site_name: str) -> bool:
    """The site's own name and that of its home page would stand for all of it."""
    return is_home_name(name) or fold(name) == "main" or (_bare(name) == _bare(site_name) != "")


def shared_folder(stems: Sequence[str]) -> str:
    """The name of the deepest folder that has all of these pages, or is one of them."""
    return "".join(_common([tuple(stem.split("/")) for stem in stems])[-1:])


def _at_their_addresses(menu: Sequence[tuple[Page, MenuLink]]) -> list[tuple[Page, MenuLink]]:
    """A page that a menu has in two groups belongs in the one that its folders are named for."""

    def fit(page: Page, link: MenuLink) -> int:
        return len({*map(fold, link.trail)} & {*map(fold, stem_of(page).split("/")[:-1])})

    times = Counter(page.url for page, link in menu if link.trail and not link.heads)
    # A group with no page of its own links to its first, which says nothing of that one's place.
    twice = [(p, k) for p, k in menu if times[p.url] > 1 and k.trail]
    best: Counter[str] = Counter()
    for page, link in twice:
        best[page.url] = max(best[page.url], fit(page, link))
    worse = {id(link) for page, link in twice if fit(page, link) < best[page.url]}
    return [(page, link) for page, link in menu if id(link) not in worse]


def _bare(name: str) -> str:
    """A site's name, less its version and a word such as `documentation`."""
    return fold(re.sub(r"( v?\d[\w.+-]*)?( (docs|documentation|manual))?$", "", name, flags=re.I))


def qualified(above: str, name: str) -> str:
    """A name after those above it, less the last of them where it opens with that itself."""
    outer, colon, last = above.rpartition(": ")
    repeats = re.match(rf"{re.escape(last)}(?!\w)", name, re.I)
    return f"{outer}{colon}{name}" if repeats else f"{above}: {name}"


def _parent(stem: str) -> str:
    return stem.rpartition("/")[0]


def _ancestors(stem: str) -> list[str]:
    return [stem[: slash.start()] for slash in re.finditer("/", stem) if slash.start()]


def _common(trails: Sequence[Trail]) -> Trail:
    levels = zip(*trails, strict=False)
    same = next((n for n, labels in enumerate(levels) if len(set(labels)) > 1), None)
    return min(trails, key=len, default=())[:same]


def _natural(stem: str) -> tuple[int, str]:
    """Shallow pages first, `step-2` ahead of `step-10`, and the newest post ahead of the oldest."""
    stem = _DATE.sub(lambda date: date[0].translate(_COUNTDOWN), stem)
    return stem.count("/"), re.sub(r"\d+", lambda number: number[0].zfill(12), stem)


def collections_of(site: Site, titles: Titles) -> dict[str, str]:
    """By product URL, the name of the smallest collection that has it: not "All products"."""
    if not is_shop(site):
        return {}
    names: dict[str, str] = {}
    stock: dict[str, set[str]] = defaultdict(set)
    for page in site.pages:
        if (shelf := _SHELF.fullmatch(stem_of(page))) and not is_product(page.url):
            names.setdefault(shelf[1], titles.options(page)[0])
            linked = filter(None, map(site.pages.find, filter(is_product, page.html.links)))
            stock[shelf[1]].update(product.url for product in linked)
    found: dict[str, str] = {}
    for stem in sorted(stock, key=lambda stem: (len(stock[stem]), stem)):
        if len(free := stock[stem] - found.keys()) >= _FEWEST:
            found |= dict.fromkeys(sorted(free), names[stem])
    return found
