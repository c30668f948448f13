"""Pages that only repeat another: a snippet that was built by itself, or a page since renamed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator

from fingerpost.site.pages import Page, Pages

#: Shares of a page's text.
_MUCH, _ALL = 0.6, 0.95
#: Where links or a sitemap miss more of the pages than this, their silence tells nothing.
_MOST_MISSED = 0.2
#: In characters: shorter blocks are alike on any two pages.
_A_LABEL = 30
#: A passage that more pages have is the theme's.
_FEW_HOLDERS = 3


def near_copies(
    pages: Pages,
    linked: Collection[Page | None],
    in_sitemap: Collection[Page | None],
    is_content: Callable[[Page], bool],
) -> Iterator[Page]:
    """Two functions may be described alike, so short of all the text it takes a second sign.

    That is the same heading or, for an earlier build's page, that the sitemap has only the other.
    """
    for page, other, shared in _closest(pages, linked, is_content):
        is_named_so = other.html.heading == page.html.heading
        if shared >= _ALL * _size(page) or (is_named_so and _are_alike(page, other, shared)):
            yield page
    for page, other, shared in _closest(pages, in_sitemap, is_content):
        if _are_alike(page, other, shared):
            yield page


def _closest(
    pages: Pages, live: Collection[Page | None], is_content: Callable[[Page], bool]
) -> Iterator[tuple[Page, Page, int]]:
    """Each page that is not live, the live one that has most of its text, and how much that is."""
    missed = [page for page in pages if page not in live]
    if not missed or pages.sampled_from or len(missed) > _MOST_MISSED * len(pages):
        return
    wanted, holders = set[str]().union(*map(_passages, missed)), defaultdict[str, list[Page]](list)
    for page in (page for page in pages if page in live):
        held = wanted.intersection(block.text for block in page.html.blocks)
        for text in held if held and is_content(page) else ():
            holders[text].append(page)
    for page in missed:
        shared: Counter[Page] = Counter()
        for text in (text for text in _passages(page) if len(holders[text]) <= _FEW_HOLDERS):
            shared.update(dict.fromkeys(holders[text], len(text)))
        if shared:
            other = max(shared, key=lambda each: (shared[each], each.path))
            yield page, other, shared[other]


def _are_alike(one: Page, other: Page, shared: int) -> bool:
    return shared >= _MUCH * max(_size(one), _size(other))


def _size(page: Page) -> int:
    """That of its passages, unless it is mostly short blocks, as a table is."""
    return max(sum(map(len, _passages(page))), len(page.html.text) // 2)


def _passages(page: Page) -> set[str]:
    return {text for _, text in page.html.blocks if len(text) > _A_LABEL}
