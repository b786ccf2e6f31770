"""The files that make a folder an archive which runs on GitHub."""

import re
from pathlib import Path

from tracker.bundled import bundled
from tracker.config.load import FILE, load
from tracker.config.settings import Settings
from tracker.files import write_atomic
from tracker.job.origin import installed_from, public, reachable
from tracker.job.workflow import WORKFLOW, with_secrets
from tracker.model.errors import UsageError
from tracker.model.value import sha256

SCHEMA_FILE = "vendors.schema.json"
PINS = ".github/pins.txt"
REQUIREMENT = ".github/tracker.txt"
STARTER = f"""\
# yaml-language-server: $schema={SCHEMA_FILE}
# What to watch. `tracker add URL` appends a vendor, and `tracker check` validates this file.
# An entry looks like this:
#
#   - name: Acme
#     category: Hosting
#     pricing: https://acme.example/pricing
#     terms: [https://acme.example/terms, https://acme.example/privacy]

site:
  title: Price Watch

rates: true # compare usage rates too, and not only plans and add-ons

vendors:
"""


def init(folder: Path, place: str | None) -> tuple[dict[str, bool], list[str]]:
    """Write the files that are missing. Return for each file whether it was written, and warnings."""
    settings = load(folder, optional=True)
    url = public(place) if place else installed_from()
    files = {FILE: STARTER, ".gitignore": "/site/\n/demo/\n.venv/\n.env\n"} | managed_files(settings, url)
    missing = {name: not (folder / name).exists() and not (folder / name).is_symlink() for name in files}
    write(folder, {name: text for name, text in files.items() if missing[name]})
    return missing, out_of_reach(url) if missing[REQUIREMENT] else []


def upgrade(folder: Path, place: str | None, *, force: bool = False) -> tuple[list[str], list[str]]:
    """Rewrite the job's files for this version and these settings. Return those that changed, and warnings."""
    settings = load(folder)
    workflow, requirement = read(folder / WORKFLOW), read(folder / REQUIREMENT)
    if not workflow:
        raise UsageError(f"there is no {WORKFLOW} here; run `tracker init` first")
    if "." in requirement.splitlines():  # a copy of the project itself, which git keeps current
        return write(folder, {WORKFLOW: with_secrets(workflow, settings)}), []
    if not force and fingerprint(workflow) not in requirement:
        raise UsageError(f"{WORKFLOW} was edited by hand; --force replaces it, and `git diff` then shows what to redo")
    url = public(place) if place else installed_from()
    warnings = out_of_reach(url)
    if warnings and not place and (old := re.search(r"^([^#\s]\S*)", requirement, re.MULTILINE)) and reachable(old[1]):
        url = old[1]
        warnings = [f"GitHub cannot reach this copy of tracker, so the job still installs {url}; --from moves it"]
    return write(folder, managed_files(settings, url)), warnings


def managed_files(settings: Settings, url: str) -> dict[str, str]:
    workflow = with_secrets(read(bundled(WORKFLOW)), settings)
    return {
        SCHEMA_FILE: read(bundled(SCHEMA_FILE)),
        WORKFLOW: workflow,
        PINS: read(bundled(PINS)),
        REQUIREMENT: "# Where the scheduled job installs tracker from. `tracker upgrade` writes this file.\n"
        f"# The workflow that came with it: {fingerprint(workflow)}\n"
        f"{url}\n",
    }


def fingerprint(workflow: str) -> str:
    """Tells whether the operator has edited the workflow. Secrets and the versions of actions do not count."""
    return sha256(re.sub(r"(uses: \S+)@.*", r"\1", with_secrets(workflow, Settings())).encode())[:16]


def out_of_reach(url: str) -> list[str]:
    advice = "before you push, run `tracker upgrade --from git+https://github.com/OWNER/REPO@COMMIT`"
    return [] if reachable(url) else [f"the job would install tracker from {url}, which GitHub cannot reach; {advice}"]


def read(path: Path) -> str:
    return path.read_text("utf-8-sig") if path.is_file() else ""


def write(folder: Path, files: dict[str, str]) -> list[str]:
    changed = [name for name, text in files.items() if read(folder / name) != text]
    for name in changed:
        write_atomic(folder / name, files[name].encode())
    return changed
