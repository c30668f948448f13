"""Stored snapshots, and the texts that agents were shown. Equal bytes are kept once."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from functools import partial
from typing import Any, NamedTuple

from fingerpost.core import urls
from fingerpost.core.limits import MB
from fingerpost.core.packing import pack, unpack_in_pieces
from fingerpost.core.responses import Accept, Problem, Recording, Response
from fingerpost.store.blobs import Blob, Blobs
from fingerpost.store.compression import compress
from fingerpost.store.database import Database

_DESCRIBED = [field.name for field in fields(Response) if field.name != "packed"]


class ShownText(NamedTuple):
    url: str
    #: As in its ledger entries.
    content_hash: str
    text: str


class Snapshots:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._blobs = Blobs(database)
        self._saved: set[tuple[str, str, int, str]] = set()

    def save(self, run: str, recording: Recording, shown: Iterable[ShownText] = ()) -> None:
        """Call again as the snapshot grows: only what is new is written."""
        address = recording.address
        place = (
            run,
            address,
            recording.start_url,
            recording.base_url,
            recording.served_at,
            recording.has_real_headers,
        )
        keyed = {
            (run, f"{address} {r.accept} {r.url}", r.status, r.recheck): r
            for r in recording.responses
        }
        fresh = [response for key, response in keyed.items() if key not in self._saved]
        blobs = [
            (r.url, Blob(r.content_hash, r.size, partial(unpack_in_pieces, r.packed)))
            for r in fresh
        ]
        blobs += ((each.url, _text_blob(each.content_hash, each.text)) for each in shown)
        # A page, its twin and its view say the same, and side by side they take the room of one.
        blobs.sort(key=lambda each: urls.bare_page(each[0]))
        with self._database.transaction() as sql:
            sql.execute("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?, ?)", place)
            self._blobs.save(run, (blob for _, blob in blobs))
            if fresh:
                records = compress(json.dumps(list(map(_describe, fresh))).encode())
                sql.execute(
                    "INSERT INTO response_batches VALUES (NULL, ?, ?, ?)", (run, address, records)
                )
        self._saved.update(keyed)

    def load(self, run: str, address: str | None = None) -> Recording | None:
        """The run's snapshot or, where it has several, that of one site."""
        places = self._database.rows(
            "SELECT address, start_url, base_url, served_at, has_real_headers FROM snapshots "
            "WHERE run = ? AND address = coalesce(?, address)",
            run,
            address,
        )
        if not places:
            return None
        found, start_url, base_url, served_at, has_real_headers = places[0]
        batches = self._database.rows(
            "SELECT records FROM response_batches WHERE run = ? AND address = ? ORDER BY number",
            run,
            found,
        )
        described = {
            (record["url"], record["accept"]): record
            for (records,) in batches
            for record in json.loads(self._database.unpacked(records))
        }
        bodies = self._blobs.read(record["content_hash"] for record in described.values())
        packed = {content_hash: pack(body) for content_hash, body in bodies}
        return Recording(
            address=found,
            start_url=start_url,
            base_url=base_url,
            served_at=served_at,
            has_real_headers=bool(has_real_headers),
            responses=tuple(_restore(described[key], packed) for key in sorted(described)),
        )

    def latest(self, address: str) -> Recording | None:
        runs = self._database.rows(
            "SELECT run FROM snapshots JOIN runs ON id = run WHERE snapshots.address = ? "
            "ORDER BY number DESC LIMIT 1",
            address,
        )
        return self.load(runs[0][0], address) if runs else None

    def save_texts(self, run: str, texts: Mapping[str, str]) -> None:
        """By the `content_hash` of their ledger entries."""
        self._blobs.save(run, (_text_blob(key, text) for key, text in texts.items()))

    def text(self, content_hash: str) -> str | None:
        """A text that was shown, or a UTF-8 response such as a run's llms.txt."""
        body = dict(self._blobs.read([content_hash])).get(content_hash)
        return None if body is None else body.decode(errors="replace")


def _text_blob(content_hash: str, text: str) -> Blob:
    def pieces() -> Iterator[bytes]:
        return (text[at : at + MB].encode(errors="replace") for at in range(0, len(text), MB))

    return Blob(content_hash, len(text), pieces)


def _describe(response: Response) -> dict[str, object]:
    return {name: getattr(response, name) for name in _DESCRIBED}


def _restore(record: Mapping[str, Any], packed: Mapping[str, bytes]) -> Response:
    said = {name: value for name, value in record.items() if name in _DESCRIBED}
    said["accept"] = Accept(said["accept"])
    said["problem"] = Problem(said["problem"]) if said["problem"] else None
    return Response(packed=packed[said["content_hash"]], **said)
