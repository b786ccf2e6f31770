"""Small pages of rates."""

from tracker import rules
from tracker.model.rates import format_rate
from tracker.model.reading import Options, Page

TOKENS = ("Model|Input per 1M tokens|Output per 1M tokens", "nova|$2|$8", "nova mini|$0.15|$0.60", "vega|$1|$3")


def table(*rows, head="th", by="|"):
    """The first row's cells are `head`s."""
    cells = (
        "".join(f"<{tag}>{cell}</{tag}>" for cell in row.split(by))
        for row, tag in zip(rows, [head, *["td"] * len(rows)], strict=False)
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def cards(*bullets, names=("Free", "Pro", "Team")):
    """The bullets are Pro's."""
    plans = zip(names, (0, 20, 60, 90), strict=False)
    return "<section>{}</section>".format(
        "".join(
            f"<div><h3>{name}</h3><p><b>${price}</b> per month</p><ul><li>Email support<li>{price + 1} projects</li>"
            + "".join(f"<li>{bullet}</li>" for bullet in bullets if name == "Pro")
            + "</ul><a href=/join>Get started</a></div>"
            for name, price in plans
        )
    )


def page(html):
    return Page(html.encode("utf-8-sig"))


def read(html):
    return rules.read("plans", page(html), Options())


def said(html):
    return [f"{rate.name}: {format_rate(rate)}" for rate in read(html).rates.values()]
