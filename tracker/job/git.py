"""Running git."""

import os
import subprocess
from base64 import b64encode
from pathlib import Path

from tracker.model.errors import TrackerError

BOT = "github-actions[bot]"
BOT_EMAIL = f"41898282+{BOT}@users.noreply.github.com"


class GitError(TrackerError):
    """Holds what git said."""


def git(folder: Path, *arguments: str, text: str = "") -> str:
    """Run a command with `text` as its input, and return its output."""
    done = subprocess.run(
        ["git", *arguments],
        cwd=folder,
        env=environment(),
        input=text,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        raise GitError(f"git {arguments[0]} failed: {(done.stdout + done.stderr).strip()}")
    return done.stdout.strip()


def environment() -> dict[str, str]:
    """The token goes to GitHub alone, and by way of the environment, so that no file or command line holds it."""
    variables = os.environ | {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    for role in ("AUTHOR", "COMMITTER"):
        variables |= {f"GIT_{role}_NAME": BOT, f"GIT_{role}_EMAIL": BOT_EMAIL}
    if (token := os.environ.get("GITHUB_TOKEN")) and (server := os.environ.get("GITHUB_SERVER_URL")):
        number = int(os.environ.get("GIT_CONFIG_COUNT", "0"))
        variables |= {
            "GIT_CONFIG_COUNT": str(number + 1),
            f"GIT_CONFIG_KEY_{number}": f"http.{server}/.extraheader",
            f"GIT_CONFIG_VALUE_{number}": "Authorization: Basic "
            + b64encode(f"x-access-token:{token}".encode()).decode(),
        }
    return variables
