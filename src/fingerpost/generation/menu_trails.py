"""Where the site's menus put its pages. A group counts only if a second witness agrees."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import unescape

from fingerpost.core import urls
from fingerpost.formats.html import without_colours
from fingerpost.formats.passages import fold
from fingerpost.generation.folders import Folders, ancestors_of, parent_of
from fingerpost.generation.grouping import Trail, common_start
from fingerpost.generation.labels import (
    is_edition_name,
    is_generic,
    is_interface_text,
    says_nothing,
    without_number,
)
from fingerpost.generation.menu_order import MenuOrder
from fingerpost.generation.menus import (
    MenuLink,
    current_tabs,
    menu_files,
    read_menu_file,
    read_menus,
)
from fingerpost.generation.names import agree, humanise
from fingerpost.generation.page_order import PageOrder
from fingerpost.generation.titles import Titles
from fingerpost.generation.versions import is_numbered
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: Pages of one folder whose menus are read in vain before its others are taken to have none.
_FRUITLESS = 3
#: The same for a deep folder and all below it, as a generated reference is.
_IDLE = 16
_A_REAL_MENU = 8
_MOST_OF_THE_SITE = 0.75
#: With more pages than this outside it, a folder is only a part of the site, however large.
_A_PART_APART = 20
#: The pages of a group that are asked whether they show its name.
_WITNESSES = 5
_WORDS = re.compile(r"[^\W_]+")
_NOT_SHOWN = re.compile(r"<(script|style|svg)\b.*?</\1>", re.S)
_TAG = re.compile(r"<[^<>]*>")


class MenuTrails:
    def __init__(self, site: Site, folders: Folders, titles: Titles, book: PageOrder) -> None:
        self._site, self._folders, self._titles, self._book = site, folders, titles, book
        self._pages = folders.pages
        self._wanted = {page.url for page in self._pages}
        self._order = MenuOrder()
        #: These are by page URL. The first menu to have a page is often the one at the top, whose
        #: label names the part of the site that the page opens.
        self.labels = folders.labels
        #: The label in the longest menu, and that menu's length.
        self.own_labels: dict[str, tuple[int, str]] = {}
        self.trails: dict[str, Trail] = {}
        #: For each trail: whether the page heads its group, and the menu's length.
        self.sources: dict[str, tuple[bool, int]] = {}
        #: Pages that a menu shows beside its groups, in none of them.
        self.ungrouped: set[str] = set()
        #: Those of them that a sidebar shows so, whatever their folders say.
        self.top_level: set[str] = set()
        #: And those that their own sidebar shows so, which are then no folded group.
        self.by_themselves: set[str] = set()
        #: Each menu that was read, as the trails of its pages.
        self._read: list[dict[Page, Trail]] = []
        #: The pages in the bar at the top, and the URLs of those that only it has placed.
        self._at_top: set[Page] = set()
        self._in_dropdowns: set[str] = set()
        self._menu_files: set[str] = set()
        #: The names that did not come from a page's own menu: those of parts, and of menu files.
        self._not_on_pages: set[str] = set()
        self._follow_menus()
        self._drop_misread()
        self._drop_unwitnessed()
        self._drop_shortcuts()
        self._keep_menus_apart()
        self._name_flat_sidebars()
        ordered = filter(None, (titles.home, *self._order.pages))
        self.order = {page.url: n for n, page in enumerate(ordered)}

    def _follow_menus(self) -> None:
        """A menu may show only its own part of the site, so pages are read until all are placed."""
        fruitless: Counter[str] = Counter()
        idle: Counter[str] = Counter()
        for page in self._pages:
            folder = parent_of(page.stem)
            if (
                self._is_placed(page)
                or fruitless[folder] >= _FRUITLESS + len(self._folders.own[folder]) ** 0.5
            ):
                continue
            above = ancestors_of(page.stem)
            is_deep = len(above) > 2 and page.stem not in self._folders.sizes
            if is_deep and any(idle[each] >= _IDLE for each in above[2:]):
                continue
            before, known = len(self.trails), len(self.trails) + len(self.labels)
            for menu in self._menus_of(page):
                self._folders.note_links(menu)
                own = list(self.own(menu))
                if not self._book.is_pager(page, [target for target, _ in own]):
                    self._folders.note_entrances(own, page)
                    self._follow_menu(own, page)
            fruitless[folder] += len(self.trails) == before
            is_idle = len(self.trails) + len(self.labels) == known
            for each in above:
                idle[each] = idle[each] + 1 if is_idle else 0

    def _is_placed(self, page: Page) -> bool:
        """Whether its own menus could say nothing new of it."""
        if page.url not in self.trails or page.stem in self._folders.sizes:
            return False
        # A folded group shows as a link to its first page, which has another name.
        may_be_folded = self._folders.sizes[parent_of(page.stem)] == 1 and not agree(
            fold(self.labels.get(page.url, "")), fold(page.html.heading)
        )
        return not may_be_folded and page.url not in self._in_dropdowns

    def _drop_misread(self) -> None:
        """Where a group and the folder of its name share no page, the menu's labels have slipped.

        That takes two such groups, one of which has the other's pages. Their folders then decide.
        """
        named: dict[str, set[str]] = defaultdict(set)
        filed: dict[str, set[str]] = defaultdict(set)
        for page in (page for page in self._pages if page.url in self.trails):
            for name in self.trails[page.url]:
                named[fold(name)].add(page.url)
            for name in page.stem.split("/")[1:-1]:
                filed[fold(name)].add(page.url)
        odd = [name for name in named if filed[name] and filed[name].isdisjoint(named[name])]
        if any(filed[one] == named[other] for one in odd for other in odd):
            for url in {url for name in odd for url in named[name] | filed[name]}:
                del self.trails[url]

    def _drop_unwitnessed(self) -> None:
        """A real group is named on its own pages too, or by their folder, or all over the site.

        One that is not was a box of links on some other page, such as "Learn more".
        """
        groups: dict[Trail, list[Page]] = defaultdict(list)
        for page in self._pages:
            trail = self.trails.get(page.url, ())
            for depth in range(len(trail)):
                groups[trail[: depth + 1]].append(page)
        false = {
            trail
            for trail, pages in groups.items()
            if trail[-1] not in self._not_on_pages and not self._is_witnessed(trail[-1], pages)
        }
        for page in {page for trail in false for page in groups[trail]}:
            trail = self.trails.pop(page.url)
            if true := trail[: next(n for n in range(len(trail)) if trail[: n + 1] in false)]:
                self.trails[page.url] = true

    def _drop_shortcuts(self) -> None:
        """A group of one page is none, if that page also stands by itself or is the home page."""
        sizes = Counter(trail[0] for trail in self.trails.values())
        home = self._titles.home.url if self._titles.home else ""
        for url in [url for url, trail in self.trails.items() if sizes[trail[0]] == 1]:
            heads, length = self.sources[url]
            if url == home or (url in self.ungrouped and not heads and length < _A_REAL_MENU):
                del self.trails[url]

    def _keep_menus_apart(self) -> None:
        """Two menus may each have a group of one name. Each then goes under its folder's name."""
        alike: dict[str, list[tuple[set[Page], dict[Page, Trail]]]] = defaultdict(list)
        for menu in sorted(self._read, key=len, reverse=True):
            groups: dict[str, set[Page]] = defaultdict(set)
            for page, trail in menu.items():
                if trail and self.trails.get(page.url, ())[:1] == trail[:1]:
                    groups[trail[0]].add(page)
            for name, pages in groups.items():
                if all(pages.isdisjoint(others) for others, _ in alike[name]):
                    alike[name].append((pages, menu))
        parts: dict[str, dict[Page, Trail]] = {}
        for menus in ([menu for _, menu in found] for found in alike.values() if len(found) > 1):
            shared = set(menus[0]).intersection(*menus)
            folders = [_folder_of_most([p for p in menu if p not in shared]) for menu in menus]
            if len(set(folders)) == len(folders):
                parts |= dict(zip(folders, menus, strict=True))
        done: set[Page] = set()
        for folder in sorted(parts, reverse=True):  # inner folders first
            if not self._folders.is_edition(folder) and folder:
                name, menu = self._folders.name_of(folder), parts[folder]
                for page in (p for p in self._folders.within(folder) if p not in done):
                    if page in menu or page.url in self.trails:
                        trail = menu.get(page) or self.trails.get(page.url, ())
                        self.trails[page.url] = (name, *trail[trail[:1] == (name,) :])
                    done.add(page)

    def _name_flat_sidebars(self) -> None:
        """One with no groups, over several folders, is the group of the tab that opens it."""
        for pages in dict.fromkeys(tuple(menu) for menu in self._read if not any(menu.values())):
            if not _A_REAL_MENU <= len(pages) < len(self._pages) / 2:
                continue
            # A link to a folder, or to a page in a group, may be a folded group.
            if any(p.url in self.trails or p.stem in self._folders.sizes for p in pages):
                continue
            if len({parent_of(page.stem) for page in pages}) > 1:
                tabs = current_tabs(text_of(pages[-1].response), pages[-1].url)
                if len(tabs) == 1 and self._site.pages.find(tabs[0].url) is pages[0]:
                    self.trails |= {page.url: (tabs[0].label,) for page in pages}

    def _is_witnessed(self, name: str, pages: Sequence[Page]) -> bool:
        if _most_of([page for page in pages if page is not self._titles.home], name):
            return True
        # The menu of the whole site may lead to pages that have a layout of their own.
        find, own = self._site.pages.find, set(pages)
        others = [page for page in self._pages if page not in own]
        asked = others[:: len(others) // _WITNESSES + 1]
        linking = [page for page in asked if pages[0] in map(find, page.html.links)]
        return len(linking) > max(1, len(asked) / 2) and _most_of(linking, name)

    def _follow_menu(self, whole: Sequence[tuple[Page, MenuLink]], shown_on: Page) -> None:
        menu = _at_their_addresses(whole)
        name, part = fold(self._titles.name), self._part_of(menu)
        within = {target.url for target, _ in menu}
        # A sidebar may open with the links of the menu at the top, for a narrow screen.
        grouped = [(target, link) for target, link in menu if link.trail]
        if not part and len({link.trail[0] for _, link in grouped}) > 2:
            part, within = self._part_of(grouped), {target.url for target, _ in grouped}
        is_grouped = 2 * sum(bool(link.trail) for _, link in menu) > len(menu)
        is_grouped |= bool(grouped) and len(menu) >= _A_REAL_MENU
        # Beside pages of its own folder that are in a group, a page's folder is not its group.
        is_long = len(menu) >= _A_REAL_MENU
        in_groups = {parent_of(target.stem) for target, _ in grouped if is_long}
        # A group with no page of its own may link to its first page, which has another name.
        listed = {target.url for target, link in menu if not link.heads}
        # A dropdown that has only some of a sidebar's pages is a list of shortcuts.
        self._at_top.update(target for target, link in menu if link.is_at_top)
        is_sidebar = any(target is shown_on for target, _ in grouped)
        below = [target for target, link in grouped if not link.is_at_top]
        is_sidebar &= 3 * sum(target not in self._at_top for target in below) > len(below)
        self._not_on_pages.add(part)
        self._order.take([target for target, _ in menu if target is not self._titles.home])

        def trail_of(target: Page, link: MenuLink) -> Trail:
            trail = link.trail[1:] if fold("".join(link.trail[:1])) == name else link.trail
            is_in_part = part and target.url in within and target is not self._titles.home
            return (part, *trail) if is_in_part and trail[:1] != (part,) else trail

        # The last of a page's links is the sidebar's, where the menu at the top comes first.
        ranked = sorted(whole, key=lambda each: bool(each[1].trail))
        self._read.append({p: trail_of(p, k) for p, k in ranked if p is not self._titles.home})
        for n, (target, link) in enumerate(menu):
            is_home = target is self._titles.home
            # Any menu may link home, under any heading.
            if is_home and len(menu) < _A_REAL_MENU and link.trail:
                continue
            if fold(link.label) not in ("", name) and not (link.heads and target.url in listed):
                self.labels.setdefault(target.url, label := without_number(link.label))
                if len(menu) > self.own_labels.get(target.url, (0, ""))[0]:
                    self.own_labels[target.url] = (len(menu), label)
            if not (trail := trail_of(target, link)):
                if is_grouped and shown_on is not self._titles.home:
                    self.ungrouped.add(target.url)
                    if parent_of(target.stem) in in_groups and not link.trail:
                        self.top_level.add(target.url)
                    if target is shown_on and not link.is_at_top:
                        self.by_themselves.add(target.url)
                continue
            # A folded category shows as a plain link, until one of its own pages is read. And a
            # sidebar knows a page's place better than a short menu at the top does.
            heads, length = self.sources.get(target.url, (False, 0))
            # Of two groups that link to one page, the outer one has no page of its own if it
            # opens with the inner one.
            is_inner = (known := self.trails.get(target.url, ())) == trail[:-1] != ()
            is_inner &= n == 0 or menu[n - 1][0] is target
            is_inner = is_inner and fold(known[-1]) != fold(target.html.heading)
            is_surer = len(menu) > 3 * length
            is_surer |= _fit(target, link.trail) > 0 == _fit(target, known)
            if target.url in self._in_dropdowns:
                is_surer |= is_sidebar
            elif known and link.is_at_top:
                is_surer &= length < 3
            if (link.heads and (is_inner or not heads)) or (is_surer and link.heads >= heads):
                self.trails[target.url], self.sources[target.url] = trail, (link.heads, len(menu))
                self._in_dropdowns.discard(target.url)
                if link.is_at_top:
                    self._in_dropdowns.add(target.url)

    def _menus_of(self, page: Page) -> list[list[MenuLink]]:
        """With those that a script would fetch from a file of their own, each file once."""
        html = text_of(page.response)
        found = read_menus(self._site.tree_of(page.response, without_colours(html)), page.url)
        for url in menu_files(html, page.url):
            if url not in self._menu_files and self._site.scope.contains(url):
                self._menu_files.add(url)
                visit = self._site.snapshot.visit(url)
                if visit.ok and visit.final.is_html and not self._site.inspect(visit.final).refusal:
                    found.insert(0, read_menu_file(text_of(visit.final), visit.url))
                    self._not_on_pages.update(name for link in found[0] for name in link.trail)
        return found

    def _part_of(self, menu: Sequence[tuple[Page, MenuLink]]) -> str:
        """The part of the site that a menu keeps within. Its "Guides" are not another part's."""
        stems = [page.stem for page, _ in menu if page is not self._titles.home]
        if len(stems) < 3 or not any(link.trail for _, link in menu):
            return ""
        folder = "/".join(common_start([tuple(stem.split("/")) for stem in stems]))
        is_headed = menu[0][1].heads and len({link.trail[:1] for _, link in menu}) == 1
        others = len(self._pages) - self._folders.sizes[folder]
        is_part = others > min(_A_PART_APART, (1 - _MOST_OF_THE_SITE) * len(self._pages))
        if self._folders.is_edition(folder):  # one product of several may have versions
            is_part &= 2 * others > len(self._pages) and self._folders.is_a_parts_version(folder)
        if not is_part or is_headed:
            return ""
        # One entry among others in a group of this very menu has a page's title, not the part's.
        hub = self._folders.fronts.get(folder)
        is_an_entry = any(
            page is hub
            and link.trail
            and not link.heads
            and self.labels.get(page.url, link.label) == link.label
            for page, link in menu
        )
        plain = humanise(folder.rpartition("/")[2])
        is_plain = is_an_entry and not (says_nothing(plain) or is_numbered(plain))
        name = self._group_over(folder)
        # One of this menu's own groups does not stand over the others.
        tops = {link.trail[:1] for _, link in menu} - {()}
        if not name or {(name,)} < tops:
            name = self._folders.name_of(folder, by_its_front=not is_plain)
        if hub and self._folders.is_borrowed(folder, name):
            # A front page that the menu calls "Overview" has the part's name for a title.
            title = self._titles.options(hub)[0]
            labels = {fold(link.label) for page, link in menu if page is hub and not link.heads}
            is_its_own = fold(title) in labels or is_generic(title)
            name = name if is_its_own else title
        # The menu's own groups say more than an English word from the address would.
        is_all_grouped = all(link.trail for page, link in menu if page is not self._titles.home)
        return "" if is_all_grouped and self._folders.is_borrowed(folder, name) else name

    def _group_over(self, folder: str) -> str:
        """A menu's group that holds this folder alone, and has its front page as a mere entry."""
        hub = self._folders.fronts.get(folder)
        if hub is None or len(trail := self.trails.get(hub.url, ())) != 1:
            return ""
        own = [p for p in self._pages if self.trails.get(p.url, ())[:1] == trail]
        is_within = all(f"{page.stem}/".startswith(f"{folder}/") for page in own)
        return trail[0] if is_within and len(own) > 1 and not self.sources[hub.url][0] else ""

    def own(self, links: Sequence[MenuLink]) -> Iterator[tuple[Page, MenuLink]]:
        """Less the links that offer a page in another form: its twin, or a switcher's choice."""
        scope, editions = self._site.scope, self._site.editions
        away = (k for k in links if editions.axes and scope.contains(k.url))
        choices = Counter(k.trail for k in away if editions.other(scope.relative(k.url)))
        sizes = Counter(link.trail for link in links)
        for link in (k for k in links if not k.trail or 2 * choices[k.trail] < sizes[k.trail]):
            page = None if urls.looks_like_twin(link.url) else self._site.pages.find(link.url)
            if page is None or page.url not in self._wanted or is_interface_text(link.label):
                continue
            if not is_edition_name(link.label) or self._is_about(page, link):
                yield page, link

    def _is_about(self, page: Page, link: MenuLink) -> bool:
        """Whether a link such as "v2.0" leads to a page on that release, and not to its docs."""
        number = re.search(r"\d+", link.label)
        is_its_file = number and number[0] in re.findall(r"\d+", page.stem.rpartition("/")[2])
        is_an_entry = bool(is_its_file and link.trail) and page.stem not in self._folders.sizes
        return is_an_entry or fold(link.label) in fold(page.html.heading)


def _folder_of_most(pages: Sequence[Page]) -> str:
    """The deepest one. A menu may have a few links to other parts of the site."""
    counts = Counter(folder for page in pages for folder in ancestors_of(page.stem))
    common = (folder for folder, n in counts.items() if n >= max(2, 0.7 * len(pages)))
    return max(common, key=len, default="")


def _most_of(pages: Sequence[Page], name: str) -> bool:
    asked = pages[:: max(1, len(pages) // _WITNESSES)]
    return 2 * sum(_shows(page, name) for page in asked) >= len(asked)


def _shows(page: Page, name: str) -> bool:
    """Whether a name is one of the page's folders, or stands somewhere on it."""
    html = text_of(page.response)
    if f">{name}<" in html or fold(name) in map(fold, page.stem.split("/")):
        return True
    shown = unescape(unescape(_TAG.sub(" ", _NOT_SHOWN.sub("", html))))
    return re.search(r"[\W_]*".join(_WORDS.findall(name)), shown) is not None


def _fit(page: Page, trail: Trail) -> int:
    """How many of the groups are named as the page's folders are."""
    return len({*map(fold, trail)} & {*map(fold, page.path.split("/")[:-1])} - {""})


def _at_their_addresses(menu: Sequence[tuple[Page, MenuLink]]) -> list[tuple[Page, MenuLink]]:
    """A page that a menu has in two groups belongs in the one that its folders are named for."""
    times = Counter(page.url for page, link in menu if link.trail and not link.heads)
    # A group with no page of its own links to its first, which says nothing of that one's place.
    twice = [(p, k) for p, k in menu if times[p.url] > 1 and k.trail]
    best: Counter[str] = Counter()
    for page, link in twice:
        best[page.url] = max(best[page.url], _fit(page, link.trail))
    worse = {id(link) for page, link in twice if _fit(page, link.trail) < best[page.url]}
    return [(page, link) for page, link in menu if id(link) not in worse]
