"""Fix the links that lead nowhere, drop those that cannot be fixed, and point to twins."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from fingerpost.core import urls, wording
from fingerpost.formats.links import rewrite_links
from fingerpost.formats.llms_txt import Link, LlmsTxt, lines_in, parse_llms_txt
from fingerpost.generation.edits.draft import (
    IndexDraft,
    Lines,
    Proposal,
    kept_apart,
    listings,
    own_page,
    page_of,
    prose_in,
    relinked,
    where,
    without_emptied,
)
from fingerpost.generation.edits.finding import Finder, LinkChecks, own_urls
from fingerpost.generation.markup import entry_line, href
from fingerpost.generation.selection import best_address
from fingerpost.generation.titles import titles_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

_URL = r"(?:https?://|\.{0,2}/)[^\s()\[\]（）]*"
_TITLE = r"[^\s\[\]]+(?: [^\s\[\]]+){0,7}"
#: What stands between a link's round brackets, or else code.
_TARGET = re.compile(r"`[^`]*+`|(?<=\]\()((?:[^()\"<>]|\([^()]*+\)){1,2000}+)(?=\))")
_FILE = re.compile(r"\S*/[^:]*\.(mdx?|html|txt)(#\S*)?")
#: Slips of the keyboard, each with what was meant.
_SLIPS = tuple(
    (re.compile(pattern), meant)
    for pattern, meant in (
        (rf"\]\(\(({_URL})\)(?!\))", r"](\1)"),
        (rf"\]\(\(({_URL})\)\)", r"](\1)"),
        (rf"\]\s{{1,8}}\(({_URL})\)", r"](\1)"),
        (rf"\]\(({_URL}) ([^\s()\"']+)\)", r"](\1%20\2)"),
        (rf"\]\(({_URL}?)(:? [^)]*|:?)$", r"](\1)\2"),
        (rf"\(([^()]{{1,300}})\)\[({_URL})\]", r"[\1](\2)"),
        (rf"\]\[({_URL})\]", r"](\1)"),
        (rf"[\[【]([^\[\]【】]{{1,300}})[\]】][(（]({_URL})[)）]", r"[\1](\2)"),
        (rf"^(\s*[-*+] )\[?([^\[\]]{{0,300}}?[^\s\[\]])\]?\(({_URL})\)", r"\1[\2](\3)"),
        # A title is short and ends there. An address in a sentence is an aside.
        (rf"^(\s*[-*+] )\[?({_TITLE}) \(({_URL})\)(?=:| [-–—] |\s*$)", r"\1[\2](\3)"),
    )
)


def fix_links(site: Site, draft: IndexDraft, checks: LinkChecks) -> Proposal | None:
    details: list[str] = []
    draft = draft.changed({i.url: _without_spaces(site, draft, i, details) for i in draft.indexes})
    draft = draft.changed({index.url: _retyped(draft, index, details) for index in draft.indexes})
    own = [url for index in draft.indexes for url in own_urls(site, index)]
    site.snapshot.visit_all(own)
    finder = Finder(site, draft, checks)
    texts, apart = {}, kept_apart(site, draft)
    for index in draft.indexes:
        moves: dict[str, str] = {}
        from_line: dict[int, dict[str, str]] = defaultdict(dict)
        beside = {link: e.links[0] for e in listings(index) for link in e.links}
        for link in (link for link in index.links if link.url not in apart):
            meant = finder.meant(link, beside.get(link))
            _, mark, fragment = link.href.partition("#")
            new = href(meant) + mark + fragment if meant else link.href
            if meant or finder.rivals(link):
                from_line[link.line][link.href] = new
            if meant and moves.get(link.href) != new:
                moves[link.href] = new
                details.append(f"{where(draft, index, link.line)}: {link.href} → {meant}")
        texts[index.url] = relinked(index, moves, bare_too=True, from_line=from_line)
    summary = f"Fix {wording.counted(len(details), 'link')}"
    return Proposal(summary, draft.changed(texts), tuple(details)) if details else None


def drop_dead_links(
    site: Site,
    draft: IndexDraft,
    checks: LinkChecks,
    *,
    link_home: bool = False,
    in_prose_too: bool = False,
) -> Proposal | None:
    """Only whole entries go: a dead link in a sentence, or in a README, is the owner's to reword.

    With `link_home`, the first gives its place to the home page.
    """
    details, texts = [], {}
    instead = _home_entry(site) if link_home else []
    for index in draft.lists:
        lines = Lines(index)
        dead = {url for url in own_urls(site, index) if checks.is_dead(url)}
        prose = set() if in_prose_too else prose_in(index)
        for entry in (entry for entry in listings(index) if entry.line not in prose):
            is_dead = all(urls.normalise(link.url) in dead for link in entry.links)
            if is_dead and lines.block_end(entry) == entry.end_line:
                lines.replace(entry.line, entry.end_line, *instead)
                instead = []
                details.append(f"{entry.title}: {entry.links[0].href}")
        lines.drop_emptied(index.sections)
        texts[index.url] = without_emptied(index, str(lines))
    summary = f"Drop {wording.counted(len(details), 'dead entry', 'dead entries')}"
    summary += ", and link to the home page" * link_home
    if not details:
        return None
    after = draft.changed(texts)
    old, new = (Counter(h.text for i in d.indexes for h in i.headings) for d in (draft, after))
    gone = [f'"{heading}"' for heading in old - new]
    caution = (
        f"Removed from llms.txt, as every link there leads nowhere: {wording.some(gone)}. "
        "To keep a section, correct its links. --verbose lists them."
    )
    return Proposal(summary, after, tuple(details), caution * bool(gone))


def unlink_dead(site: Site, draft: IndexDraft, checks: LinkChecks) -> Proposal | None:
    """The dead links that no entry could go with, as in a sentence. Their words stay."""
    details, texts = [], {}
    for index in draft.indexes:
        dead = {url for url in own_urls(site, index) if checks.is_dead(url)}
        lines = Lines(index)
        for link in (link for link in index.links if urls.normalise(link.url) in dead):
            # Its words may run over the end of a line.
            for first, last in ((0, 0), (0, 1), (-1, 0)):
                span = slice(max(0, link.line - 1 + first), link.line + last)
                plain = _unlinked("\n".join(lines.source[span]), link.href)
                if plain is not None and plain.count("\n") + 1 == len(lines.source[span]):
                    lines.source[span] = plain.split("\n")
                    details.append(f"{where(draft, index, link.line)}: {link.href}")
                    break
        texts[index.url] = "\n".join(lines.source)
    summary = f"Turn {wording.counted(len(details), 'dead link')} into plain words"
    return Proposal(summary, draft.changed(texts), tuple(details)) if details else None


def _unlinked(line: str, address: str) -> str | None:
    plain = rewrite_links(line, lambda link: link.label if link.href == address else None)
    return None if plain == line else plain


def point_to_twins(site: Site, draft: IndexDraft) -> Proposal | None:
    """A link to an anchor stays, since a twin has none."""
    texts, moved, apart = {}, 0, kept_apart(site, draft)
    for index in draft.indexes:
        moves = {}
        for link in (link for entry in listings(index) for link in entry.links):
            url = urls.normalise(link.url) or ""
            page = (
                site.pages.find(url) if site.scope.on_host(url) and "#" not in link.href else None
            )
            is_html = page is not None and site.snapshot.visit(url).final.is_html
            is_html = is_html and link.url not in apart and not _is_copy_elsewhere(site, link, page)
            if page and is_html and (twin := best_address(site, page)) != page.url:
                moves[link.href] = href(twin)
        texts[index.url], moved = relinked(index, moves), moved + len(moves)
    summary = f"Point {wording.counted(moved, 'link')} to Markdown twins"
    return Proposal(summary, draft.changed(texts)) if moved else None


def point_to(site: Site, draft: IndexDraft, twins: Mapping[str, str]) -> IndexDraft:
    """Link each entry to its page's twin, by page URL. A second link to the page itself stays."""
    texts, apart = {}, kept_apart(site, draft)
    for index in draft.indexes:
        moves: dict[str, str] = {}
        for entry in listings(index):
            page, link = page_of(site, entry), entry.link
            if (
                page
                and link
                and page.url in twins
                and "#" not in link.href
                and link.url not in apart
            ):
                if (new := twins[page.url]) == page.url:
                    new = own_page(site, link, page)
                elif _is_copy_elsewhere(site, link, page):
                    continue
                linked = {urls.normalise(each.url) for each in entry.links}
                moves |= {} if new in linked else {link.href: href(new)}
        texts[index.url] = relinked(index, moves)
    return draft.changed(texts)


def _is_copy_elsewhere(site: Site, link: Link, page: Page | None) -> bool:
    """Another page that says the same, whose twin is not this link's.

    Or a book's first chapter, which stands again at its top, where its relative links do not hold.
    """
    url = urls.normalise(link.url)
    if page and page is not titles_of(site).home and own_page(site, link, page) != page.url:
        return True
    if not (page and url) or urls.looks_like_twin(url):
        return False
    visit = site.snapshot.visit(url)
    depths = {urls.page_stem(each).count("/") for each in (visit.url, page.url)}
    if len(depths) == 1 or not (visit.ok and visit.final.is_html):
        return False
    return page is titles_of(site).home and urls.page_stem(visit.url).count("/") == max(depths)


def _home_entry(site: Site) -> list[str]:
    titles = titles_of(site)
    if titles.home is None:
        return []
    return [entry_line(titles.options(titles.home)[0], titles.home.url, titles.summary)]


def _without_spaces(site: Site, draft: IndexDraft, index: LlmsTxt, details: list[str]) -> str:
    """Markdown sees no link where a script has written a file's name with its spaces."""

    def escaped(found: re.Match[str]) -> str:
        written = (found[1] or "").strip()
        url = urls.resolve(index.base, written) if " " in written else None
        if url is None:
            return found[0]
        is_there = site.scope.contains(url) and site.exists(site.snapshot.visit(url))
        return written.replace(" ", "%20") if is_there or _FILE.fullmatch(written) else found[0]

    lines, code = Lines(index), lines_in(index, "code")
    for number, line in enumerate(lines.source, 1):
        if "](" in line and number not in code and (new := _TARGET.sub(escaped, line)) != line:
            lines.replace(number, number, new)
            details.append(f"{where(draft, index, number)}: a space in an address is now %20")
    return str(lines)


def _retyped(draft: IndexDraft, index: LlmsTxt, details: list[str]) -> str:
    lines = Lines(index)
    for entry in index.entries:
        source = lines.source[entry.line - 1]
        if entry.form != "item" or entry.link or len(source) > 4000:
            continue
        for pattern, meant in _SLIPS:
            retyped = pattern.sub(meant, source, count=1)
            if retyped != source and parse_llms_txt(retyped.lstrip(), index.url).links:
                lines.replace(entry.line, entry.line, retyped)
                details.append(f"{where(draft, index, entry.line)}: its brackets now make a link")
                break
    return str(lines)
