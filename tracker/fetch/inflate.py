"""Content encodings, undone without ever holding much more than a limit."""

import zlib
from collections.abc import Callable
from typing import Any

from tracker.fetch.errors import FetchError, TransientError

ACCEPTED = "gzip, deflate, br, zstd"
NO_ENCODING = ("", "identity", "none", "utf-8")  # the last two are mistakes that browsers forgive
GZIP_MAGIC = b"\x1f\x8b"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
ZSTD_WINDOW = 8 * 2**20  # the most that RFC 9659 allows in HTTP
MOST_LAYERS = 2
MOST_FRAMES = 10_000
CUT_SHORT = "the response was cut short"
DAMAGED = "the response's compression is damaged"


def inflate(data: bytes, encoding: str, limit: int) -> bytes:
    """Return the decoded bytes. A result longer than `limit` is only their beginning."""
    layers = [name for part in encoding.lower().split(",") if (name := part.strip()) not in NO_ENCODING]
    if len(layers) > MOST_LAYERS or not all(name in DECODERS for name in layers):
        raise FetchError(f"the response has a Content-Encoding that was not asked for ({encoding[:40]})")
    for name in reversed(layers):
        if not data:
            break
        decoded = DECODERS[name](data, limit)
        if len(decoded) > limit:
            return decoded
        data = decoded
    return data


def frames(data: bytes, limit: int, start: Callable[[], Any], magic: bytes | None, step: int) -> bytes:
    """Decode frame after frame. Each `step` of input is too small to grow past 8 MB."""
    decoded, position = bytearray(), 0
    for _ in range(MOST_FRAMES):
        decoder = start()
        while not decoder.eof:
            if not (piece := data[position : position + step]):
                raise TransientError(CUT_SHORT)
            decoded += decoder.decompress(piece)
            if len(decoded) > limit:
                return bytes(decoded)
            position += len(piece) - len(decoder.unused_data)
        if magic is None or not data.startswith(magic, position):
            return bytes(decoded)
    raise FetchError(DAMAGED)


def unzlib(data: bytes, limit: int, window_bits: int, magic: bytes | None = None) -> bytes:
    try:
        return frames(data, limit, lambda: zlib.decompressobj(window_bits), magic, step=8000)
    except zlib.error:
        raise FetchError(DAMAGED) from None


def gunzip(data: bytes, limit: int) -> bytes:
    return unzlib(data, limit, 16 + zlib.MAX_WBITS, GZIP_MAGIC)


def undeflate(data: bytes, limit: int) -> bytes:
    wrapped = data[0] & 0x0F == 8 and int.from_bytes(data[:2]) % 31 == 0  # servers send it with and without a header
    return unzlib(data, limit, zlib.MAX_WBITS if wrapped else -zlib.MAX_WBITS)


def unzstd(data: bytes, limit: int) -> bytes:
    import zstandard

    start = zstandard.ZstdDecompressor(max_window_size=ZSTD_WINDOW).decompressobj
    try:
        return frames(data, limit, start, ZSTD_MAGIC, step=240)
    except zstandard.ZstdError:
        raise FetchError(DAMAGED) from None


def unbrotli(data: bytes, limit: int) -> bytes:
    import brotli

    decoder = brotli.Decompressor()
    try:
        decoded: bytes = decoder.process(data, output_buffer_limit=limit + 1)
    except brotli.error:
        raise FetchError(DAMAGED) from None
    if len(decoded) <= limit and not decoder.is_finished():
        raise TransientError(CUT_SHORT)
    return decoded


DECODERS = {"gzip": gunzip, "x-gzip": gunzip, "deflate": undeflate, "br": unbrotli, "zstd": unzstd}
