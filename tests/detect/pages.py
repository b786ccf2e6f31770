"""Pricing pages in a few characters, and what a comparison of two of them tells."""

from tracker import rules
from tracker.detect.compare import compare
from tracker.model.findings import Sides, Version
from tracker.model.kinds import Policy
from tracker.model.reading import Options, Page

STARTER = ("3 projects", "Kanban boards", "Calendar view", "Email support")
PRO = ("20 projects", "Themes", "Unlimited completions", "Guest accounts", "Webhooks")
BUSINESS = ("Unlimited projects", "Invoices", "Data residency", "Phone support")
TICK, CROSS = "<i class='fa fa-check'></i>", "<i class='fa fa-times'></i>"
ROWS = {
    "Storage": ("5 GB", "100 GB", "1 TB"),
    "Mobile apps": (TICK, TICK, TICK),
    "SSO": (CROSS, TICK, TICK),
    "Time tracking": (CROSS, TICK, TICK),
    "Audit log": (CROSS, CROSS, TICK),
}


def bullets(lines):
    return f"<ul>{''.join(line if line.startswith('<li') else f'<li>{line}</li>' for line in lines)}</ul>"


def card(name, price, lines, more="", under=""):
    return (
        f"<div class=card><h3>{name}</h3><p>{price}</p>{under}{bullets(lines)}{more}<a href=/go>Get started</a></div>"
    )


def page(pro=PRO, price=20, *, starter=STARTER, business=BUSINESS, term="per month", above="", below="", **inside):
    """`more` follows Pro's list, and `under` its price."""
    cards = (
        card("Starter", f"$8 {term}", starter),
        card("Pro", price if isinstance(price, str) else f"${price} {term}", pro, **inside),
        card("Business", f"$50 {term}", business),
    )
    return f"<!doctype html><html lang=en><meta charset=utf-8><h1>Pricing</h1>{above}<div>{''.join(cards)}</div>{below}"


def table(rows=ROWS, head=("", "Starter", "Pro", "Business")):
    body = "".join(
        f"<tr><td>{label}</td>{''.join(f'<td>{c}</td>' for c in cells)}</tr>" for label, cells in rows.items()
    )
    return f"<table><thead><tr>{''.join(f'<th>{name}</th>' for name in head)}</tr></thead><tbody>{body}</tbody></table>"


def without(lines, *gone):
    return tuple(line for line in lines if line not in gone)


def swapped(lines, old, new):
    return tuple(new if line == old else line for line in lines)


def version(html):
    fetched = Page(html.encode())
    reading = rules.read("plans", fetched, Options())
    assert not reading.refusal, reading.refusal
    return Version(reading.content, lambda: fetched)


def plans(html):
    return version(html).snapshot.items


def findings(old, new):
    comparison = compare("plans", Sides.between(version(old), version(new), Policy()))
    assert not comparison.doubt
    return comparison.findings


def told(old, new):
    """Return each finding's sentence, after `held: ` if it waits for the operator."""
    return [f"{'held: ' * bool(found.review)}{found.summary}" for found in findings(old, new)]
