"""Readings as people see them in a terminal."""

from collections.abc import Callable
from typing import Any

import msgspec

from tracker.cli.console import say, table
from tracker.model.items import Document, Items, Offer, Plan, Record, doubts_of
from tracker.model.kinds import KindName
from tracker.model.money import format_amount, format_price
from tracker.model.rates import Rate, format_rate

MOST_ROWS = 200
UNPRICED = {"free": "free", "contact": "contact sales", "usage": "by usage"}


def plan_rows(key: str, plan: Plan) -> list[list[str]]:
    prices = "; ".join(format_price(price) + (" (promotion)" if price.role == "promo" else "") for price in plan.prices)
    price = UNPRICED.get(plan.pricing) or ("from " * plan.starts_at + "per seat: " * plan.per_seat + prices)
    name = f"{plan.name} ({plan.group})" if plan.group else plan.name
    return [[name, plan.tier or "", str(len(plan.features)), str(len(plan.limits)), price]]


def clause_rows(key: str, document: Document) -> list[list[str]]:
    return [[clause.heading[:40], clause.text[:100]] for clause in document.clauses]


def offer_rows(key: str, offer: Offer) -> list[list[str]]:
    price = "" if offer.price is None else format_amount(offer.price, offer.currency)
    return [[price, (offer.availability or "").replace("_", " "), offer.sku or "", offer.title]]


def record_rows(key: str, record: Record) -> list[list[str]]:
    return [[key, msgspec.json.encode(record).decode()]]


TABLES: dict[KindName, tuple[list[str], Callable[[str, Any], list[list[str]]]]] = {
    "plans": (["Plan", "Tier", "Features", "Limits", "Price"], plan_rows),
    "terms": (["Heading", "Text"], clause_rows),
    "offers": (["Price", "Stock", "SKU", "Title"], offer_rows),
    "records": (["Key", "Record"], record_rows),
}


def show_items(kind: KindName, items: Items, rates: dict[str, Rate]) -> None:
    header, rows_of = TABLES[kind]
    if items or not rates:
        show_rows(header, [row for key, item in items.items() for row in rows_of(key, item)])
    for doubt in doubts_of(items):
        say(f"Check {doubt}.")
    if items and rates:
        say()
    if rates:
        show_rows(["Rate", "Kind", "Price"], [[rate.name, rate.kind, format_rate(rate)] for rate in rates.values()])


def show_rows(header: list[str], rows: list[list[str]]) -> None:
    rest = [[*[""] * (len(header) - 1), f"and {len(rows) - MOST_ROWS:,} more"]] if len(rows) > MOST_ROWS else []
    table(header, rows[:MOST_ROWS] + rest)
