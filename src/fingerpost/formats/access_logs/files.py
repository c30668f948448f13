"""From the names that the user gave to text: folders, stdin, and compressed files of any size."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from fingerpost.core import limits
from fingerpost.core.errors import InputError
from fingerpost.core.inputs import note_input
from fingerpost.formats.access_logs.request import LogReading, UnusableLog

_BLOCK_BYTES = 1 << 18
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_NOT_TEXT = {
    b"\x28\xb5\x2f\xfd": "is compressed with zstd. Pipe it in: zstdcat FILE | fingerpost logs -",
    b"PK\x03\x04": "is a zip file or a workbook. Unpack it, or save it as CSV.",
    b"\xd0\xcf\x11\xe0": "is a workbook. Save it as CSV.",
    b"7z\xbc\xaf": "is a 7z archive. Unpack it, and name the folder.",
    b"PAR1": "is a Parquet file. Have the log delivered as JSON or text, or convert it to CSV.",
}


@dataclass(frozen=True, slots=True)
class LogFile:
    name: str
    #: None for stdin.
    path: Path | None
    #: The user named its folder, which may hold other things than access logs.
    in_folder: bool = False

    @property
    def short_name(self) -> str:
        """For a report, which may be sent on and must not show the sender's folders."""
        return Path(self.name).name


def find_files(names: Iterable[str | Path]) -> list[LogFile]:
    """Each file once, however often it is named."""
    found: dict[Path | None, LogFile] = {}
    for name in names:
        path = Path(name)
        if str(name) == "-":
            found[None] = LogFile("stdin", None)
        elif path.is_dir():
            inside = [
                file
                for file in sorted(path.rglob("*"))
                if file.is_file() and not any(p[0] == "." for p in file.relative_to(path).parts)
            ]
            if not inside:
                raise InputError(f"The folder {path} holds no files. Name your access logs.")
            for file in inside:
                found.setdefault(file.resolve(), LogFile(_printable(file), file, in_folder=True))
        elif path.exists():
            found[path.resolve()] = LogFile(_printable(path), path)
        else:
            raise InputError(f"The log {path} does not exist. Check the path.")
    if not found:
        raise InputError("Name an access log, a folder of them, or - for stdin.")
    return list(found.values())


def _printable(path: Path) -> str:
    return str(path).encode(errors="replace").decode()


def text_blocks(file: LogFile, reading: LogReading) -> Iterator[str]:
    """The file's text in pieces, with `\\n` line ends. A damaged file gives what it still has."""
    if file.path:
        note_input(file.path)
    with ExitStack() as stack:
        try:
            stream = stack.enter_context(file.path.open("rb")) if file.path else sys.stdin.buffer
            start = stream.read(8)
        except OSError as error:
            raise UnusableLog(
                f"{file.name} cannot be read: {error.strerror}. "
                "Copy it to where you may read it, or pipe it in."
            ) from None
        whole: Any = io.BufferedReader(_Rewound(start, stream))
        for mark, unpack in _UNPACKERS.items():
            if start.startswith(mark):
                whole = stack.enter_context(unpack(whole))
        try:
            first = whole.read1(_BLOCK_BYTES)
            _require_text(first, file.name)
            yield from _decoded(chain([first], iter(partial(whole.read1, _BLOCK_BYTES), b"")))
        except (OSError, EOFError, zlib.error, lzma.LZMAError):
            reading.notes.append(
                f"{file.short_name} is damaged or cut short. It was read up to there."
            )


def _require_text(start: bytes, name: str) -> None:
    for mark, advice in _NOT_TEXT.items():
        if start.startswith(mark):
            raise UnusableLog(f"{name} {advice}")
    if start.startswith(tuple(_UNPACKERS)):
        raise UnusableLog(f"{name} is compressed twice. Unpack it once.")
    if start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:257]:
        raise UnusableLog(f"{name} is a tar archive. Unpack it, and name the folder.")


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, start: bytes, rest: Any) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._start.readinto(buffer)
        return count + int(self._rest.readinto(memoryview(buffer)[count:]))


def _decoded(blocks: Iterator[bytes]) -> Iterator[str]:
    decoder = None
    for block in blocks:
        if decoder is None:
            is_wide = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            codec = codecs.getincrementaldecoder("utf-16" if is_wide else "utf-8")
            decoder = io.IncrementalNewlineDecoder(codec("replace"), translate=True)
        # A log that was rotated while open starts with zeros, and joined files keep their marks.
        yield decoder.decode(block).replace("\0", "").replace("\ufeff", "")


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """A line past the limit is cut to its start, which no format can read."""
    rest, is_cut = "", False
    for block in blocks:
        if is_cut:
            if "\n" not in block:
                continue
            block, is_cut = block[block.index("\n") :], False
        lines = (rest + block).split("\n")
        rest = lines.pop()
        yield from lines
        if len(rest) > limits.LOG_LINE_CHARS:
            rest, is_cut = rest[:60], True
    if rest:
        yield rest
