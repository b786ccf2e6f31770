import gzip
import hashlib
import json
import shutil
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from tests.command import rows, tracker
from tracker.model.changes import Change, change_id
from tracker.model.value import pretty


@pytest.fixture
def history(market):
    market.crawl(40, 45, 45, 45)
    return market


def stored(folder):
    return sorted(path for path in Path("data", folder).rglob("[!.]*") if path.is_file())


def damage(*args):
    return "\n".join(rows("verify", *args, status=1)[0]["damage"])


def forge(run):
    """Write a run under the name that its content calls for."""
    data = pretty(run)
    stamp = run["time"].replace("-", "").replace(":", "")
    path = Path("data/runs", stamp[:4], stamp[4:6], f"{stamp}-{hashlib.sha256(data).hexdigest()}.json")
    path.write_bytes(data)
    return path


def edit(path):
    zipped = path.suffix == ".gz"
    data = gzip.decompress(path.read_bytes()) if zipped else path.read_bytes()
    data = data.replace(b"2", b"3", 1)
    path.write_bytes(gzip.compress(data) if zipped else data)


FAULTS = {
    "edited": edit,
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:40]),
    "emptied": lambda path: path.write_bytes(b""),
    "lengthened": lambda path: path.write_bytes(path.read_bytes() + b" "),
    "deleted": Path.unlink,
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_any_fault_in_any_file_is_named(history, fault):
    paths = [path for folder in ("runs", "snapshots", "evidence", "changes") for path in stored(folder)]
    assert len(paths) == 9
    for path in paths:
        whole = path.read_bytes()
        fault(path)
        assert path.name.partition(".")[0][-64:] in damage()
        path.write_bytes(whole)
    tracker("verify")


@pytest.mark.parametrize("part", ["runs", "snapshots", "evidence", "changes"])
def test_a_file_under_a_false_name_is_named(history, part):
    path = stored(part)[0]
    fake = shutil.copy(path, path.with_stem(path.stem[:-8] + "0" * 8))
    assert fake.name in damage()


def test_a_change_file_is_checked_even_without_the_state(history):
    shutil.rmtree("data/state")
    tracker("verify")
    edit(path := stored("changes")[0])
    assert path.name in damage()
    tracker("verify", "--rebuild")


def test_a_rewritten_run_is_found_even_with_a_true_hash(history):
    second = stored("runs")[1]
    forged = forge(json.loads(second.read_bytes()) | {"events": []})
    assert forged.name in damage()
    second.unlink()
    assert second.stem[-64:] in damage()


@pytest.mark.parametrize("lie", [{"new": {"amount": "99"}}, {"id": "0" * 16}])
def test_an_appended_run_must_support_its_changes(history, lie):
    [opened] = json.loads(stored("runs")[1].read_bytes())["events"]
    opened["change"] |= lie
    head = rows("verify")[0]["heads"]
    path = forge({"time": "2027-03-09T00:00:00Z", "command": "crawl", "parents": head, "events": [opened]})
    assert f"{path} is forged" in damage()


def test_a_cited_head_shows_a_history_that_was_rewritten_whole(history):
    [cited] = rows("verify")[0]["heads"]
    history.crawl(45)
    assert "unrewritten" in tracker("verify", "--head", cited[:12]).stdout
    shutil.rmtree("data")
    history.crawl(40, 40)
    tracker("verify")
    assert cited in damage("--head", cited)


def test_the_format_can_be_checked_with_the_standard_library_alone(history):
    """As docs/archive.md tells an auditor."""
    for path in stored("runs"):
        assert path.stem.endswith(hashlib.sha256(path.read_bytes()).hexdigest())
    for path in stored("evidence"):
        assert path.stem == hashlib.sha256(gzip.decompress(path.read_bytes())).hexdigest()
    for path in stored("snapshots"):
        data = json.dumps(json.loads(path.read_bytes()), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        assert path.stem == hashlib.sha256(data.encode()).hexdigest()


@pytest.mark.parametrize("command", ["crawl", "verify", "changes", "replay", "build", "status"])
def test_a_newer_format_is_refused_untouched(history, command):
    Path("data/format.json").write_text('{"version": 3}')
    before = {path: path.read_bytes() for path in stored("")}
    assert "format version 3" in tracker(command, status=1).stderr
    assert {path: path.read_bytes() for path in stored("")} == before


def test_a_folder_without_a_tracker_does_not_verify(folder):
    assert "tracker init" in tracker("verify", status=2).stderr


def test_an_appended_run_cannot_cite_true_pages_backwards(history):
    [opened] = json.loads(stored("runs")[1].read_bytes())["events"]
    told = msgspec.convert(opened["change"], Change)
    lie = replace(told, old=told.new, new=told.old, before=told.after, after=told.before, first_seen=told.before.time)
    opened["change"] = replace(lie, id=change_id(lie.source, lie, lie.first_seen))
    head = rows("verify")[0]["heads"]
    forge({"time": "2027-03-09T00:00:00Z", "command": "crawl", "parents": head, "events": [opened]})
    assert "dates that are out of order" in damage()


@pytest.mark.parametrize(
    "lie",
    [
        {"time": "2027-03-09T00:00:00"},
        {"patches": {"acme/pricing": {"held": 5}}},
        {"patches": {"acme/pricing": {"trails": 5}}},
        {"patches": {"acme/pricing": {"trails": {"nowhere": {"switches": [0]}}}}},
        {"repeats": {"acme/terms": {}}},
    ],
)
def test_a_malformed_run_is_named(history, lie):
    path = forge({"time": "2027-03-09T00:00:00Z", "command": "crawl", "parents": rows("verify")[0]["heads"]} | lie)
    assert path.name in damage()
