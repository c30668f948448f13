"""Zstandard, which finds what repeats across a megabyte of pages or trials. zlib sees 32 KB."""

import sys
from collections.abc import Iterable

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Damaged = zstd.ZstdError

_OPTIONS: dict[int, int] = {zstd.CompressionParameter.checksum_flag: 1}


def compress(data: bytes) -> bytes:
    return zstd.compress(data, options=_OPTIONS)


def compress_pieces(pieces: Iterable[bytes]) -> bytes:
    """As `compress` of them joined, with only one in memory at a time."""
    compressor = zstd.ZstdCompressor(options=_OPTIONS)
    return b"".join([*map(compressor.compress, pieces), compressor.flush()])


def decompress(data: bytes) -> bytes:
    return zstd.decompress(data)
