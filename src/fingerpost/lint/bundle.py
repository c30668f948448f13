"""llms-full.txt against the pages, in time that grows with their size and no faster."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import NamedTuple

from fingerpost.formats.passages import Passages, fold
from fingerpost.lint.copies import Bundle, Copy
from fingerpost.lint.evidence import changed, dropped, plainly_added
from fingerpost.lint.faithful import Difference
from fingerpost.lint.leftovers import source_leftovers
from fingerpost.lint.parity import (
    Haystack,
    Piece,
    code_pieces,
    copy_pieces,
    markdown_haystack,
    page_haystack,
    page_pieces,
    unheld,
)
from fingerpost.lint.prose import cut
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.substance import (
    added_substance,
    has_unsent_parts,
    lost_substance,
    unshown_parts,
)
from fingerpost.lint.twin import Twin
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: A loose match searches the whole bundle. Past this many, the exact match has the last word.
_LOOSE_MATCHES = 2_000
#: A page with less of its text than this in the bundle was left out, and has not drifted.
_LEAST_SHARE = 0.5
#: Unless it has a part to itself, with this many of its passages.
_SURELY_THERE = 3
_LARGE = 2_000_000
#: A search takes up to 2 KB for each sentence, and a bundle may have half a million.
_SOUGHT_AT_ONCE = 40_000
#: More strange paragraphs than this at the end of a part are another page.
_TRAILING = 2
_OWN_PARAGRAPHS = 5


@dataclass
class InBundle:
    """How one page stands in the bundle."""

    page: Page
    #: The number of its passages that the bundle has.
    held: int = 0
    #: What it says and the bundle does not, and what the bundle still says for it.
    newer: list[Piece] = field(default_factory=list)
    older: list[Piece] = field(default_factory=list)
    #: The same, as far as it is shown to be a fault.
    grave: Difference = field(default_factory=Difference)
    #: The paragraphs of its part of the bundle, and those among its own that it does not say.
    part: Sequence[str] = ()
    strays: list[str] = field(default_factory=list)
    #: The strays that have a paragraph of the page's both ahead of them and behind, or in them.
    inner: list[str] = field(default_factory=list)
    #: A sentence has one value on the page and another in the bundle.
    is_edited: bool = False
    #: A paragraph of the bundle that is this page's alone.
    own: str = ""
    has_own_part: bool = False

    @property
    def is_absent(self) -> bool:
        if self.has_own_part and self.held >= _SURELY_THERE:
            return False
        return not self.older and self.held < _LEAST_SHARE * (self.held + len(self.newer))

    @property
    def is_raw(self) -> bool:
        """Whether its part is source, which lacks what the build fills in."""
        return bool(source_leftovers(self.part))


class Orphan(NamedTuple):
    """A part of the bundle that belongs to no page."""

    heading: str
    pieces: list[Piece]


@dataclass(frozen=True)
class BundleComparison:
    standings: Sequence[InBundle]
    orphans: Sequence[Orphan]
    #: Much of it is on no page: somebody wrote it, and it was not made from the pages.
    is_own_text: bool


def compare(subject: SiteSubject, bundle: Bundle) -> BundleComparison:
    def work() -> BundleComparison:
        standings = {page.url: InBundle(page) for page in bundle.pages}
        twins = {t.page.url: t for t in subject.twins if t.page and t.cut.paragraphs}
        _find_newer(bundle, list(standings.values()), twins)
        owners, unsaid = _owners(subject, bundle)
        orphans = list(_find_older(bundle, standings, owners, unsaid))
        said = sum(text in owners for text in bundle.cut.paragraphs if text[0] != "#")
        is_own_text = len(unsaid) >= max(_OWN_PARAGRAPHS, said / 3)
        budget = _LOOSE_MATCHES
        encoded = cache(lambda: b"".join(text.encode(errors="replace") for text in bundle.slabs()))
        for standing in standings.values():
            if not standing.is_absent and (standing.newer or standing.older):
                budget -= len(standing.newer)
                if budget >= 0:
                    near = _around(standing, encoded()) or bundle.haystack()
                    twin = twins.get(standing.page.url)
                    standing.grave = _weigh(subject.site, near, standing, twin)
        return BundleComparison(list(standings.values()), orphans, is_own_text)

    return subject.site.derive(("bundle compared", id(subject)), work)


def _around(standing: InBundle, text: bytes) -> Haystack | None:
    """In a large bundle, the stretch where the page is. Each loose match reads all of a text."""
    if len(text) < _LARGE or not standing.own:
        return None
    at = max(0, text.find(standing.own.encode(errors="replace")))
    reach = 4 * len(standing.page.html.text) + 20_000
    before = text[max(0, at - 4 * reach) : at].decode(errors="ignore")[-reach:]
    after = text[at : at + 4 * reach].decode(errors="ignore")[:reach]
    return markdown_haystack(lambda: before + after)


def _weigh(site: Site, haystack: Haystack, standing: InBundle, twin: Copy | None) -> Difference:
    page = standing.page
    standing.newer = unheld(standing.newer, haystack)
    lost = lost_substance(site, page, haystack) if standing.newer else []
    if twin and lost:  # what the twin lacks too is the twin's fault
        with_twin = {piece.text for piece in lost_substance(site, page, twin.haystack())}
        lost = [piece for piece in lost if piece.text not in with_twin]
    added: list[Piece] = []
    if standing.older and not has_unsent_parts(page):
        unshown = unshown_parts("\n\n".join(standing.part))
        strays = (text for text in standing.strays if text not in unshown)
        added = added_substance(strays, (), page)
    shown = page_haystack(page)
    if edit := changed(Difference(lost, added), shown, haystack):
        standing.is_edited = True
        return edit
    # What follows a page's last paragraph may be the bundle's own.
    inner = fold(" ".join(standing.inner))
    inside = [piece for piece in added if fold(piece.text) in inner]
    return Difference(dropped(site, page, lost, haystack), plainly_added(inside, shown))


def _find_newer(bundle: Bundle, standings: list[InBundle], twins: dict[str, Twin]) -> None:
    """A bundle is mostly its twins joined, so most of a twin is found as written."""
    verbatim = {*bundle.cut.paragraphs, *bundle.cut.code}
    repeats = Counter(text for twin in twins.values() for text in set(twin.cut.paragraphs))
    # The links to the next and the last page often quote their descriptions.
    described = {standing.page.html.meta.get("description") for standing in standings}
    wanted: list[tuple[InBundle, Piece]] = []
    for standing in standings:
        if twin := twins.get(standing.page.url):
            own = [text for text in twin.cut.paragraphs if repeats[text] == 1 and text[0] != "#"]
            standing.held = sum(text in verbatim for text in own)
            # A twin often opens with the page's description, which a bundle need not have.
            summary = f"> {standing.page.html.meta.get('description')}"
            rest = (text for text in own if text not in verbatim and text != summary)
            pieces = [piece for text in rest for piece in copy_pieces(text)]
            pieces += (p for c in twin.cut.code if c not in verbatim for p in code_pieces(c))
            # Where the twin and the page differ, the twin is at fault and the bundle may be right.
            page = page_haystack(standing.page)
            pieces = [piece for piece in pieces if piece.weighty and page.holds(piece.text)]
        else:
            pieces = [piece for piece in page_pieces(standing.page) if piece.weighty]
            pieces = [piece for piece in pieces if piece.text not in described]
        if bundle.cut.is_source:
            pieces = [piece for piece in pieces if not standing.page.html.fills_in(piece.text)]
        wanted += ((standing, piece) for piece in dict.fromkeys(pieces))
    if not wanted:
        return
    found = Passages(piece.text for _, piece in wanted).held_by(next(bundle.haystack().readings()))
    pages_with = Counter(piece.text for _, piece in wanted)
    for number, (standing, piece) in enumerate(wanted):
        if pages_with[piece.text] <= 2:  # more than that, and it is part of the page template
            standing.held += number in found
            standing.newer += () if number in found else (piece,)


def _find_older(
    bundle: Bundle,
    standings: dict[str, InBundle],
    owners: dict[str, str],
    unsaid: dict[int, list[Piece]],
) -> Iterator[Orphan]:
    """Give each paragraph that no page says to the page whose text is around it."""
    texts = bundle.cut.paragraphs
    repeats = Counter(texts)
    best: dict[str, tuple[list[int], range, bool]] = {}
    for number, part in enumerate(_parts(texts)):
        votes: dict[str, list[int]] = defaultdict(list)
        for at in part:
            if texts[at] in owners and repeats[texts[at]] == 1 and texts[at][0] != "#":
                votes[owners[texts[at]]].append(at)
        pieces = [piece for at in part for piece in unsaid.get(at, ())]
        if pieces and number and not votes:
            heading = texts[part.start].partition("\n")[0].lstrip("# ")
            yield Orphan(heading, pieces)
        for url, own in votes.items():
            if url not in best or len(own) > len(best[url][0]):
                best[url] = own, part, len(votes) == 1
    for url, (own, part, is_alone) in best.items():
        if standing := standings.get(url):
            # Past its last paragraph may come a page that has no H1, or was not built.
            around = range(own[0] - 1, own[-1] + 2) if not is_alone else part
            standing.part = texts[max(around.start, 0) : around.stop]
            standing.own, standing.has_own_part = texts[own[len(own) // 2]], is_alone
            strays = [at for at in part if at in unsaid] if is_alone else []
            pieces = [piece for at in strays for piece in unsaid[at]]
            standing.older = unheld(pieces, page_haystack(standing.page))
            standing.inner = [texts[at] for at in strays if own[0] <= at <= own[-1]]
            is_long = sum(at > own[-1] for at in strays) > _TRAILING
            standing.strays = [texts[at] for at in strays if at <= own[-1] or not is_long]


def _owners(subject: SiteSubject, bundle: Bundle) -> tuple[dict[str, str], dict[int, list[Piece]]]:
    """The page that says each paragraph, and by position the sentences that no page says."""
    texts = bundle.cut.paragraphs
    repeats = Counter(texts)
    owners = {text: "" for twin in subject.twins if not twin.page for text in twin.cut.paragraphs}
    for twin in subject.twins:
        owners |= dict.fromkeys(twin.cut.paragraphs, twin.page.url) if twin.page else {}
    in_index = set(cut(subject.index.text).paragraphs)  # a bundle often opens as llms.txt does
    waiting = [
        position
        for position, text in enumerate(texts)
        if text not in owners and repeats[text] == 1 and text not in in_index
    ]
    left = ((at, piece) for at in waiting for piece in copy_pieces(texts[at]) if piece.weighty)
    said = cache(lambda: _said_by_pages(bundle.pages))
    unsaid: dict[int, list[Piece]] = {}
    while strays := list(islice(left, _SOUGHT_AT_ONCE)):
        search = Passages(piece.text for _, piece in strays)
        said_by = {number: url for url, text in said() for number in search.held_by(text)}
        for number, (position, piece) in enumerate(strays):
            if number in said_by:
                owners[texts[position]] = said_by[number]
            else:
                unsaid.setdefault(position, []).append(piece)
    return owners, unsaid


def _said_by_pages(pages: Sequence[Page]) -> list[tuple[str, str]]:
    """Each page's URL and folded text, with its description where no other page has that."""
    notes = [page.html.meta.get("description", "") for page in pages]
    described = Counter(notes)
    return [
        (page.url, fold(f"{page.html.text} {note if described[note] == 1 else ''}"))
        for page, note in zip(pages, notes, strict=True)
    ]


def _parts(texts: Sequence[str]) -> Iterator[range]:
    """The bundle cut at each H1, which is where its pages begin."""
    starts = [0, *(n for n, text in enumerate(texts) if n and text.startswith("# "))]
    for start, end in zip(starts, [*starts[1:], len(texts)], strict=True):
        if end > start:
            yield range(start, end)
