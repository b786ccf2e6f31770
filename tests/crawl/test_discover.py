import pytest
from click.testing import CliRunner

from tests.command import rows, tracker
from tests.extract.plans.reading import card, row
from tests.fetch.pages import document, pricing
from tracker.cli import main
from tracker.config.load import load
from tracker.crawl.discover import DOCUMENTS, PRICING, best, links_in, tree, vendor_name
from tracker.model.reading import Page

SETTINGS = "# Ours.\ncrawl: {allow_private: true, delay: 0}\nvendors:\n  - name: Old  # keep\n    pricing: https://old.example/\n"
FOOTER = "<footer><a href=/legal/tos>Terms of Service</a> <a href=/legal/privacy>Privacy</a></footer>"


@pytest.fixture
def acme(web, folder):
    (folder / "vendors.yaml").write_text(SETTINGS, "utf-8")
    web.pages |= {
        "/": "<meta property=og:site_name content=Acme><a href='/buy?utm_source=nav'>Plans &amp; pricing</a>",
        "/buy": pricing(12, FOOTER),
        "/legal/tos": document("Terms of Service"),
        "/legal/privacy": document("Privacy Policy"),
    }
    return web


def sources(folder):
    return [(source.kind, source.url, source.name) for source in load(folder).vendors[-1].sources]


def test_a_home_page_leads_to_pricing_and_terms_that_then_crawl(acme, folder):
    output = tracker("add", acme.origin, "--category", "Tools").stdout
    assert "$12 a month" in output and "Added 3 sources of Acme" in output
    assert (folder / "vendors.yaml").read_text("utf-8").startswith(SETTINGS)
    assert sources(folder) == [
        ("plans", acme.url("/buy"), ""),
        ("terms", acme.url("/legal/tos"), "Terms"),
        ("terms", acme.url("/legal/privacy"), "Privacy"),
    ]
    assert load(folder).vendors[-1].category == "Tools"
    assert [row["outcome"] for row in rows("crawl", "acme")] == ["read"] * 3


def test_adding_again_adds_only_what_is_missing(acme, folder):
    terms = acme.pages.pop("/legal/tos")
    assert "Could not use" in tracker("add", acme.url("/buy"), "--name", "Żółw").stderr
    acme.pages["/legal/tos"] = terms
    assert [row["new"] for row in rows("add", acme.origin)] == [False, True, False]
    assert "already" in tracker("add", acme.origin).stdout
    assert [(vendor.name, len(vendor.sources)) for vendor in load(folder).vendors] == [("Old", 1), ("Żółw", 3)]


def test_options_are_saved_with_the_page_that_they_were_tried_on(acme, folder):
    tracker("add", acme.url("/buy"), "--select", "main", "--currency", "cad")
    options = [(source.options.select, source.options.currency) for source in load(folder).vendors[-1].sources]
    assert options == [("main", "CAD"), (None, None), (None, None)]


@pytest.mark.parametrize("path", ["/", "/pricing"])
def test_plans_are_found_without_a_link(acme, folder, path):
    acme.pages |= {"/": "<div id=app></div>", path: pricing(12)}
    tracker("add", acme.url("/"))
    assert sources(folder) == [("plans", acme.url(path), "")]


def test_a_terms_url_adds_that_page_alone(acme, folder):
    tracker("add", acme.url("/legal/tos"))
    assert sources(folder) == [("terms", acme.url("/legal/tos"), "")]


@pytest.mark.parametrize(
    ("pages", "arguments", "status", "words"),
    [
        ({}, ["--dry-run"], 0, "Would add 3 sources"),
        ({}, ["--currency", "dollars"], 2, "--currency"),
        ({"/buy": "<h1>Talk to sales</h1>"}, [], 1, "nothing was added"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, [], 1, "does not allow"),
    ],
)
def test_nothing_is_written(acme, folder, pages, arguments, status, words):
    acme.pages |= pages
    assert words in tracker("add", acme.origin, *arguments, status=status).output
    assert (folder / "vendors.yaml").read_text("utf-8") == SETTINGS


@pytest.mark.parametrize(
    ("html", "words", "expected"),
    [
        (
            "<a href=/blog/new-pricing>Pricing</a><a href=/x/pricing>API</a><a href=/pricing>Pricing</a>",
            PRICING,
            "/pricing",
        ),
        ("<a href=/de/kosten>Preise</a>", PRICING, "/de/kosten"),
        ("<a href=/fee>料金プラン</a>", PRICING, "/fee"),
        ("<head><base href=/fr/></head><a href=tarifs#top><img></a>", PRICING, "/fr/tarifs"),
        ("<a href='/pricing?utm_source=a&utm_medium=b'>Pricing</a>", PRICING, "/pricing"),
        ("<a href='/pricing?ref=nav&product=b'>Pricing</a>", PRICING, "/pricing?product=b"),
        ("<a href=javascript:go()>Pricing</a><a href=http://[>Pricing</a>", PRICING, None),
        ("<a href=https://captcha.example/terms>Terms</a><a href=/agb>AGB</a>", DOCUMENTS["Terms"], "/agb"),
        ("<a href=https://notacme.example/privacy>Privacy</a>", DOCUMENTS["Privacy"], None),
    ],
)
def test_the_likeliest_link(html, words, expected):
    found = best(links_in(tree(Page(html.encode())), "https://www.acme.example/"), words)
    assert found[:1] == ([f"https://www.acme.example{expected}"] if expected else [])


@pytest.mark.parametrize(
    ("html", "name"),
    [
        ("<title>Pricing | Acme Cloud</title>", "Acme Cloud"),
        ("<title>AcmeCloud – Ship faster</title>", "AcmeCloud"),
        ("<meta property=og:site_name content='Rocket: ship faster'><title>Home</title>", "Rocket"),
        ("<meta property=og:site_name content=Hosting><title>AcmeCloud pricing</title>", "AcmeCloud"),
        ("<title>Ship faster</title>", "acmecloud.example"),
        ("", "acmecloud.example"),
    ],
)
def test_the_vendors_name(html, name):
    assert vendor_name(tree(Page(html.encode())), "www.acmecloud.example") == name


def test_a_link_that_holds_a_credential_is_left_out(acme, folder):
    acme.pages["/buy"] = pricing(12, FOOTER.replace("/legal/tos", "'/legal/tos?access_token=hunter2'"))
    result = tracker("add", acme.origin)
    assert "?access_token=env:NAME" in result.stderr
    assert "hunter2" not in result.output
    assert [name for _, _, name in sources(folder)] == ["", "Privacy"]


UNSURE = row(card("Free", "$0"), card("Pro", "<p>$20/mo</p><p>$30/mo</p>"), card("Max", "$90/mo"))


def test_add_and_status_say_what_to_check(acme, folder):
    acme.pages["/buy"] = UNSURE
    assert "Check Pro: " in tracker("add", acme.url("/buy"), "--name", "Acme").stdout
    tracker("crawl", "acme")
    assert ": Pro: " in next(line for line in tracker("status").stdout.split("\n") if line.startswith("Check: "))
    doubts = [row["doubts"] for row in rows("status") if row.get("vendor") == "acme"]
    assert doubts == [rows("extract", "--allow-private", acme.url("/buy"))[0]["doubts"]] != [[]]


def test_names_given_to_add_are_saved_and_read(acme, folder):
    acme.pages["/buy"] = UNSURE + FOOTER
    assert list(rows("add", acme.url("/buy"), "--plan", "Free", "--plan", "Max")[0]["items"]) == ["free", "max"]
    assert [source.options.plans for source in load(folder).vendors[-1].sources] == [("Free", "Max"), (), ()]


def test_add_says_which_names_it_could_not_use_or_save(acme, folder):
    acme.pages["/pricing"] = pricing(12)
    url = acme.url("/pricing")
    assert "none of the names" in tracker("add", url, "--plan", "Free,Pro", status=1).stderr
    assert "Oak is named under `plans`, and has no card" in tracker("add", url, "--plan", "Pro", "--plan", "Oak").stdout
    assert 'beside its `url` in vendors.yaml: plans: ["Pro"]' in tracker("add", url, "--plan", "Pro").stderr


@pytest.mark.parametrize(
    ("typed", "saved"),
    [("\n", ()), ("y\n", ("Free", "Pro", "Max")), ("free, Max\n\n", ("free", "Max")), ("Oak\n\n", ())],
)
def test_in_a_terminal_add_offers_to_save_the_names_or_corrections(acme, folder, monkeypatch, typed, saved):
    acme.pages["/buy"] = UNSURE
    monkeypatch.setattr("tracker.cli.add.in_a_terminal", lambda: True)
    output = CliRunner().invoke(main, ["add", acme.url("/buy")], input=typed, catch_exceptions=False).stdout
    assert load(folder).vendors[-1].sources[0].options.plans == saved
    assert ("Not read: none of the names" in output) == ("Oak" in typed)
