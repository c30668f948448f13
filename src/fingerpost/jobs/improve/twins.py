"""The twins that a built site lacks, or that are not true to their pages."""

import re
from collections.abc import Collection
from itertools import takewhile

from fingerpost.browser.candidates import text_response
from fingerpost.core import wording
from fingerpost.core.parallel import map_on_cores
from fingerpost.engine.owners_twins import faults_of_twin
from fingerpost.formats.links import MarkdownLink, links_in, rewrite_links, target_of
from fingerpost.generation.bundle import has_own_words
from fingerpost.generation.edits.draft import IndexDraft, Proposal
from fingerpost.generation.edits.links import point_to
from fingerpost.generation.markdown.owners import front_matter_of, loses_to, says_the_same
from fingerpost.generation.markdown.rendered import Rendered, only_words, squeezed
from fingerpost.generation.markup import href
from fingerpost.generation.selection import select_pages, twin_of
from fingerpost.generation.twins import (
    doubt_of,
    markdown_of,
    missing_twins,
    trusted_pages,
    twin_text,
    withdrawn_twins,
)
from fingerpost.jobs.improve.built import BuiltFolder
from fingerpost.lint.certainty import has_value
from fingerpost.lint.copies import Copy
from fingerpost.lint.faithful import compare, twin_faults
from fingerpost.lint.substance import added_substance
from fingerpost.site.content import front_page
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page, is_source
from fingerpost.site.site import Site

#: The most prose that an owner's twin may lack and stay: in characters, and as a share of its page.
_LINE, _SLIGHT = 120, 0.05
#: The fewest characters with which a passage is known again in a twin.
_FACT = 30
#: The bytes that a twin with no text may have, in its title and front matter.
_SHORT = 4000
#: A block that only says which file to show, or what a build is to run.
_STANDS_IN = re.compile(r"8<--|\{\{ ?[#<%]|\A\s*(?:<<<|\.\. \w+::)|\A.*\n?\Z")


class NewTwins:
    def __init__(self, site: Site, folder: BuiltFolder) -> None:
        self._site, self._folder = site, folder
        pages = select_pages(site).pages
        # A page's published source is there for people too, so it is never written over.
        sources = {visit.url for visit in site.twins.values() if is_source(visit.url)}
        site.progress.stage("Writing Markdown copies")
        places = missing_twins(site, pages, folder.ours | sources)
        #: Where each goes, by page URL.
        self.places = {page: url for page, url in places.items() if folder.is_free(url)}
        self.withdrawn = withdrawn_twins(site, self.places, folder.ours)
        known = ((page, twin_of(site, page.url)) for page in pages if page.url not in places)
        theirs = [page for page, twin in known if twin and twin.url not in folder.ours]
        site.progress.stage("Comparing pages with their Markdown copies", len(theirs))
        site.read_on_cores(lambda page: faults_of_twin(site, page), theirs, site.progress)
        faulty = [page for page in theirs if faults_of_twin(site, page)]
        #: What is wrong with the twin that it replaces, by page URL.
        self._faults: dict[str, str] = {}
        faults = zip(faulty, map_on_cores(self._fault, faulty), strict=True)
        self._faults = {page.url: fault for page, fault in faults if fault}
        self.places |= {page: site.twins[page].url for page in self._faults}
        #: The pages whose own twin is empty and stays so: their entries go to the HTML.
        self._past = {
            p.url: p.url for p in theirs if p.url not in self._faults and _is_empty(site, p)
        }
        bare = (p for p in pages if p.url not in places and twin_of(site, p.url) is None)
        #: Why each page that is left with no twin has none.
        self._doubts = [
            f"{page.path}: no twin ({doubt.reason})"
            for page in bare
            if (doubt := doubt_of(site, page))
        ]
        self._pages = [page for page in pages if page.url in self.places]
        texts = zip(self._pages, map_on_cores(self._text, self._pages), strict=True)
        self._files = {page.url: text_response(self.places[page.url], text) for page, text in texts}

    def proposal(self, draft: IndexDraft, spared: Collection[str] = ()) -> Proposal | None:
        """The `spared` pages keep the entry and the twin that they have."""
        pages = [p for p in self._pages if not (p.url in spared and p.url in self._faults)]
        files = {self.places[page.url]: self._files[page.url] for page in pages}
        moves = {page: url for page, url in self.places.items() if page not in spared}
        pointed = point_to(self._site, draft, moves | self._past)
        fresh = [page for page in pages if not self._is_there(page)]
        if not fresh and pointed == draft:
            return None
        replaced = [page for page in fresh if page.url in self._faults]
        said = [
            f"{verb} {wording.counted(count, noun)}"
            for verb, count, noun in (
                ("write", len(fresh) - len(replaced), "Markdown twin"),
                ("replace", len(replaced), "faulty twin"),
            )
            if count
        ]
        details = tuple(f"{page.path}: {self._faults[page.url]}" for page in replaced)
        details += tuple(self._doubts)
        summary = " and ".join(said) or "point each entry to the best copy of its page"
        return Proposal(summary[0].upper() + summary[1:], pointed.with_files(files), details)

    def _is_there(self, page: Page) -> bool:
        new = self._files[page.url]
        return self._site.snapshot.get(new.url).content_hash == new.content_hash

    def _text(self, page: Page) -> str:
        """With the front matter and the links of the twin that it replaces, now or earlier."""
        site = self._site
        twin, ours = twin_of(site, page.url), twin_text(site, page, self._folder.root)
        if twin is None or is_source(twin.url) or (theirs := text_of(twin.final)) == ours:
            return ours
        return front_matter_of(theirs) + self._with_links_to_twins(ours, theirs, twin.url)

    def _with_links_to_twins(self, ours: str, theirs: str, url: str) -> str:
        """Where theirs linked to a twin that is true to its page, or will be, ours does."""
        site = self._site
        new = {seen.url for seen in links_in(theirs, url)} - {
            seen.url for seen in links_in(ours, url)
        }
        twins = {
            page: twin.url
            for page in filter(None, map(site.pages.find, new))
            if (twin := twin_of(site, page.url)) and twin.url in new
            if twin.url in self._folder.ours
            or page.url in self._faults
            or not faults_of_twin(site, page)
        }
        code = "".join(node.text() for node in Rendered(ours).tree.css("code")) if twins else ""

        def moved(link: MarkdownLink) -> str | None:
            address, mark, fragment = link.href.partition("#")
            page = site.pages.find(target_of(address, url) or "")
            if page is None or page not in twins or link.is_image or f"]({link.href}" in code:
                return None
            return f"[{link.label}]({href(twins[page])}{mark}{fragment})"

        return rewrite_links(ours, moved) if twins else ours

    def _fault(self, page: Page) -> str:
        """The first fault of the owner's twin, where ours has none and loses nothing of theirs."""
        site, twin = self._site, self._site.twins[page.url]
        if is_source(twin.url) or self._folder.name_of(twin.url) is None:
            return ""
        faults, text = faults_of_twin(site, page), text_of(twin.final)
        copy = Copy(page.url, lambda: text, (page,))
        if not (copy.is_empty or copy.leftovers):
            if page is front_page(site):  # the rest is mostly banners
                return ""
            if len(faults) == 1 and _lacks_only_a_line(site, page, copy):
                return ""
        if not trusted_pages(site, [page]):
            return ""
        ours = self._text(page)
        if has_own_words(_substance(page, copy), f"{page.html.text}\n{ours}"):
            return ""
        if loses_to(ours, text, page.html.text) or says_the_same(markdown_of(site, page), text):
            return ""
        return "" if twin_faults(site, page, ours) else faults[0]


def _is_empty(site: Site, page: Page) -> bool:
    twin = site.twins[page.url].final
    return twin.size < _SHORT and Copy(page.url, lambda: text_of(twin), (page,)).is_empty


def _substance(page: Page, copy: Copy) -> str:
    """Its sentences that the page lacks, and its samples, each on a line.

    A tab or a diagram that a script draws is in the owner's source, and not in the HTML.
    """
    added = (piece.text for piece in added_substance(copy.cut.paragraphs, (), page))
    samples = (code for code in copy.cut.code if not _STANDS_IN.search(code))
    return "\n".join(" ".join(text.split()) for text in (*added, *samples))


def _lacks_only_a_line(site: Site, page: Page, copy: Copy) -> bool:
    """An owner may leave out a demo's words, and their source has what the HTML has lost."""
    grave = compare(site, page, copy)[1]
    if grave.added or any(piece.is_code for piece in grave.lost):
        return False
    held = only_words(squeezed(copy.read()))
    lost = [_after_what_is_held(piece.text, held) for piece in grave.lost]
    if any(has_value(text) or "must" in text.split() for text in lost):
        return False
    return bool(lost) and sum(map(len, lost)) <= min(_LINE, _SLIGHT * len(page.html.text))


def _after_what_is_held(passage: str, held: str) -> str:
    """A row of facts is one passage on the page, and a twin may have all but the last of them."""
    ends = (found.end() for found in re.finditer(r"\d+|[^\W\d]+", passage))
    last = max(takewhile(lambda end: only_words(squeezed(passage[:end])) in held, ends), default=0)
    return passage[last:] if last >= _FACT else passage
