"""Ask a site, in a few requests, what its paths alone cannot tell of its editions."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy, deepcopy
from dataclasses import replace
from itertools import islice, pairwise

from fingerpost.core import limits, urls
from fingerpost.core.generators.files import VERSION_LISTS
from fingerpost.core.responses import Kind, Visit
from fingerpost.formats.html import HtmlPage
from fingerpost.formats.links import links_in
from fingerpost.formats.versions import is_unreadable, parse_versions
from fingerpost.site import missing
from fingerpost.site.editions import (
    FOLDER_NAMES,
    LEFTOVERS,
    RELEASED,
    Aspect,
    Axis,
    Editions,
    same_language,
)
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.origin import text_of
from fingerpost.site.parallel_trees import (
    Clues,
    candidates,
    detect_editions,
    folders_of,
    likeliest_first,
    repeating_folders,
    repeating_versions,
)
from fingerpost.site.served import ServedSite
from fingerpost.site.sitemaps import sitemaps_in

#: Versions that are opened in one folder, and pages that are compared to tell an alias.
_VERSIONS, _COMPARED = 3, 8
_ROUNDS = 4
_A_MENU = 3
_OTHER_SCRIPTS = ("ar", "cn", "fa", "he", "ja", "jp", "ko", "kr", "ru", "th", "tw", "uk", "zh")


class EditionSearch:
    def __init__(self, site: ServedSite, wanted: Mapping[Aspect, str | None]) -> None:
        self._site, self._wanted = site, wanted
        self._done: set[tuple[str, str]] = set()
        #: The lists of versions that are there, and could not be read.
        self.unreadable: set[str] = set()
        self._opened = 0
        self._follows_any_version = False
        self._found: Editions | None = None
        home = site.inspect(site.home.final)
        at = site.scope.relative(
            site.home.url if site.scope.contains(site.home.url) else site.base_url
        )
        self._clues = Clues(at, self._pages(home.links), home.language)
        self._read_home()
        self._read_index()
        for name in wanted.values():
            if name and name != "all" and re.fullmatch(r"\w[\w.+-]*", name):
                self._open({f"/{name}/": self._front(f"/{name}/")})

    def wanting(self, wanted: Mapping[Aspect, str | None], folder: str) -> "EditionSearch":
        """A search for the edition in a folder, which starts from what this one has found."""
        other = copy(self)
        other._wanted, other._found, other._opened = wanted, None, 0
        other._clues, other._done = deepcopy(self._clues), set(self._done)
        if not any(f"{key}/".startswith(folder) for key in self._clues.paths):
            other._open({folder: self._front(folder)})
        return other

    def follow_any_version(self) -> None:
        self._follows_any_version, self._found = True, None

    def editions(self, known: Iterable[str]) -> Editions:
        """`known` are URLs of the site's pages, which add to those of earlier calls."""
        clues = self._clues
        before = len(clues.paths)
        clues.add(self._pages(known))
        if self._found is not None and len(clues.paths) == before:
            return self._found
        for _ in range(_ROUNDS):
            found, done = detect_editions(clues, self._wanted), len(self._done)
            self._look_into(found)
            if len(self._done) == done:
                break
        else:
            found = detect_editions(clues, self._wanted)
        self._found = self._in_the_edition_of_the_index(found)
        return self._found

    def _read_home(self) -> None:
        site, clues = self._site, self._clues
        clues.add([clues.home, *clues.home_links])
        for link in site.inspect(site.home.final).relations:
            if link.language not in ("", "x-default") and site.scope.contains(link.url):
                path = urls.page_key(site.scope.relative(link.url)).partition("?")[0]
                clues.add([site.scope.relative(link.url)])
                if FOLDER_NAMES["language"].fullmatch(path.rstrip("/").rpartition("/")[2]):
                    clues.declared["language", path.rstrip("/") + "/"] = link.language
        for parent, name, _ in folders_of(urls.folder_of(clues.home)):
            folder = f"{parent}{name}/"
            if FOLDER_NAMES["version"].fullmatch(name):
                self._declare_version(folder)
            elif FOLDER_NAMES["language"].fullmatch(name):
                clues.declared.setdefault(("language", folder), name)
        self._note_aliases(site.home)

    def _read_index(self) -> None:
        """Its links may be wrong, so they only say where to look."""
        site = self._site
        visit = site.snapshot.visit(site.start_url if site.names_index else self._url("/llms.txt"))
        if not visit.ok or visit.final.is_html or visit.final.size > limits.INDEX_BYTES:
            return
        linked = [url for _, url in links_in(text_of(visit.final), visit.url)]
        own = [url for url in linked if site.scope.contains(url) and not urls.is_asset(url)]
        self._clues.listed = [
            site.scope.relative(url) for url in own if kind_by_name(url) in (None, Kind.TWIN)
        ]
        ways: dict[str, str] = {}
        for path in map(site.scope.relative, own):
            for parent, name, rest in folders_of(path):
                if rest and any(pattern.fullmatch(name) for pattern in FOLDER_NAMES.values()):
                    folder = f"{parent}{name}/"
                    ways.setdefault(folder, path)
        first = islice(ways.items(), 2 * _VERSIONS)
        self._open({folder: self._page_behind(path) or folder for folder, path in first})

    def _page_behind(self, path: str) -> str | None:
        site, url = self._site, self._url(path)
        if (kind := kind_by_name(url)) is not Kind.TWIN:
            return None if kind else path
        pages = (page for page in urls.page_spellings(url) if not site.excludes(page))
        return next(
            (site.scope.relative(k) for k in pages if self._is_page(site.snapshot.visit(k))), None
        )

    def _look_into(self, found: Editions) -> None:
        clues = self._clues
        axes = {(axis.aspect, axis.parent): axis for axis in found.axes}
        for (aspect, parent), trees in candidates(clues).items():
            if found.other(parent, is_page=False) or self._wanted[aspect] == "all":
                continue
            axis = axes.get((aspect, parent))
            unsure = [name for name in trees if not (axis and axis.written_in(f"{parent}{name}/"))]
            if aspect == "version":
                # Read the Docs lists only each version's root, so the menus there have to tell.
                unsure = likeliest_first(n for n in unsure if len(trees[n] - {""}) < 2)[:_VERSIONS]
                listed = clues.listed if self._follows_any_version else []
                for folder in repeating_versions(clues, parent, trees, listed):
                    self._declare_version(folder)
            self._open({f"{parent}{n}/": self._way_in(f"{parent}{n}/") for n in unsure})
        for axis in found.axes:
            if axis.aspect == "version":
                self._read_version_list(axis)
            self._find_aliases(axis)
        if self._wanted["version"] != "all":
            for folder in islice(repeating_folders(clues), limits.EDITIONS):
                name = folder[:-1].rpartition("/")[2]
                is_named = any(pattern.fullmatch(name) for pattern in FOLDER_NAMES.values())
                is_new = not is_named and self._first("index", folder)
                if is_new and self._has_index(folder) and self._has_a_page_beside(folder):
                    self._declare_version(folder)

    def _declare_version(self, folder: str) -> None:
        """Its own sitemap is read if the home page leads to it."""
        if self._first("declare", folder):
            self._clues.declared["version", folder] = folder.split("/")[-2]
            if self._clues.home.startswith(folder):
                self._clues.add(self._pages(sitemaps_in(self._site, self._url(folder)).pages))

    def _open(self, ways: Mapping[str, str]) -> None:
        """One page of each folder, for its menu, its language and where it says that it lives."""
        site, clues = self._site, self._clues
        fresh = {f: self._url(path) for f, path in ways.items() if self._first("open", f)}
        allowed = [(folder, url) for folder, url in fresh.items() if not site.excludes(url)]
        wanted = dict(allowed[: max(0, limits.EDITIONS - self._opened)])
        self._opened += len(wanted)
        for folder, visit in zip(wanted, site.snapshot.visit_all(wanted.values()), strict=True):
            if not self._is_page(visit):
                continue
            page, name = site.inspect(visit.final), folder[:-1].rpartition("/")[2]
            clues.add(self._pages([visit.url, *page.links]))
            self._note_aliases(visit)
            is_inside = f"{site.scope.relative(visit.url)}/".startswith(folder)
            if not (is_inside and FOLDER_NAMES["language"].fullmatch(name)):
                continue
            code = name if self._is_written_in(name, page, folder) else page.language
            is_its_own = clues.language or same_language(code, name)
            if code and is_its_own and not same_language(code, clues.language):
                clues.declared.setdefault(("language", folder), code)

    def _is_written_in(self, code: str, page: HtmlPage, folder: str) -> bool:
        """A translation may keep the original's `lang`. Its script then tells, and its menu."""
        home = self._site.inspect(self._site.home.final)
        inner = {path for path in self._pages(page.links) if path.startswith(folder)}
        is_latin = code[:2].lower() not in _OTHER_SCRIPTS
        is_new = _is_latin(page.text) == is_latin != _is_latin(home.text)
        return page.language == home.language and is_new and len(inner) >= _A_MENU

    def _note_aliases(self, visit: Visit) -> None:
        """A version's folder that redirects to another, or whose page says that it is another's."""
        site, clues = self._site, self._clues
        for hop, onward in pairwise(visit.hops):
            if pair := self._two_versions(hop.url, onward.url):
                clues.redirecting.add(pair[0])
                self._declare_alias(*pair)
        for link in site.inspect(visit.final).relations:
            is_claim = "canonical" in link.rel or "markdown" in link.type
            pair = self._two_versions(visit.url, link.url) if is_claim else None
            # An old version names the newest as canonical too, so only `latest` is believed.
            if pair and _is_released(pair[0]) and any(map(str.isdigit, pair[1].split("/")[-2])):
                self._declare_alias(*pair)

    def _two_versions(self, one: str, other: str) -> tuple[str, str] | None:
        scope, is_version = self._site.scope, FOLDER_NAMES["version"].fullmatch
        if scope.contains(one) and scope.contains(other):
            parts = (folders_of(scope.relative(url)) for url in (one, other))
            for (parent, ours, _), (_, theirs, _) in zip(*parts, strict=False):
                if ours != theirs:
                    both = is_version(ours) and is_version(theirs)
                    return (f"{parent}{ours}/", f"{parent}{theirs}/") if both else None
        return None

    def _declare_alias(self, alias: str, lasting: str) -> None:
        self._clues.aliases.append((alias, lasting))
        for folder in (alias, lasting):
            self._declare_version(folder)

    def _read_version_list(self, axis: Axis) -> None:
        if not self._first("list", axis.parent):
            return
        for name in VERSION_LISTS:
            response = self._site.snapshot.visit(self._url(axis.parent + name)).final
            is_text = response.ok and response.size < limits.MB
            versions = parse_versions(text_of(response), response.url) if is_text else []
            is_unread = is_text and not (versions or response.is_html)
            if is_unread and is_unreadable(text_of(response), response.url):
                self.unreadable.add(response.url)
            # A list that names no known folder is of something else, such as the product's builds.
            if any(
                {each.folder, *each.aliases} & {*axis.segments, *axis.aliases} for each in versions
            ):
                for folder, aliases in versions:
                    self._declare_version(axis.folder(folder))
                    for alias in aliases:
                        self._declare_alias(axis.folder(alias), axis.folder(folder))
                return

    def _find_aliases(self, axis: Axis) -> None:
        """Of the chosen edition, by what its pages say and by pages that are the same."""
        clues, root = self._clues, axis.folder(axis.chosen)
        if axis.chosen:
            self._open({root: self._way_in(root)})
        others = [name for name in axis.segments if name != axis.chosen]
        if axis.aspect == "language":
            suspects = [n for n in others if not axis.chosen and same_language(n, clues.language)]
        elif axis.chosen in RELEASED or not axis.chosen:
            suspects = likeliest_first(others)[:_VERSIONS]
        else:
            suspects = [name for name in others if name in RELEASED]
        listed = Counter(map(axis.segment_of, clues.listed))
        for name in (n for n in suspects if n and not (axis.aliases and axis.chosen)):
            if self._first("same", axis.folder(name)):
                self._open(
                    {axis.folder(name): self._way_in(axis.folder(name))} if listed[name] else {}
                )
                if self._same_pages(axis, name, exactly=not listed[name]):
                    clues.aliases.append((axis.folder(name), root))
        # What llms.txt lists outside the versions' folders may be a copy that is kept up to date.
        is_listed = axis.default_name == LEFTOVERS and "" in others and listed[""]
        is_due = is_listed and self._first("same", axis.parent)
        if is_due and self._same_pages(axis, "", exactly=False, but=_COMPARED // 4):
            clues.aliases.append((axis.parent, root))

    def _same_pages(self, axis: Axis, other: str, *, exactly: bool, but: int = 0) -> bool:
        """Byte for byte or, where llms.txt prefers the other folder, in their title and text.

        `but` so many of those compared may differ.
        """
        site = self._site
        own = sorted(p for p in self._clues.paths.values() if axis.written_in(p) == axis.chosen)
        same = differing = 0
        for path in own[:: max(1, len(own) // _COMPARED)][:_COMPARED]:
            pair = [self._url(path), self._url(axis.moved(path, other))]
            if any(map(site.excludes, pair)):
                continue
            ours, theirs = site.snapshot.visit_all(pair)
            if not self._is_page(ours):
                continue
            one, two = site.inspect(ours.final), site.inspect(theirs.final)
            if ours.final.content_hash != theirs.final.content_hash and (
                exactly or (one.title, one.blocks) != (two.title, two.blocks)
            ):
                differing += 1
                if differing > but:
                    return False
            else:
                same += 1
        return same >= max(2, 3 * differing)

    def _in_the_edition_of_the_index(self, found: Editions) -> Editions:
        """Many owners write llms.txt in English alone, or for the release and not for `main`."""
        listed = self._clues.listed
        for axis in found.axes if listed else ():
            segment, count = Counter(map(axis.segment_of, listed)).most_common(1)[0]
            if segment in (None, axis.chosen) or count < max(2, 0.9 * len(listed)):
                continue
            name = axis.name(Counter(map(axis.written_in, listed)).most_common(1)[0][0] or "")
            if axis.aspect == "language":
                is_meant = same_language(name, "en")
            else:
                is_release = name.lower() in RELEASED and axis.chosen.lower() not in RELEASED
                is_meant = self._follows_any_version or is_release
            if is_meant and not self._wanted[axis.aspect]:
                axes = detect_editions(self._clues, {**self._wanted, axis.aspect: name}).axes
                ours = (replace(a, asked=a.asked and a.aspect != axis.aspect) for a in axes)
                return Editions(tuple(ours), follows_index=axis.aspect)
        return found

    def _has_a_page_beside(self, folder: str) -> bool:
        """Broken relative links name a folder's pages one level up as well, where they are not."""
        paths, parent = self._clues.paths, folder[:-1].rpartition("/")[0] + "/"
        beside = (parent + key[len(folder) :] for key in sorted(paths) if key.startswith(folder))
        known = [self._url(paths[key]) for key in beside if key in paths and key != parent]
        return any(map(self._is_page, self._site.snapshot.visit_all(known[:3])))

    def _has_index(self, folder: str) -> bool:
        visit = self._site.snapshot.visit(self._url(folder + "llms.txt"))
        is_text = visit.ok and not visit.final.is_html
        return is_text and not missing.answers_as_missing(self._site, visit)

    def _is_page(self, visit: Visit) -> bool:
        site = self._site
        is_html = visit.ok and visit.final.is_html and site.scope.contains(visit.url)
        return is_html and not missing.says_not_found(site, visit.final)

    def _front(self, folder: str) -> str:
        """A build may write `de.html` and no `de/index.html`."""
        url = self._url(folder)
        is_absent = (
            not self._site.excludes(url) and self._site.snapshot.visit(url).final.status == 404
        )
        return folder[:-1] if is_absent and folder != "/" else folder

    def _way_in(self, folder: str) -> str:
        paths = self._clues.paths
        first = min((key for key in paths if f"{key}/".startswith(folder)), default=None)
        return paths[first] if first else folder

    def _first(self, step: str, folder: str) -> bool:
        """Whether this step is still to be taken for this folder. From now on it is not."""
        is_new = (step, folder) not in self._done
        self._done.add((step, folder))
        return is_new

    def _pages(self, linked: Iterable[str]) -> list[str]:
        scope = self._site.scope
        own = (url for url in linked if scope.contains(url) and not urls.is_asset(url))
        return [scope.relative(url) for url in own if kind_by_name(url) is None]

    def _url(self, path: str) -> str:
        return self._site.base_url + path[1:]


def _is_latin(text: str) -> bool:
    """Other scripts take two or three bytes a letter."""
    return len(text.encode()) <= 1.25 * len(text)


def _is_released(folder: str) -> bool:
    return folder.split("/")[-2].lower() in RELEASED
