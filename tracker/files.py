"""Writing a file so that it is either whole or untouched."""

import os
from contextlib import suppress
from pathlib import Path


def write_atomic(path: Path | str, data: bytes) -> None:
    folder, name = os.path.split(path)  # pathlib would be most of the cost, and one run may write 100,000 files
    draft = os.path.join(folder, f".{name}.{os.getpid()}.tmp")
    if folder and not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
    try:
        with open(draft, "wb") as file:
            file.write(data)
        os.replace(draft, path)
    except OSError as error:
        with suppress(OSError):
            os.unlink(draft)
        raise OSError(error.errno, error.strerror, str(path)) from None


def read_whole(path: Path | str) -> bytes:
    """A buffer would double the cost of reading a small file."""
    with open(path, "rb", buffering=0) as file:
        return file.read()


def read_if_there(path: Path | str) -> bytes:
    try:
        return read_whole(path)
    except FileNotFoundError:
        return b""
