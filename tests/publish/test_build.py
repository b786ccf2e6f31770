import gzip
import os
import re
import shutil
import subprocess
import sys
from hashlib import sha256
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import pytest
from lxml import etree, html

from tests.command import rows, tracker
from tests.publish.story import START, URL, WEEK, Story, plans, vendor
from tracker import track
from tracker.archive import packing
from tracker.archive.store import Archive
from tracker.publish import build as building
from tracker.publish.build import build


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def broken_links(site, url=URL):
    """Return each link of each page that leaves the sub-path, or leads to no file or no anchor."""
    pages = {file: html.parse(file).getroot() for file in site.rglob("*.html")}
    broken = []
    for file, page in pages.items():
        for link in page.xpath("//@href | //@src"):
            target, anchor = urldefrag(urljoin(url + file.relative_to(site).as_posix(), link))
            if urlsplit(target).hostname != urlsplit(url).hostname:
                continue
            path = unquote(urlsplit(target).path.removeprefix(urlsplit(url).path))
            found = site / (path + "index.html" if path.endswith("/") or not path else path)
            anchored = not anchor or "=" in anchor or (found in pages and anchor in pages[found].xpath("//@id"))
            if not (target.startswith(url) and found.is_file() and anchored):
                broken.append((file.relative_to(site).as_posix(), link))
    return broken


def test_every_link_resolves_under_a_sub_path(showcase):
    assert broken_links(showcase.site) == []


def test_the_link_check_can_fail(tmp_path):
    (tmp_path / "index.html").write_text('<a href="/feed.xml">a</a><a href="gone/">b</a><a href="#c">c</a>')
    assert len(broken_links(tmp_path)) == 3


def test_the_same_archive_builds_the_same_bytes_in_any_zone_and_encoding(showcase, tmp_path):
    copy = shutil.copytree(showcase.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("site"))
    elsewhere = {"TZ": "Asia/Tokyo", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    elsewhere |= {"TRACKER_NOW": "2031-01-01", "PYTHONHASHSEED": "7"}
    subprocess.run([sys.executable, "-m", "tracker", "build"], cwd=copy, env=os.environ | elsewhere, check=True)
    ours, theirs = contents(showcase.site), contents(copy / "site")
    assert [path for path in ours | theirs if ours.get(path) != theirs.get(path)] == []


def build_in_two(folder, also=""):
    """Run the command so that it forks whatever the size and the cores. The tests' own process has threads."""
    program = f"""
import os, tracker.cli, tracker.publish.beside as beside
beside.LEAST_CHANGES, os.sched_getaffinity = 0, lambda _: (0, 1)
os.register_at_fork(after_in_parent=lambda: print("forked"))
{also}
tracker.cli.main()"""
    done = subprocess.run([sys.executable, "-c", program, "build"], cwd=folder, capture_output=True, text=True)
    assert "forked" in done.stdout
    return done


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux builds in two processes")
def test_two_processes_build_the_same_bytes_and_a_failure_of_either_loses_nothing(showcase, tmp_path):
    copy = shutil.copytree(showcase.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("site"))
    assert build_in_two(copy).returncode == 0
    killed = build_in_two(copy, "os.register_at_fork(after_in_child=lambda: os._exit(9))")
    assert (killed.returncode, "was stopped" in killed.stderr) == (1, True)
    for template in (copy / "templates/change.html", copy / "templates/trends.html"):
        template.parent.mkdir(exist_ok=True)
        template.write_text("{{ no_such_value }}")
        failed = build_in_two(copy)
        assert (failed.returncode, f"{template.name}, line 1" in failed.stderr) == (2, True)
        template.unlink()
    assert contents(copy / "site") == contents(showcase.site)


@pytest.mark.parametrize("url", [URL, None])
def test_it_builds_before_the_first_crawl(folder, url):
    story = Story(folder, url=url)
    output = tracker("build").output
    assert "The record begins with the first crawl" in story.read("")
    assert ("site.url is not set" in output) == (url is None)
    assert (story.site / "sitemap.xml").exists() == (url is not None)
    assert broken_links(story.site, url or "http://localhost:8000/") == []
    assert not (folder / "data").exists()


def test_a_failed_build_leaves_the_old_site_whole(story):
    before = contents(story.shows(plans()).build().site)
    story.shows(plans(15), plans(15))
    (story.folder / "templates").mkdir()
    (story.folder / "templates/404.html").write_text("<p>\n{{ no_such_value }}")
    assert re.search(r"templates/404\.html, line 2: .*no_such_value", tracker("build", status=2).output)
    assert contents(story.site) == before


def test_missing_evidence_is_named(story):
    story.shows(plans(), plans(15))
    lost = story.archive.evidence_path("acme", story.change("price_increased").after.evidence)
    lost.unlink()
    assert f"{lost.name} is missing" in tracker("build", status=1).output


def test_the_operator_sets_the_words_and_overrides_any_file(folder):
    story = Story(folder, title="Cloud Ledger", description="What clouds cost.", contact="https://example.org/write")
    for name, text in {
        "about/bot.html": "\ufeffŻółw {{ site.title }}",
        "static/custom.css": "p{}",
        "static/a/b": "c",
    }.items():
        (folder / "templates" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "templates" / name).write_text(text, "utf-8")
    story.build()
    assert [story.read(path) for path in ("bot/", "static/custom.css", "static/a/b")] == [
        "Żółw Cloud Ledger",
        "p{}",
        "c",
    ]
    assert all(words in story.read("") for words in ("Cloud Ledger", "What clouds cost.", "https://example.org/write"))


@pytest.mark.parametrize("out", [".", "data", "data/site", "templates"])
def test_it_refuses_to_build_over_the_archive(story, out):
    assert "a folder of its own" in tracker("build", "--out", out, status=2).output


def test_evidence_is_copied_and_matches_the_hash_in_its_name(showcase):
    change = showcase.change("plan_removed")
    page = html.fromstring(showcase.read(f"changes/{change.id}/"))
    files = [showcase.site / link.removeprefix("../../") for link in page.xpath("//a[@download]/@href")]
    hashes = [sha256(gzip.decompress(file.read_bytes())).hexdigest() for file in files if file.suffix == ".gz"]
    assert hashes == [change.before.evidence, change.after.evidence]
    assert all(link.text.startswith("Download") for link in page.xpath("//a[@download]"))
    stored = page.xpath("//a[.='Open the stored page']/@href")[0].removeprefix("../../").partition("#")[0]
    links = html.fromstring(showcase.read(stored)).xpath("//a[@download]/@href")
    files = [file for link in links if (file := showcase.site / stored / link).is_file()]
    assert {*hashes, change.before.snapshot, change.after.snapshot} <= {file.stem for file in files}


def test_evidence_is_linked_in_the_repository_where_there_is_one(folder):
    story = Story(folder, repository="https://github.com/example/prices").shows(plans(), plans(15)).build()
    change = story.change("price_increased")
    page = story.read(f"changes/{change.id}/")
    assert f"https://github.com/example/prices/raw/HEAD/data/evidence/acme/{change.after.evidence}.gz" in page
    assert "https://github.com/example/prices/issues/new?" in page
    assert not (story.site / "data/evidence").exists()


def test_a_change_opened_on_two_branches_keeps_both_addresses(tmp_path):
    one = Story(tmp_path / "one").shows(plans())
    other = one.branch(tmp_path / "other", hours=3)
    ids = {story.shows(plans(15)).change("price_increased").id for story in (one, other)}
    one.merge(other)
    [change] = one.build().archive.changes()
    assert len(ids) == 2
    for id in ids:
        assert f'<link rel="canonical" href="{URL}changes/{change.id}/">' in one.read(f"changes/{id}/")


def locations(file):
    return etree.parse(file).xpath("//*[local-name()='loc']/text()")


def test_the_sitemap_lists_the_pages_and_splits_when_full(story, monkeypatch, tmp_path):
    story.shows(plans(), plans(15)).build()
    listed = locations(story.site / "sitemap.xml")
    assert {URL, f"{URL}vendors/acme/", f"{URL}changes/{story.change('price_increased').id}/"} <= set(listed)
    monkeypatch.setattr(building, "SITEMAP_SIZE", 5)
    out = build(story.folder, story.settings, tmp_path / "split").folder
    parts = [locations(out / url.removeprefix(URL)) for url in locations(out / "sitemap.xml")]
    assert [url for part in parts for url in part] == listed
    assert max(map(len, parts)) == 5


def test_a_vendor_taken_off_the_list_keeps_its_pages(folder):
    story = Story(folder, vendor("acme"), vendor("bolt")).shows(plans(), plans(15), plans(15))
    del story.vendors[0]
    story.configure(url=URL)
    assert "We no longer watch Acme" in story.build().read("vendors/acme/")
    assert broken_links(story.site) == []


def test_a_renamed_vendor_keeps_its_address_and_its_feed(folder):
    story = Story(folder).shows(plans(), plans(15), plans(15))
    story.vendors[0] |= {"id": "apex", "name": "Apex"}
    story.configure(url=URL)
    assert "Apex raised Pro" in story.build().read("vendors/acme/atom.xml")
    assert [one["id"] for one in story.json("api/v1/vendors.json")["vendors"]] == ["acme"]


def test_it_publishes_a_folder_that_only_a_program_wrote_to(folder):
    for week, price in enumerate((1, 2)):
        track([{"sku": "a", "price": price}], name="Stock", key="sku", now=START + WEEK * week)
    tracker("build")
    assert "no longer" not in (folder / "site/vendors/stock/index.html").read_text("utf-8")
    assert [(row["type"], row["complete"]) for row in rows("export")] == [("record_changed", True)]


@pytest.mark.parametrize("command", ["build", "serve", "export"])
def test_a_folder_with_no_archive_is_refused(folder, command):
    assert "tracker init" in tracker(command, status=2).output


def test_evidence_stored_as_differences_can_be_checked_from_the_site(folder, monkeypatch):
    monkeypatch.setattr(packing, "LARGEST_PLAIN", 1000)
    for week, (note, price) in enumerate([("a", 1), ("b", 1), ("c", 1), ("c", 2)]):
        records = [{"sku": n, "name": f"Thing {n} " * 20, "price": price if n == 7 else 1} for n in range(600)]
        records[0]["note"] = note
        if week == 1:
            records.append({"sku": 600})
        track(records, name="Stock", key="sku", ignore_fields="note", now=START + WEEK * week)
    tracker("build")
    assert list(folder.glob("data/runs/**/*.json.gz"))
    archive, copy = Archive(folder / "data"), Archive(folder / "site/data")
    change = next(change for change in archive.changes() if change.type == "record_changed")
    assert "the rows that differ" in (folder / f"site/changes/{change.id}/index.html").read_text("utf-8")
    assert copy.evidence("stock", change.after.evidence) == archive.evidence("stock", change.after.evidence)
    assert copy.snapshot(archive.state().sources[change.source].source, change.after.snapshot).items["7"]["price"] == 2
