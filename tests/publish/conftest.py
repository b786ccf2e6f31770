from datetime import UTC, datetime

import pytest

from tests.command import tracker
from tests.publish.story import BROKEN, HOSTILE, Story, card, catalogue, plans, pricing, terms, vendor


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
        vendor("late", category="Design"),
    )
    story = Story(tmp_path_factory.mktemp("showcase"), *vendors, contact="desk@example.com")
    for week in range(20):
        mugs = [20 + n for n in range(8)] if week < 7 else [16 + n for n in range(7)] + [27]
        policy = terms() if week < 11 else terms("We may sell your personal data to third parties.")
        pages = {"acme": acme(week), "bolt": bolt(week), "zolw": zolw(week)}
        story.crawl(pages | {"acme/terms": policy, "shop/offers": catalogue(*mugs)})
    for month, price in ((4, 8), (6, 8), (8, 12), (10, 12)):
        story.crawl({"acme": plans(price)}, captured=datetime(2025, month, 1, tzinfo=UTC))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(story.folder)
        wrong = story.change("price_increased", "zolw")
        tracker("retract", wrong.id, "--reason", "The page showed us a price with VAT.", now=story.now.isoformat())
    return story.build()
