"""The pages of a built folder that no link, menu, sitemap or index leads to."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote

from fingerpost.core import limits, urls
from fingerpost.core.generators.pages import DEMO_FOLDER, DRAFT_PATH, MACHINERY, SCRIPTED_MOVE
from fingerpost.formats.html import inspect_html
from fingerpost.site.discovery import IndexedSite
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Pages
from fingerpost.site.scope import same_site

#: Fewer files than this, or than this share of the pages, may be the leftovers of any build.
_FEWEST, _SHARE = 5, 0.25
#: Up to this many times the pages, the files may be those that the owner left out of the menu.
_MORE = 3
#: Up to this many times the pages, the files may be older versions or previews.
_FAR_MORE = 10
#: How many bytes of a file are read.
_HEAD = 30_000
#: In bytes of text: less is a form, a frame or a snippet.
_A_PAGE = 250
#: So many files are read whole, to tell.
_MOST_READ = 30
_TITLED = re.compile(r"<title[^<>]{0,200}>\s{0,200}[^<\s]|<h1\b", re.I)
_REFRESH = re.compile(r"<meta\b[^<>]{0,200}http-equiv=.?refresh", re.I)
_NOINDEX = re.compile(r"<meta\b[^<>]{0,200}noindex", re.I)
_NOT_DOCS = re.compile(r"/404$|/(coverage|overrides|pr-preview|pr-\d+|previews|site_libs)/")
_STYLESHEET = re.compile(r"""<link\b[^<>]{0,300}?href=["']?([^"'<> ]{1,300}\.css)""", re.I)


def unreached_pages(site: IndexedSite, pages: Pages) -> list[str]:
    """Their URLs. Of a few, only those count that have a title and a text of their own."""
    found = _unreached_files(site, pages).items()
    files = {url: file for url, file in found if not DEMO_FOLDER.match(site.scope.relative(url))}
    if len(files) >= max(_FEWEST, _SHARE * len(pages)):
        return list(files)
    known = {name for page in pages for name in (page.html.title, page.html.heading)}

    def is_full(url: str) -> bool:
        html = inspect_html(_head(files[url], limits.HTML_BYTES), url)
        return len(html.text.encode()) >= _A_PAGE and (html.heading or html.title) not in known

    return [url for at, url in enumerate(files) if at >= _MOST_READ or is_full(url)]


def _unreached_files(site: IndexedSite, pages: Pages) -> dict[str, Path]:
    """By URL. No redirect or other edition counts."""
    if site.folder is None or pages.sampled_from or site.options.include:
        return {}
    known = {urls.page_key(url) for skipped in pages.skipped.values() for url in skipped}
    # A menu that is loaded from a file, and a redirect to another site, have been looked at.
    known.update(urls.page_key(each.url) for each in site.snapshot.responses if each.ok)
    root = site.folder.resolve()
    found = {
        url: file
        for url, file in site.derive("HTML files", lambda: [*_html_files(root, site.base_url)])
        if urls.page_key(url) not in known and not pages.find(url) and site.may_fetch(url)
        if site.unaliased(url) == url and not _is_apart(site.scope.relative(url))
    }
    if not found:
        return {}
    marks = (_NOINDEX.search(text_of(page.response), 0, _HEAD) for page in pages)
    is_preview = bool(pages) and all(marks)
    return {
        url: file
        for url, file in found.items()
        if site.derive(("is a page", file, is_preview), partial(_is_a_page, file, is_preview))
    }


def behind_no_link(site: IndexedSite, pages: Pages) -> list[str]:
    """Where links and sitemap miss most of a site, a script makes its menu: its files then tell.

    Only those count that share a stylesheet with the home page, as another build's do not.
    """
    least = max(_FEWEST - 1, _MORE * len(pages))
    if len(site.sitemaps.meant) > 1 or len(files := _unreached_files(site, pages)) <= least:
        return []
    theme = stylesheets(site.home.url, text_of(site.home.final))
    own = [url for url, file in files.items() if theme & stylesheets(url, _head(file))]
    return own if least < len(own) <= site.options.max_pages - len(pages) else []


def misses_most_pages(site: IndexedSite, pages: Pages) -> bool:
    """With no sitemap to say that the pages that were found are all that the owner meant."""
    if len(site.sitemaps.meant) > 1:
        return False
    return len(_unreached_files(site, pages)) > _FAR_MORE * len(pages)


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


def _head(file: Path, size: int = _HEAD) -> str:
    """A symbolic link may lead out of the folder, and is at best a copy."""
    if file.is_symlink() or not file.is_file():
        return ""
    try:
        with file.open("rb") as opened:
            return opened.read(size).decode(errors="replace")
    except OSError:
        return ""


def _is_a_page(file: Path, is_preview: bool) -> bool:
    """In a preview every page says `noindex`, so that tells nothing."""
    head = _head(file)
    is_stub = len(head) < 2048 and SCRIPTED_MOVE.search(head)
    is_hidden = not is_preview and _NOINDEX.search(head)
    return _TITLED.search(head) is not None and not (is_stub or is_hidden or _REFRESH.search(head))


def stylesheets(url: str, html: str) -> set[str]:
    """Those on the page's own host, which one build shares and another does not."""
    named = filter(None, (urls.resolve(url, href) for href in _STYLESHEET.findall(html)))
    return {sheet for sheet in named if same_site(sheet, url)}
