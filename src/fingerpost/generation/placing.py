"""Each page's groups: by the site's menus, its chapters and pages of contents, then by folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from fingerpost.core import urls
from fingerpost.core.generators.names import KIND_OF_A_NAME
from fingerpost.core.generators.pages import AGENT_RULES, FLAT_REFERENCE_KINDS
from fingerpost.formats.passages import fold
from fingerpost.generation.builds import other_builds
from fingerpost.generation.folders import Folders, ancestors_of, natural_order, parent_of
from fingerpost.generation.grouping import (
    OPTIONAL,
    MenuItem,
    Trail,
    bare_name,
    common_start,
    names_no_part,
)
from fingerpost.generation.labels import (
    is_contents,
    is_edition_name,
    is_generic,
    is_of_the_whole,
    without_number,
)
from fingerpost.generation.languages import language_name
from fingerpost.generation.menu_trails import MenuTrails
from fingerpost.generation.menus import MenuLink, read_contents
from fingerpost.generation.names import agree, humanise, presentable
from fingerpost.generation.page_order import PageOrder
from fingerpost.generation.shelves import collections_of
from fingerpost.generation.titles import Titles
from fingerpost.generation.versions import is_numbered, version_folder, version_name
from fingerpost.site.content import is_housekeeping, is_of_a_flat_reference
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

_DEEPEST = 6
#: In a group of the menu, a file of such a name may be a guide or a glossary.
_TWO_SENSES = ("privacy", "terms", "authors")
_BLOG = re.compile(r"(/[^/]+){0,2}?/(blogs?|news|_?posts)(?=/|$)", re.I)


def place_pages(site: Site, pages: Sequence[Page], titles: Titles) -> list[MenuItem]:
    """An item for each page, in reading order, with its trail and its best title."""
    return _Placer(site, pages, titles).items()


class _Placer:
    def __init__(self, site: Site, pages: Sequence[Page], titles: Titles) -> None:
        self._site, self._titles = site, titles
        self._folders = Folders(site, pages, titles)
        self._pages = self._folders.pages
        self._book = PageOrder(site, self._pages, titles.home)
        self._menus = menus = MenuTrails(site, self._folders, titles, self._book)
        self._order, self._labels, self._trails = menus.order, menus.labels, menus.trails
        self._blogs: set[str] = set()
        #: The codes of the site's languages, which a switcher may show and a folder go by.
        codes = [*site.editions.names("language"), *(page.html.language for page in pages)]
        self._languages = {c.lower() for code in codes for c in (code, code.partition("-")[0])}
        #: By folder, the trails that the menus give to the pages anywhere below it.
        self._below: dict[str, list[Trail]] = defaultdict(list)

    def items(self) -> list[MenuItem]:
        in_menus = dict(self._trails)
        in_order = list(self._book.in_order())
        if len(in_order) > 2 * len(self._order):  # the menus are a few stray links
            self._order.clear()
        for page in in_order:
            self._order.setdefault(page.url, len(self._order))
        for page in self._pages:
            # One that a menu shows in no group keeps its folders out of their neighbours' group.
            is_apart = page.url in self._menus.ungrouped and page.stem not in self._folders.sizes
            for folder in ancestors_of(page.stem) if page.url in in_menus or is_apart else ():
                self._below[folder].append(in_menus.get(page.url, ()))
        folder_trails: dict[str, Trail] = {}
        for folder in sorted({*self._folders.sizes, ""}, key=natural_order):
            folder_trails[folder] = self._trail_of(folder, folder_trails, in_menus)
            self._follow_contents(folder, folder_trails[folder])
        self._follow_chapters(in_menus)
        self._follow_namespaces(in_menus)
        for url, shelf in collections_of(self._site, self._titles).items():
            if url not in self._trails and (product := self._site.pages.find(url)):
                self._trails[url] = (*folder_trails.get(parent_of(product.stem), ()), shelf)
        items = []
        for page in self._in_order():
            stem, label = page.stem, self._menus.own_labels.get(page.url, (0, ""))[1]
            label = self._labels.get(page.url, "") if page is self._titles.home else label
            by_folder = folder_trails.get(stem, folder_trails[parent_of(stem)])
            trail = self._trails.get(page.url, () if self._is_top(page, by_folder) else by_folder)
            if not label and is_of_a_flat_reference(page):
                kinds = FLAT_REFERENCE_KINDS.items()
                name = stem.rpartition("/")[2]
                trail = (*trail, *[kind for kind, its in kinds if its.fullmatch(name)][:1])
            title = self._titles.entry_title(page, label)
            if trail and by_folder == (*trail, label) and stem in self._folders.sizes:
                # A front page goes with the pages that no menu has.
                has_such = any(p.url not in in_menus for p in self._folders.within(stem))
                trail = by_folder if has_such else trail
            items.append(MenuItem(title, page.url, "", page, label, trail))
        self._builds_together(items)
        self._blogs_together(items)
        tops = Counter(item.trail[:1] for item in items)
        for item in (item for item in items if len(item.trail) < 2 or tops[item.trail[:1]] < 3):
            name = urls.page_name(item.url)
            is_a_guide = name in _TWO_SENSES and item.url in in_menus and tops[item.trail[:1]] >= 3
            if (is_housekeeping(name) and not is_a_guide) or is_housekeeping(item.title):
                item.trail = (OPTIONAL,)
        for item in (item for item in items if item.page and AGENT_RULES.search(item.page.stem)):
            item.trail = (OPTIONAL,)
        _tidy_trails(items, self._titles.name, self._languages)
        # A blog is in the menu at the top, which is read ahead of the docs' own.
        items.sort(key=lambda item: "".join(item.trail[:1]) in self._blogs)
        return self._versions_apart(items)

    def _is_top(self, page: Page, by_folder: Trail) -> bool:
        """Whether it stays out of the group that its folder would give it."""
        if page is self._titles.home:
            return True
        if page.stem not in self._folders.sizes:
            return page.url in self._menus.top_level
        if page.url not in self._menus.by_themselves or by_folder not in self._below[page.stem]:
            return False
        # A front page that the menu shows beside a group joins it only if they share a name.
        names = (self._folders.name_of(page.stem), page.stem.rpartition("/")[2])
        return not any(agree(fold(name), fold(group)) for name in names for group in by_folder)

    def _builds_together(self, items: list[MenuItem]) -> None:
        """Each under one name, with its front page first, after the site's own pages."""
        for folder in other_builds(self._folders, self._titles.home):
            pages, front = set(self._folders.within(folder)), self._folders.fronts.get(folder)
            own = sorted((i for i in items if i.page in pages), key=lambda i: i.page is not front)
            others = [item for item in items if item.page not in pages]
            top, count = Counter(item.trail[:1] for item in own).most_common(1)[0]
            name = top[0] if top and count >= 0.9 * len(own) else self._folders.name_of(folder)
            if names_no_part(_group_name(name), self._titles.name):
                name = self._folders.name_of(folder, by_its_front=False)
            for item in own:
                item.trail = (name, *item.trail[item.trail[:1] == (name,) :])
            items[:] = [*others, *own]

    def _blogs_together(self, items: Sequence[MenuItem]) -> None:
        """What stands beside a post is a year, a box of links or the menu at the top: no group."""
        posts: dict[str, list[MenuItem]] = defaultdict(list)
        for item in items:
            if item.page and (found := _BLOG.match(item.page.stem)):
                posts[found[0]].append(item)
        for folder, own in posts.items():
            # A manual may be kept in `posts`, and then has one menu for nearly all of its pages.
            in_a_menu = sum(2 * self._menus.sources.get(i.url, (0, 0))[1] > len(own) for i in own)
            groups = {i.trail for i in own if not any(map(str.isdigit, i.trail))} - {()}
            is_manual = len(groups) > 1 and 2 * in_a_menu > len(own)
            if len(own) < 2 or (is_manual and (2 * len(own) > len(items) or "blog" not in folder)):
                continue
            name = self._folders.name_of(folder)
            name = self._folders.name_of(folder, by_its_front=name not in self._blogs)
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
        _name_versions(current, self._folders)
        taken = {item.trail[:1] for item in current} | {(), (OPTIONAL,)}
        for folder, own in by_folder.items():
            name, tops = version_name(folder), {item.trail[:1] for item in own}
            if len(tops) > 1 or tops & taken or not re.search(r"\d", own[0].trail[0]):
                unsaid = (OPTIONAL, name, humanise(folder.split("/")[-2]))
                for item in own:
                    item.trail = (name, *(each for each in item.trail if each not in unsaid))
        return [*current, *(item for own in by_folder.values() for item in own)]

    def _in_order(self) -> list[Page]:
        """A folder's front page that no menu has goes ahead of the others."""
        firsts: dict[str, float] = {}
        for page in (page for page in self._pages if page.url in self._order):
            for folder in ancestors_of(page.stem):
                ahead = self._order[page.url] - 0.5
                firsts[folder] = min(ahead, firsts.get(folder, ahead))

        def place(page: Page) -> float:
            is_front = page.stem in firsts
            return self._order.get(page.url, firsts[page.stem] if is_front else len(self._order))

        return sorted(self._pages, key=lambda p: (p is not self._titles.home, place(p)))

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
            if (hub := self._folders.fronts.get(parent_of(page.stem))) and hub.url in heads:
                self._trails[page.url] = self._trails[hub.url]

    def _follow_namespaces(self, in_menus: dict[str, Trail]) -> None:
        """`acme.queue._base`, which no menu has, goes where the menu has `acme.queue`."""
        for page in (p for p in self._pages if p.url not in in_menus and p.url not in self._labels):
            folder, _, name = page.stem.rpartition("/")
            while name := name.rpartition(".")[0]:
                if (
                    owner := self._folders.fronts.get(f"{folder}/{name}")
                ) and owner.url in in_menus:
                    own, trail = self._trails.get(page.url, ()), in_menus[owner.url]
                    if own == trail[: len(own)]:
                        self._trails[page.url] = trail
                    break

    def _trail_of(self, folder: str, above: dict[str, Trail], in_menus: dict[str, Trail]) -> Trail:
        """Where a folder's pages go that no menu has: with their neighbours, if those agree."""
        if not folder or self._folders.is_edition(folder):
            return ()
        hub, parent = self._folders.fronts.get(folder), above[parent_of(folder)]
        shown = (p.url for p in self._folders.own[folder] if p.stem not in self._folders.sizes)
        trails = [
            in_menus.get(url, ())
            for url in shown
            if url in in_menus or url in self._menus.ungrouped
        ]
        if shared := self._group_of(folder, trails, in_menus):
            if not self._is_one_pages(shared[-1], folder):
                return shared
            self._below[folder] = []  # nor does that group speak for the folders within
        if beside := self._below[parent_of(folder)]:  # its own pages may be in one group of many
            parent = common_start([parent, *beside])
        # A date, or a folder that holds the whole site, says nothing of a page.
        is_date = re.search(r"/\d\d$", folder) is not None
        is_home = hub is not None and hub is self._titles.home
        holds_all = (
            self._folders.sizes[folder] >= len(self._pages) - 2 and not self._folders.own[folder]
        )
        if is_date or is_home or holds_all or self._folders.sizes[folder] + (hub is not None) < 2:
            return parent
        name, parent = (
            self._folders.name_of(folder),
            in_menus.get(hub.url, parent) if hub else parent,
        )
        if hub is None and self._folders.is_nameless(folder, sum(map(bool, self._below[folder]))):
            return parent
        if is_of_the_whole(name) and 2 * self._folders.sizes[folder] > len(self._pages):
            return parent
        return parent if parent[-1:] == (name,) else (*parent, name)

    def _group_of(self, folder: str, own: Sequence[Trail], in_menus: dict[str, Trail]) -> Trail:
        """The group that the menus have for a folder. `own` are those of the pages right in it."""
        word = fold(folder.rpartition("/")[2])
        below = self._below[folder]
        if own:
            # A few of its pages may be on loan to other groups.
            named = [trail for trail in own if trail and word and word in fold(trail[0])]
            group = common_start(own) or common_start(named if 2 * len(named) > len(own) else [])
            # Its folders may have most of its pages, in other groups.
            is_of_most = 2 * sum(trail[:1] == group[:1] for trail in below) > len(below)
            return group if is_of_most or named or len(own) > 2 else ()
        shown = (page.stem for page in self._folders.within(folder) if page.url in in_menus)
        inner = common_start([tuple(stem.split("/")) for stem in shown])[folder.count("/") + 1 :]
        paths = ("/".join((folder, *inner[: n + 1])) for n in range(len(inner)))
        names = [*inner, *(self._folders.name_of(p) for p in paths if p in self._folders.fronts)]

        def is_its_own(group: str) -> bool:
            """Not one that is named for the one folder within it that the menus have."""
            return word in fold(group) or not any(agree(fold(n), fold(group)) for n in names)

        return tuple(takewhile(is_its_own, common_start(below)))

    def _is_one_pages(self, group: str, folder: str) -> bool:
        """Whether a group is named for one page of a folder that the menus have little of."""
        pages, hub = self._folders.within(folder), self._folders.fronts.get(folder)
        if 3 * len(self._below[folder]) > len(pages) or agree(fold(group), fold(folder)):
            return False
        named = [page for page in pages if fold(group) == fold(self._titles.options(page)[0])]
        return bool(named) and hub not in named

    def _follow_contents(self, folder: str, trail: Trail) -> None:
        hub = self._folders.fronts.get(folder)
        unplaced = (
            p for p in self._folders.own[folder] if p is not hub and p.url not in self._trails
        )
        # A folder's front page goes with its folder.
        loose = {page.url for page in unplaced if page.stem not in self._folders.sizes}
        if hub is None or len(loose) < 2:
            return
        links: dict[str, MenuLink] = {}
        placed: dict[str, Trail] = {}
        for target, link in self._menus.own(read_contents(text_of(hub.response), hub.url)):
            if target.url in loose:
                links.setdefault(target.url, link)
            elif parent_of(target.stem) == folder and target.url in self._trails:
                placed.setdefault(target.url, link.trail)
        if 2 * len(links) < len(loose):
            return
        self._order.setdefault(hub.url, len(self._order))
        is_grouped = 1 < len({link.trail for link in links.values()}) <= len(links) / 2
        # A group would lack those of its pages that the menu has put elsewhere.
        groups = {link.trail for link in links.values()} - {()}
        is_grouped &= 2 * len(groups.intersection(placed.values())) <= len(groups)
        if hub is self._titles.home:  # its headings may be "Learn more" and the like
            is_contents = 3 * sum(len(link.label) for link in links.values()) > len(hub.html.text)
            is_grouped &= is_contents and self._labels.keys().isdisjoint(links)
        # A heading over the whole list, such as "Index", stands for the page that has the list.
        over_all = len(common_start(list(groups))) if len(groups) > 1 else 0
        within = {page.url for page in self._folders.within(folder)}
        is_wider = any(its == trail and url not in within for url, its in self._trails.items())
        if is_grouped and over_all and is_wider and not is_generic(self._titles.options(hub)[0]):
            trail = self._trails[hub.url] = (*trail, self._titles.options(hub)[0])
        for url, link in links.items():
            self._order.setdefault(url, len(self._order))
            if is_grouped:
                self._trails[url] = (*trail, *link.trail[over_all:])


def _name_versions(items: Sequence[MenuItem], folders: Folders) -> None:
    """Where one version's folder is a group, so is each of the others beside it."""
    numbered = [f for f, n in folders.sizes.items() if n > 1 and is_numbered(f.rpartition("/")[2])]
    pages = {folder: set(folders.within(folder)) for folder in numbered}
    own = {folder: [item for item in items if item.page in pages[folder]] for folder in numbered}
    tops = {folder: {item.trail[:1] for item in own[folder]} - {(OPTIONAL,)} for folder in numbered}
    named = {parent_of(f) for f in numbered if tops[f] == {(version_name(f"{f}/"),)}}
    for folder in (f for f in numbered if parent_of(f) in named and len(tops[f]) > 1):
        name = version_name(f"{folder}/")
        for item in (item for item in own[folder] if item.trail != (OPTIONAL,)):
            item.trail = (name, *item.trail[item.trail[:1] == (name,) :])


def _group_name(label: str) -> str:
    return KIND_OF_A_NAME.sub("", without_number(presentable(label.rstrip("/")))) or label


def _tidy_trails(items: Sequence[MenuItem], site_name: str, languages: set[str]) -> None:
    """A name such as "Docs" over most of the site says nothing of any one page."""
    codes = {name.lower() for item in items for name in item.trail} & languages
    for item in items:
        names = (_group_name(name) for name in item.trail if not is_contents(name))
        names = (name for name in names if len(codes) > 1 or name.lower() not in codes)
        item.trail = tuple(language_name(n) if n.lower() in codes else n for n in names)
    while tops := Counter(item.trail[0] for item in items if len(item.trail) > 1):
        top, count = tops.most_common(1)[0]
        is_the_site = bare_name(top) == bare_name(site_name) or is_edition_name(top)
        others = sum(item.trail[:1] not in ((top,), (OPTIONAL,)) for item in items)
        is_caption = others < 2 and all(top not in (item.title, item.label) for item in items)
        own = [item.page.stem for item in items if item.page and item.trail == (top,)]
        is_caption &= not any(fold(top) == fold(parent_of(stem)) for stem in own)
        is_needless = is_the_site or is_of_the_whole(top) or is_caption
        if not is_needless or 2 * count < len(items):
            break
        for item in items:
            item.trail = item.trail[item.trail[:1] == (top,) :]
    sizes = Counter(name for item in items for name in item.trail[:1])
    # Over a few of the pages, "Acme 2.0" is a part of the site.
    releases = {n for n, size in sizes.items() if n[-1:].isdigit() and 4 * size < len(items)}
    for item in (item for item in items if "".join(item.trail[:1]) not in releases - {site_name}):
        item.trail = tuple(dropwhile(lambda name: names_no_part(name, site_name), item.trail))
    # A folder's "Acme" is the menu's "acme".
    spelled: dict[tuple[Trail, str], Trail] = {}
    for item in items:
        trail: Trail = ()
        for name in item.trail[:_DEEPEST]:
            trail = spelled.setdefault((trail, name.casefold()), (*trail, name))
        item.trail = trail
