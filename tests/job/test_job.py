"""The workflow's steps, each run from a fresh shallow clone, against real git and real HTTP."""

import gzip
import json
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from tests.command import rows, tracker
from tests.fetch.wayback import WaybackServer
from tests.job.runner import TOKEN, Api, GitHub, git
from tests.market import pricing
from tests.shop import feed, item
from tests.web import Reply
from tracker.job.push import push

DAYS = [f"2027-03-{day:02}T06:00:00Z" for day in range(1, 29)]


@pytest.fixture
def github(tmp_path, web):
    web.pages |= {"/acme": pricing(20), "/bolt": pricing(20)}
    vendors = [{"name": name, "pricing": web.url(f"/{name.lower()}")} for name in ("Acme", "Bolt")]
    settings = {"crawl": {"allow_private": True, "delay": 0, "retries": 0}, "vendors": vendors}
    with Api() as api:
        github = GitHub(tmp_path, api)
        (start := tmp_path / "start").mkdir()
        (start / "vendors.yaml").write_text(json.dumps(settings))
        with chdir(start):
            tracker("init", "--from", "git+https://git.example/tracker@v1")
        git(start, "init", "--quiet")
        github.push(start)
        yield github


def edit(github, change):
    """Push an edit of the settings, as the operator would."""
    with chdir(folder := github.clone()):
        settings = json.loads((folder / "vendors.yaml").read_bytes())
        change(settings)
        (folder / "vendors.yaml").write_text(json.dumps(settings))
        tracker("upgrade", "--from", "git+https://git.example/tracker@v1")
    github.push(folder)


def hook(github, script):
    path = github.remote / "hooks/pre-receive"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_the_log_reads_as_a_changelog_and_each_push_is_published(github, web):
    github.run(DAYS[0])
    web.pages["/acme"] = pricing(25)
    github.run(DAYS[1])
    job = github.run(DAYS[2])
    assert github.log()[:3] == ["Acme: Pro $20 → $25", "Acme: Pro $20 → $25 (seen once)", "Checked 2 sources: no news"]
    assert job.ran[-6:] == ["Crawl", "Push", "Notify", "Push the receipts", "Start the publish task", "Report"]
    assert not job.failed
    assert github.api.dispatches == [{"ref": "main", "inputs": {"task": "publish"}}] * 3
    head = github.log("%(trailers:key=Archive-Head,valueonly)")[0].strip()
    with chdir(github.clone()):
        tracker("verify", "--head", head)
    for words in (head, r"Acme: Pro \$20 → \$25", "2 sources: 2 ok", "<https://prices.example/>"):
        assert words in job.summary
    assert TOKEN not in job.log + job.summary + (job.folder / ".git/config").read_text()


def test_a_held_change_is_approved_by_pasting_a_line_from_the_summary(github, web):
    edit(github, lambda settings: settings.update(review="all"))
    github.run(DAYS[0])
    web.pages["/acme"] = pricing(25)
    job = github.run(DAYS[1])
    assert github.log()[0] == "Acme: a difference is held for review"
    assert re.search(r"(?m)^- after: Pro .*\{\+.?\$25\+}", job.summary)
    (folder := github.clone()).joinpath("review.yaml").write_text(re.search(r"(?m)^\w+: approve$", job.summary)[0])
    github.push(folder)
    job = github.run("2027-03-02T07:00:00Z")  # nothing is due
    assert (github.log()[0], job.failed) == ("Acme: Pro $20 → $25", [])
    assert "Start the publish task" in job.ran
    assert "Waiting for your review" not in job.summary


def test_a_wake_up_with_nothing_due_commits_and_deploys_nothing(github):
    github.run(DAYS[0])
    assert not github.run("2027-03-01T07:00:00Z").failed
    assert (len(github.log()), len(github.api.dispatches)) == (2, 1)
    github.run("2027-03-01T08:00:00Z", event="workflow_dispatch", task="crawl-all", vendors="bolt,")
    assert github.log()[0] == "Checked 1 source: no news"


def test_an_edit_of_the_settings_is_published_though_nothing_is_due(github):
    github.run(DAYS[0])
    edit(github, lambda settings: settings.update(site={"title": "New"}))
    github.run("2027-03-01T07:00:00Z", event="push")
    assert (github.log()[0], len(github.api.dispatches)) == ("By hand", 2)


def test_a_mistake_in_the_settings_fails_the_job_and_publishes_nothing(github):
    (folder := github.clone()).joinpath("vendors.yaml").write_text("vendor: []")
    github.push(folder)
    job = github.run(DAYS[0], event="push")
    assert "Crawl" in job.failed
    assert "did you mean vendors?" in job.log
    assert not github.api.dispatches


def test_the_job_asks_nothing_of_its_workflow_but_to_publish(github):
    github.run(DAYS[0])
    assert [path.rpartition("/")[2] for path, _ in github.api.requests if "/actions/" in path] == ["dispatches"]


def log_to(github, path):
    alerts = {"name": "All", "to": "file"}
    edit(github, lambda settings: settings.update(destinations={"file": {"log": path}}, alerts=alerts))


def logged(github, path="alerts.jsonl"):
    return [json.loads(line) for line in git(github.remote, "show", f"main:{path}").splitlines()]


def raise_a_price(github, web, **options):
    """Return the job that confirms the rise."""
    github.run(DAYS[0])
    web.pages["/acme"] = pricing(25)
    github.run(DAYS[1])
    return github.run(DAYS[2], **options)


def test_a_sale_that_is_stored_packed_is_pushed_and_so_is_the_next_run(github, web, monkeypatch):
    monkeypatch.setattr("tracker.archive.packing.LARGEST_PLAIN", 20_000)
    edit(github, lambda settings: settings.update(vendors={"name": "Shop", "offers": web.url("/feed")}))
    for day, price in zip(DAYS, (10, 9, 9), strict=False):
        web.pages["/feed"] = feed(*(item(number, f"{price}.00 USD") for number in range(60)))
        assert not github.run(day).failed
    assert github.log()[:2] == ["Checked 1 source: no news", "Shop: Mug 0 $10 → $9, and 59 more changes"]
    with chdir(folder := github.clone()):
        assert list(folder.glob("data/runs/*/*/*.json.gz"))
        assert rows("verify")[0]["changes"] == 60


@pytest.mark.parametrize("path", ["alerts.jsonl", "data/alerts.jsonl", "site/[new] älerts.jsonl"])
def test_a_log_is_committed_with_its_receipt(github, web, path):
    log_to(github, path)
    assert not raise_a_price(github, web).failed
    assert [alert["url"].partition("changes/")[0] for alert in logged(github, path)] == ["https://prices.example/"]
    assert github.log()[0] == "Record the alerts that were sent"


def test_a_log_keeps_the_lines_of_both_sides_when_the_branch_has_moved(github, web):
    def log_elsewhere():
        (folder := github.clone()).joinpath("alerts.jsonl").write_text('{"alert": "test"}\n')
        github.push(folder)

    log_to(github, "alerts.jsonl")
    assert not raise_a_price(github, web, before={"Push the receipts": log_elsewhere}).failed
    assert [alert["alert"] for alert in logged(github)] == ["test", "change"]


def test_a_log_is_packed_away_before_it_is_too_large_to_push(github, web, monkeypatch):
    log_to(github, "alerts.jsonl")
    before = {"Push the receipts": lambda: monkeypatch.setattr("tracker.archive.packing.LARGEST_PLAIN", 100)}
    assert not raise_a_price(github, web, before=before).failed
    (packed,) = github.clone().glob("alerts.jsonl.*.gz")
    assert (json.loads(gzip.decompress(packed.read_bytes()))["alert"], logged(github)) == ("change", [])


def test_a_log_that_cannot_be_committed_is_refused_and_its_alerts_stay_due(github, web):
    log_to(github, "../alerts.jsonl")
    job = raise_a_price(github, web)
    assert "sends nothing to file: its log is outside the repository" in job.summary
    log_to(github, "alerts.jsonl")
    github.run(DAYS[3])
    assert len(logged(github)) == 1


def test_without_pages_nothing_links_to_a_site(github, web):
    github.api.site = None
    log_to(github, "alerts.jsonl")
    raise_a_price(github, web)
    assert [alert["url"] for alert in logged(github)] == [None]
    assert {"://" in headers["User-Agent"] for _, headers in web.requests} == {False}


def test_a_branch_that_moved_during_the_crawl_is_rebased(github):
    job = github.run(DAYS[0], before={"Push": lambda: edit(github, lambda settings: settings.update(site={}))})
    assert not job.failed
    assert github.log() == ["Checked 2 sources: no news", "By hand", "By hand"]


def test_two_crawls_that_race_keep_both_runs_and_report_a_change_once(github, web):
    github.run(DAYS[0])
    web.pages["/acme"] = pricing(25)
    job = github.run(DAYS[1], before={"Push": lambda: github.run("2027-03-02T06:05:00Z")})
    assert not job.failed
    assert github.log("%b")[0].count("Archive-Head:") == 2
    with chdir(folder := github.clone()):
        assert len(list(folder.glob("data/runs/*/*/*.json"))) == 3
        tracker("verify")
    github.run(DAYS[2])
    with chdir(github.clone()):
        assert [(change["type"], change["status"]) for change in rows("changes")] == [("price_increased", "confirmed")]


def test_a_refused_push_fails_the_job_and_nothing_is_sent_or_published(github):
    hook(github, "echo 'protected branch' >&2; exit 1")
    job = github.run(DAYS[0])
    assert job.failed == ["Push"]
    assert "Notify" not in job.ran
    assert "protected branch" in job.log
    assert "Allow GitHub Actions to push" in job.summary
    assert (len(github.log()), github.api.dispatches) == (1, [])


def test_a_push_is_tried_again_after_an_outage(github):
    with chdir(folder := github.clone()):
        tracker("crawl", now=DAYS[0])
    away = github.remote.rename(github.root / "away")
    assert push(folder, pause=lambda seconds: away.rename(github.remote))
    assert github.log()[0] == "Checked 2 sources: no news"


def test_an_alert_goes_out_once_between_the_data_and_its_receipt(github, web):
    logs = []
    web.pages["/hook"] = lambda handler: logs.append(github.log()[0]) or "ok"
    github.secrets |= {"HOOK": web.url("/hook"), "KEY": "whsec_" + "a" * 32}
    destinations = {"hook": {"webhook": "env:HOOK", "secret": "env:KEY"}}
    edit(github, lambda settings: settings.update(destinations=destinations, alerts={"name": "All", "to": "hook"}))
    github.run(DAYS[0])
    web.pages["/acme"] = pricing(25)
    for day in DAYS[1:4]:
        assert not github.run(day).failed
    assert logs == ["Acme: Pro $20 → $25"]
    assert github.log()[1:3] == ["Record the alerts that were sent", *logs]
    history = git(github.remote, "log", "--patch")
    assert not any(secret in history for secret in github.secrets.values())


def test_secret_seats_reach_the_message_and_no_log_summary_or_commit(github, web):
    messages = []
    web.pages["/hook"] = lambda handler: messages.append(handler.body.decode()) or Reply()
    github.secrets |= {"HOOK": web.url("/hook"), "CHAT": web.url("/hook").replace("http", "json", 1)}
    github.secrets |= {"KEY": "whsec_" + "A" * 32, "SEATS": "4321 seats"}
    to = {"hook": {"webhook": "env:HOOK", "secret": "env:KEY"}, "chat": {"apprise": "env:CHAT"}}
    to |= {"file": {"log": "alerts.jsonl"}, "screen": {"console": True}}
    alerts = {"name": "All", "to": list(to), "seats": "env:SEATS"}
    edit(github, lambda settings: settings.update(destinations=to, alerts=alerts))
    per_seat = {price: pricing(price).replace("per month", "per user / month") for price in (20, 25)}
    for day, price in zip(DAYS, (20, 25, 25), strict=False):
        web.pages["/acme"] = per_seat[price]
        job = github.run(day)
    sums = "For 4,321 seats, Pro, billed monthly, goes from $1,037,040 to $1,296,300 a year, which adds $259,260."
    assert [sums in message for message in messages] == [True, True]
    public = job.log + job.summary + git(github.remote, "log", "--patch")
    assert "Alert: Acme raised Pro" in job.log and len(logged(github)) == 1
    assert not re.search(r"4,?321 seats|259,260|1,037,040", public)


def test_an_alert_that_cannot_be_sent_shows_in_the_summary(github, web):
    destinations = {"chat": {"apprise": "env:CHAT"}}
    edit(github, lambda settings: settings.update(destinations=destinations, alerts={"name": "All", "to": "chat"}))
    job = raise_a_price(github, web)
    assert not job.failed
    assert "chat: 1 alert not delivered: the environment variable CHAT is not set" in job.summary


@pytest.mark.parametrize("ignored", ["data/", "*.gz", "state"])
def test_a_gitignore_of_the_operators_leaves_no_hole_in_the_archive(github, ignored):
    (folder := github.clone()).joinpath(".gitignore").write_text(ignored)
    github.push(folder)
    github.run(DAYS[0])
    with chdir(folder := github.clone()):
        assert not (folder / "data/.lock").exists()
        (verdict,) = rows("verify")
    assert (verdict["runs"], verdict["evidence"], verdict["notes"]) == (1, 2, [])


def test_failures_are_committed_and_only_all_of_them_fail_the_job(github, web):
    del web.pages["/acme"]
    assert not github.run(DAYS[0]).failed
    assert github.log()[0] == "Checked 2 sources: no news, 1 not read"
    assert "404" in github.log("%b")[0]
    del web.pages["/bolt"]
    assert github.run(DAYS[3]).failed == ["Crawl"]
    assert (github.log()[0], len(github.api.dispatches)) == ("Checked 2 sources: no news, 2 not read", 2)


def test_one_issue_lists_the_failing_sources_and_closes_when_none_is_left(github, web):
    web.pages["/acme"] = Reply(status=500)
    days = iter(DAYS[::3])
    for _ in range(3):
        assert not github.api.issues
        github.run(next(days))
    (issue,) = github.api.issues
    assert (issue["title"], issue["state"]) == ("1 source cannot be read", "open")
    assert "`acme/pricing`" in issue["body"]
    assert "500" in issue["body"]
    web.pages["/acme"] = pricing(20)
    github.run(next(days))
    assert [issue["state"] for issue in github.api.issues] == ["closed"]


def test_the_job_does_without_issues_and_without_the_api(github):
    github.api.pages.clear()
    github.api.route("actions/workflows/track.yml/dispatches", POST=github.api.dispatches.append)
    github.api.route("pages", GET=lambda _: Reply(status=503))
    github.api.route("issues", GET=lambda _: Reply(status=410))
    job = github.run(DAYS[0])
    assert not job.failed
    assert "was not updated" in job.summary


def test_a_secret_reaches_only_the_step_that_needs_it(github, web):
    edit(github, lambda settings: settings["vendors"][0].update(headers={"X-Key": "env:ACME_KEY"}))
    github.secrets["ACME_KEY"] = "hunter2"
    job = github.run(DAYS[0])
    assert [headers["X-Key"] for path, headers in web.requests if path == "/acme"] == ["hunter2"]
    assert (job.folder / ".github/workflows/track.yml").read_text("utf-8").count("secrets.ACME_KEY") == 1
    assert "hunter2" not in job.log + job.summary + git(github.remote, "log", "--patch")


def test_a_secret_in_a_query_reaches_the_vendor_and_nothing_that_is_pushed(github, web):
    edit(github, lambda settings: settings["vendors"][0].update(pricing=web.url("/acme?api_key=env:ACME_KEY")))
    github.secrets["ACME_KEY"] = "hunter2hunter2"
    job = github.run(DAYS[0])
    assert "/acme?api_key=hunter2hunter2" in [path for path, _ in web.requests]
    assert "hunter2" not in job.log + job.summary + git(github.remote, "log", "--patch")


def test_the_publish_task_builds_for_pages_or_else_uploads_an_artifact(github):
    github.run(DAYS[0])
    start = {"event": "workflow_dispatch", "task": "publish"}
    assert github.run(DAYS[0], **start).ran == []
    job = github.run(DAYS[0], "build", **start)
    assert (job.ran[-1], job.failed) == ("actions/upload-pages-artifact", []), job.log
    assert "https://prices.example/" in (job.folder / "site/feed.xml").read_text("utf-8")
    for github.api.site in (None, {"build_type": "legacy", "html_url": "https://prices.example/"}):
        job = github.run(DAYS[0], "build", **start)
        assert (job.ran[-1], job.failed) == ("actions/upload-artifact", [])


def test_a_backfill_is_started_by_hand(github, web, monkeypatch):
    with WaybackServer() as wayback:
        monkeypatch.setenv("TRACKER_WAYBACK_URL", wayback.origin)
        prices = {"202001": 5, "202101": 15, "202104": 20, "202107": 20}
        wayback.captures[web.url("/acme")] = {f"{month}01000000": pricing(price) for month, price in prices.items()}
        job = github.run(DAYS[0], event="workflow_dispatch", task="backfill", vendors="acme", since="2021")
    assert not job.failed, job.log
    assert (github.log()[0], len(github.api.dispatches)) == ("Acme: Pro $15 → $20 (in 2021-04)", 1)


def test_a_private_repository_wakes_less_often(github):
    github.private = True
    assert github.run(DAYS[0], cron="23 1-3,5-7,9-11,13-15,17-19,21-23 * * *").ran == []
    assert "Crawl" in github.run(DAYS[0]).ran


def test_the_manuals_script_for_cron_crawls_builds_and_pushes(github):
    manual = (Path(__file__).parents[2] / "docs/operating.md").read_text("utf-8")
    script = (folder := github.clone()) / "track.sh"
    script.write_text(re.search(r"(?s)```sh\n(#!.*?)```", manual)[1])
    (folder / ".env").write_text(f'export PATH="{Path(sys.executable).parent}:$PATH"')
    git(folder, "config", "user.name", "Ann")
    git(folder, "config", "user.email", "ann@example.org")
    edit(github, lambda settings: settings.update(site={"title": "Moved"}))
    subprocess.run(["sh", script], check=True)
    assert github.log() == ["Crawl", "By hand", "By hand"]
    assert "Moved" in (folder / "site/index.html").read_text("utf-8")
