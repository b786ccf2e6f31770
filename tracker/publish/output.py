"""The output folder. A build is written aside and moved in once it is whole, and it removes only its own files."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp

from filelock import FileLock

from tracker.files import read_whole
from tracker.model.errors import TrackerError

# Dotfiles, which GitHub Pages' upload leaves out.
MANIFEST = ".tracker-files"
STAGE = ".tracker-stage"
LOCK = ".tracker-lock"
BOOKKEEPING = (MANIFEST, STAGE, LOCK)
BUFFER = 8192  # bytes; left to choose, Python asks the system whether each file is a terminal
WRITTEN_TWICE = "two parts of the site would both be written to {}"


class Output:
    """The files of one build, by their paths in the site."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.paths: set[str] = set()
        self.size = 0  # bytes
        self._folders: set[str] = set()

    def write(self, path: str, content: str | bytes) -> None:
        with open(self._claim(path), "wb", buffering=BUFFER) as file:
            self.size += file.write(content.encode() if isinstance(content, str) else content)

    def copy(self, path: str, source: str | Path) -> None:
        if path not in self.paths:
            self.write(path, read_whole(source))

    def include(self, paths: set[str], size: int) -> None:
        """Count in the files that another process wrote."""
        if both := self.paths & paths:
            raise TrackerError(WRITTEN_TWICE.format(min(both)))
        self.paths |= paths
        self.size += size

    def _claim(self, path: str) -> str:
        if path in self.paths:
            raise TrackerError(WRITTEN_TWICE.format(path))
        if "\\" in path or {"", ".", ".."}.intersection(path.split("/")):
            raise TrackerError(f"{path!r} would be written outside the site")
        self.paths.add(path)
        target = f"{self.root}/{path}"  # pathlib would cost a second on a large site
        if (folder := os.path.dirname(target)) not in self._folders:
            os.makedirs(folder, exist_ok=True)
            self._folders.add(folder)
        return target


@contextmanager
def staged(folder: Path) -> Iterator[Output]:
    """Yield an empty Output, whose files replace the last build's in `folder` if the block ends without an error."""
    folder.mkdir(parents=True, exist_ok=True)
    stage = folder / STAGE
    with FileLock(folder / LOCK):
        shutil.rmtree(stage, ignore_errors=True)  # left by a build that was killed
        try:
            output = Output(stage / "site")
            yield output
            install(output, folder)
        finally:
            shutil.rmtree(stage, ignore_errors=True)


def install(output: Output, folder: Path) -> None:
    """Put a build in place by renames alone, which are quick and need no space on the disk."""
    manifest = folder / MANIFEST
    present = set(entries(str(folder)))
    ours = present.intersection(manifest.read_text("utf-8").split("\n") if manifest.exists() else ())
    theirs = present - ours
    shared = {parent.as_posix() for path in theirs for parent in PurePosixPath(path).parents}
    in_the_way = [path for path in theirs if os.path.lexists(output.root / path)] + [*shared & output.paths]
    if in_the_way:
        raise TrackerError(
            f"{folder / min(in_the_way)} was not written by `tracker build`, which will not replace it: "
            "move it away, or build into another folder with --out"
        )
    write_manifest(output, folder, ours | output.paths)  # first, so that a kill leaves no file of ours unlisted
    trash = Path(mkdtemp(dir=output.root.parent))
    for number, path in enumerate(sorted({largest_part(path, shared) for path in ours | output.paths})):
        if os.path.lexists(folder / path):
            os.rename(folder / path, trash / str(number))
        if (output.root / path).exists():
            os.rename(output.root / path, folder / path)
    write_manifest(output, folder, output.paths)


def entries(folder: str, prefix: str = "") -> Iterator[str]:
    """Yield the files and links under a folder, without the build's own bookkeeping."""
    for entry in list(os.scandir(folder)):
        path = prefix + entry.name
        if path not in BOOKKEEPING:
            yield from entries(entry.path, f"{path}/") if entry.is_dir(follow_symlinks=False) else [path]


def largest_part(path: str, shared: set[str]) -> str:
    """Return the outermost folder around a file that holds nobody else's files, or else the file itself."""
    prefixes = accumulate(path.split("/"), "{}/{}".format)
    return next(prefix for prefix in prefixes if prefix not in shared)


def write_manifest(output: Output, folder: Path, paths: set[str]) -> None:
    draft = output.root.parent / MANIFEST
    draft.write_text("\n".join(sorted(paths)) + "\n", "utf-8")
    draft.replace(folder / MANIFEST)
