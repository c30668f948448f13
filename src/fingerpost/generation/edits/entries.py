"""Repair the entries that lead somewhere and still fail a reader: no title, or only a stub."""

import re
from collections.abc import Callable

from fingerpost.core import urls, wording
from fingerpost.formats.llms_txt import Link
from fingerpost.generation.edits.draft import (
    IndexDraft,
    Lines,
    Proposal,
    kept_apart,
    listings,
    own_page,
    page_of,
    relinked,
    where,
)
from fingerpost.generation.index import page_items
from fingerpost.generation.markup import escape, href
from fingerpost.generation.selection import is_stub
from fingerpost.site.site import Site

_WORDS = re.compile(r"\[(?:\\.|\[[^\[\]]*\]|[^\[\]\\])*+\](?=\()")
#: A page's own text, in characters, below which its template may be all that its twin lacks.
_SHORTEST_PAGE = 1000


def name_untitled(
    site: Site, draft: IndexDraft, is_untitled: Callable[[Link], bool]
) -> Proposal | None:
    """Each gets the title that `generate` would give it, unless that is only its address."""
    named_items = (item for item in page_items(site) if not item.title.startswith("/"))
    titles = {item.page.url: item.title for item in named_items if item.page}
    details, texts = [], {}
    for index in draft.indexes:
        lines = Lines(index)
        for entry in listings(index):
            page, source = page_of(site, entry), lines.source[entry.line - 1]
            title, words = titles.get(page.url) if page else None, _WORDS.search(source)
            if entry.link and is_untitled(entry.link) and words and title and title != entry.title:
                named = f"{source[: words.start()]}[{escape(title)}]{source[words.end() :]}"
                lines.replace(entry.line, entry.line, named)
                details.append(f"{where(draft, index, entry.line)}: {title}")
        texts[index.url] = str(lines)
    summary = f"Name {wording.counted(len(details), 'untitled entry', 'untitled entries')}"
    return Proposal(summary, draft.changed(texts), tuple(details)) if details else None


def point_past_stubs(site: Site, draft: IndexDraft) -> Proposal | None:
    """A twin that lacks most of its page, as one made from the source may, gives way to it."""
    details, texts, apart = [], {}, kept_apart(site, draft)
    for index in draft.indexes:
        moves = {}
        for entry in (entry for entry in listings(index) if entry.links[0].url not in apart):
            page, link = page_of(site, entry), entry.link
            if not (page and link and len(page.html.text) >= _SHORTEST_PAGE):
                continue
            visit = site.snapshot.visit(urls.normalise(link.url) or page.url)
            if visit.ok and not visit.final.is_html and is_stub(visit.final, page):
                _, mark, fragment = link.href.partition("#")
                own = own_page(site, link, page)
                moves[link.href] = href(own) + mark + fragment
                details.append(f"{where(draft, index, link.line)}: {link.href} → {own}")
        texts[index.url] = relinked(index, moves)
    summary = f"Point {wording.counted(len(details), 'link')} from a stub to its page"
    return Proposal(summary, draft.changed(texts), tuple(details)) if details else None
