import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.detect.cards import compare, news, page, plan
from tracker.detect.facts import put_back
from tracker.model.snapshot import Snapshot
from tracker.model.value import as_json

FREE = plan("Hobby", "free", "1 project", "Forum")
PRO = plan("Pro", "12", "10 projects", "SSO", "Exports", tier="pro")
TOP = plan("Business", "40", "Unlimited projects", "Audit log", "Invoices")
RISE = "major price_increased: raised Plus from $12 to $15 a month, +25%"

PLANS = {
    "order": ([TOP, PRO, FREE], []),
    "added": ([FREE, PRO, TOP, plan("Max", "contact")], ["minor plan_added: added the plan Max (priced on request)"]),
    "removed": ([FREE, TOP], ["major plan_removed: removed the plan Pro ($12 a month)"]),
    "free plan withdrawn": (
        [PRO, TOP],
        ["major plan_removed: withdrew its free plan, Hobby, so the cheapest is now Pro ($12 a month)"],
    ),
    "decorated name": ([FREE, replace(PRO, name="Pro Plan"), TOP], []),
    "a group appears": ([FREE, replace(PRO, group="Cloud"), TOP], []),
    "renamed": ([FREE, replace(PRO, name="Plus", tier=None), TOP], ["minor plan_renamed: renamed Pro to Plus"]),
    "a rename hides no rise": (
        [FREE, plan("Plus", "15", *PRO.features), TOP],
        ["minor plan_renamed: renamed Pro to Plus", RISE],
    ),
    "a repackaging hides no rise": (
        [FREE, plan("Plus", "15", "5 projects", tier="pro"), TOP],
        [
            "major plan_repackaged: replaced Pro with Plus: 2 features removed, 1 limit cut",
            RISE,
        ],
    ),
    "repackaged for the better": (
        [FREE, plan("Plus", "12", *PRO.features, "Themes"), TOP],
        ["minor plan_repackaged: replaced Pro ($12 a month) with Plus ($12 a month): 1 feature added"],
    ),
    "unrelated": (
        [FREE, plan("Agency", "99", "Client portals"), TOP],
        [
            "minor plan_added: added the plan Agency ($99 a month)",
            "major plan_removed: removed the plan Pro ($12 a month)",
        ],
    ),
}


@pytest.mark.parametrize(("new", "told"), PLANS.values(), ids=PLANS)
def test_plans_match_by_name_then_content_then_tier(new, told):
    assert news([FREE, PRO, TOP], new) == told


@pytest.mark.parametrize("names", [("基本", "上級"), ("Pro", "Pro+")])
def test_plans_with_close_names_keep_their_own_prices(names):
    first, second = names
    assert [told.split(":")[0] for told in news(plan(first, "10"), plan(second, "20"))] == [
        "minor plan_added",
        "major plan_removed",
    ]


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("Organisation", "Organisations", True),
        ("Email Hosting", "VPS Hosting", False),
        ("Pro", "Production", False),
        ("Oak", "Oak Max", False),
    ],
)
def test_a_plan_is_followed_by_its_name_only_where_that_is_respelled(old, new, same):
    told = news(plan(old, "10", "Exports"), plan(new, "20", "Themes"))
    assert any("price_increased" in each for each in told) == same


def test_a_ladder_that_is_renamed_whole_keeps_its_order():
    lines = ("Exports", "Themes", "Forum")
    old = [plan("Standard", "5", *lines, "5 seats", tier="pro"), plan("Plus", "50", *lines, "50 seats")]
    new = [plan("Oak", "6", *lines, "6 seats"), plan("Elm", "60", *lines, "60 seats", tier="pro")]
    moves = [
        (found.old.amount, found.new.amount) for found in compare(page(*old), page(*new)).findings if found.percent
    ]
    assert sorted(moves) == [(5, 6), (50, 60)]


def test_a_smaller_limit_that_is_shared_in_other_words_is_held():
    old, new = (page(plan("Pro", "9", text)) for text in ("10,000 rows per flow", "5,000 rows per data flow"))
    [cut] = compare(old, new).findings
    assert (cut.type, bool(cut.review)) == ("limit_cut", True)


def test_a_plan_whose_tab_is_renamed_is_the_same_plan():
    assert news(replace(PRO, group="Cloud"), replace(PRO, group="Hosted")) == []


def test_another_products_plan_of_the_same_name_is_no_price_change():
    assert "price" not in str(news(replace(PRO, group="Mail"), plan("Pro", "30", "Dialer", group="Phone", tier="pro")))


@pytest.mark.parametrize(
    ("new", "doubt"),
    [
        ([FREE], "2 of 3 plans are gone"),
        ([FREE, plan("Max", "90")], None),
        ([FREE, PRO], None),
    ],
)
def test_a_half_rendered_page_is_doubted_and_still_compared(new, doubt):
    comparison = compare(page(FREE, PRO, TOP), page(*new))
    assert comparison.doubt.startswith(doubt) if doubt else comparison.doubt is None
    assert comparison.findings


PRICES = [
    *("free", "contact", "usage", "10", "10.20", "12", "20", "9 EUR", "99 once", "30 quarter", "96 year", "120 year"),
    *("10 monthly", "8 annually", "10 monthly, 8 annually", "12 monthly, 9 annually, 108 year", "10, 9 EUR"),
    *("10, 5 promo", "12, 10 promo", "7 promo", "8 annually, 6 annually promo"),
]
LINES = st.tuples(
    *(
        st.sampled_from((None, *wordings))
        for wordings in (
            ("5 projects", "Up to 2 projects", "Unlimited projects"),
            ("1 TB storage", "500 GB storage"),
            ("SSO", "Single sign-on"),
            ("Email support", "Priority support"),
            ("Audit log",),
            ("Themes",),
        )
    )
)
CARDS = st.fixed_dictionaries(
    {
        "prices": st.sampled_from(PRICES),
        "lines": LINES,
        "tier": st.sampled_from([None, "pro"]),
        "per_seat": st.booleans(),
        "min_seats": st.sampled_from([None, 2, 5]),
        "inherits": st.sampled_from([None, "A", "B"]),
    }
)


def build(cards):
    def one(name, prices, lines, **more):
        return plan(name, prices, *filter(None, lines), **more)

    return page(*(one(name, **card) for name, card in cards.items()))


PAGES = st.dictionaries(st.sampled_from("ABCD"), CARDS, min_size=2).map(build)


def identities(findings):
    return sorted(str(as_json([each.type, each.facts[0].item, each.subject, each.old, each.new])) for each in findings)


def again(new, comparison, findings):
    facts = [hold.fact for hold in comparison.holds] + [fact for found in findings for fact in found.facts]
    return compare(put_back("plans", Snapshot(new), facts).items, new)


@settings(max_examples=100)
@given(PAGES, PAGES)
@example(page(FREE, PRO), page(FREE, plan("Plus", "15", *PRO.features)))
def test_putting_facts_back_gives_the_same_findings_each_on_its_own(old, new):
    comparison = compare(old, new)
    assert identities(again(new, comparison, comparison.findings).findings) == identities(comparison.findings)
    assert again(new, comparison, []).findings == ()
    for found in comparison.findings:
        # Undoing a rename brings the whole former plan back, and with it any change of its price.
        renamed_to = found.facts[1].item if found.type in ("plan_renamed", "plan_repackaged") else None
        alone = [
            each
            for each in again(new, comparison, [found]).findings
            if each.facts[0].item != renamed_to or each.type == found.type
        ]
        assert identities(alone) == identities([found])


@given(PAGES, PAGES)
def test_every_price_reported_was_shown(old, new):
    for found in compare(old, new).findings:
        if found.type.startswith("price_"):
            for price, plans in ((found.old, old), (found.new, new)):
                assert not price.amount or any(price in each.prices for each in plans.values())
