import pytest

from tracker.model.errors import TrackerError
from tracker.publish.output import STAGE, entries, staged


def publish(folder, *paths):
    with staged(folder) as output:
        for path in paths:
            output.write(path, "ours")


def put(folder, path):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_text("theirs")


def held(folder):
    return {path: (folder / path).read_text() for path in entries(str(folder))}


def test_a_build_removes_its_own_stale_files_and_no_others(tmp_path):
    publish(tmp_path, "index.html", "a/old.html", "a/b/old.html", "gone/old.html", "kept/old.html")
    theirs = ("CNAME", ".git/HEAD", "a/b/notes.txt", "kept/mine.png")
    for path in theirs:
        put(tmp_path, path)
    (tmp_path / ".git/refs").mkdir()
    publish(tmp_path, "index.html", "a/new.html")
    assert (tmp_path / ".git/refs").is_dir()
    assert held(tmp_path) == dict.fromkeys(theirs, "theirs") | {"index.html": "ours", "a/new.html": "ours"}
    assert not (tmp_path / "gone").exists()


@pytest.mark.parametrize("theirs", ["index.html", "a", "index.html/inside"])
def test_a_file_that_it_did_not_write_is_never_replaced(tmp_path, theirs):
    put(tmp_path, theirs)
    with pytest.raises(TrackerError, match="was not written by `tracker build`"):
        publish(tmp_path, "index.html", "a/page.html")
    assert held(tmp_path) == {theirs: "theirs"}


def test_a_link_is_not_followed(tmp_path):
    put(tmp_path, "elsewhere/file")
    publish(tmp_path / "site", "index.html")
    (tmp_path / "site/link").symlink_to(tmp_path / "elsewhere")
    publish(tmp_path / "site", "index.html")
    assert (tmp_path / "site/link/file").read_text() == "theirs"


def test_what_a_killed_build_left_is_cleared(tmp_path):
    put(tmp_path, f"{STAGE}/site/half.html")
    publish(tmp_path, "index.html")
    assert held(tmp_path) == {"index.html": "ours"}
    assert not (tmp_path / STAGE).exists()


@pytest.mark.parametrize("paths", [["../out.html"], ["/out.html"], ["a", "a"]])
def test_a_path_outside_the_site_or_written_twice_is_refused(tmp_path, paths):
    with pytest.raises(TrackerError):
        publish(tmp_path, *paths)
    assert held(tmp_path) == {}
