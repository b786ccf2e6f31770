"""Committing data/ and pushing it, while others may push too. Nothing is ever forced."""

from collections.abc import Callable
from pathlib import Path
from time import sleep

import msgspec

from tracker.archive.store import Archive
from tracker.job import changelog
from tracker.job.git import GitError, git
from tracker.model.errors import TrackerError
from tracker.model.runs import Run
from tracker.model.value import Value

DATA = "data"
SCRATCH = (".lock", ".backfill", "*.tmp")
ATTEMPTS = 6
REFUSALS = ("[remote rejected]", "error: 403", "Authentication failed")


class Commit(Value, frozen=True):
    title: str
    news: list[str]


def push(folder: Path, pause: Callable[[float], None] = sleep) -> Commit | None:
    """Return what was pushed, or None if there was nothing to push."""
    branch = git(folder, "symbolic-ref", "HEAD")
    made = commit(folder)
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
            made = rebase(folder, head)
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


def rebase(folder: Path, head: str) -> Commit | None:
    """Runs never conflict, so both sides' are kept. Git makes anything of the views, and they are then rebuilt.

    A snapshot that both sides stored means the same on each, and the one that is published already stays.
    """
    try:
        git(folder, "rebase", "--autostash", "--strategy-option=ours", "--onto", head, "HEAD^")
    except GitError as error:
        git(folder, "rebase", "--abort")
        raise TrackerError(f"the archive was not pushed, because data/ was edited meanwhile.\n{error}") from None
    git(folder, "reset", "--soft", head)
    return commit(folder)


def stage(folder: Path) -> list[str]:
    """Return the files that differ. Many a .gitignore names data/ or *.gz, and would leave holes in the archive."""
    git(folder, "add", "--force", "--all", "--", DATA, *(f":(exclude){DATA}/{name}" for name in SCRATCH))
    return git(folder, "diff", "--cached", "--name-only", "--", DATA).splitlines()


def commit(folder: Path) -> Commit | None:
    if not (folder / DATA).is_dir():
        return None
    archive = Archive(folder / DATA)
    with archive.lock():
        archive.refresh()
    if not (staged := stage(folder)):
        return None
    added = git(folder, "diff", "--cached", "--name-only", "--no-renames", "--diff-filter=A", "--", f"{DATA}/runs")
    runs = [msgspec.json.decode((folder / name).read_bytes(), type=Run) for name in added.splitlines()]
    state = archive.state()
    kept = {(vendor, state.aliases.get(id, id)) for vendor, id in changelog.touched(runs)}
    changes = [change for vendor, id in sorted(kept) if (change := archive.find_change(vendor, id))]
    news = changelog.news_lines(changes, state)
    if runs:
        title = changelog.subject(runs, news)
    elif any(name.startswith(f"{DATA}/receipts/") for name in staged):
        title = "Record the alerts that were sent"
    else:
        title = "Rebuild the views of the archive"
    text = changelog.message(title, news, changelog.failure_lines(runs), state.heads)
    git(folder, "commit", "--quiet", "--cleanup=whitespace", "--file=-", "--", DATA, text=text)
    return Commit(title, news)
