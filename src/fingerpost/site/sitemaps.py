"""Find a site's sitemaps and read them."""

from dataclasses import dataclass, replace

from fingerpost.core import limits, urls
from fingerpost.core.errors import LimitExceeded
from fingerpost.core.responses import Response
from fingerpost.formats.sitemap import Sitemap, parse_sitemap
from fingerpost.site.scope import single_slashes
from fingerpost.site.served import ServedSite

USUAL_NAMES = (
    "sitemap.xml",
    "sitemap-index.xml",
    "sitemap_index.xml",
    "sitemap.xml.gz",
    "sitemap.txt",
)
_SAMPLE = 5


@dataclass(frozen=True, slots=True)
class SitemapFile:
    requested: str
    response: Response
    content: Sitemap
    #: 0 for one that robots.txt declares or that we guessed, 1 for those that it lists.
    depth: int


@dataclass(frozen=True, slots=True)
class Sitemaps:
    files: tuple[SitemapFile, ...] = ()
    #: Whether robots.txt led to them. If not, `misses` has the guesses that failed first.
    declared: bool = False
    misses: tuple[str, ...] = ()
    #: The site's own URLs in them, in every version and language.
    pages: tuple[str, ...] = ()
    #: Sitemaps that were not read, and why.
    unread: tuple[str, ...] = ()
    #: Where a folder's sitemap was built for another address, its pages as they are here.
    moved: tuple[str, ...] = ()

    @property
    def meant(self) -> tuple[str, ...]:
        """The pages that the owner has listed, whether or not a reader could follow the links."""
        return self.pages or self.moved


def read_sitemaps(site: ServedSite) -> Sitemaps:
    unread: list[str] = []
    files = _read(site, list(site.robots.sitemaps), unread)
    declared, misses = bool(_own_pages(site, files)), []
    if not declared:
        files = []
        guesses = [site.base_url + name for name in USUAL_NAMES]
        for url in dict.fromkeys([*guesses, urls.origin_of(site.base_url) + "/sitemap.xml"]):
            if _own_pages(site, found := _read(site, [url], unread)):
                files = found
                break
            misses.append(url)
    pages = _own_pages(site, files)
    moved = () if pages or site.snapshot.origin.has_real_headers else _moved_pages(site)
    return Sitemaps(tuple(files), declared, tuple(misses), pages, tuple(unread), moved)


def _moved_pages(site: ServedSite) -> tuple[str, ...]:
    """Each less the start with which most of a sample are files of the folder."""
    files = _read(site, [site.base_url + name for name in USUAL_NAMES], [])
    children = (url.rpartition("/")[2] for file in files for url in file.content.children)
    files += _read(site, [site.base_url + name for name in children], [])
    listed = (single_slashes(url) for file in files for url in file.content.pages)
    paths = [urls.path_of(url).split("/")[1:] for url in listed]
    for depth in range(min(map(len, paths), default=0)):
        here = tuple(dict.fromkeys(site.base_url + "/".join(path[depth:]) for path in paths))
        sample = site.snapshot.visit_all(here[:: max(1, len(here) // _SAMPLE)])
        if 2 * sum(visit.ok for visit in sample) > len(sample):
            return here
    return ()


def sitemaps_in(site: ServedSite, folder: str) -> Sitemaps:
    """An edition's own, which a build writes into the edition's folder."""
    unread: list[str] = []
    for name in USUAL_NAMES[:2]:
        if pages := _own_pages(site, files := _read(site, [folder + name], unread)):
            return Sitemaps(tuple(files), pages=pages, unread=tuple(unread))
    return Sitemaps(unread=tuple(unread))


def joined(first: Sitemaps, second: Sitemaps) -> Sitemaps:
    """A reader starts where `first` does."""
    known = {file.response.url for file in first.files}
    return replace(
        first,
        files=(*first.files, *(file for file in second.files if file.response.url not in known)),
        pages=tuple(dict.fromkeys((*first.pages, *second.pages))),
        unread=tuple(dict.fromkeys((*first.unread, *second.unread))),
    )


def _own_pages(site: ServedSite, files: list[SitemapFile]) -> tuple[str, ...]:
    listed = (site.scope.own(single_slashes(url)) for file in files for url in file.content.pages)
    return tuple(dict.fromkeys(filter(site.scope.contains, listed)))


def _read(site: ServedSite, level: list[str], unread: list[str]) -> list[SitemapFile]:
    files: list[SitemapFile] = []
    seen = set(level)
    for depth in range(limits.SITEMAP_DEPTH + 1):
        room = limits.SITEMAPS - len(files)
        if len(level) > room:
            unread.append(f"{len(level) - room:,} sitemaps past the limit of {limits.SITEMAPS}")
        children: list[str] = []
        for visit in site.snapshot.visit_all(level[:room]):
            try:
                content = parse_sitemap(visit.final.body, visit.url) if visit.ok else None
            except LimitExceeded as error:
                unread.append(f"{visit.url}: {error}")
                continue
            if content is not None:
                files.append(SitemapFile(visit.requested, visit.final, content, depth))
                children += [url for url in content.children if url not in seen]
                seen.update(content.children)
        level = children
    if level:
        unread.append(f"{len(level):,} sitemaps nested more than {limits.SITEMAP_DEPTH} deep")
    return files
