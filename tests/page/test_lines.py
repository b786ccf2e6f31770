from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import shop
from tests.extract.plans.reading import pro
from tests.page.reading import line, marked, model, texts
from tracker.model.reading import UnreadableError
from tracker.model.text import tidy
from tracker.page.lines import LONGEST_LINE
from tracker.page.marks import ASIDE, CLICKABLE, FORMER, HIDDEN, SELECTED, SPOKEN, STRUCK


def misread(*values, reason):
    return pytest.param(*values, marks=pytest.mark.xfail(strict=True, reason=reason))


def spans(*pieces):
    return "".join(f"<span>{piece}</span>" for piece in pieces)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Up to <b>5</b>\n <i>GB</i>, <a href=/>shared</a>.</p>", ["Up to 5 GB, shared."]),
        ("<div><span>Pro</span><span>For teams</span></div>", ["Pro", "For teams"]),
        ("<p>One<br>Two</p><script>three</script><p>Fo\u200bur\x1b</p>", ["One", "Two", "Four"]),
        ("<p>Was <s>$9</s> now $7</p>", ["Was", "$9", "now $7"]),
        ("<p>From <span hidden>$9</span> <span>$7</span></p>", ["From", "$9", "$7"]),
        ("<p>$<span hidden>9</span><span>7</span></p>", ["$9", "$7"]),
        ("<p><b>120 €</b><b>4 reviews</b></p>", ["120 €", "4 reviews"]),
        ("<p><i class=material-icons>check</i>Backups<sup>1</sup></p>", ["Backups"]),
        ("<p>Backups<sup><a href=#n12>12</a></sup></p><p>$9<sup>[1]</sup></p>", ["Backups", "$9"]),
        ("<table><tr><td>$10<td>99<td>5<td>€</table>", ["$10", "99", "5", "€"]),
        ("<input type=submit value=Buy><input value=typed>", ["Buy"]),
        ("<li><svg class='lucide-dollar-sign'></svg>30 days to pay</li>", ["30 days to pay"]),
        misread("<p>Un<b>limited</b></p>", ["Unlimited"], reason="an element may or may not start a word"),
        misread("<p>$4 per m<sup>2</sup></p>", ["$4 per m²"], reason="a raised digit is taken for a footnote"),
    ],
)
def test_lines_are_as_a_visitor_reads_them(body, expected):
    assert texts(model(body).lines) == expected


@pytest.mark.parametrize(
    ("body", "amount", "currency"),
    [
        (spans("$", "1", "2", "9"), "129", "USD"),
        (spans("$", "1", ",", "2", "9", "9", ".", "5", "0"), "1299.50", "USD"),
        (spans("$1", "299"), "1299", "USD"),
        (spans("1", "2", "9", " zł"), "129", "PLN"),
        (spans("₸", "129"), "129", "KZT"),
        ("<b>€37<sup>90</sup></b>", "37.90", "EUR"),
        ("<i>37</i><i>,</i><i>90</i> €", "37.90", "EUR"),
        ("<p>1.299<sup>90</sup> €</p>", "1299.90", "EUR"),
        ("<p>1 299<sup>90 €</sup></p>", "1299.90", "EUR"),
        ("<p>37€<sup>90</sup></p>", "37.90", "EUR"),
        ("<p>149<small>99</small> <span>Lei</span></p>", "149.99", "RON"),
        ("<div>₾</div><div>19</div><div class=cents>99</div>", "19.99", "GEL"),
        ("<div>Rp</div><div>125.000</div>", "125000", "IDR"),
        ("<div>١٤٩</div><div>ر.س</div>", "149", "SAR"),
        ('<i class="fa fa-inr"></i>499', "499", "INR"),
        ('<svg class="lucide lucide-euro"></svg><b>49</b>', "49", "EUR"),
        ('<span class="material-icons">currency_pound</span><b>49</b>', "49", "GBP"),
        ('<b>490</b> <span class="icon-ruble"></span>', "490", "RUB"),
        ('<img alt="€" src="e.svg">49', "49", "EUR"),
        misread(spans("$", "1", "29"), "129", "USD", reason="two digits set apart are taken for cents"),
    ],
)
def test_plans_and_offers_read_an_amount_in_pieces_alike(body, amount, currency):
    offer = shop.offers(shop.html(f"<div class=price>{body}</div>{shop.BUY}"))["offer"]
    (price,) = pro(f"<div>{body}</div><div>per month</div>").prices
    assert (offer.price, offer.currency) == (price.amount, price.currency) == (Decimal(amount), currency)


def test_a_rate_keeps_the_decimal_places_that_are_set_apart():
    assert texts(model("<p>$0.00<b>25</b></p>").money) == ["$0.0025"]


def test_a_rolling_counter_is_no_amount():
    assert not model("<div>$</div>" + "".join(f"<div>{digit}</div>" for digit in range(10))).money


@pytest.mark.parametrize(
    ("body", "mark"),
    [
        ("<del>A</del><p>B</p>", STRUCK),
        ("<p style='text-decoration: line-through'>A</p><p class=old-price>B</p>", STRUCK),
        ("<p class=priceOld>A</p><p>B</p>", FORMER),
        ("<div hidden><p>A</p></div><p class='hidden md:block'>B</p>", HIDDEN),
        ("<p class=uk-hidden>A</p><p class='overflow-hidden mobile-hide'>B</p>", HIDDEN),
        ("<p style='visibility:hidden'>A</p><p aria-hidden=true>B</p>", HIDDEN),
        ("<p class=sr-only>A</p><p>B</p>", SPOKEN),
        ("<a href=/>A</a><p>B</p>", CLICKABLE),
        ("<label><input type=radio checked>A</label><label><input type=radio>B</label>", SELECTED),
        ("<input id=a type=radio checked><p>B</p><div><label for=a>A</label></div>", SELECTED),
        ("<select><option>B<option selected>A</select>", SELECTED),
        ("<select><option>A<option>B</select>", SELECTED),
        ("<button aria-selected=true>A</button><button aria-selected=false>B</button>", SELECTED),
        ("<p class='tab tab--active'>A</p><p class='inactive not-active active:underline'>B</p>", SELECTED),
        ("<p data-state=on>A</p><div class=active><p>B<p>C<p>D<p>E</div>", SELECTED),
    ],
)
def test_marks(body, mark):
    assert marked(body, mark) == ["A"]


def test_boxes_ignore_wrappers_and_runs_keep_their_elements():
    page = model("<ul id=list><li><div><p>Only <b>$5</b></p></div><li>Two</ul><p>Three</p>")
    first = page.lines[0]
    assert (first.box.element.tag, first.box.bulleted, first.box.parent.element.get("id")) == ("li", True, "list")
    assert texts(page.lines_of(first.box.parent)) == ["Only $5", "Two"]
    assert first.element_at(page.money[first][0].start).tag == "b"
    assert page.text_of(first.elements[1]) == "$5"


def test_what_is_set_aside_can_still_be_read():
    page = model(
        "<nav><a href=/>Home</a></nav><p>Storage<span role=tooltip>then $2 per GB</span></p>"
        "<select><option>Monthly<option>Yearly</select><blockquote>Prices rise in May</blockquote>"
    )
    assert texts(page.lines) == ["Storage", "Monthly"]
    assert [(each.text, each.index) for each in page.asides] == [
        ("Home", 0), ("then $2 per GB", 0), ("Yearly", 1), ("Prices rise in May", 1),
    ]  # fmt: skip
    assert all(each.marks & ASIDE for each in page.asides)
    assert page.money_on(page.asides[1])[0].amount == 2


def test_a_long_paragraph_is_kept_whole_and_parted_between_sentences():
    text = "This sentence goes on for a while. " * 200 + "It costs $5."
    page = model(f"<p>{text}</p>")
    assert " ".join(texts(page.lines)) == text
    assert all(len(each) <= LONGEST_LINE and each.endswith(".") for each in texts(page.lines))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$5", ["Pricing", "Compute", "Small"]),
        ("$9", ["Pricing", "Compute", "Large"]),
        ("Taxes apply", ["Pricing", "Compute"]),
        ("Large", ["Pricing", "Compute"]),
        ("$2", ["Pricing", "Storage"]),
    ],
)
def test_a_heading_holds_to_the_end_of_its_box(text, expected):
    cards = "".join(
        f"<div><p>New<h3>{name}</h3><p>{price}<p>One<p>Two</div>" for name, price in (("Small", "$5"), ("Large", "$9"))
    )
    page = model(
        f"<h1>Pricing</h1><section><div><h2>Compute</h2><p>By the hour</div><div>{cards}</div><p>Taxes apply</section>"
        "<div role=heading aria-level=2>Storage<br>and backups</div><p>$2"
    )
    assert texts(page.headings_over(line(page, text))) == expected


@pytest.mark.parametrize(
    ("lang", "body", "amount"),
    [
        ("en-GB", "£4.185", "4.185"),
        ("en-IE", "€4.185", "4.185"),
        ("en", "1.480 €", "1480"),
        ("de", "1,859 €", "1.859"),
        ("de", "1.480 €", "1480"),
        ("de", "€1,480", "1480"),
        ("de", "1.480 $", "1480"),
        ("de-CH", "CHF 1.859", "1.859"),
        ("tr", "1,299 TL", "1299"),
        ("", "1,859 €", "1859"),
        ("en", "<p>Wir liefern die Ware, und Sie zahlen mit der Karte.</p><p>1,859 €</p>", "1.859"),
    ],
)
def test_the_language_decides_the_decimal_mark(lang, body, amount):
    assert [money.amount for found in model(body, lang).money.values() for money in found] == [Decimal(amount)]


@pytest.mark.parametrize("markup", ["", shop.product(shop.offer("4.185", priceCurrency="GBP"))])
def test_a_shop_may_ask_for_a_fraction_of_a_penny(markup):
    page = shop.html(f"{markup}<p class=price>£4.185</p>{shop.BUY}").replace("<html>", "<html lang=en-GB>")
    assert shop.offers(page)["offer"].price == Decimal("4.185")


def test_a_page_that_is_too_deep_is_refused():
    assert texts(model("<div>" * 550 + "a").lines) == ["a"]
    with pytest.raises(UnreadableError, match="nested"):
        model("<div>" * 700 + "a")


PARTS = (
    "<p>|</p>|<div>|</div>|<b>|</b>|<s>|</s>|<sup>|<br>|<h2>|</h2>|<li>|<nav>|</nav>|<table>|</table>|<tr>|<td>"
    "|<th rowspan=2>|<td colspan=3>|<b hidden>|<select>|<option>|<i class=fa-euro></i>|$|€|1|99|.|,| |Pro|İ|\u200b|zł|٣"
)


@given(st.lists(st.sampled_from(PARTS.split("|")), max_size=40))
def test_any_page_gives_a_sound_model(parts):
    page = model("".join(parts))
    for index, each in enumerate(page.lines):
        assert each.text == tidy(each.text) != ""
        assert (each.index, len(each.lower)) == (index, len(each.text))
        assert all(heading.index < index for heading in page.headings_over(each))
        assert all(0 <= money.start < money.end <= len(each.text) for money in page.money_on(each))
        assert (cell := page.cell_of(each)) is None or each in cell.lines
    for box in page.boxes:
        assert [child.start for child in box.children[1:]] == [child.end for child in box.children[:-1]]
    assert all(each.index < len(page.lines) for each in page.asides)


def test_a_sign_after_its_number_is_not_also_that_of_the_next_block():
    assert texts(model("<p>From 29 €</p><p>499 €</p>").lines) == ["From 29 €", "499 €"]
