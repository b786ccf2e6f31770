"""The smallest pricing page, for tests of what happens around the readers."""

from html import escape


def pricing_page(pro=12, name="Pro"):
    cards = "".join(
        f"<div class='plan'><h3>{escape(plan)}</h3><p>${price} per month</p>"
        "<ul><li>Custom domains</li><li>Daily backups</li></ul><a href='/signup'>Get started</a></div>"
        for plan, price in (("Starter", 5), (name, pro), ("Business", 90))
    )
    return f"<html lang='en'><title>Pricing</title><main><h1>Pricing</h1><div>{cards}</div></main></html>"
