"""Committing data/ and the alerts' logs, and pushing them while others may push too. Nothing is ever forced."""

import glob
from collections.abc import Callable, Sequence
from pathlib import Path
from time import sleep

from tracker.archive import chain, packing
from tracker.archive.repeats import Filed
from tracker.archive.store import Archive
from tracker.files import read_if_there, write_atomic
from tracker.job import changelog
from tracker.job.git import GitError, git
from tracker.model.errors import TrackerError
from tracker.model.value import Value, sha256

DATA = "data"
SCRATCH = (".lock", ".backfill", "*.tmp")
ATTEMPTS = 6
REFUSALS = ("[remote rejected]", "error: 403", "Authentication failed")


class Commit(Value, frozen=True):
    title: str
    news: list[str]


def push(folder: Path, logs: Sequence[str] = (), pause: Callable[[float], None] = sleep) -> Commit | None:
    """Return what was pushed, or None if there was nothing to push."""
    branch = git(folder, "symbolic-ref", "HEAD")
    made = commit(folder, logs)
    attempt = 1
    while made:
        try:
            git(folder, "push", "--porcelain", "origin", f"HEAD:{branch}")
            break
        except GitError as error:
            head = fetch(folder, branch)
            if head and not git(folder, "rev-list", "HEAD", f"^{head}"):
                break  # the push arrived, and only its answer was lost
            moved = head not in (None, git(folder, "rev-parse", "HEAD^"))
            if attempt == ATTEMPTS or (not moved and any(sign in str(error) for sign in REFUSALS)):
                advice = "Allow GitHub Actions to push to this branch, in its rules and in the workflow permissions."
                raise TrackerError(f"the archive was not pushed. {'' if moved else advice}\n{error}") from None
        if head and moved:
            made = rebase(folder, head, logs)
        else:
            pause(2**attempt)
        attempt += 1
    return made


def fetch(folder: Path, branch: str) -> str | None:
    """Return the commit at which the branch now stands, or None if the server does not say."""
    try:
        git(folder, "fetch", "--no-tags", "origin", branch)
    except GitError:
        return None
    return git(folder, "rev-parse", "FETCH_HEAD")


def rebase(folder: Path, head: str, logs: Sequence[str]) -> Commit | None:
    """Put our commit on top of `head`, keeping the runs and the logs' lines of both sides.

    Git settles every conflict for the side that is published. That loses nothing else: `commit` rebuilds the views
    from the runs, and a snapshot that both sides stored means the same on each.
    """
    ours = {log: read_if_there(folder / log).splitlines(keepends=True) for log in logs}
    try:
        git(folder, "rebase", "--autostash", "--strategy-option=ours", "--onto", head, "HEAD^")
    except GitError as error:
        git(folder, "rebase", "--abort")
        raise TrackerError(f"the archive was not pushed, because data/ was edited meanwhile.\n{error}") from None
    for log, lines in ours.items():
        if both := dict.fromkeys(read_if_there(folder / log).splitlines(keepends=True) + lines):
            write_atomic(folder / log, b"".join(both))
    git(folder, "reset", "--soft", head)
    return commit(folder, logs)


def commit(folder: Path, logs: Sequence[str] = ()) -> Commit | None:
    if not (folder / DATA).is_dir():
        return None
    archive = Archive(folder / DATA)
    with archive.lock():
        archive.refresh()
    paths = [DATA, *(f":(literal){file.relative_to(folder)}" for log in logs for file in rotated(folder / log))]
    # Forced, because many a .gitignore names data/ or *.gz, and would leave holes in the archive.
    git(folder, "add", "--force", "--all", "--", *paths, *(f":(exclude){DATA}/{name}" for name in SCRATCH))
    if not (staged := git(folder, "diff", "--cached", "--name-only", "--", *paths).splitlines()):
        return None
    runs, state = staged_runs(archive, staged), archive.state()
    news = changelog.news_lines(changelog.changes_in(runs, archive), state)
    if runs:
        title = changelog.subject(runs, news)
    elif any(name.startswith(f"{DATA}/receipts/") for name in staged):
        title = "Record the alerts that were sent"
    else:
        title = "Rebuild the views of the archive"
    text = changelog.message(title, news, changelog.failure_lines(runs), state.heads)
    git(folder, "commit", "--quiet", "--cleanup=whitespace", "--file=-", "--", *paths, text=text)
    return Commit(title, news)


def rotated(log: Path) -> list[Path]:
    """Return a log's files, after packing away one that has grown towards GitHub's limit on a file's size."""
    if len(data := read_if_there(log)) > packing.LARGEST_PLAIN:
        write_atomic(f"{log}.{sha256(data)[:12]}.gz", packing.pack(data))
        log.write_bytes(b"")
    return [log, *log.parent.glob(f"{glob.escape(log.name)}.*.gz")] if log.is_file() else []


def staged_runs(archive: Archive, staged: Sequence[str]) -> list[Filed]:
    files = chain.listing(archive.root)
    hashes = [chain.hash_of(name) for name in staged if name.startswith(f"{DATA}/runs/")]
    return [chain.read(files[hash], Filed) for hash in hashes if hash in files]
