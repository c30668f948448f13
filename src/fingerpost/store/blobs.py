"""Bytes by their hash, kept once. They are compressed in chunks, since pages repeat each other."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import NamedTuple

from fingerpost.store.compression import compress_pieces
from fingerpost.store.database import Database

#: Reading one blob takes decompressing its chunk, which at this size is a millisecond's work.
_CHUNK_BYTES = 1 << 20
_CHUNK = "SELECT data FROM chunks WHERE id = ?"


class Blob(NamedTuple):
    hash: str
    #: Near enough to fill chunks by. The bytes are read only when their chunk is made.
    size: int
    read: Callable[[], Iterable[bytes]]


class Blobs:
    def __init__(self, database: Database) -> None:
        self._database = database
        # A report reads thousands of texts one at a time, and neighbours share a chunk.
        self._unpacked = lru_cache(8)(database.unpacked)

    def save(self, run: str, blobs: Iterable[Blob]) -> None:
        """Those that are alike should be given side by side."""
        distinct = {blob.hash: blob for blob in blobs}
        with self._database.transaction() as sql:
            held = "SELECT 1 FROM blobs WHERE hash = ?"
            self._write([b for b in distinct.values() if not self._database.rows(held, b.hash)])
            sql.executemany(
                "INSERT OR IGNORE INTO run_blobs VALUES (?, ?)",
                ((run, each) for each in sorted(distinct)),
            )

    def read(self, hashes: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Each one that is held, once, in no fixed order."""
        wanted: defaultdict[int, list[tuple[str, int, int]]] = defaultdict(list)
        query = "SELECT chunk, start, size FROM blobs WHERE hash = ?"
        # Or a `prune` in another process could move a blob between the two queries.
        with self._database.transaction("DEFERRED"):
            for each in set(hashes):
                for chunk, start, size in self._database.rows(query, each):
                    wanted[chunk].append((each, start, size))
            packed = [self._database.rows(_CHUNK, chunk)[0][0] for chunk in wanted]
        for places, data in zip(wanted.values(), map(self._unpacked, packed), strict=True):
            yield from ((each, data[start : start + size]) for each, start, size in places)

    def drop_unused(self) -> None:
        """Nothing is left of a blob that no run needs, though its chunk holds others."""
        unused = "FROM blobs WHERE hash NOT IN (SELECT hash FROM run_blobs)"
        with self._database.transaction() as sql:
            spoiled = {chunk: list[str]() for (chunk,) in sql.execute(f"SELECT chunk {unused}")}
            sql.execute(f"DELETE {unused}")
            for chunk, each in sql.execute("SELECT chunk, hash FROM blobs ORDER BY start"):
                spoiled.get(chunk, []).append(each)
            for chunk, hashes in spoiled.items():
                left = {each: [body] for each, body in self.read(hashes)}
                self._write([Blob(each, 0, partial(left.__getitem__, each)) for each in hashes])
                sql.execute("DELETE FROM chunks WHERE id = ?", (chunk,))

    def _write(self, blobs: Sequence[Blob]) -> None:
        chunks = list(_in_chunks(blobs))
        # Compressing lets other threads run. A forked worker would copy much of a large run.
        with ThreadPoolExecutor(2) as pool, self._database.transaction() as sql:
            places = []
            for chunk, (data, sizes) in zip(chunks, pool.map(_joined, chunks), strict=True):
                number = sql.execute("INSERT INTO chunks (data) VALUES (?)", (data,)).lastrowid
                start = 0
                for blob, size in zip(chunk, sizes, strict=True):
                    places.append((blob.hash, number, start, size))
                    start += size
            sql.executemany("INSERT OR REPLACE INTO blobs VALUES (?, ?, ?, ?)", sorted(places))


def _in_chunks(blobs: Iterable[Blob]) -> Iterator[list[Blob]]:
    chunk: list[Blob] = []
    size = 0
    for blob in blobs:
        if chunk and size + blob.size > _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
        chunk.append(blob)
        size += blob.size
    if chunk:
        yield chunk


def _joined(chunk: Sequence[Blob]) -> tuple[bytes, list[int]]:
    sizes = [0] * len(chunk)

    def pieces() -> Iterator[bytes]:
        for number, blob in enumerate(chunk):
            for piece in blob.read():
                sizes[number] += len(piece)
                yield piece

    return compress_pieces(pieces()), sizes
