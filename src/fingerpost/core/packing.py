"""How a body in memory, or a single record in the store, is compressed.

The format is zlib's. ISA-L writes it about six times as fast, and every response is packed.
"""

from collections.abc import Iterator

from isal import isal_zlib


def pack(data: bytes) -> bytes:
    return isal_zlib.compress(data, 1)


def unpack(packed: bytes, size: int = 1 << 14) -> bytes:
    """With its `size` known, a large body is not copied each time that it outgrows its room."""
    return isal_zlib.decompress(packed, bufsize=size + 1)


def unpack_in_pieces(packed: bytes) -> Iterator[bytes]:
    """A megabyte at a time, for a caller that need not hold a large body whole."""
    unpacker = isal_zlib.decompressobj()
    while piece := unpacker.decompress(packed, 1 << 20):
        yield piece
        packed = unpacker.unconsumed_tail
