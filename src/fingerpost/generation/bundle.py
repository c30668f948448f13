"""llms-full.txt: the text of the pages that the index lists, in the index's order."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fingerpost.core import wording
from fingerpost.formats.passages import fold, word_pairs
from fingerpost.generation.index import page_items
from fingerpost.generation.markup import escape, href, index_head
from fingerpost.generation.titles import titles_of
from fingerpost.generation.twins import doubt_of, markdown_of, trusted_pages
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: A line that only says where a page is, and the target of a link.
_ADDRESS = re.compile(r"^\W*(source|url)\W+\S+$|(?<=\])\([^()\s]*\)", re.I | re.M)
#: An owner's bundle is whole with this share of the site.
WHOLE_BUNDLE = 2 / 3
#: The share of the text, and of the pages, that ours may lack or have only in part. A reader takes
#: what a bundle lacks not to exist.
_OF_THE_TEXT, _OF_THE_PAGES = 1 / 5, 1 / 4
#: What an earlier run said of its bundle, in an index.
OUR_DESCRIPTION = re.compile(r"(?<=\.txt\): )(?:[\d,]+ of the [\d,]+|the) listed pages in one file")
_LEFT_OUT = "\n> This page's text is left out of this file. Read it at its source.\n"
_IN_PART = "\n> This page has a picture, a frame or a demo that only its source shows.\n"


@dataclass(frozen=True, slots=True, kw_only=True)
class Bundle:
    text: str
    #: How many pages it names, and how many of those it gives no text for.
    pages: int
    left_out: int
    #: Why it is not to be written. Empty where it is whole enough.
    refusal: str

    @property
    def description(self) -> str:
        held = f"{self.pages - self.left_out:,} of the {self.pages:,}" if self.left_out else "the"
        return f"{held} listed pages in one file"


def bundle_of(
    site: Site,
    head: str | None = None,
    first: Sequence[Page] = (),
    theirs: Mapping[Page, str] | None = None,
) -> Bundle:
    """`head` is the title and summary as Markdown. The `first` pages go first, in that order.

    `theirs` is the owner's Markdown of some pages, from its title on, and spares their conversion.
    """
    titles, theirs = titles_of(site), theirs or {}
    every = dict.fromkeys(item.page for item in page_items(site) if item.page)
    pages = list(dict.fromkeys(page for page in (*first, *every) if page in every))
    trusted = {*theirs, *trusted_pages(site, [page for page in pages if page not in theirs])}
    parts = [(head or index_head(titles.name, titles.summary)).rstrip() + "\n"]
    reasons: dict[Page, str] = {}
    left_out = 0
    for page in pages:
        title, _, rest = (theirs.get(page) or markdown_of(site, page)).partition("\n")
        if page not in trusted and (doubt := doubt_of(site, page)) and rest.strip():
            if doubt.is_of_markup:
                reasons[page] = doubt.reason
            if doubt.has_all_text:
                rest = _IN_PART + rest
            else:
                title, rest = f"# {escape(titles.options(page)[0])}", _LEFT_OUT
                left_out += 1
        parts.append(f"{title}\n\nSource: {href(page.url)}\n{rest}")
    refusal = _refusal(pages, reasons, left_out)
    return Bundle(
        text="\n---\n\n".join(parts), pages=len(pages), left_out=left_out, refusal=refusal
    )


def _refusal(pages: Sequence[Page], reasons: Mapping[Page, str], left_out: int) -> str:
    whole, doubted = (sum(len(page.html.text) for page in each) for each in (pages, reasons))
    count = max(left_out, len(reasons))
    if doubted <= _OF_THE_TEXT * whole and count <= max(1, _OF_THE_PAGES * len(pages)):
        return ""
    usual = [f" (most often: {why})" for why, _ in Counter(reasons.values()).most_common(1)]
    said = f"{count:,} of {wording.counted(len(pages), 'page')}"
    return f"The Markdown of {said} would not be true to the page{''.join(usual)}."


def has_own_words(copy: str, elsewhere: str) -> bool:
    """Whether a line of an owner's copy would be lost, were `elsewhere` all that was then said.

    One with half of its pairs of words there is only an older form of a line that stays.
    """
    elsewhere = _ADDRESS.sub("", elsewhere)
    said, known = fold(elsewhere), word_pairs(elsewhere)
    bare = (_ADDRESS.sub("", line) for line in dict.fromkeys(copy.splitlines()))
    lines = ((line, word_pairs(line)) for line in bare)
    return any(
        2 * len(pairs & known) < max(1, len(pairs)) and fold(line) not in said
        for line, pairs in lines
    )
