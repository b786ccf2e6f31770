"""A seeded market of any size, made of the demo's vendors. It keeps a list of the news that it really made."""

import json
import random
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from itertools import cycle, islice

from msgspec.structs import replace

from tracker.config.load import FILE, load
from tracker.demo import pages
from tracker.demo.cast import SOFTWARE, gtin
from tracker.demo.market import Beat, Vendor, Ware, play, put
from tracker.demo.web import Resource
from tracker.model.change_types import PRICE_MOVES
from tracker.model.text import slug

START = datetime(2027, 1, 4, 6, 17, tzinfo=UTC)
STEP = timedelta(hours=12)
WEEK = 14  # runs
SHOPS = ("merchant", "merchant", "pages")

# Chances for one vendor in one run. An episode is followed by a rest, so that each has one right report.
EPISODES = {"move": 0.006, "flash sale": 0.003, "price test": 0.001}
TEST_RUNS, REST, LAST_CALL = 8, 40, 8
GLITCHES = {"outage": 0.01, "challenge": 0.01, "half rendered": 0.005, "other currency": 0.005, "shuffled": 0.1}
CHALLENGE = Resource(("<title>Just a moment...</title><p>Checking your browser before you continue.",))


def time_of(run):
    return START + run * STEP


class Market:
    def __init__(self, vendors, products, runs, seed=0):
        self.random, self.runs = random.Random(seed), runs
        models = islice(cycle(one for one in SOFTWARE if one.cards), vendors)
        self.vendors = [replace(one, name=f"Vendor {n}", things=tuple(one.cards)) for n, one in enumerate(models)]
        self.worth = {gtin(number): self.random.randrange(20, 200) for number in range(products // len(SHOPS))}
        wares = [
            Ware(f"Article {n}", "Quernley", code, "Kitchen", Decimal(self.worth[code]))
            for n, code in enumerate(self.worth)
        ]
        self.vendors += [Vendor(f"Shop {n}", "Shops", layout, tuple(wares)) for n, layout in enumerate(SHOPS) if wares]
        self.beats = defaultdict(list)  # by run
        self.resting = Counter()  # until which run, by vendor
        self.planted = Counter()
        self.noise = Counter()

    def settings(self, folder):
        (folder / FILE).write_text(json.dumps({"vendors": [pages.entry(one) for one in self.vendors]}), "utf-8")
        return load(folder)

    def advance(self, run, *, dated=True):
        """Let one run's worth of things happen, and return the pages. Unless `dated`, all bear the first day's date."""
        for vendor in self.vendors if 0 < run < self.runs - LAST_CALL else ():
            if vendor.wares:
                self.reprice(vendor, run)
            elif run >= self.resting[vendor.name] and (episode := self.draw(EPISODES)):
                self.begin(episode, vendor, run)
        self.vendors = play(self.vendors, self.beats.pop(run, ()))
        return self.pages(run if dated else 0, noisy=run > 0)

    def pages(self, run, *, noisy):
        """The bytes of each page change daily, even where its meaning does not."""
        glitches = [self.draw(GLITCHES) if noisy and vendor.cards else None for vendor in self.vendors]
        sites = (self.site(vendor, run, glitch) for vendor, glitch in zip(self.vendors, glitches, strict=True))
        return {url: page for site in sites for url, page in site.items()}

    def draw(self, chances):
        [drawn] = self.random.choices([*chances, None], [*chances.values(), 1 - sum(chances.values())])
        self.noise.update([drawn] if drawn and drawn != "move" else [])
        return drawn

    def schedule(self, run, vendor, thing, **fields):
        self.beats[run].append(Beat(run, vendor.name, thing.name, put(**fields)))

    def move(self, run, vendor, thing, price):
        self.schedule(run, vendor, thing, price=price)
        news = "price_increased" if price > thing.price else "price_decreased"
        self.planted[slug(vendor.name), thing.name, news, Decimal(thing.price), Decimal(price)] += 1

    def begin(self, episode, vendor, run):
        card = self.random.choice([card for card in vendor.cards if card.price])
        step = max(1, round(card.price * self.random.uniform(0.05, 0.25)))
        self.resting[vendor.name] = run + REST
        if episode == "move":
            cut = self.random.random() < 0.3 and card.price - step > (card.annual or 1)
            self.move(run, vendor, card, card.price + (-step if cut else step))
        elif episode == "flash sale":
            self.schedule(run, vendor, card, price=card.price - step)
            self.schedule(run + 1, vendor, card, price=card.price)
        else:
            self.schedule(run, vendor, card, trial=card.price + step)
            self.schedule(run + TEST_RUNS, vendor, card, trial=None)
            self.planted[slug(vendor.name), card.name, "price_test"] += 1

    def reprice(self, shop, run):
        """Move each ware once a week, by 1% to 15%, towards or past its usual price."""
        for ware in shop.wares[run % WEEK :: WEEK]:
            percent = self.random.randint(1, 15) * (1 if ware.price < self.worth[ware.gtin] else -1)
            self.move(run, shop, ware, round(ware.price * (100 + percent) / 100, 2))

    def site(self, vendor, run, glitch):
        fields = {
            "outage": {"down": True},
            "half rendered": {"things": vendor.things[: len(vendor.things) // 2]},
            "other currency": {"currency": "EUR" if vendor.currency == "USD" else "USD"},
            "shuffled": {"things": vendor.things[::-1]},
        }
        site = pages.site(replace(vendor, **fields.get(glitch, {})), time_of(run).date())
        return site | ({vendor.url("pricing"): CHALLENGE} if glitch == "challenge" else {})

    def score(self, changes):
        """Return the false reports, even those that were taken back later, and the missed ones."""
        announced = Counter(claim(change) for change in changes if change.confirmation)
        return announced - self.planted, self.planted - announced


def claim(change):
    amounts = [Decimal(price["amount"]) for price in (change.old, change.new)] if change.type in PRICE_MOVES else []
    return change.vendor, change.subject, change.type, *amounts
