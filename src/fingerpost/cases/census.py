"""With no questions, the cases are a census: a passage from each page, more from a long one."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from functools import lru_cache, partial
from itertools import accumulate, chain, count, islice, pairwise
from typing import NamedTuple

from fingerpost.core.cases import Case
from fingerpost.core.hashes import sample_key
from fingerpost.core.options import DEFAULT_WINDOW
from fingerpost.core.parallel import map_on_cores
from fingerpost.formats.html import TextBlock
from fingerpost.formats.passages import Passages, fold
from fingerpost.site.pages import Page

#: What a reader is shown for a page.
Reader = Callable[[Page], str]

_SENTENCE_END = re.compile(r"(?<=[.!?:;])\s+|(?<=[。！？；])")
_WORDS = 14
_FULL_STOPS = tuple(".!?:;。！？；।")
_PROSE = ("paragraph", "item")
#: A paragraph on more pages than this is the theme's, not any page's.
_FURNITURE = 20
#: An entry's description has fewer of its page's sentences than this.
_FEW = 5
#: Kinds of block, whether only whole sentences will do, and the fewest letters.
_TIERS = (
    (_PROSE, True, 30),
    (("other", "cell"), True, 30),
    ((*_PROSE, "other", "cell"), False, 20),
    (("code", "heading"), False, 20),
)


class Part(NamedTuple):
    """A page or, of a long one, about one window of its main text."""

    page: Page
    #: The page's path, and after the first part its number too.
    id: str
    blocks: Sequence[TextBlock]

    @property
    def characters(self) -> int:
        return sum(len(block.text) for block in self.blocks)


def parts_of(page: Page) -> list[Part]:
    """Equal parts, none longer than the default window, so that no `--window` changes the cases."""
    blocks = page.html.blocks
    ends = list(accumulate(len(block.text) for block in blocks))
    many = -(-ends[-1] // DEFAULT_WINDOW) if ends else 1
    cuts = sorted({bisect_right(ends, ends[-1] * n // many) for n in range(1, many)} - {0})
    return [
        Part(page, f"{page.path}#part-{n}" if n > 1 else page.path, blocks[start:end])
        for n, (start, end) in enumerate(pairwise([0, *cuts, len(blocks)]), 1)
    ]


def take_census(
    pages: Sequence[Page],
    among: Sequence[Page],
    indexes: Sequence[str],
    read: Reader,
    draw: int = 0,
    *,
    drafts: Sequence[str] = (),
    not_content: Set[str] = frozenset(),
) -> list[tuple[Case, Part]]:
    """Each passage is on its page alone `among` the site's, and in no index or draft of one.

    It is drawn from anywhere in its part, at random, but the same for the same path and `draw`.
    A page that has no words of its own has no case. A page that reprints others, or whose URL is
    in `not_content`, takes none of theirs away. Nor do `indexes` that hold the page whole.
    """
    reprints = _reprints(among) | not_content
    texts = map_on_cores(lambda p: fold(p.html.text), [p for p in among if p.url not in reprints])
    reprinted = [fold(page.html.text) for page in among if page.url in reprints]
    live = [fold(index) for index in indexes]
    taken = [*live, *map(fold, drafts)]
    parts = [part for page in pages for part in parts_of(page)]
    in_full = _held_in_full(parts, live, draw)
    waiting = [(part, candidates(part, draw)) for part in parts]
    chosen: dict[str, str] = {}
    for tries in (2, 16, 256):
        offers = [(part, text) for part, stream in waiting for text in islice(stream, tries)]
        if not offers:
            break
        # The parts that need many tries are those that repeat each other.
        numbers = dict(zip(dict.fromkeys(text for _, text in offers), count()))
        search = Passages(numbers)
        holders = Counter(number for held in map_on_cores(search.held_by, texts) for number in held)
        again = Counter(number for text in reprinted for number in search.held_by(text))
        barred = {number for text in taken for number in search.held_by(text)}
        by_page: defaultdict[str, list[tuple[Part, str]]] = defaultdict(list)
        for part, text in offers:
            url, number = part.page.url, numbers[text]
            held = holders[number] + (again[number] if url in reprints else 0)
            if held == 1 and (number not in barred or part.id in in_full):
                by_page[url].append((part, text))
        for shown in map_on_cores(partial(_first_shown, read), list(by_page.values())):
            chosen |= shown
        waiting = [(part, stream) for part, stream in waiting if part.id not in chosen]
    return [(_case(part, chosen[part.id]), part) for part in parts if part.id in chosen]


def _first_shown(read: Reader, offers: Sequence[tuple[Part, str]]) -> dict[str, str]:
    """By its id, the first passage of each part of one page that a reader is really shown."""
    shown, chosen = fold(read(offers[0][0].page)), dict[str, str]()
    for part, text in offers:
        if part.id not in chosen:
            # A later part's passage that also stands further up would be found there.
            seen = shown.count(fold(text))
            if seen == 1 or (seen and part.id == part.page.path):
                chosen[part.id] = text
    return chosen


def candidates(part: Part, draw: int | None = None) -> Iterator[str]:
    """Whole sentences of prose first: lists of links and page furniture are rarely in a twin.

    Nor are the words that the build fills in, where the twin is the page's source. With no `draw`
    they come from the top.
    """
    name = f"{part.id} {draw}" if draw else part.id
    drawn = 0 if draw is None else int.from_bytes(sample_key(name)[:4])
    fills_in = part.page.html.fills_in
    for kinds, whole_sentences, least in _TIERS:
        blocks = [b for b in part.blocks if b.kind in kinds and not _is_title(b, part.page)]
        ends = list(accumulate(len(block.text) for block in blocks))
        first = bisect_right(ends, ends[-1] * drawn >> 32) if blocks else 0
        for block in blocks[first:] + blocks[:first]:
            for sentence in _SENTENCE_END.split(block.text):
                if whole_sentences and (not sentence.endswith(_FULL_STOPS) or fills_in(sentence)):
                    continue
                opening, weight = _opening(sentence)
                if weight >= least:
                    yield opening


def _is_title(block: TextBlock, page: Page) -> bool:
    """A copy may word its title in another way, and a title tells a reader nothing."""
    return block.kind == "heading" and block.text.strip("¶#§ ") == page.html.heading


def _held_in_full(parts: Sequence[Part], indexes: Sequence[str], draw: int) -> set[str]:
    """The ids of the parts whose text the folded indexes hold, and do not just describe.

    Many an llms.txt is the whole of the docs. Passages that it lacks would be no fair test of it.
    """

    def held(among: Sequence[Part], tries: int) -> Iterator[tuple[Part, list[bool]]]:
        offers = [list(dict.fromkeys(islice(candidates(part, draw), tries))) for part in among]
        search, numbers = Passages(chain.from_iterable(offers)), count()
        found = {number for text in indexes for number in search.held_by(text)}
        for part, texts in zip(among, offers, strict=True):
            yield part, [next(numbers) in found for _ in texts]

    suspects = [part for part, hits in held(parts, 1) if any(hits)] if indexes else []
    whole = {
        part.id for part, hits in held(suspects, 12) if sum(hits) >= max(_FEW, 2 * len(hits) / 3)
    }
    # Where it holds most pages, the shortest are in it for the same reason.
    return {part.id for part in parts} if 2 * len(whole) > len(parts) else whole


def _reprints(pages: Sequence[Page]) -> set[str]:
    """The URLs of those that are mostly other pages, whole: a print view, or a blog's archive."""
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for page in pages:
        for text in {block.text for block in page.html.blocks if block.kind == "paragraph"}:
            holders[text].append(page.url)
    sizes: Counter[str] = Counter()
    shared: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for text, held in holders.items():
        for url in held if len(held) <= _FURNITURE else ():
            sizes[url] += len(text)
            for other in held:
                if other != url:
                    shared[url, other].append(text)
    borrowed: defaultdict[str, set[str]] = defaultdict(set)
    for (url, other), texts in shared.items():
        if sum(map(len, texts)) >= 0.8 * sizes[url] and sizes[other] >= 1.3 * sizes[url]:
            borrowed[other].update(texts)
    return {url for url, texts in borrowed.items() if 2 * sum(map(len, texts)) > sizes[url]}


@lru_cache(maxsize=1 << 12)
def _opening(sentence: str) -> tuple[str, int]:
    """Its first words, and their letters. A letter that needs three bytes counts as three."""
    words = " ".join(sentence.split(maxsplit=_WORDS)[:_WORDS])[:200]
    return words, len(fold(words).encode().translate(None, b"0123456789"))


def _case(part: Part, passage: str) -> Case:
    page = part.page
    return Case(
        id=part.id,
        question=page.html.heading or page.html.title or page.path,
        expected=(page.url,),
        evidence=passage,
        page=page.url,
    )
