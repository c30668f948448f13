"""A folder or an archive, packed to travel to a worker that shares no disk."""

import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from fingerpost.core import limits
from fingerpost.core.errors import InputError, LimitExceeded


@dataclass(frozen=True, slots=True)
class Parcel:
    name: str
    packed: bytes

    @contextmanager
    def opened(self) -> Iterator[Path]:
        """A copy of the folder or file, which lasts as long as the block."""
        with TemporaryDirectory(prefix="fingerpost-") as scratch:
            with zipfile.ZipFile(io.BytesIO(self.packed)) as archive:
                archive.extractall(scratch)
            yield Path(scratch, self.name)


def pack(path: Path) -> Parcel:
    packed = io.BytesIO()
    name = path.name or "site"
    try:
        files = list(_files(path, (path.resolve(),))) if path.is_dir() else [path]
        if sum(file.stat().st_size for file in files) > limits.PARCEL_BYTES:
            raise LimitExceeded(
                f"{path} is over the {limits.PARCEL_BYTES // limits.MB} MB that can be "
                "sent to a worker. Study it without --scheduler, or by its URL."
            )
        with zipfile.ZipFile(
            packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            if path.is_dir():
                archive.mkdir(name)
            for file in files:
                archive.write(file, Path(name, file.relative_to(path)))
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path} cannot be sent to a worker: {error}. Check it.") from None
    return Parcel(name, packed.getvalue())


def _files(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Links are followed while they stay inside the site and lead round no circle."""
    for path in sorted(folder.iterdir()):
        real = Path(os.path.realpath(path))
        if path.name == ".git" or not real.is_relative_to(above[0]) or real in above:
            continue
        if real.is_dir():
            yield from _files(path, (*above, real))
        elif real.is_file():
            yield path
