"""Changes that wait for the operator, and what each decision does."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.command import rows, tracker
from tests.market import pricing, write_settings
from tracker import rules
from tracker.archive.store import Archive
from tracker.detect.decisions import approved
from tracker.model.findings import Comparison

UP, DOWN = "price_increased", "price_decreased"
BOTH = ("Email support", "Audit log")


@pytest.fixture
def desk(market):
    """Hold everything, and log both news and health."""
    write_settings(
        [{"name": "Acme", "pricing": market.web.url("/pricing")}],
        review="all",
        site={"url": "https://example.com/"},
        destinations={"news": {"log": "news.jsonl"}, "health": {"log": "health.jsonl"}},
        alerts=[{"name": "News", "to": "news", "unconfirmed": 0}, {"name": "Health", "to": "health", "health": True}],
    )
    return market


def held():
    return [change["id"] for change in rows("review")]


def decide(market, *arguments, status=0):
    return tracker(*arguments, now=market.time(market.runs - 0.5), status=status)


def published(market):
    """Return all that readers, subscribers and plain alerts get."""
    tracker("build")
    tracker("notify", now=market.time(market.runs))
    files = [*Path("site").rglob("*.html"), *Path("site").rglob("*.xml"), *Path("site").rglob("changes*.*")]
    return "".join(file.read_text("utf-8") for file in (*files, *Path().glob("news.jsonl")) if file.is_file())


def test_a_held_change_waits_for_ever_and_is_no_claim(desk):
    desk.crawl(40, *[45] * 3)
    desk.runs += 100
    desk.crawl(45)
    [change] = rows("review")
    assert (change["status"], change["review"]) == ("pending", "`review: all` holds every change")
    assert desk.web.hits("/pricing") == 1 + 4 + 3  # waiting costs the vendor no further fetches
    assert "raised Pro" not in published(desk)
    assert f"`{change['id'][:10]}: approve`" in Path("health.jsonl").read_text("utf-8")
    assert all(
        text in tracker("review").stdout
        for text in ("held: `review: all`", "before: Pro | [-$40-]", "after: Pro | {+$45+}")
    )
    desk.check()


def test_it_leaves_the_desk_when_the_page_goes_back(desk):
    desk.crawl(40, 45, 40)
    assert held() == []
    assert "raised Pro" not in published(desk)


def test_an_approval_publishes_it_with_the_operators_words(desk):
    desk.crawl(40, 45)
    edits = ["--note", "Also <b>emailed</b>.", "--summary", "put Pro up to $45", "--severity", "Minor"]
    decide(desk, "review", "approve", held()[0][:5].upper(), *edits)
    [change] = desk.changes()
    assert (change["status"], change["severity"], change["note"]) == ("confirmed", "minor", "Also <b>emailed</b>.")
    assert "review" not in change
    assert "Acme put Pro up to $45" in published(desk)
    assert "Acme put Pro up to $45" in Path("site/feed.xml").read_text("utf-8")
    desk.crawl(45, 50)
    assert desk.story()[1:] == [(UP, "pending", "45", "50", 3)]
    desk.check()


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([45, 45], []),
        ([40, 40], []),
        ([40, 45, 45], []),
        ([45, 50], [("40", "50")]),
        ([*[40] * 30, 45], [("40", "45")]),
    ],
    ids=["it stays", "it goes", "it comes and goes", "it moves on", "it comes back weeks later"],
)
def test_a_rejection_keeps_the_old_value(desk, later, expected):
    desk.crawl(40, 45)
    decide(desk, "review", "reject", *held(), "--reason", "With VAT.")
    desk.crawl(*later)
    assert [entry[2:4] for entry in desk.story()[1:]] == expected
    assert "raised Pro" not in published(desk)
    desk.check()


def test_many_are_decided_at_once_or_not_at_all(desk):
    desk.crawl(40, pricing(45, starter=15))
    one, other = held()
    for wrong, cause in (("ffffffff", "no change"), (one[:2], "too short")):
        assert cause in decide(desk, "review", "approve", other, wrong, status=2).stderr
    assert "give a reason" in decide(desk, "review", "reject", one, "--reason", " ", status=2).stderr
    assert len(held()) == 2
    decide(desk, "review", "approve", one, other, one[:8])
    assert "retract it" in decide(desk, "review", "reject", one, "--reason", "No.", status=2).stderr
    assert [entry[1] for entry in desk.story()] == ["confirmed"] * 2
    desk.check()


@pytest.mark.parametrize("first", ["plan_renamed", UP])
def test_a_rename_and_its_rise_are_approved_in_either_order(desk, first):
    renamed = pricing(45).replace(">Pro<", ">Plus<")
    desk.crawl(40, renamed)
    for change in sorted(rows("review"), key=lambda change: change["type"] != first):
        decide(desk, "review", "approve", change["id"])
        desk.crawl(renamed, renamed)
    assert sorted(entry[:2] for entry in desk.story()) == [("plan_renamed", "confirmed"), (UP, "confirmed")]
    desk.check()


def test_a_price_test_is_held_too(desk):
    desk.crawl(40, 46, 40, 46)
    assert [change["type"] for change in rows("review")] == ["price_test"]
    decide(desk, "review", "approve", *held())
    assert "showed two prices" in published(desk)
    desk.check()


def test_a_pending_change_is_held_once_the_operator_asks_for_that(market):
    market.crawl(40, 45)
    market.watch(review="all")
    market.crawl(45)
    assert len(held()) == 1
    market.check()


def test_decisions_come_from_a_file_once_each(desk):
    desk.crawl(40, pricing(45, starter=15))
    one, other = held()
    lines = [f"{one[:10]}: Approve", f"{other[:10]}: {{action: reject, reason: A slip.}}", "0123456789: approve"]
    Path("review.yaml").write_text("\n".join(lines), "utf-8")
    result = decide(desk, "crawl")
    assert "review.yaml: the archive has no change '0123456789'" in result.stderr
    assert {change["id"]: change["status"] for change in desk.changes()} == {one: "confirmed", other: "retracted"}

    decide(desk, "retract", one, "--reason", "Wrong after all.")
    runs = rows("verify")[0]["runs"]
    decide(desk, "crawl")
    assert rows("verify")[0]["runs"] == runs

    Path("review.yaml").write_text(f"{other[:10]}: {{action: reject, reason: A typo.}}", "utf-8")
    decide(desk, "crawl")
    assert {change["history"][-1]["reason"] for change in desk.changes()} == {"Wrong after all.", "A typo."}
    desk.check()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("abcdef: aprove", "line 1: abcdef"),
        ("# none\nabcdef: reject", "line 2: abcdef: to reject a change, give a reason"),
        ("abcdef: approve\nabcdef: approve", "line 2"),
    ],
)
def test_a_mistake_in_the_file_is_named(desk, text, message):
    Path("review.yaml").write_text(text, "utf-8")
    assert f"review.yaml, {message}" in tracker("crawl", status=2).stderr


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([45, 45], []),
        ([40, 40], []),
        ([50, 50], [(UP, "confirmed", "40", "50")]),
        ([40, 45, 45], [(UP, "confirmed", "40", "45")]),
    ],
    ids=["it stays", "it goes", "it moves on", "it really comes"],
)
def test_a_retraction_restores_the_old_value(market, later, expected):
    market.crawl(40, 45, 45)
    decide(market, "retract", market.changes()[0]["id"], "--reason", "The page was wrong.")
    market.runs += 30
    market.crawl(*later)
    assert [entry[:4] for entry in market.story()[1:]] == expected
    market.check()


def test_retracting_an_early_change_leaves_a_later_one_standing(market):
    market.crawl(40, 45, 45, 50, 50)
    decide(market, "retract", market.changes()[0]["id"], "--reason", "The page was wrong.")
    market.crawl(50, 55, 55)
    assert [entry[1:4] for entry in market.story()[1:]] == [("confirmed", "45", "50"), ("confirmed", "50", "55")]


def test_a_retracted_feature_leaves_todays_plans(market):
    market.crawl(40, *[pricing(features=BOTH)] * 2)
    decide(market, "retract", market.changes()[0]["id"], "--reason", "It was a banner.")
    tracker("build")
    assert "Audit log" not in json.dumps(json.loads(Path("site/api/v1/vendors/acme.json").read_bytes())["plans"])


def test_a_retractions_reason_can_be_amended(market):
    market.crawl(40, 45, 45)
    id = market.changes()[0]["id"]
    assert "not retracted" in decide(market, "review", "amend", id, "--reason", "Why.", status=2).stderr
    decide(market, "retract", id, "--reason", "We misred it.")
    decide(market, "review", "amend", id, "--reason", "We misread it.")
    assert market.changes()[0]["history"][-1]["reason"] == "We misread it."
    market.check()


def test_an_edited_url_with_the_same_plans_goes_to_the_desk_and_a_later_rise_does_not(market):
    market.crawl(40)
    market.web.pages["/other"] = pricing(80)
    write_settings([{"name": "Acme", "pricing": market.web.url("/other")}])
    market.crawl(40, 40)
    [change] = rows("review")
    assert "URL was edited" in change["review"]
    market.web.pages["/other"] = pricing(80, starter=15)
    market.crawl(40, 40)
    assert market.story()[1:] == [(UP, "confirmed", "12", "15", 3)]
    market.check()


def test_a_label_that_changes_nothing_loses_no_pending_rise(market):
    market.crawl(40, 45)
    market.watch(region="eu")
    market.crawl(45)
    assert market.story() == [(UP, "confirmed", "40", "45", 1)]
    market.check()


def test_only_the_page_or_the_operator_ends_a_review(desk, monkeypatch):
    desk.crawl(40, 45)
    [id] = held()
    monkeypatch.setattr(rules, "compare", lambda *sides: Comparison())  # as when another change hides this one
    desk.crawl(pricing(45, features=BOTH))
    assert id in held()
    assert Archive(Path("data")).reported("acme/pricing").items["pro"].amounts == {40}
    desk.crawl(40)
    assert id not in held()


def test_a_close_call_is_published_and_listed_until_its_severity_is_settled(market):
    page = "<h1>Terms of Service</h1><p>You agree to these terms. We share your personal data with {}.</p>".format
    market.watch("terms")
    market.crawl(page("Alder"), page("Birch"), page("Birch"))
    [change] = market.changes()
    assert (change["status"], change["severity"], held()) == ("confirmed", "critical", [])
    assert change["detail"][0]["close_call"]
    site = published(market)
    assert "<b>A close call.</b>" in site
    assert "now says “<bdi>We share your personal data with Birch.</bdi>”" in site
    decide(market, "review", "amend", change["id"], "--note", "We have asked them.")
    assert all(text in tracker("review").stdout for text in ("Nothing is held.", "close call", change["id"], "Birch"))
    decide(market, "review", "amend", change["id"], "--severity", "critical")
    assert change["id"] not in tracker("review").stdout
    assert "<b>A close call.</b>" not in published(market)


def test_the_commands_that_look_know_of_the_desk(desk):
    desk.crawl(40, 45)
    assert [change["id"] for change in rows("changes", "--status", "held")] == held() != []
    assert "no news means" not in tracker("status", now=desk.time(1)).stdout
    Path("review.yaml").write_text(f"{held()[0]}: aprove")
    assert "review.yaml, line 1" in tracker("check", status=2).stderr


def test_a_held_price_goes_with_its_plan(market):
    """The older page names no term, so the move is held. It must not be quoted, nor come back with the plan."""
    termed = pricing().replace("$199</b> per month", "$250</b> per month, billed monthly")
    termed = termed.replace("billed monthly", "billed monthly</p><p>$210 per month, billed annually")
    market.crawl(40, termed, termed)
    assert held()
    gone = pricing(keep=3)
    market.crawl(gone, gone, termed, termed, gone, gone)
    assert [change["summary"] for change in market.changes() if change["status"] == "confirmed"] == [
        "removed the plan Business",
        "added the plan Business ($250 a month)",
        "removed the plan Business ($250 a month)",
    ]
    market.check()


def test_approving_the_last_held_change_lets_go_of_all_that_waited(desk):
    desk.crawl(40, 45)
    archive = Archive(Path("data"))
    memory, [change] = archive.state().sources["acme/pricing"].memory, archive.changes()
    grown = replace(memory, held=memory.held | {"a later part of it": next(iter(memory.held.values()))})
    assert approved(grown, change).held == {}
