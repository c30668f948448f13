"""Pages that only the sitemap vouches for. A build puts all that it makes there.

Most are docs that a menu has lost, and stay. One goes only where a second sign says what it is.
"""

from collections import defaultdict
from collections.abc import Collection

from fingerpost.core.generators.pages import BUILD_INPUT, FILLER, INDEXED_TOPIC
from fingerpost.site.leftovers import STARTERS
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page, Pages

INTERNAL, INPUTS = "internal topics that the reference omits", "snippets and scripts of the build"
#: Links must lead to this many pages for their silence to tell.
A_REAL_SITE = 5
#: A larger folder is more likely a part of the docs that a script links to.
_A_DEMO = 20


def orphans(pages: Pages, meant: Collection[Page | None]) -> dict[str, str]:
    """What each is, in the plural, by URL. A link or llms.txt leads to the `meant` pages."""
    lost = [page for page in pages if page not in meant]
    if not lost or pages.sampled_from:
        return {}
    stems = {page.stem for page in meant if page}
    found = {page.url: INTERNAL for page in lost if _is_internal(page, stems)}
    if len(stems) < max(A_REAL_SITE, (len(pages) - len(found)) / 3):
        return found
    used = {folder for page in meant if page for folder in page.folders}
    apart: defaultdict[str, list[Page]] = defaultdict(list)
    for page in lost:
        apart[next((f for f in page.folders if f not in used), page.stem)].append(page)
    for folder, own in apart.items():
        if _is_a_demo(own):
            found |= {page.url: STARTERS for page in own}
        elif BUILD_INPUT.search(folder if own[-1].stem == folder else f"{folder}/"):
            found |= {page.url: INPUTS for page in own}
    return found


def _is_internal(page: Page, meant: Collection[str]) -> bool:
    return page.stem.rpartition("/")[0] in meant and INDEXED_TOPIC in text_of(page.response)


def _is_a_demo(pages: Collection[Page]) -> bool:
    """A theme shows its features on filler. A page by itself must open with that."""
    if len(pages) == 1:
        prose = (text for page in pages for kind, text in page.html.blocks if kind == "paragraph")
        return FILLER.match(next(prose, "")) is not None
    filled = sum(FILLER.search(page.html.text) is not None for page in pages)
    return len(pages) <= _A_DEMO and filled >= max(2, len(pages) / 3)
