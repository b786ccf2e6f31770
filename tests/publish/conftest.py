import shutil
from datetime import UTC, datetime
from functools import partial
from threading import Thread

import pytest
from jinja2 import FileSystemBytecodeCache
from playwright.sync_api import expect, sync_playwright

from tests.publish.story import (
    BROKEN,
    DESKTOP,
    HOSTILE,
    URL,
    Story,
    card,
    catalogue,
    plans,
    pricing,
    rates,
    terms,
    vendor,
)
from tracker.publish import site
from tracker.publish.serve import Preview

expect.set_options(timeout=30_000)  # only a failure waits this long, and a busy machine needs more than the usual 5 s
TIERS = ("1–50 users: $12 per user / month", "51–250 users: $10 per user / month", "251+ users: $8 per user / month")


@pytest.fixture(scope="package", autouse=True)
def compile_each_template_once(tmp_path_factory):
    """Compiling is most of a small build. Jinja checks the source, so an operator's override is still seen."""
    cache = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site, "Templates", partial(site.Templates, bytecode_cache=cache))
        yield


@pytest.fixture
def story(folder):
    return Story(folder)


def acme(week):
    """A rise, a flash sale, a blind spell, a rename with a second rise, and a change seen once."""
    if week in (9, 10):
        return BROKEN
    pro = 12 if week < 3 else 9 if week == 6 else 15 if week < 14 else 18
    return plans(pro, team=36 if week == 19 else 30, name="Pro" if week < 12 else "Plus")


def bolt(week):
    lines = ("Email support", "Shared boards", "Custom domains", *([HOSTILE] if week >= 4 else []))
    cards = [
        card("Pro", 20 if week < 8 else 16, *lines, unit="per month"),
        card("Pro+", 40, "Priority support", "Daily backups", unit="per month"),
        card("Enterprise", None, "Audit log", "Single sign-on"),
    ]
    return pricing(*cards, *([card("Starter", 5, "1 site", "Forum", unit="per month")] if week < 15 else []))


def zolw(week):
    return pricing(card("Starter", "€7", "1 project", "Forum"), card("Pro", "€14" if week < 5 else "€19"))


@pytest.fixture(scope="session")
def showcase(tmp_path_factory):
    """Twenty weeks in which most things happen, built once."""
    vendors = (
        vendor("acme", kinds=("pricing", "terms")),
        vendor("bolt", f"Bolt {HOSTILE}"),
        vendor("zolw", "Żółw — Cloud"),
        vendor("shop", category="Shops", kinds=("offers",)),
        vendor("meter", category="Models") | {"rates": True},
        vendor("crew", category="Teams"),
        vendor("late", category="Design"),
    )
    story = Story(tmp_path_factory.mktemp("showcase"), *vendors, contact="desk@example.com")
    for week in range(20):
        mugs = [20 + n for n in range(8)] if week < 7 else [16 + n for n in range(7)] + [27]
        policy = terms() if week < 11 else terms("We may sell your personal data to third parties.")
        pages = {"acme": acme(week), "bolt": bolt(week), "zolw": zolw(week)}
        pages["crew"] = pricing(card("Starter", 5, "1 site", "Forum"), card("Pro", 12, *TIERS, "Audit log"))
        pages["meter"] = rates(2, 1, 10, wrens=20) if week < 13 else rates(2.5, 1.2, 11, wrens=20)
        story.crawl(pages | {"acme/terms": policy, "shop/offers": catalogue(*mugs)})
    for month, price in ((4, 8), (6, 8), (8, 12), (10, 12)):
        story.crawl({"acme": plans(price)}, captured=datetime(2025, month, 1, tzinfo=UTC))
    story.retract(story.change("price_increased", "zolw"), "The page showed us a price with VAT.")
    return story.build()


@pytest.fixture(scope="module")
def home(showcase):
    with Preview(showcase.site, URL, 0) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.url
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as launched:
        yield launched


@pytest.fixture(scope="module")
def tab(browser, home):
    """One tab for a module, since opening one takes longer than most tests. It notes what no page may do."""
    with browser.new_page(base_url=home, permissions=["clipboard-read", "clipboard-write"]) as tab:
        faults = []
        tab.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(error.message))
        tab.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
        yield tab, faults


@pytest.fixture
def page(tab):
    """A tab in which any console error, and any request that leaves the site, fails the test."""
    page, faults = tab
    page.goto("about:blank")  # or an address that differs only in its fragment would load nothing
    page.set_viewport_size(DESKTOP)
    page.emulate_media(media="screen", color_scheme="light")
    faults.clear()
    yield page
    assert faults == []
