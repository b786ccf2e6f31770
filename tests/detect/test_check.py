"""What the pages' own text makes of a comparison."""

from decimal import Decimal

import pytest
from msgspec.structs import replace

from tests.command import rows
from tests.market import pricing
from tracker import rules
from tracker.detect.check.align import align
from tracker.detect.compare import compare
from tracker.model.findings import Sides, Version
from tracker.model.items import ANOTHER_PRICE, FURTHER_AMOUNT
from tracker.model.kinds import Policy
from tracker.model.reading import Options, Page


def read(html):
    return rules.read("plans", Page(html.encode()), Options()).content


def found(old, new):
    """Compare two pages, or two snapshots."""
    versions = (Version(read(side) if isinstance(side, str) else side, lambda: Page(b"")) for side in (old, new))
    return compare("plans", Sides.between(*versions, Policy(rates=True))).findings


def lines_alone(html):
    return replace(read(html), items={}, rates={})


def misread(html, as_html):
    return replace(read(html), items=read(as_html).items)


def test_a_rise_that_the_text_bears_out_says_so():
    [rise] = found(pricing(40), pricing(45))
    assert (rise.review, len(rise.checked)) == ("", 2)


def test_a_price_may_take_over_the_amount_of_another():
    assert [each.review for each in found(pricing(40, starter=12), pricing(50, starter=40))] == ["", ""]


ALSO = pricing().replace("<li>100 projects", "<li>$45 for two</li><li>100 projects")
MISREAD = {
    "an amount that is not there": (read(pricing()), misread(pricing(), pricing(45)), "does not show $45"),
    "an amount that was not there": (misread(pricing(), pricing(35)), read(pricing()), "does not show $35"),
    "another line of the card": (read(ALSO), misread(ALSO, pricing(45)), "still shows $40"),
    "another plan's price": (read(pricing()), misread(pricing(), pricing(199)), "does not show $199 for Pro"),
    "a zero that a script fills in": (read(pricing().replace("$199", "$0")), read(pricing()), "placeholder"),
}


@pytest.mark.parametrize(("old", "new", "reason"), MISREAD.values(), ids=MISREAD)
def test_a_move_that_the_text_does_not_bear_out_is_held(old, new, reason):
    [move] = found(old, new)
    assert reason in move.review


def doubted(html, doubt):
    page = read(html)
    return replace(page, items=page.items | {"pro": replace(page.items["pro"], doubts=(doubt,))})


def test_what_is_found_of_a_plan_in_doubt_is_held():
    new = doubted(pricing(45, starter=15).replace("$45", "For most teams just $45"), ANOTHER_PRICE)
    assert {each.subject: ANOTHER_PRICE in each.review for each in found(pricing(), new)} == {
        "Pro": True,
        "Starter": False,
    }


def test_a_doubt_holds_no_move_that_the_lines_alone_would_tell():
    [rise] = found(pricing(), doubted(pricing(45), "it may be no plan"))
    assert (rise.type, rise.review) == ("price_increased", "")


@pytest.mark.parametrize(("doubt", "held"), [(FURTHER_AMOUNT, False), ("it may be no plan", True)])
def test_a_doubt_about_an_amount_holds_no_lost_feature(doubt, held):
    old, new = pricing(features=("Audit log", "Webhooks")), pricing(features=("Webhooks",))
    before = Version(read(old), lambda: Page(old.encode()))
    after = Version(doubted(new, doubt), lambda: Page(new.encode()))
    [loss] = compare("plans", Sides.between(before, after, Policy())).findings
    assert bool(loss.review) == held


def test_a_snapshot_from_before_there_were_lines_is_a_baseline_for_them():
    old = replace(read(pricing()), lines={}, context={})
    [rise] = found(old, pricing(45, extra="<p>Prices rise by 15% on 1 July.</p>"))
    assert (rise.type, rise.review, rise.checked) == ("price_increased", "", ())


def table(*rows, head="Price"):
    body = "".join(f"<tr><th>{name}<td>{price}" for name, price in rows)
    return f"<h1>Pricing</h1><table><tr><th>Service<th>{head}{body}</table>"


def test_lines_are_paired_by_their_words_and_not_their_place():
    old = table(("Storage", "$0.10 / GB"), ("Egress", "$0.20 / GB"))
    new = table(("Backups", "$0.10 / GB"), ("Egress", "$0.20 / GB"), ("Storage", "$0.20 / GB"))
    [rise] = found(lines_alone(old), lines_alone(new))
    assert (rise.summary, rise.new.unit, rise.review) == ("raised Storage from $0.10 to $0.20 per gb, +100%", "gb", "")


MOVED = {
    "a bare number": table(("Storage", "{}"), ("Egress", "7"), head="Fee"),
    "a commission": "<p>We charge a fee of {}% on each payment that you take.</p>",
    "a share in other words": "<p>We keep {}% of every ticket that you sell through the platform.</p>",
    "a price in credits of a kind": "<p>Run an hour of builds for {} compute credits.</p>",
    "a price in credits": "<p>Each image costs {} credits.</p>",
    "a rate before a tooltip's mark": "<p>Extra storage ${} per GB <span>?</span></p>",
    "a rate under a heading of savings": "<h2>Savings plans</h2><p>Three years: ${} per hour</p>",
    "a rate in an example": "<p>For example buckets, like all others, we ask ${} per GB.</p>",
    "a tooltip": "<p>Seats <span role=tooltip>Each further seat is ${} a month</span></p>",
    "a grid with no heads": "<div><div>Seats</div><div>$10</div><div>${}</div><div>$12</div></div>",
    "the second amount of a line": "<p>Backups are $12 for the first disk, and ${} for every other.</p>",
    "a toggle's attribute": "<h2>Oak</h2><p>$<b data-monthly=15 data-annual={}>15</b> per month</p>",
    "a hidden tab": "<div hidden><h2>Agencies</h2><p>Each client's site is ${} to keep</p></div>",
}


@pytest.mark.parametrize("html", MOVED.values(), ids=MOVED)
def test_no_price_moves_in_silence(html):
    [finding] = found(lines_alone(html.format(10)), lines_alone(html.format(12)))
    assert "12" in str(finding.new)


def test_a_move_within_a_redesign_is_held():
    [held] = found(lines_alone(table(("Disk", "$10"))), lines_alone("<h2>Volumes</h2><p>Each one is $12 to rent.</p>"))
    assert (held.type, held.old, held.new) == (
        "unexplained_change",
        ["Disk: $10"],
        ["Volumes: Each one is $12 to rent."],
    )


@pytest.mark.parametrize("amount", ["$0", "$0.20"])
def test_a_relabelled_row_is_held_though_its_new_amount_is_nothing_new(amount):
    rest = (("Egress", "$0.20 / GB"), ("Backups", "$0.10 / GB"))
    [held] = found(table(("Storage", "$0.10 / GB"), *rest), table(("Block storage", f"{amount} / GB"), *rest))
    assert (held.new, bool(held.review)) == ([f"Block storage: {amount} / GB"], True)


def test_one_rate_does_not_explain_another_that_came_to_the_same_amount():
    old = table(("Storage", "$0.10 / GB"), ("Egress", "$0.20 / GB"))
    new = table(("Storage", "$0.30 / GB"), ("Traffic out", "$0.30 / GB"))
    held = [each for each in found(*(replace(read(side), items={}) for side in (old, new))) if each.review]
    assert any("Traffic out: $0.30" in text for each in held if each.type == "unexplained_change" for text in each.new)


def test_hidden_prices_that_no_toggle_explains_are_neither_news_nor_lost():
    def page(hidden):
        return pricing().replace("per month</p>", "per month</p><p hidden>$7 per month</p>").replace("$7", hidden, 3)

    findings = found(page("$7"), page("$9"))
    assert findings
    assert all(each.review for each in findings)


def test_a_price_that_the_readers_pass_over_is_not_told_as_the_vendors():
    others = "<h2>Storage</h2><table><tr><th>Space<th>Globex<tr><th>Backups<td>${} per month</table>"
    old, new = (replace(read(pricing(extra=others.format(amount))), rates={}) for amount in (70, 90))
    assert [each.type for each in found(old, new)] == ["unexplained_change"]


NO_PRICES = [
    "<p>Customers saved ${}M last year</p>",
    "<p>Save ${} a year</p>",
    "<p>Get ${} in free credits</p>",
    "<p>Save ${} per hour</p>",
    "<p>Builds are {}% faster</p>",
    "<p>{} credits per month</p>",
    "<p>Sparen Sie {} €</p>",
    "<blockquote>It costs us ${} a week less.</blockquote>",
    "<p>For example, a team of three pays ${} in its first month.</p>",
    "<div><p>Estimated total</p><p>${}</p></div>",
    "<p>Trusted by {} teams, with 99.{}% uptime</p>",
    "<p>Our prices may change with {} days' notice.</p>",
]


@pytest.mark.parametrize("html", NO_PRICES)
def test_what_is_no_price_is_not_even_stored(html):
    assert read(pricing(extra=html.replace("{}", "30"))).lines == read(pricing()).lines


@pytest.mark.parametrize(
    "notice",
    [
        "Prices rise 15% for renewals from 1 July",
        "New pricing takes effect next month",
        "Ab dem 1. Juli erhöhen wir unsere Preise.",
        "Nos tarifs augmentent le 1er juillet.",
    ],
)
def test_a_new_notice_is_held(notice):
    [held] = found(pricing(), pricing(extra=f"<p>{notice}</p>"))
    assert (held.type, held.new, bool(held.review)) == ("unexplained_change", [notice], True)


def test_lines_are_the_same_after_cosmetic_edits_and_reordering():
    page = pricing(features=("Audit log", "Extra seats for $5 each", "Email support"))
    edited = pricing(features=("Email support", "Extra seats for $5 each", "Audit log")).replace("$40", "$40.00")
    head, *cards = edited.removesuffix("</section>").split("<div class=card>")
    edited = head + "".join(f"<div class=x1><div>{card}</div>" for card in reversed(cards)) + "</section>"
    assert read(edited).lines == read(page).lines


def test_hundreds_of_relabelled_lines_are_paired():
    old, new = (read(table(*((f"Size {n}", f"${n + step}") for n in range(1, 501)))).lines for step in (0, 1))
    relabelled = {f"other{key}": line for key, line in new.items()}
    assert sorted(move for edit in align(old, relabelled).edits for move in edit.moves()) == [
        (Decimal(n), Decimal(n + 1)) for n in range(1, 501)
    ]


def test_diff_tells_a_sure_move_on_a_page_that_it_doubts_and_no_loss(folder):
    (folder / "old.html").write_text(pricing(), "utf-8")
    (folder / "new.html").write_text(pricing(starter=15, keep=2), "utf-8")
    refusal, move = rows("diff", "--kind", "plans", "old.html", "new.html")
    assert ("half rendered" in refusal["reason"], move["subject"], "review" in move) == (True, "Starter", False)


def test_a_doubt_about_a_card_holds_no_move_that_stands_right_under_its_name():
    old, new = (pricing(pro).replace(f"${pro}", f"For most teams just ${pro}") for pro in (40, 45))
    [rise] = found(old, doubted(new, "it may be no plan"))
    assert (rise.subject, rise.review) == ("Pro", "")


BULLETS = "<ul>" + "<li>Some feature</li>" * 9 + "</ul>"
NAMED = {
    "a price under the features": (f"<h2>Oak</h2>{BULLETS}<p>${{}} a month</p>", "Oak"),
    "a title in the same cell": ("<table><tr><td><p>Oak</p><b>${}</b><td><p>Elm</p><b>$7</b></table>", "Oak"),
    "a row under another heading": (
        table(("Small", "${0} a month")).replace("</h1>", "</h1><h2>Series {0}</h2>"),
        None,
    ),
    "an allowance with a caption": ("<h2>Oak</h2><p>Managed spend: ${} a month</p>", None),
    "an amount on top of a plan's": ("<h2>Oak</h2><p>+${} a month per extra member</p>", None),
}


@pytest.mark.parametrize(("html", "name"), NAMED.values(), ids=NAMED)
def test_the_lines_alone_tell_a_move_only_under_a_sure_name(html, name):
    told = [move.subject for move in found(*(lines_alone(html.format(n)) for n in (10, 12))) if not move.review]
    assert told == ([name] if name else [])


def test_a_struck_amount_that_is_asked_for_again_is_no_silent_move():
    old, new = (f"<h2>Licence</h2><p>With the source code it is {now} a year.</p>" for now in ("<s>$90</s> $45", "$90"))
    [held] = found(lines_alone(old), lines_alone(new))
    assert "$90" in str(held.new)


def test_cards_that_change_places_move_no_price_though_it_stands_above_their_names():
    cards = [f"<div><p>${price} a month</p><h3>{name}</h3></div>" for name, price in (("Oak", 9), ("Elm", 29))]
    old, new = (lines_alone(f"<h2>Trees</h2>{''.join(order)}") for order in (cards, cards[::-1]))
    assert all(each.review for each in found(old, new))


def test_a_rate_is_followed_under_a_new_title_that_names_nothing():
    def titled(title, price):
        return pricing(extra=table(("SAML connection", f"${price} a month")).replace("<h1>Pricing</h1>", title))

    [rise] = found(titled("<h2>Add-ons and usage</h2>", 50), titled("<h2>Usage and extras</h2>", 75))
    assert (rise.type, rise.review) == ("rate_increased", "")


def test_prices_per_user_are_not_taken_for_italian():
    page = "<html lang=en>" + "<p>Only $8 per user per month, billed annually</p>" * 6
    assert read(page).context["language"] == "en"
