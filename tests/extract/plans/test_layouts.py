import pytest

from tests.extract.plans.reading import LIST, TOGGLE, card, expect, plans, row
from tracker import rules
from tracker.model.reading import Options, Page

PLANS = (("Sprout", "$9"), ("Sapling", "$19"), ("Oak", "$49"))
TREES = "Sprout: 9 USD month; Sapling: 19 USD month; Oak: 49 USD month"
CARDS = row(card("Starter", "$9/mo"), card("Pro", "$19/mo"))
TWO = "Starter: 9 USD month; Pro: 19 USD month"

# One card of each way of building them. The names are no usual ones, so only the structure can tell.
TEMPLATES = {
    "bootstrap": "<div class=col><div class=card><div class=card-header><h4>{name}</h4></div><div class=card-body>"
    "<h1>{price}<small>/mo</small></h1>{list}<button>Sign up</button></div></div></div>",
    "utility classes, no headings": "<div class='p-8 border'><p class='text-lg font-bold'>{name}</p>"
    "<p class=text-sm>All you need.</p>"
    "<div class=flex><span class=text-4xl>{price}</span><span>/month</span></div><a>Buy plan</a>{list}</div>",
    "price first": "<div><div>{price}<span>/mo</span></div><h3>{name}</h3><p>Good to grow with.</p>{list}</div>",
    "price last": "<article><header><h2>{name}</h2></header>{list}<footer><b>{price}</b> a month <a>Order</a>"
    "</footer></article>",
    "all one list": "<ul><li class=header>{name}</li><li class=grey>{price} / month</li><li>Email</li><li>Chat</li>"
    "<li><a>Sign up</a></li></ul>",
    "list items": "<li><h3>{name}</h3><p>{price}/mo</p>{list}</li>",
    "whole card a link": "<a href=/go><div><h3>{name}</h3><p>{price}/mo</p>{list}</div></a>",
    "headings side by side": "<h2>{name}</h2><p>{price} per month</p>{list}",
    "price in the heading": "<h2>{name} – {price}/month</h2>{list}",
    "price in brackets": "<h3>{name} ({price}/mo)</h3>{list}",
    "badge above": "<div><span>Most popular</span><h3>{name}</h3><p>{price}/mo</p>{list}</div>",
    "badge in the heading": "<div><h3>{name}<span class=badge>Staff pick</span></h3><p>{price}/mo</p>{list}</div>",
    "tagline in the heading": "<div><h3>{name}<small>For small gardens</small></h3><p>{price}/mo</p>{list}</div>",
    "eyebrow": "<div><h6>For small teams</h6><h3>{name}</h3><p>{price}/mo</p>{list}</div>",
    "brand on every card": "<div><h4>Acme Garden</h4><h4>{name}</h4><p>{price}/mo</p>{list}</div>",
    "subtitle as a heading": "<div><h3>{name}</h3><h4>Growing teams</h4><p>{price}/mo</p>{list}</div>",
    "emoji": "<div><div>🌱</div><h3>✨ {name}</h3><p>{price}/mo</p>{list}</div>",
    "a copy for each screen": "<div><div class=wide><h3>{name}</h3><p>{price}/mo</p>{list}</div>"
    "<div class=narrow><h3>{name}</h3><p>{price}/mo</p>{list}</div></div>",
    "name as a picture": "<div><h3><img alt='{name}' src=a.png></h3><p>{price}/mo</p>{list}<a>Buy</a></div>",
    "list before the price": "<div><h3>{name}</h3><ul><li>Team chat</li><li>Basic reports</li></ul>"
    "<p>{price}/mo</p></div>",
    "with add-ons inside": "<div><h3>{name}</h3><p>{price}/mo</p>{list}<div><div><b>Backups</b><p>+$2/mo</p></div>"
    "<div><b>Phone line</b><p>$3/mo</p></div></div></div>",
}


@pytest.mark.parametrize("layout", TEMPLATES)
def test_cards(layout):
    expect(row(*(TEMPLATES[layout].format(name=name, price=price, list=LIST) for name, price in PLANS)), TREES)


@pytest.mark.parametrize(
    "template",
    [
        "<div><div><div>{}</div></div><div><div>{}</div><div>per month</div></div></div>",
        "<div><span>{}</span><span>{}</span><span>/mo</span></div>",
        "<label><input type=radio><span>{}</span><span>{}/mo</span></label>",
        "<li><strong>{}</strong>: {} per month</li>",
        "<dt>{}</dt><dd>{} per month</dd>",
        "<p><strong>{}</strong><br>{} per month<br>Email support</p>",
        "<x-plan><x-name>{}</x-name><x-cost>{}/mo</x-cost></x-plan>",
    ],
)
def test_usual_names_need_no_more_than_a_price(template):
    expect(row(template.format("Starter", "$9"), template.format("Pro", "$19")), TWO)


def cells(tag, *texts):
    return "".join(f"<{tag}>{text}</{tag}>" for text in texts)


def table(*rows):
    return f"<table>{''.join('<tr>' + cells('td', *each) + '</tr>' for each in rows)}</table>"


def grid(*rows):
    return f"<div>{''.join('<div>' + cells('div', *each) + '</div>' for each in rows)}</div>"


def flat(*rows):
    return f"<div>{''.join(cells('div', *each) for each in rows)}</div>"


TICK, CROSS = "<i class='fa fa-check'></i>", "<svg><path d='M6 18L18 6M6 6l12 12'/></svg>"
ROWS = (
    ("Projects", "3", "Unlimited"),
    ("Audit log", CROSS, TICK),
    ("API", "✓", "Yes"),
    ("SSO", "—", "<img alt=Included>"),
)


@pytest.mark.parametrize("build", [table, grid, flat])
@pytest.mark.parametrize(
    "head",
    [
        [("", "Starter", "Pro"), ("Price", "$9/mo", "$19/mo")],
        [("Plan", "Starter", "Pro"), ("Price per month", "$9", "$19")],
        [("", "Starter", "Pro"), ("", "$9/mo", "$19/mo")],
        [("Features", "<h3>Starter</h3><p>$9/mo</p>", "<h3>Pro</h3><p>$19/mo</p>")],
    ],
)
def test_comparison_tables(build, head):
    page = build(*head, *ROWS, ("Extra seat", "$4/mo", "$3/mo"))
    expect(page, TWO)
    assert [plan.features for plan in plans(page).values()] == [
        ("API", "Projects: 3"),
        ("API", "Audit log", "Projects: Unlimited", "SSO"),
    ]


@pytest.mark.parametrize("build", [table, grid, flat])
@pytest.mark.parametrize("names", [("Starter", "Pro", "Team"), ("Sprout", "Sapling", "Oak")])
def test_grids_written_row_by_row(build, names):
    page = build([f"<h3>{name}</h3>" for name in names], [f"{price}/mo" for _, price in PLANS], [LIST] * 3)
    expect(page, "; ".join(f"{name}: {price[1:]} USD month" for name, (_, price) in zip(names, PLANS, strict=True)))
    assert {plan.features for plan in plans(page).values()} == {("Email support", "Shared boards")}


def test_a_table_with_a_row_for_each_term_at_its_foot():
    page = table(("", "Starter", "Pro"), *ROWS, ("Monthly", "$9", "$19"), ("Yearly", "$90", "$190"))
    expect(page, "Starter: 9 USD month monthly, 90 USD year annually; Pro: 19 USD month monthly, 190 USD year annually")


def test_a_table_with_a_row_for_each_plan_is_read_by_its_column_heads():
    page = table(
        ("Plan", "Storage", "Setup fee", "Monthly price"),
        ("Starter", "5 GB", "$50", "$9"),
        ("Pro", "1 TB", "$0", "$19"),
    )
    expect(page, TWO)
    assert "Storage: 5 GB" in plans(page)["starter"].features


def test_a_table_gives_features_to_cards_that_list_none():
    page = row(card("Starter", "$9/mo", ""), card("Pro", "$19/mo", "")) + table(("", "Starter", "Pro"), *ROWS)
    assert plans(page)["starter"].features == ("API", "Projects: 3")


def test_plans_named_by_their_term():
    page = row(card("Monthly", "$5"), card("Yearly", "$50"), card("Lifetime", "$120"))
    expect(page, "Monthly: 5 USD month monthly; Yearly: 50 USD year annually; Lifetime: 120 USD once")


def test_plans_named_by_their_size():
    expect(
        row(card("1 Site", "$49/year"), card("5 Sites", "$99/year")),
        "1 Site: 49 USD year annually; 5 Sites: 99 USD year annually",
    )


def test_the_tabs_of_a_toggle_are_one_set_of_plans():
    page = (
        TOGGLE
        + row(card("Starter", "$10/mo"), card("Pro", "$20/mo"))
        + row(card("Starter", "$8/mo"), card("Pro", "$16/mo"))
    )
    expect(
        page, "Starter: 8 USD month annually, 10 USD month monthly; Pro: 16 USD month annually, 20 USD month monthly"
    )


@pytest.mark.parametrize(
    "section",
    [
        "<section><h2>{0}</h2>{1}</section>",
        "<div data-w-tab='{0}'>{1}</div>",
        "<button id='to-{0}'>{0}</button><div role=tabpanel aria-labelledby='to-{0}'>{1}</div>",
    ],
)
def test_names_that_repeat_under_products_are_kept_apart_in_any_order(section):
    mail = section.format("Mail", CARDS)
    chat = section.format("Chat", row(card("Starter", "$12/mo"), card("Pro", "$30/mo"), card("Max", "$90/mo")))
    assert list(plans(mail + chat)) == ["mail / starter", "mail / pro", "chat / starter", "chat / pro", "max"]
    costs = ("Starter: 9", "Pro: 19", "Starter: 12", "Pro: 30", "Max: 90")
    expect(mail + chat, "; ".join(f"{cost} USD month" for cost in costs))
    assert plans(mail + chat) == plans(chat + mail)


@pytest.mark.parametrize(
    "banner",
    [
        "<div><h3>Enterprise</h3><p>For large companies with special needs.</p><a>Contact sales</a></div>",
        "<section><div><h2>Enterprise</h2><p>Custom pricing</p></div>" + LIST + "</section>",
    ],
)
def test_a_banner_under_the_cards_is_a_plan(banner):
    expect(f"<section>{CARDS}</section>{banner}", f"{TWO}; Enterprise: contact")


@pytest.mark.parametrize(
    "other",
    [
        "<h2>Add-ons</h2>" + row(card("Backups", "$5/mo"), card("Premium support", "$99/mo")),
        "<h2>Acme vs. the rest</h2>" + table(("", "Acme", "Globex", "Initech"), ("Price", "$9/mo", "$49/mo", "$99/mo")),
        "<h2>Customers</h2><div><div><h4>Dana Lee</h4><p>We saved $4,000 a month.</p></div><div><h4>Sam Roe</h4>"
        "<p>Worth $500.</p></div></div>",
        "<h2>FAQ</h2><div><h3>What does Pro cost?</h3><p>It is $25/mo.</p><h3>Refunds</h3><p>Contact us.</p></div>",
        "<div><h3>Globex Loyalty</h3><p>$45/mo</p></div>",
        "<div><h3>Need more?</h3><p>We can help.</p><a>Contact us</a></div>",
        "<div><h2>Estimate your bill</h2><div><b>Total</b><p>$340/mo</p></div></div>",
        "<div><div><h4>Company</h4><a>About</a><a>Contact us</a></div><div><h4>Community</h4><a>Forum</a><a>Blog</a>"
        "</div></div>",
        "<div><div><h4>Free</h4><p>Cancel at any time.</p></div><div><h4>Secure</h4><p>Kept safe.</p></div></div>",
    ],
)
@pytest.mark.parametrize("order", ["{0}{1}", "{1}<h2>Plans</h2>{0}"])
def test_money_elsewhere_is_no_plan(other, order):
    expect(order.format(f"<section>{CARDS}</section>", f"<section>{other}</section>"), TWO)


def test_names_that_differ_little_or_have_no_latin_letters_keep_their_own_keys():
    page = row(card("Pro", "$9/mo"), card("Pro+", "$19/mo"), card("基本", "$29/mo"), card("上級", "$39/mo"))
    expect(page, "Pro: 9 USD month; Pro+: 19 USD month; 基本: 29 USD month; 上級: 39 USD month")


@pytest.mark.parametrize(
    "name",
    [
        "Start",
        "Go",
        "Pay as you grow",
        "Get Going",
        "Team 10",
        "For Teams",
        "Done For You",
        "Plan B",
        "Pro (Annual)",
        "Pro Annual",
        "Editor",
        "Early Bird",
        "New Business",
        "Annual Subscription",
        "Gold & Elite Plans",
    ],
)
def test_a_title_in_the_place_of_a_name_is_a_name(name):
    page = row(card("Basic", "$5/mo"), card(name, "$9/mo"), card("Max", "$19/mo"))
    expect(page, f"Basic: 5 USD month; {name}: 9 USD month; Max: 19 USD month")


def test_tiers_can_be_extended():
    page = row(card("Hobby", "$5/mo"), card("Business Plus", "$50/mo"), card("Oak", "$90/mo"))
    assert [plan.tier for plan in plans(page).values()] == ["starter", "business", None]
    assert plans(page, tiers={"enterprise": ("Oak",)})["oak"].tier == "enterprise"


GRID = "<table><tr><th><th>Free<th>Pro<tr><td>Price<td>$0/mo<td>$25/mo<tr><td>Storage<td>1 GB<td>9 GB</table>"


def test_the_pages_own_title_sets_no_plans_aside():
    rates = "".join(f"<p>Zone {n}: $0.0{n} per GB</p>" for n in range(1, 9))
    html = f"<h1>Pricing FAQ</h1><h2>Plans</h2>{GRID}<h2>Traffic</h2>{rates}"
    assert list(rules.read("plans", Page(html.encode()), Options()).items) == ["free", "pro"]


def test_sections_that_hold_tables_are_no_cards():
    kinds = "".join(f"<tr><td>{kind}<td>${n}.00<td>Any {kind} job" for n, kind in enumerate(("Oak", "Elm", "Ash"), 1))
    calls = f"<p>Each call has a kind.</p><table><tr><th>Endpoint<th>Cost per call<th>Covers{kinds}</table>"
    rows = "".join(f"<tr><td>{kind} calls<td>10/mo<td>500/mo" for kind in ("Oak", "Elm", "Ash"))
    body = f"<h2>Call tiers</h2>{calls}<h2>Subscription plans</h2>{GRID.replace('</table>', rows)}</table>"
    expect(body, "Free: free; Pro: 25 USD month")
