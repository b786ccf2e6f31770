"""Nothing of a change that is held, rejected or gone by itself reaches a reader."""

import gzip
from datetime import timedelta

import pytest

from tests.command import tracker
from tests.publish.story import START, WEEK, Story, card, catalogue, plans, pricing, rate_table, terms, vendor, words

SECRET = "47.31"
PRICE = float(SECRET)


def everything(story):
    """Return each file that readers and subscribers get, by its path. The evidence is the vendor's own words."""
    tracker("notify", "--since", "2020-01-01", now=story.now + timedelta(hours=1))
    files = [*story.build().site.rglob("*"), *story.folder.glob("alerts.jsonl")]
    evidence = {story.site / "data" / name for name in ("evidence", "snapshots")} | {story.site / "vendors/acme/pages"}
    found = {file: file.read_bytes() for file in files if file.is_file() and evidence.isdisjoint(file.parents)}
    return {
        str(file.relative_to(story.folder)): gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        for file, data in found.items()
    }


def holding(story, text=SECRET):
    return sorted(path for path, data in everything(story).items() if text.encode() in data)


def desk(folder, kind="pricing", review="all"):
    story = Story(folder, vendor("acme", kinds=(kind,)))
    alerts = [{"name": "All", "to": "log", "unconfirmed": 0}]
    story.top = {"review": review, "rates": True, "destinations": {"log": {"log": "alerts.jsonl"}}, "alerts": alerts}
    story.configure()
    return story


def waiting(story, public):
    return [change for change in story.archive.changes() if change.review and (change.subject == "Team") == public]


def extra(*cards):
    return lambda team: plans(team=team).replace("</div></main>", f"{''.join(cards)}</div></main>")


def with_line(line):
    return lambda team: plans(team=team, extra=[line])


def with_rates(amount):
    return lambda team: plans(team=team).replace("</main>", f"{rate_table(amount)}</main>")


# The page as it was, and with the difference. Team's price moves beside it, and is approved.
PAGES = {
    "a price": (lambda team: plans(team=team), lambda team: plans(PRICE, team)),
    "a new plan": (extra(), extra(card("Enterprise", PRICE, "Sandbox", "Data residency"))),
    "a feature": (extra(), with_line(f"Dashboards for ISO {SECRET}")),
    "a notice": (
        extra(),
        lambda team: plans(team=team).replace("</h1>", f"</h1><p>Prices will rise by {SECRET}% in July.</p>"),
    ),
    "a tier": (with_line("251+ users: $9 per user / month"), with_line(f"251+ users: ${SECRET} per user / month")),
    "a rate": (with_rates(30), with_rates(PRICE)),
    "an add-on on a card": (
        with_line("Extra storage: $30 per month"),
        with_line(f"Extra storage: ${SECRET} per month"),
    ),
}


@pytest.mark.parametrize("fate", ["held", "rejected", "gone"])
@pytest.mark.parametrize("what", PAGES)
def test_a_difference_on_a_pricing_page_is_nowhere(folder, what, fate):
    usual, odd = PAGES[what]
    story = desk(folder).shows(usual(30), odd(36))
    story.decide("approve", *waiting(story, public=True))
    assert waiting(story, public=False)
    if fate == "rejected":
        story.decide("reject", *waiting(story, public=False)).shows(usual(36))  # and it comes back
    story.shows(odd(39)).decide("approve", *waiting(story, public=True))
    story.shows(usual(39) if fate == "gone" else odd(39))
    assert holding(story) == []
    [page] = words(story, "vendors/acme/")
    assert ("is being checked" in page, "Team $39" in page) == (fate == "held", True)


def test_the_search_finds_what_is_approved_everywhere(folder):
    """So the other tests can fail."""
    story = desk(folder).shows(plans(), plans(PRICE), plans(PRICE, 36))
    found = holding(story.decide("approve", *waiting(story, public=False)))
    places = ("alerts.jsonl", "site/index", "site/atom", "site/api/", "site/data/prices", "site/search/", "history/")
    assert [place for place in places if not any(place in path for path in found)] == []


def test_a_held_price_stays_out_when_its_plan_is_renamed(folder):
    story = desk(folder).shows(plans(), plans(PRICE), plans(PRICE, name="Plus"))
    story.decide("approve", story.change("plan_renamed")).shows(plans(PRICE, name="Plus"))
    assert holding(story) == []
    assert "Plus $12" in words(story, "vendors/acme/")[0]


def test_a_page_that_only_a_held_change_cites_is_not_published_and_no_stored_page_is_indexed(folder):
    story = desk(folder).shows(plans(), plans(team=36))
    story.decide("approve", *waiting(story, public=True)).shows(plans(PRICE, 36)).build()
    [stored] = (file.read_text("utf-8") for file in story.site.glob("vendors/acme/pages/*/index.html"))
    assert (SECRET in stored, 'name="robots" content="noindex"' in stored) == (False, True)


def test_a_held_amount_on_the_quoted_line_is_left_out_until_it_is_approved(folder):
    def page(monthly, annual):
        return plans(f"${monthly} per month, or ${annual} per month billed annually,")

    story = desk(folder).shows(page(50, 40), page(60, PRICE))
    monthly, annual = sorted(story.archive.changes(), key=lambda change: SECRET in change.summary)
    assert holding(story.decide("approve", monthly)) == []
    assert "$60 per month, or $… per month" in words(story, f"changes/{monthly.id}/", "blockquote")[1]
    assert SECRET in words(story.decide("approve", annual).build(), f"changes/{monthly.id}/", "blockquote")[1]


def two(first, second):
    return pricing(first, second, card("Scale", 900, "Sandbox", "Data residency"))


BASIC = card("Basic", 9, "Wiki", "Forum", "Single sign-on")
# A change whose sentence would cite another price, the pages, and what that price would show as.
CITING = {
    "feature_removed": (
        two(BASIC, card("Pro", 30, "Backups", "Single sign-on")),
        two(card("Basic", 9, "Wiki", "Forum"), card("Pro", PRICE, "Backups", "Single sign-on")),
        SECRET,
    ),
    "plan_removed": (plans(), plans(PRICE).replace(card("Free", 0, "3 projects", "Community forum"), ""), SECRET),
    "plan_repackaged": (plans(), plans(PRICE, name="Plus", extra=["Sandbox"]), SECRET),
    "seats_changed": (plans(extra=["Minimum 2 users"]), plans(PRICE, extra=["Minimum 10 users"]), "473.1"),
    "price_increased": (
        plans("$40 per month, or $32 per month billed annually,"),
        plans(f"${SECRET} per month, or $44 per month billed annually,"),
        "to 7%",  # the annual discount
    ),
}


@pytest.mark.parametrize("type", CITING)
def test_a_sentence_cites_no_other_price_that_is_held(folder, type):
    old, new, shown = CITING[type]
    story = desk(folder).shows(old, new)
    assert (
        holding(
            story.decide(
                "approve",
                *(one for one in story.archive.changes() if one.type == type and not str(one.new).count(SECRET)),
            ),
            shown,
        )
        == []
    )


def test_a_return_to_stock_does_not_tell_a_held_price(folder):
    pages = (catalogue(30, 20), catalogue(30, 20).replace("in_stock", "out_of_stock", 1))
    story = desk(folder, "offers").shows(*pages, name="acme/offers")
    story.decide("approve", story.change("out_of_stock")).shows(catalogue(PRICE, 20), name="acme/offers")
    assert holding(story.decide("approve", story.change("back_in_stock"))) == []


def test_a_price_that_the_check_holds_is_nowhere(folder):
    story = desk(folder, review="doubts")
    story.shows(plans("$473.10", 600), *[plans(PRICE, 660)] * 2)  # only the decimal point moved
    assert [change.standing for change in story.archive.changes()] == ["held", "confirmed"]
    assert holding(story) == []


def test_a_held_price_test_is_nowhere(folder):
    story = desk(folder)
    story.configure(every="1d")
    assert holding(story.shows(*[plans(), plans(PRICE)] * 3)) == []


def test_a_held_capture_is_nowhere_and_the_chart_claims_nothing_in_its_place(folder):
    story = desk(folder)
    story.now = START
    for weeks, price in ((40, 8), (30, PRICE), (20, PRICE), (10, 50), (5, 50)):
        story.crawl({"acme": plans(price)}, captured=START - WEEK * weeks)
    assert holding(story) == []
    [pro] = (plan for plan in story.json("api/v1/vendors/acme.json")["plans"] if plan["id"] == "pro")
    assert [period["standing"] for period in pro["periods"]] == ["archived", "unsettled"]


@pytest.mark.parametrize("last", [PRICE, 30], ids=["held", "gone"])
def test_a_held_offer_is_nowhere(folder, last):
    story = desk(folder, "offers").shows(catalogue(30, 20), catalogue(30, 25), name="acme/offers")
    story.decide("approve", *waiting(story, public=False))
    story.shows(catalogue(PRICE, 25), catalogue(PRICE, 28), name="acme/offers")
    story.decide("approve", story.archive.changes()[-1]).shows(catalogue(last, 28), name="acme/offers")
    assert holding(story) == []


def test_a_held_clause_is_nowhere(folder):
    story = desk(folder, "terms").shows(terms(), *[terms(f"We may sell it for ${SECRET}.")] * 2, name="acme/terms")
    assert holding(story) == []
    assert "is being checked" in words(story, "vendors/acme/")[0]


def test_a_value_that_was_rejected_shows_once_it_really_comes(folder):
    story = desk(folder).shows(plans(), plans(PRICE))
    story.decide("reject", *waiting(story, public=False)).shows(*[plans()] * 4, plans(PRICE))
    story.decide("approve", *waiting(story, public=False)).shows(plans(PRICE, 36)).build()
    [pro] = (plan for plan in story.json("api/v1/vendors/acme.json")["plans"] if plan["id"] == "pro")
    periods = [(period["cost"]["prices"][0]["price"]["amount"], period["standing"]) for period in pro["periods"]]
    assert periods == [("12", "settled"), ("12", "unsettled"), ("12", "settled"), (SECRET, "settled")]


def test_an_approval_only_appends_to_the_log(folder):
    story = desk(folder).shows(plans(), plans(15), plans(15, 36))
    before = story.decide("approve", *waiting(story, public=True)).build().json("api/v1/changes/1.json")["entries"]
    after = story.decide("approve", *waiting(story, public=False)).build().json("api/v1/changes/1.json")["entries"]
    assert (after[:1], after[1]["change"]["subject"], after[1]["change"]["approved"]) == (before, "Pro", True)


def test_an_amount_that_a_held_change_has_shows_once_a_report_states_it(folder):
    def page(team, *pro):
        return pricing(card("Free", 0, "Forum", "1 site"), card("Team", team, "Sandbox", "Webhooks"), *pro)

    yearly = f"${PRICE} per user / year"
    story = desk(folder).shows(page(30, card("Pro", 5)))
    for pro in ([card("Pro", f"$5 per user / month, or {yearly}", unit="")], [], [card("Pro", yearly, unit="")]):
        story.shows(page(PRICE, *pro), page(PRICE, *pro))
        for change in waiting(story, public=False):
            story.decide("approve", change)
    shown = {one["id"]: one["plan"]["prices"] for one in story.build().json("api/v1/plans.json")["plans"]}
    assert [price["amount"] for id in ("pro", "team") for price in shown[id]] == [SECRET, "30"]
