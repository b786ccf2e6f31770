import re
import tomllib
from importlib.metadata import distributions
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tests.command import rows, tracker
from tests.job.runner import git
from tracker.config.load import parse
from tracker.job import equip
from tracker.job.origin import public, reachable, recorded

ROOT = Path(__file__).parents[2]
WORKFLOW = ".github/workflows/track.yml"
FROM = ("--from", "git+https://git.example/tracker@v1")
SECRETS = """\
  - {name: A, pricing: "https://a.example/?api_key=env:B_KEY", headers: {X-Key: "env:A_KEY"}}
destinations: {chat: {apprise: "env:SLACK"}}
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_init_starts_a_valid_archive_and_says_what_becomes_public(folder):
    result = tracker("init", *FROM)
    assert "What becomes public" in result.stdout
    assert not result.stderr
    assert (folder / WORKFLOW).read_bytes() == (ROOT / WORKFLOW).read_bytes()
    assert (folder / ".github/tracker.txt").read_text().endswith(f"\n{FROM[1]}\n")
    before = contents(folder)
    assert "0 vendors" in tracker("check").stdout
    assert "up to date" in tracker("upgrade", *FROM).stdout
    assert contents(folder) == before


def test_init_overwrites_nothing(folder):
    (folder / ".github/workflows").mkdir(parents=True)
    for name in ("vendors.yaml", ".gitignore", WORKFLOW):
        (folder / name).write_text("# mine\n")
    before = contents(folder)
    assert "Kept vendors.yaml" in tracker("init", *FROM).stdout
    assert before.items() < contents(folder).items()


def test_init_says_when_github_cannot_reach_the_package(folder):
    assert "GitHub cannot reach" in tracker("init", "--from", folder).stderr


def test_upgrade_never_moves_the_job_out_of_reach_unasked(folder, monkeypatch):
    monkeypatch.setattr("tracker.job.scaffold.installed_from", folder.as_uri)
    tracker("init", *FROM)
    assert f"still installs {FROM[1]}" in tracker("upgrade").stderr
    assert (folder / ".github/tracker.txt").read_text().endswith(f"\n{FROM[1]}\n")


def test_a_bare_name_is_never_installed(folder):
    assert "--from takes a URL" in tracker("init", "--from", "tracker", status=2).stderr
    assert not contents(folder)


@pytest.mark.parametrize(
    ("record", "url", "on_the_internet"),
    [
        (
            {"url": "https://ann:hunter2@git.example/t.git", "vcs_info": {"vcs": "git", "commit_id": "ab"}},
            "git+https://git.example/t.git@ab",
            True,
        ),
        (
            {"url": "ssh://git@git.example:22/t", "vcs_info": {"vcs": "git", "commit_id": "ab"}, "subdirectory": "x"},
            "git+https://git.example/t@ab#subdirectory=x",
            True,
        ),
        (
            {"url": "https://files.example/t.whl?token=hunter2", "archive_info": {"hashes": {"sha256": "cd"}}},
            "https://files.example/t.whl#sha256=cd",
            True,
        ),
        ({"url": "file:///src/t", "vcs_info": {"vcs": "git", "commit_id": "ab"}}, "git+file:///src/t@ab", False),
        ({"url": "file:///src/t", "dir_info": {}}, "file:///src/t", False),
        ({"url": "http://127.0.0.1:81/t.whl", "archive_info": {}}, "http://127.0.0.1:81/t.whl", False),
    ],
)
def test_the_job_installs_from_where_this_copy_came(record, url, on_the_internet):
    assert (recorded(record), reachable(url)) == (url, on_the_internet)


def test_a_checkout_stands_for_its_origin_once_it_is_pushed(folder):
    record = {"url": folder.as_uri(), "dir_info": {"editable": True}}
    git(folder, "init", "--quiet")
    git(folder, "commit", "--quiet", "--allow-empty", "--message=First")
    git(folder, "remote", "add", "origin", "git@git.example:ann/tracker.git")
    assert recorded(record) == folder.as_uri()
    git(folder, "update-ref", "refs/remotes/origin/main", "HEAD")
    assert recorded(record) == f"git+https://git.example/ann/tracker.git@{git(folder, 'rev-parse', 'HEAD')}"
    assert public("https://git.example/ann/tracker") == "git+https://git.example/ann/tracker"


def test_upgrade_passes_on_the_secrets_that_check_finds_missing(folder):
    tracker("init", *FROM)
    with open("vendors.yaml", "a") as settings:
        settings.write(SECRETS)
    assert re.findall(r"env:(\w+)", tracker("check").stderr) == ["A_KEY", "B_KEY", "SLACK"]
    tracker("upgrade", *FROM)
    assert not tracker("check").stderr
    assert [row["source"]["id"] for row in rows("check")] == ["a/pricing"]
    steps = yaml.safe_load((folder / WORKFLOW).read_bytes())["jobs"]["track"]["steps"]
    passed = [
        (step["name"], name) for step in steps for name, value in step.get("env", {}).items() if "secrets." in value
    ]
    assert passed == [("Crawl", "A_KEY"), ("Crawl", "B_KEY"), ("Notify", "SLACK")]


def test_upgrade_moves_the_pins_and_guards_an_edited_workflow(folder):
    tracker("init", *FROM)
    (folder / ".github/pins.txt").write_text("httpx==0.1\n")
    workflow = folder / WORKFLOW
    workflow.write_bytes(workflow.read_bytes().replace(b"23 */4", b"7 */2"))
    before = contents(folder)
    assert "edited by hand" in tracker("upgrade", *FROM, status=2).stderr
    assert contents(folder) == before
    tracker("upgrade", "--force", "--from", "git+https://git.example/tracker@v2")
    for name in (WORKFLOW, ".github/pins.txt"):
        assert (folder / name).read_bytes() == (ROOT / name).read_bytes()
    assert (folder / ".github/tracker.txt").read_text().endswith("@v2\n")


def test_every_dependency_is_pinned_and_no_index_is_named():
    lines = [line for line in (ROOT / ".github/pins.txt").read_text().splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", line) for line in lines)
    pins = {canonicalize_name(name): version for name, version in (line.split("==") for line in lines)}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for needed in map(Requirement, group):
            assert needed.name == "tracker" or pins[canonicalize_name(needed.name)] in needed.specifier


def test_the_pins_install_on_the_oldest_python_that_we_name():
    oldest = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["requires-python"].lstrip(">=")
    pins = (ROOT / ".github/pins.txt").read_text().splitlines()
    pinned = [one for one in distributions() if f"{canonicalize_name(one.name)}=={one.version}" in pins]
    assert pinned
    assert [one.name for one in pinned if oldest not in SpecifierSet(one.metadata.get("Requires-Python", ""))] == []
    for name in ("Makefile", ".ci/run"):
        assert re.search(rf"python(?:=|-version ){oldest}\.0\b", (ROOT / name).read_text())


def test_runs_queue_and_start_from_the_head_of_the_branch():
    job = yaml.safe_load((ROOT / WORKFLOW).read_bytes())["jobs"]["track"]
    assert job["concurrency"]["cancel-in-progress"] is False
    assert job["steps"][0]["with"]["ref"] == "${{ github.ref }}"


@pytest.mark.parametrize(
    ("first", "browser", "packages"),
    [
        ("pricing: https://a.example", True, set()),
        ("offers: https://a.example", True, {"imagehash", "scipy", "sparse-dot-topn"}),
        ("pricing: https://a.example, render: true", True, {"playwright"}),
        ("pricing: https://a.example, render: true", False, set()),
    ],
)
def test_extras_are_installed_only_when_the_settings_need_them(first, browser, packages):
    settings = parse(f"vendors: [{{name: A, {first}}}, {{name: B, offers: https://b.example}}]".encode(), Path())
    needed = [name for extra in equip.extras(settings, browser=browser) for name in equip.requirements(extra)]
    assert {Requirement(name).name for name in needed} == packages
