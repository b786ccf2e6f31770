"""Small pricing pages, and a short way to say what is read from them.

`training/plans.py` also fits the reader to every page that goes through `expect`.
"""

from tracker import rules
from tracker.model.reading import Options, Page

LIST = "<ul><li>Shared boards</li><li>Email support</li></ul>"
TOGGLE = "<div><button>Monthly</button><button>Yearly</button></div>"
REFUSED = "refused"


def card(name, price, rest=LIST, button="Get started"):
    return f'<div class="card"><h3>{name}</h3><div>{price}</div>{rest}<a href="/go">{button}</a></div>'


def row(*cards):
    return f"<div>{''.join(cards)}</div>"


def page(body):
    return Page(f"<!doctype html><meta charset=utf-8><title>Pricing</title><body><h1>Pricing</h1>{body}".encode())


def read(body, **options):
    return rules.read("plans", page(body), Options(**options))


def plans(body, **options):
    result = read(body, **options)
    assert not result.refusal, result.refusal
    return result.items


def cost(plan):
    """Return `free`, or prices such as `8 USD month annually, 10 USD month monthly`."""
    terms = [(p.amount, p.currency, p.per, p.billed, p.role == "promo" and "promo") for p in plan.prices]
    return (
        ", ".join(" ".join(str(part) for part in parts if part) for parts in sorted(terms, key=lambda t: t[0]))
        or plan.pricing
    )


def summary(body, **options):
    return "; ".join(f"{plan.name}: {cost(plan)}" for plan in plans(body, **options).values())


def expect(body, expected):
    assert (REFUSED if read(body).refusal else summary(body)) == expected


def expect_pro(price, expected, rest=LIST, above=""):
    expect(above + row(card("Free", "$0"), card("Pro", price, rest)), f"Free: free; Pro: {expected}")


def pro(price, rest=LIST, above="", **options):
    """Return the plan of a card with this price, which stands beside a free one."""
    return plans(above + row(card("Free", "$0"), card("Pro", price, rest)), **options)["pro"]
