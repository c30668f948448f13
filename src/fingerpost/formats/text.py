"""Bytes to text, for a site's responses and for files as people save them."""

import logging
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_to_unicode

from fingerpost.core import limits
from fingerpost.core.errors import InputError, LimitExceeded
from fingerpost.core.inputs import note_input


class Decoded(NamedTuple):
    #: With `\n` line ends and no byte-order mark. A byte that did not decode is U+FFFD.
    text: str
    encoding: str


def decode(data: bytes, charset: str | None = None) -> Decoded:
    """As a browser does: by byte-order mark, then `charset`, then its own word, then a guess."""
    encoding, text = html_to_unicode(charset and f"text/plain; charset={charset}", data)
    if "\r" in text:
        text = re.sub(r"\r+\n|\r", "\n", text) if "\r\r\r" not in text else text.replace("\r", "\n")
    return Decoded(text.lstrip("\ufeff"), encoding)


def single_spaced(text: str) -> str:
    """On one line. Most text is so already, and no space but the plain one is printable."""
    text = text.strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def read_bytes(path: Path, what: str, limit: int = limits.USER_FILE_BYTES) -> bytes:
    """Read a file that the user named. `what` says what it is, as in "questions file"."""
    note_input(path)
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"The {what} {path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(
            f"The {what} {path} cannot be read: {error.strerror}. Name a readable file."
        ) from None
    if len(data) > limit:
        raise LimitExceeded(
            f"The {what} {path} is over the limit of {limit // limits.MB} MB. Split it."
        )
    return data


def read_text(path: Path, what: str, limit: int = limits.USER_FILE_BYTES) -> str:
    """Read a text file that the user named, in whatever encoding it was saved."""
    data = read_bytes(path, what, limit)
    text, encoding = decode(data)
    if data.startswith(b"\x1f\x8b"):
        raise InputError(f"The {what} {path} is compressed with gzip. Unpack it first.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or "\0" in text:
        raise InputError(
            f"The {what} {path} is not a text file, or is UTF-32 or unmarked UTF-16. "
            "If it is a workbook or a document, save it as CSV or plain text, in UTF-8."
        )
    if not encoding.startswith("utf"):
        logging.getLogger("fingerpost").warning(
            "Warning: the %s is not UTF-8, and was read as %s. If its words come out wrong, "
            "save it as UTF-8.",
            what,
            encoding,
        )
    return text


def write_text(path: Path, text: str | Iterable[str]) -> None:
    """Write UTF-8, with line ends as given."""
    pieces = [text] if isinstance(text, str) else text
    write_bytes(path, (piece.encode(errors="replace") for piece in pieces))


def write_bytes(path: Path, data: bytes | Iterable[bytes]) -> None:
    """The file is replaced whole, or left as it was."""

    def fill(place: Path) -> None:
        with place.open("wb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)

    try:
        if path.exists() and not path.is_file():  # /dev/stdout, or a pipe
            fill(path)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            fill(draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Name another place."
        ) from None
