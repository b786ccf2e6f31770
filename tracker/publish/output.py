"""The output folder. A build is written aside and moved in once it is whole, and it removes only its own files."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from tracker.model.errors import TrackerError

# Dotfiles, which GitHub Pages' upload leaves out.
MANIFEST = ".tracker-files"
STAGE = ".tracker-stage"
LOCK = ".tracker-lock"


class Output:
    """The files of one build, by their paths in the site."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.paths: set[str] = set()

    def write(self, path: str, content: str | bytes) -> None:
        with open(self._claim(path), "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)

    def copy(self, path: str, source: Path) -> None:
        if path not in self.paths:
            shutil.copyfile(source, self._claim(path))

    def adopt(self, folder: str) -> None:
        """Count as ours the files that another program wrote into the build."""
        self.paths.update(files_in(self.root / folder, f"{folder}/"))

    def _claim(self, path: str) -> str:
        if path in self.paths:
            raise TrackerError(f"two parts of the site would both be written to {path}")
        if not is_inside(path):
            raise TrackerError(f"{path!r} would be written outside the site")
        self.paths.add(path)
        target = f"{self.root}/{path}"  # pathlib would cost a second on a large site
        os.makedirs(os.path.dirname(target), exist_ok=True)
        return target


def is_inside(path: str) -> bool:
    return "\\" not in path and not {"", ".", ".."}.intersection(path.split("/"))


def files_in(folder: Path, prefix: str = "") -> list[str]:
    return sorted(prefix + file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file())


@contextmanager
def staged(folder: Path) -> Iterator[Output]:
    """Yield an empty Output, whose files replace the last build's in `folder` if the block ends without an error."""
    folder.mkdir(parents=True, exist_ok=True)
    stage = folder / STAGE
    with FileLock(folder / LOCK):
        shutil.rmtree(stage, ignore_errors=True)  # left by a build that was killed
        stage.mkdir()
        try:
            output = Output(stage)
            yield output
            install(output, folder)
        finally:
            shutil.rmtree(stage, ignore_errors=True)


def install(output: Output, folder: Path) -> None:
    manifest = folder / MANIFEST
    ours = set(filter(is_inside, manifest.read_text("utf-8").split("\n"))) if manifest.exists() else set()
    for path in sorted(output.paths - ours):
        if os.path.lexists(f"{folder}/{path}"):
            raise TrackerError(
                f"{folder / path} was not written by `tracker build`, which will not replace it: "
                "move it away, or build into another folder with --out"
            )
    write_manifest(output, folder, ours | output.paths)  # first, so that a kill leaves no file of ours unlisted
    move_into(str(output.root), str(folder))
    for path in ours - output.paths:
        remove(folder, path)
    write_manifest(output, folder, output.paths)


def write_manifest(output: Output, folder: Path, paths: set[str]) -> None:
    draft = output.root / MANIFEST
    draft.write_text("\n".join(sorted(paths)) + "\n", "utf-8")
    draft.replace(folder / MANIFEST)


def move_into(source: str, target: str) -> None:
    """Merge one folder into another by renames alone, which need no space on the disk."""
    for entry in list(os.scandir(source)):
        destination = f"{target}/{entry.name}"
        if entry.is_dir() and os.path.isdir(destination):
            move_into(entry.path, destination)
        else:
            os.replace(entry.path, destination)


def remove(folder: Path, path: str) -> None:
    """Remove a file of the last build, and the folders that this leaves empty."""
    (folder / path).unlink(missing_ok=True)
    with suppress(OSError):
        for parent in Path(path).parents[:-1]:
            (folder / parent).rmdir()
