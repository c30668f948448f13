"""A site with its sitemaps and editions read, which is enough to say what may be fetched."""

from collections.abc import Iterable
from functools import cached_property

from fingerpost.core import urls
from fingerpost.core.responses import Kind, Visit
from fingerpost.site import missing
from fingerpost.site.edition_search import EditionSearch
from fingerpost.site.editions import Aspect, Editions
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.served import ServedSite
from fingerpost.site.sitemaps import Sitemaps, joined, read_sitemaps, sitemaps_in


class MappedSite(ServedSite):
    @cached_property
    def sitemaps(self) -> Sitemaps:
        """The site's, and the chosen edition's own."""
        found = self._root_sitemaps
        if self.edition_root == self.base_url:
            return found
        own = sitemaps_in(self, self.edition_root)
        inside = (url for url in found.pages if self.unaliased(url).startswith(self.edition_root))
        is_for_others = self.start_page != self.home_url and not any(inside)
        return joined(own, found) if own.pages and is_for_others else joined(found, own)

    @cached_property
    def _root_sitemaps(self) -> Sitemaps:
        return read_sitemaps(self)

    @cached_property
    def _named_like_scripts(self) -> frozenset[str]:
        """`/guides/next.js` is a page, if the sitemap says so."""
        return frozenset(url for url in self.sitemaps.meant if url.endswith(".js"))

    @property
    def wanted_editions(self) -> dict[Aspect, str | None]:
        return {"language": self.options.language, "version": self.options.docs_version}

    @cached_property
    def editions(self) -> Editions:
        return self._edition_search.editions(self._root_sitemaps.meant)

    @property
    def version_list_notes(self) -> list[str]:
        return [
            f"{path} is not valid JSON, so the versions and aliases in it were not read."
            for path in map(self.scope.relative, sorted(self._edition_search.unreadable))
        ]

    @cached_property
    def _edition_search(self) -> EditionSearch:
        return EditionSearch(self, self.wanted_editions)

    def learn_editions(self, known: Iterable[str]) -> None:
        """Trees that no sitemap lists show only as the crawl finds them."""
        before, self.editions = self.editions, self._edition_search.editions(known)
        if self.editions != before:
            self._forget_the_edition()

    def keep_to_listed_version(self) -> None:
        """Read the version that llms.txt lists, however old. Call it before the pages are read."""
        self._edition_search.follow_any_version()
        if "editions" in vars(self):
            self.learn_editions(())

    def _forget_the_edition(self) -> None:
        """Drop what was worked out for the editions as they were known."""
        vars(self).pop("sitemaps", None)

    @property
    def chosen_root(self) -> str | None:
        """The folder of the edition that the user asked for, if it has one."""
        if not any(self.wanted_editions.values()):
            return None
        asked = [axis for axis in self.editions.axes if axis.asked and axis.chosen]
        return self.base_url + asked[-1].folder(asked[-1].chosen)[1:] if asked else None

    @property
    def edition_root(self) -> str:
        """The folder of the chosen edition, whoever chose it. The base URL where it has none."""
        folder = "/"
        for axis in self.editions.axes:
            if axis.chosen and axis.parent.startswith(folder):
                folder = axis.folder(axis.chosen)
        return self.base_url + folder[1:]

    @property
    def start_page(self) -> str:
        """Where browsing starts: the home page, unless that leads to another edition."""
        root = self.edition_root if self.editions.follows_index else self.chosen_root
        if root is None or self.exists(self.snapshot.visit(root)):
            return root or self.home_url
        if root != self.base_url and self.exists(self.snapshot.visit(root[:-1])):
            return root[:-1]
        # A version below /docs/ often has no page at its root.
        path = self.scope.relative(self.home.url)
        for axis in self.editions.axes:
            ways = [path, *map(self.scope.relative, self.inspect(self.home.final).links)]
            way = next((each for each in ways if axis.written_in(each) is not None), None)
            path = axis.moved(way, axis.chosen) if way else path
        page = self.base_url + path[1:]
        return page if self.exists(self.snapshot.visit(page)) else self.home_url

    def unaliased(self, url: str) -> str:
        """A URL behind an alias of the chosen edition, as it is in the edition's own folder."""
        if not any(axis.aliases for axis in self.editions.axes) or not self.scope.contains(url):
            return url
        path = self.scope.relative(url)
        moved = self.editions.unaliased(path)
        return url if moved == path else self.base_url + moved[1:]

    def may_fetch(self, url: str) -> bool:
        """On our hosts, text, not excluded, and in the chosen version and language."""
        allowed = self.scope.on_host(url) or self.options.allows_host(urls.host_of(url))
        if not allowed or self.excludes(url):
            return False
        if urls.is_asset(url) and url not in self._named_like_scripts:
            return False
        is_page = kind_by_name(url) in (None, Kind.TWIN)
        return self.editions.other(self.scope.relative(url), is_page=is_page) is None

    def answers_as_missing(self, visit: Visit) -> bool:
        return missing.answers_as_missing(self, visit)

    def exists(self, visit: Visit) -> bool:
        """A success, and not a soft 404."""
        return (
            visit.ok
            and not missing.says_not_found(self, visit.final)
            and not self.answers_as_missing(visit)
        )
