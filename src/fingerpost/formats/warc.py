"""Read the records of a WARC file (ISO 28500), plain or gzipped."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import BufferedReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParserException

from fingerpost.core import limits, urls
from fingerpost.core.errors import InputError, LimitExceeded

_GZIP = b"\x1f\x8b"
_PACKED = {
    _GZIP: "compressed twice",
    b"PK\x03\x04": "a zip or WACZ file",
    b"BZh": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"\x5d\x2a\x4d\x18": "compressed with zstd",  # with its dictionary first
}


@dataclass(frozen=True, slots=True)
class WarcRecord:
    """Its body can be read once, and only until the next record is asked for."""

    _record: Any

    @property
    def type(self) -> str:
        return str(self._record.rec_type)

    @property
    def url(self) -> str | None:
        return urls.normalise(self.field("WARC-Target-URI"))

    def field(self, name: str) -> str:
        """One of the record's own headers, or empty."""
        return str(self._record.rec_headers.get_header(name) or "")

    @property
    def method(self) -> str:
        http = self._record.http_headers
        return str(http.protocol).upper() if http else ""

    @property
    def status(self) -> int | None:
        """A `resource` record is a file that was simply there."""
        if self.type == "resource":
            return 200
        code = self._record.http_headers.get_statuscode() if self._record.http_headers else ""
        return int(code) if len(code) == 3 and code.isdecimal() else None

    @property
    def headers(self) -> list[tuple[str, str]]:
        http = self._record.http_headers
        pairs = http.headers if http else [("content-type", self.field("Content-Type"))]
        return [(name.lower(), value) for name, value in pairs]

    def header(self, name: str) -> str:
        return dict(self.headers).get(name, "").lower()

    @property
    def is_decodable(self) -> bool:
        plain = ("", "identity", "none", "x-gzip", *BufferedReader.get_supported_decompressors())
        return self.header("content-encoding") in plain

    def body(self) -> bytes | None:
        """Without chunking or content encoding. None if it is past the limit for a response."""
        if self.header("transfer-encoding") == "chunked":  # warcio knows it in lower case only
            self._record.http_headers.replace_header("transfer-encoding", "chunked")
        body: bytes = self._record.content_stream().read(limits.RESPONSE_BYTES + 1)
        return body if len(body) <= limits.RESPONSE_BYTES else None


def _start(path: Path) -> bytes:
    """Its first bytes, inside any gzip."""
    with suppress(OSError, EOFError, zlib.error), path.open("rb") as file:
        return (gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == _GZIP else file).read(8)
    return b""


@contextmanager
def warc_records(path: Path) -> Iterator[Iterator[WarcRecord]]:
    """The records in order. Damage met inside the block becomes an `InputError`."""
    start = _start(path)
    if packed := next((said for mark, said in _PACKED.items() if start.startswith(mark)), None):
        raise InputError(f"{path} is {packed}. Unpack it, and give the .warc or .warc.gz file.")
    try:
        with path.open("rb") as file:
            # warcio reads only gzip that was applied record by record; `gzip` reads any.
            zipped = file.peek(2)[:2] == _GZIP
            yield _records(_Whole(gzip.GzipFile(fileobj=file) if zipped else file), path)
    except (ArchiveLoadFailed, StatusAndHeadersParserException, AttributeError, OverflowError):
        raise InputError(
            f"{path} is not a WARC file, or is damaged. Check it with: warcio check -v {path.name}"
        ) from None
    except (_CutShort, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{path} is damaged or was cut short. Copy or write it again.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None


class _CutShort(Exception):
    pass


class _Whole:
    """warcio takes an `EOFError` for the proper end of the file, and gzip means the opposite."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def read(self, size: int = -1) -> bytes:
        try:
            return bytes(self._stream.read(size))
        except EOFError:
            raise _CutShort from None


def _records(stream: _Whole, path: Path) -> Iterator[WarcRecord]:
    records = WARCIterator(stream)
    records.INC_RECORD = ""  # what warcio prints of a record that is longer than it says
    for count, record in enumerate(records):
        if count >= limits.WARC_RECORDS:
            raise LimitExceeded(
                f"{path} is over the limit of {limits.WARC_RECORDS:,} records. Split it by site."
            )
        if record.length is None or records.err_count:
            raise _CutShort
        yield WarcRecord(record)
        while record.raw_stream.read(1 << 16):
            pass
        if record.raw_stream.limit:
            raise _CutShort
    if records.err_count:
        raise _CutShort
