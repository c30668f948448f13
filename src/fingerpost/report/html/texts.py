"""The texts that agents saw, with the evidence marked, packed to fit in one file."""

import base64
import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, TypeVar

from fingerpost.core.trials import LedgerEntry, Trial
from fingerpost.formats.passages import Passages
from fingerpost.report.escape import plain

#: A text by its hash, or None where the store does not hold it.
Lookup = Callable[[str], str | None]
Span = tuple[int, int]
K = TypeVar("K")

#: Characters in one shard. The page unpacks a shard only when a text of it is opened.
_SHARD = 500_000
_CONTEXT = 120


class TextWindow(NamedTuple):
    content_hash: str
    start: int
    end: int

    @classmethod
    def of(cls, entry: LedgerEntry) -> "TextWindow":
        return cls(entry.content_hash, entry.start, entry.end)


@dataclass(frozen=True, slots=True)
class Marked:
    """Where the evidence stands in the text of one request."""

    position: int
    #: A shard, and a place in it.
    text: tuple[int, int]
    spans: list[Span]
    is_excerpt: bool


class Texts:
    """Whole windows, those of the first `trials` first, until `budget` bytes are used.

    Past that, a trial keeps the words about its evidence.
    """

    def __init__(self, trials: Sequence[Trial], lookup: Lookup, budget: int) -> None:
        self._lookup = lru_cache(32)(lookup)
        self.shards: list[str] = []
        self._spans = self._locate(trials)
        excerpts = dict(self._excerpts(trials))
        windows = dict.fromkeys(TextWindow.of(entry) for trial in trials for entry in trial.ledger)
        room = budget - len(pack([text for text, _ in excerpts.values()]))
        self.whole: dict[TextWindow, tuple[int, int]] = {}
        held = ((window, self._text(window)) for window in windows)
        self.is_complete = True
        for batch in _batches((window, text) for window, text in held if text is not None):
            shard = pack([plain(text) for _, text in batch])
            if (room := room - len(shard)) < 0:
                self.is_complete = False
                break
            self.whole |= {window: (len(self.shards), n) for n, (window, _) in enumerate(batch)}
            self.shards.append(shard)
        self._short: dict[tuple[TextWindow, Span], tuple[tuple[int, int], Span]] = {}
        needed = ((key, text) for key, (text, _) in excerpts.items() if key[0] not in self.whole)
        for some in _batches(needed):
            for n, (key, _) in enumerate(some):
                self._short[key] = (len(self.shards), n), excerpts[key][1]
            self.shards.append(pack([text for _, text in some]))

    def marks(self, trial: Trial) -> Iterator[Marked]:
        for position, found in groupby(sorted(self._found(trial)), lambda each: each[0]):
            window, spans = TextWindow.of(trial.ledger[position]), [span for _, span in found]
            if window in self.whole:
                text = self._text(window) or ""
                yield Marked(position, self.whole[window], [_shown(text, s) for s in spans], False)
            else:
                place, span = self._short[window, spans[0]]
                yield Marked(position, place, [span], True)

    def _text(self, window: TextWindow) -> str | None:
        text = self._lookup(window.content_hash) if window.content_hash else None
        return None if text is None else text[window.start : window.end]

    def _locate(self, trials: Iterable[Trial]) -> dict[tuple[TextWindow, str], Span]:
        wanted: dict[TextWindow, set[str]] = defaultdict(set)
        for trial in trials:
            for reach, passage, _ in _quotes(trial):
                wanted[reach].add(passage)
        spans = {}
        # Each text once, and in the order of the trials, which is near that of the store.
        first = {reach.content_hash: at for at, reach in reversed(list(enumerate(wanted)))}
        for reach in sorted(wanted, key=lambda reach: first[reach.content_hash]):
            passages = list(wanted[reach])
            for number, (start, end) in Passages(passages).locate(self._text(reach) or "").items():
                spans[reach, passages[number]] = reach.start + start, reach.start + end
        return spans

    def _found(self, trial: Trial) -> Iterator[tuple[int, Span]]:
        """Each request that showed evidence, with where in its window."""
        for reach, passage, positions in _quotes(trial):
            start, end = self._spans.get((reach, passage), (0, 0))
            for position in positions:
                entry = trial.ledger[position]
                if (first := max(start, entry.start)) < (last := min(end, entry.end)):
                    yield position, (first - entry.start, last - entry.start)

    def _excerpts(
        self, trials: Iterable[Trial]
    ) -> Iterator[tuple[tuple[TextWindow, Span], tuple[str, Span]]]:
        for trial in trials:
            for position, (start, end) in self._found(trial):
                window, first = TextWindow.of(trial.ledger[position]), max(0, start - _CONTEXT)
                text = (self._text(window) or "")[first : end + _CONTEXT]
                span = _shown(text, (start - first, end - first))
                yield (window, (start, end)), (plain(text), span)


def pack(value: object) -> str:
    """JSON, deflated and in base 64, in which no text can end the element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(errors="replace"))).decode()


def _quotes(trial: Trial) -> Iterator[tuple[TextWindow, str, list[int]]]:
    """Each passage with the stretch of text to seek it in, which may be two windows long."""
    for evidence in trial.evidence:
        by_text = defaultdict(list)
        for position in evidence.entries:
            if 0 <= position < len(trial.ledger):
                by_text[trial.ledger[position].content_hash].append(position)
        for content_hash, positions in by_text.items():
            entries = [trial.ledger[position] for position in positions]
            reach = TextWindow(
                content_hash, min(e.start for e in entries), max(e.end for e in entries)
            )
            yield reach, evidence.passage, positions


def _shown(text: str, span: Span) -> Span:
    """The same place once control characters are spelled out, in a browser's UTF-16 units."""
    start, end = (len(plain(text[:at]).encode("utf-16-le")) // 2 for at in span)
    return start, end


def _batches(items: Iterable[tuple[K, str]]) -> Iterator[list[tuple[K, str]]]:
    batch: list[tuple[K, str]] = []
    size = 0
    for item in items:
        batch.append(item)
        if (size := size + len(item[1])) >= _SHARD:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
