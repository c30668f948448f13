"""The pages of a built folder that no link, menu, sitemap or index leads to."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from fingerpost.core import urls
from fingerpost.core.generators.pages import DRAFT_PATH, MACHINERY, SCRIPTED_MOVE
from fingerpost.site.discovery import IndexedSite
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Pages

#: Fewer files than this, or than this share of the pages, are the leftovers of any build.
_FEWEST, _SHARE = 5, 0.25
#: Up to this many times the pages, the files may be those that the owner left out of the menu.
_MORE = 3
#: Up to this many times the pages, the files may be older versions or previews.
_FAR_MORE = 10
#: How many bytes of a file are read.
_HEAD = 30_000
_TITLED = re.compile(r"<title[^<>]{0,200}>\s{0,200}[^<\s]|<h1\b", re.I)
_NO_PAGE = re.compile(r"<meta\b[^<>]{0,200}(noindex|http-equiv=.?refresh)", re.I)
_NOT_DOCS = re.compile(r"/404$|/(coverage|pr-preview)/")
_STYLESHEET = re.compile(r"""<link\b[^<>]{0,300}?href=["']?([^"'<> ]{1,300}\.css)""", re.I)


def unreached_files(site: IndexedSite, pages: Pages) -> dict[str, Path]:
    """By URL, where they are a large share of the folder. No redirect or other edition counts."""
    if site.folder is None or pages.sampled_from or site.options.include:
        return {}
    known = {urls.page_key(url) for skipped in pages.skipped.values() for url in skipped}
    # A menu that is loaded from a file, and a redirect to another site, have been looked at.
    known.update(urls.page_key(each.url) for each in site.snapshot.responses if each.ok)
    found = {
        url: file
        for url, file in _html_files(site.folder.resolve(), site.base_url)
        if urls.page_key(url) not in known and not pages.find(url) and site.may_fetch(url)
        if site.unaliased(url) == url and not _is_apart(site.scope.relative(url))
    }
    least = max(_FEWEST, _SHARE * len(pages))
    if len(found) >= least:
        found = {url: file for url, file in found.items() if _is_a_page(_head(file))}
    return found if len(found) >= least else {}


def behind_no_link(site: IndexedSite, pages: Pages) -> list[str]:
    """Where links and sitemap miss most of a site, a script makes its menu: its files then tell.

    Only those count that share a stylesheet with the home page, as another build's do not.
    """
    least = _MORE * len(pages)
    if len(site.sitemaps.pages) > 1 or len(files := unreached_files(site, pages)) <= least:
        return []
    theme = _stylesheets(site, site.home.url, text_of(site.home.final))
    own = [url for url, file in files.items() if theme & _stylesheets(site, url, _head(file))]
    return own if least < len(own) <= site.options.max_pages - len(pages) else []


def misses_most_pages(site: IndexedSite, pages: Pages) -> bool:
    """With no sitemap to say that the pages that were found are all that the owner meant."""
    if len(site.sitemaps.pages) > 1:
        return False
    return len(unreached_files(site, pages)) > _FAR_MORE * len(pages)


def _html_files(root: Path, base_url: str) -> Iterator[tuple[str, Path]]:
    for folder, inner, names in os.walk(root):
        inner[:] = sorted(name for name in inner if name[0] != "." and name != "node_modules")
        above = Path(folder).relative_to(root).parts
        for name in sorted(name for name in names if name.endswith(".html") and name[0] != "."):
            path = "/".join((*above, "" if name == "index.html" else name))
            spelled = quote(os.fsencode(path), safe="/!$&'()*+,;=:@")
            if url := urls.normalise(base_url + spelled):
                yield url, Path(folder, name)


def _is_apart(path: str) -> bool:
    stem = urls.page_stem(path).lower()
    return any(pattern.search(stem) for pattern in (MACHINERY, DRAFT_PATH, _NOT_DOCS))


def _head(file: Path) -> str:
    """A symbolic link may lead out of the folder, and is at best a copy."""
    if file.is_symlink() or not file.is_file():
        return ""
    try:
        with file.open("rb") as opened:
            return opened.read(_HEAD).decode(errors="replace")
    except OSError:
        return ""


def _is_a_page(head: str) -> bool:
    is_stub = len(head) < 2048 and SCRIPTED_MOVE.search(head)
    return _TITLED.search(head) is not None and not (is_stub or _NO_PAGE.search(head))


def _stylesheets(site: IndexedSite, url: str, html: str) -> set[str]:
    named = filter(None, (urls.resolve(url, href) for href in _STYLESHEET.findall(html)))
    return set(filter(site.scope.on_host, named))
