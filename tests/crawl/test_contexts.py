"""Another region, currency, tax or billing side is no news, and hides none."""

import pytest

from tests.command import rows, tracker
from tests.fetch.wayback import WaybackServer
from tests.market import events, in_turn
from tests.web import Reply

UP = "price_increased"
USUAL = (10, 30, 100)


def page(prices=USUAL, *, lang="en", money="${}", above="", below="", free=False, pro=""):
    plans = [("Hobby", 0)] * free + list(zip(("Starter", "Pro", "Business"), prices, strict=True))
    cards = "".join(
        f"<div class=card><h3>{name}</h3><p><b>{money.format(amount)}</b> per month</p>{pro * (name == 'Pro')}"
        f"<ul><li>{name} reports</li><li>Email support</li></ul><a href=/join>Get started</a></div>"
        for name, amount in plans
    )
    body = f"<h1>Pricing</h1>{above}<section>{cards}</section>{below}"
    return f"<!doctype html><html lang={lang}><title>Pricing</title><body>{body}</body></html>"


def at(path, body):
    def redirect(handler):
        handler.server.pages[path] = body
        return Reply(status=302, headers={"Location": path})

    return redirect


def unfinished(body):
    """Send a page with no length, and hang up."""

    def send(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n" + body.encode())

    return send


def radios(yearly):
    sides = (("m", "Monthly", not yearly), ("y", "Yearly", yearly))
    return "".join(
        f"<input type=radio id={id} {'checked' * on}><label for={id}>{text}</label>" for id, text, on in sides
    )


def menu(yearly):
    return f"<select><option>Pay monthly</option><option {'selected' * yearly}>Pay yearly (save 20%)</option></select>"


def buttons(yearly, words=("Monthly", "Annual")):
    looks = ["px-4 bg-white shadow", "px-4 text-gray-500"][:: -1 if yearly else 1]
    return "<div>" + "".join(f"<button class='{a}'>{b}</button>" for a, b in zip(looks, words, strict=True)) + "</div>"


def switch(yearly):
    return f"<div><label><input type=checkbox {'checked' * yearly}> Annual billing</label></div>"


def picker(code):
    options = "".join(f"<option {'selected' * (each == code)}>{each}</option>" for each in ("USD", "AUD", "CAD"))
    return f"<select>{options}</select>"


def toggled(toggle):
    return 0.8, lambda prices: page(prices, above=toggle(False)), lambda prices: page(prices, above=toggle(True))


def taxed(without, within):
    return 1.2, lambda prices: page(prices, below=f"<p>{without}"), lambda prices: page(prices, below=f"<p>{within}")


# What the other context makes of a price, and the page in each context.
CONTEXTS = {
    "a redirect to a region": (1.5, page, lambda prices: at("/en-au/pricing", page(prices, lang="en-AU"))),
    "a region in the query": (1.5, page, lambda prices: at("/plans?country=CA", page(prices))),
    "a currency picker": (1.5, lambda p: page(p, above=picker("USD")), lambda p: page(p, above=picker("AUD"))),
    "a picker in the menu": (1.5, page, lambda prices: page(prices, above="<nav><button>CAD</button></nav>")),
    "a note on the currency": (1.5, page, lambda prices: page(prices, below="<p>All prices are in NZD.")),
    "euros and one more plan": (0.9, page, lambda prices: page(prices, money="{} €", free=True)),
    "radio buttons": toggled(radios),
    "a menu": toggled(menu),
    "utility classes": toggled(buttons),
    "utility classes in German": toggled(lambda yearly: buttons(yearly, ("Monatlich", "Jährlich"))),
    "a lone switch": toggled(switch),
    "VAT": taxed("Prices excl. VAT", "Prices incl. 20% VAT"),
    "VAT in the footer": taxed("<footer>Plus applicable taxes</footer>", "<footer>Taxes included</footer>"),
    "VAT at no stated rate": taxed("VAT not included.", "All prices include VAT."),
    "VAT in German": taxed("Alle Preise zzgl. gesetzl. MwSt.", "Alle Preise inkl. 20 % MwSt."),
    "VAT in French": taxed("Prix HT", "Prix TTC"),
}
contexts = pytest.mark.parametrize(("factor", "usual", "other"), CONTEXTS.values(), ids=CONTEXTS)


def times(factor, prices=USUAL):
    return [round(price * factor) for price in prices]


def told(market):
    """Return every change, none of which may be on the desk."""
    assert rows("review") == []
    market.check()
    return [entry[:4] for entry in market.story()]


@contexts
def test_another_context_is_no_news_and_a_rise_behind_it_is_told(market, factor, usual, other):
    market.crawl(usual(USUAL), other(times(factor)), other(times(factor)))
    assert told(market) == []
    market.crawl(usual((10, 35, 100)), other(times(factor, (10, 35, 100))), usual((10, 35, 100)))
    assert [entry for entry in told(market) if entry[1] != "pending"] == [(UP, "confirmed", "30", "35")]


@contexts
def test_a_rise_within_the_other_context_is_told(market, factor, usual, other):
    risen = times(factor, (10, 40, 100))
    market.crawl(usual(USUAL), other(times(factor)), other(risen), other(risen))
    assert told(market) == [(UP, "confirmed", str(times(factor)[1]), str(risen[1]))]


def test_fetches_that_disagree_in_context_are_no_price_test(market):
    def flipping(prices):
        return in_turn(page(times(1.5), above=picker("AUD")), page(prices, above=picker("USD")))

    market.crawl(page(above=picker("USD")), flipping(USUAL), flipping((10, 35, 100)), flipping((10, 35, 100)))
    assert told(market) == [(UP, "confirmed", "30", "35")]


def test_the_operator_is_told_and_a_context_that_lasts_is_the_baseline(market):
    abroad = at("/uk/pricing", page(times(1.5)))
    assert "for another region (uk, not default)" in market.crawl(page(), abroad)[0]["reason"]
    assert "another region" in tracker("status", now=market.time(1), status=None).stdout
    market.runs += 28
    assert "reason" not in market.crawl(abroad)[0]
    assert [event["code"] for event in events("noted")] == ["context_switched", "context_adopted"]
    market.crawl(*[page((10, 35, 100))] * 3)
    assert told(market) == [(UP, "confirmed", "30", "35")]


UNMARKED = "<div><button>Monthly</button><button>Yearly, save 20%</button></div>"
ONE_LINE = "<p>Monthly | Yearly (2 months free)</p>"
UNSURE = {
    "a toggle that marks no side": (page(times(0.8), above=UNMARKED), page(above=UNMARKED), "toggle"),
    "both sides on one line": (page(times(0.8), above=ONE_LINE), page(above=ONE_LINE), "toggle"),
    "only the declared country": (page(), page(times(1.5), lang="en-AU"), "locale"),
    "a rise with the tax": (page(below="<p>Excl. VAT"), page((12, 42, 120), below="<p>Incl. 20% VAT"), "tax"),
    "a rise with the side": (page(above=menu(False)), page((8, 28, 80), above=menu(True)), "billing side"),
}


@pytest.mark.parametrize(("old", "new", "reason"), UNSURE.values(), ids=UNSURE)
def test_what_the_context_may_have_caused_is_held_and_lapses(market, old, new, reason):
    market.crawl(old, new, new)
    held = rows("review")
    assert len(held) == len(market.changes()) > 0
    assert all(reason in change["review"] for change in held)
    market.crawl(old)
    assert {status for _, status, _, _ in told(market)} == {"reverted"}


def test_a_rise_that_came_with_the_tax_is_told_once_the_page_leaves_it_out_again(market):
    net = [page(prices, below="<p>Excl. VAT") for prices in (USUAL, (10, 40, 100))]
    market.crawl(net[0], page((12, 48, 120), below="<p>Incl. 20% VAT"), net[1], net[1])
    assert told(market) == [(UP, "reverted", "30", "48"), (UP, "confirmed", "30", "40")]


def test_a_rise_under_a_toggle_that_marks_no_side_is_told(market):
    market.crawl(page(above=UNMARKED), *[page((10, 35, 100), above=UNMARKED)] * 2)
    assert told(market) == [(UP, "confirmed", "30", "35")]


def test_captures_from_another_region_are_no_news(market, monkeypatch):
    url = market.web.url("/pricing")
    abroad = url.replace("/pricing", "/en-au/pricing")
    with WaybackServer() as wayback:
        moved = Reply(status=302, headers={"Location": f"/web/20240701000000id_/{abroad}"})
        wayback.captures[url] = {"20240101000000": page(), "20240701000000": moved}
        wayback.captures[url] |= {f"2025{month}01000000": page((10, 35, 100)) for month in ("01", "07")}
        wayback.captures[abroad] = {"20240701000000": page(times(1.5), lang="en-AU")}
        monkeypatch.setenv("TRACKER_WAYBACK_URL", wayback.origin)
        market.web.pages["/pricing"] = page()
        tracker("backfill", "--since", "2024-01-01", now=market.time(0))
    assert [entry[:4] for entry in market.story()] == [(UP, "confirmed", "30", "35")]


@pytest.mark.parametrize("zero", ["0", "0.00"])
def test_a_zero_on_the_dearest_plan_is_a_placeholder(market, zero):
    market.crawl(page(), *[page((10, 35, zero))] * 2, *[page((10, 35, 120))] * 2)
    assert told(market) == [(UP, "confirmed", "30", "35"), (UP, "confirmed", "100", "120")]


def test_a_page_that_stops_within_a_price_cuts_nothing(market):
    cut = unfinished(page().partition("00</b>")[0])
    market.crawl(page(), cut, cut)
    assert told(market) == []


def test_the_cheapest_plan_may_become_free(market):
    market.crawl(page(), *[page((0, 30, 100))] * 2)
    assert told(market) == [("price_decreased", "confirmed", "10", "0")]


@pytest.mark.parametrize(
    "stop", ["<div class=card><h3>Business", "0</b> per month</p><ul><li>Business", "<li>Business"]
)
def test_a_page_that_stops_early_shows_only_the_prices_that_it_has(market, stop):
    def cut(prices):
        return unfinished(page(prices).partition(stop)[0])

    assert market.crawl(page(), cut(USUAL), cut(USUAL))[0]["outcome"] == "doubted"
    market.crawl(cut((10, 35, 100)), cut((10, 35, 100)), page((10, 35, 100)))
    assert told(market) == [(UP, "confirmed", "30", "35")]


@pytest.mark.parametrize("hiding", ["<style>.x{display:none}</style>", "<style>.card .x{visibility:hidden}</style>"])
def test_a_price_that_the_page_hides_is_no_price(market, hiding):
    def with_hidden(amount, prices=USUAL):
        return page(prices, above=hiding, pro=f"<p class=x><b>${amount}</b> per month</p>")

    market.crawl(with_hidden(40), with_hidden(50), with_hidden(50))
    assert told(market) == []
    market.crawl(*[with_hidden(50, (10, 35, 100))] * 2)
    assert told(market) == [(UP, "confirmed", "30", "35")]


def test_a_card_that_is_hidden_alone_is_never_news(market):
    def with_legacy(amount):
        card = f"<div class=x><h3>Legacy</h3><p><b>${amount}</b> per month</p><a href=/join>Get started</a></div>"
        return page(above="<style>.x{display:none}</style>").replace("</section>", f"{card}</section>")

    market.crawl(with_legacy(40), with_legacy(50), with_legacy(50))
    assert "confirmed" not in [change["status"] for change in market.changes()]


COURTS = "Disputes will be settled in the courts of {}."
ARBITRATION = "You agree to binding arbitration, and waive your right to a class action."


def terms(*clauses, lang="en"):
    usual = ("These terms are an agreement that governs your use of the service.", "You may cancel at any time.")
    text = "".join(f"<p>{clause}</p>" for clause in (*usual, *clauses))
    return f"<html lang={lang}><title>Terms</title><body><h1>Terms of Service</h1>{text}</body></html>"


GERMAN = (
    "<html><body><h1>Nutzungsbedingungen</h1><p>Diese Bedingungen gelten für die Nutzung der Dienste, die wir für Sie "
    "erbringen.</p><p>Sie können den Vertrag ohne Angabe von Gründen mit einer Frist kündigen.</body></html>"
)
HOME = terms(COURTS.format("Delaware"))


@pytest.mark.parametrize(
    "other", [at("/uk/terms", terms(COURTS.format("England"))), GERMAN, unfinished(HOME.partition("<p>Disputes")[0])]
)
def test_other_terms_are_no_news_and_hide_none(market, other):
    market.watch("terms")
    market.crawl(HOME, other, other, HOME)
    assert told(market) == []
    market.crawl(other, *[terms(ARBITRATION)] * 2)
    assert [(change["severity"], change["status"]) for change in market.changes()] == [("critical", "confirmed")]


def test_an_edit_of_the_other_terms_is_told(market):
    market.watch("terms")
    market.crawl(HOME, at("/uk/terms", terms(COURTS.format("England"))), *[at("/uk/terms", terms(ARBITRATION))] * 2)
    assert [(c["status"], market.run_at(c["before"]["time"])) for c in market.changes()] == [("confirmed", 1)]


def kettle(price, note):
    offer = f"<p class=price>£{price}</p><p>{note}</p><button>Add to cart</button>"
    return f"<html lang=en-GB><title>Copper Kettle</title><body><h1>Copper Kettle</h1>{offer}</body></html>"


def test_tax_on_a_product_is_no_rise_and_hides_none(market):
    market.watch("offers")
    market.crawl(kettle("50.00", "excl. VAT"), *[kettle("60.00", "incl. 20% VAT")] * 2)
    assert told(market) == []
    market.crawl(*[kettle("66.00", "incl. 20% VAT")] * 2)
    assert told(market) == [(UP, "confirmed", "60", "66")]


def test_a_tab_that_flips_and_returns_publishes_nothing_and_hides_no_rise(market):
    def tabbed(chosen, prices):
        tabs = (f"<button class='{'active' * (name == chosen)}'>{name}</button>" for name in ("Cloud", "On site"))
        return page(prices, above=f"<div>{''.join(tabs)}</div>")

    usual, other = tabbed("Cloud", USUAL), tabbed("On site", (15, 45, 160))
    market.crawl(usual, other, other)
    assert len(rows("review")) == 3
    market.crawl(usual, *[tabbed("Cloud", (10, 35, 100))] * 2)
    assert [told[:4] for told in market.story() if told[1] == "confirmed"] == [(UP, "confirmed", "30", "35")]
    market.check()
