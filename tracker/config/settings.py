"""The settings: validated, with every short form written out. A field with `about` is a key of vendors.yaml."""

from datetime import timedelta
from decimal import Decimal
from typing import Annotated, Literal

from msgspec.structs import replace

from tracker.model.change_types import ChangeType
from tracker.model.findings import Severity
from tracker.model.kinds import KindName
from tracker.model.reading import Options
from tracker.model.setting import Currency, Level, Text, about, parsed_by
from tracker.model.value import Value, digest

# ruff: noqa: RUF012 - msgspec copies empty defaults

EVERYWHERE: tuple[Level, ...] = ("file", "vendor", "source")

Every = Annotated[timedelta, about("How often to read, such as 30m, 12h or 1d.")]
Id = Annotated[str, parsed_by("identifier"), about("A lasting name, which history follows.", levels=("source",))]
Name = Annotated[str, about("The name that readers see.", levels=("source",))]
MinMove = Annotated[Decimal | None, about("A move of this much a month is news.", levels=EVERYWHERE, only="plans")]
MinPercent = Annotated[Decimal | None, about("A move of so many percent is news.", levels=EVERYWHERE, only="plans")]
Secret = Annotated[str, parsed_by("secret")]


class SiteSettings(Value, frozen=True):
    title: Annotated[str, about("The site's name.")] = "Price Watch"
    description: Annotated[str, about("One sentence under the title, and in the feeds.")] = (
        "A public, citable record of what vendors charge and promise."
    )
    url: Annotated[str, parsed_by("site_url"), about("Where the site is published.")] | None = None  # ends with /
    repository: Annotated[str, parsed_by("repository"), about("The web address of the repository.")] | None = None
    branch: Annotated[str, about("The branch that links to evidence name.")] = "HEAD"
    contact: Annotated[str, parsed_by("contact"), about("An e-mail address or URL, for vendors.")] | None = None


class CrawlSettings(Value, frozen=True):
    every: Every = timedelta(hours=12)
    delay: Annotated[float, about("Seconds between two requests to one host.", ge=0, le=3600)] = 2
    retries: Annotated[int, about("Further tries of a failed request within a run.", ge=0, le=10)] = 2
    timeout: Annotated[float, about("Seconds for one whole request.", ge=0.01, le=3600)] = 30
    allow_private: Annotated[bool, about("Also fetch from private and loopback addresses.")] = False
    proxy: Annotated[str, parsed_by("proxy"), about("One fixed proxy: its URL, or env:NAME.")] | None = None
    browser: Annotated[Text | None, about("The path of Chromium, where it is not on PATH.")] = None


class Confirm(Value, frozen=True):
    runs: Annotated[int, about("Runs that must see a change. 1 confirms at once.", ge=1, le=10)] | None = None
    refetches: Annotated[int, about("Further fetches in the run that first sees it.", ge=0, le=10)] | None = None
    urgent: Annotated[bool | None, about("Whether stock flips and large moves skip the wait.")] = None


class SourceSettings(Value, frozen=True):
    kind: KindName
    url: Annotated[str, parsed_by("source_url"), about("The address to read.", levels=("source",))]
    every: Every = timedelta(hours=12)  # its own, else its vendor's, else the crawl's
    id: Id | None = None
    name: Name = ""
    options: Options = Options()  # in the file, its fields stand beside these
    confirm: Annotated[Confirm, about("Overrides how a change is confirmed.")] = Confirm()
    rates: Annotated[bool, about("Also compare usage rates.", levels=EVERYWHERE, only="plans")] = False
    review: Annotated[Literal["doubts", "all"], about("Which changes wait for your approval.", levels=EVERYWHERE)] = (
        "doubts"
    )
    min_move: MinMove = None
    min_percent: MinPercent = None
    headers: Annotated[dict[str, Text], about("Request headers. A secret value is written env:NAME.")] = {}
    region: Annotated[str | None, about("A label for where the page is seen from.")] = None
    render: Annotated[bool, about("Fetch through a browser, for a page that JavaScript draws.")] = False
    wait_for: Annotated[Text | None, about("With render: a selector to wait for.")] = None
    click: Annotated[tuple[Text, ...], about("With render: selectors to click, in order.")] = ()
    pattern: (
        Annotated[str, parsed_by("pattern"), about("A regular expression for a sitemap's products.", only="offers")]
        | None
    ) = None


class VendorSettings(Value, frozen=True):
    id: Id  # as written, else made from the name
    name: Name
    category: Annotated[str, about("Groups vendors on the site, in feeds and in alerts.")] = "Other"
    sources: tuple[SourceSettings, ...] = ()  # in the file, each kind has its own key
    mine: Annotated[bool, about("This is your own shop, to be compared with its rivals.")] = False
    affiliate: Annotated[str, parsed_by("affiliate"), about("A link template for offers, with {url}.")] | None = None
    id_written: bool = False  # so it, and not the URLs, says whose history this is


class AlertRule(Value, frozen=True):
    name: Annotated[str, about("Names the rule in alerts and receipts.")]
    to: Annotated[tuple[str, ...], about("Names of destinations.")]
    vendors: Annotated[tuple[str, ...], about("Only these vendors, by id or name.")] = ()
    categories: Annotated[tuple[str, ...], about("Only these categories.")] = ()
    types: Annotated[tuple[ChangeType, ...], about("Only these types of change.")] = ()
    severity: Annotated[Severity, about("The least severity to send.")] = "minor"
    subject: Annotated[str | None, about("Only this plan, rate or product.")] = None
    below: Annotated[Decimal | None, about("Alert when a price falls below this amount.")] = None
    currency: Annotated[Currency | None, about("The currency of `below`.")] = None
    unit: Annotated[str | None, about("What `below` buys or `quantity` counts: 1M tokens, GB or user/month.")] = None
    seats: Annotated[str, parsed_by("seats"), about("Your seats, or env:NAME, to be told the cost.")] | None = None
    quantity: Annotated[str, parsed_by("quantity"), about("How many of `unit` a month, or env:NAME.")] | None = None
    undercut: Annotated[bool, about("Alert when a rival undercuts the shop marked `mine`.")] = False
    unconfirmed: Annotated[float, about("Also pending changes of at least this confidence.", ge=0, le=1)] | None = None
    health: Annotated[bool, about("Send word of failing sources, in place of changes.")] = False

    def route(self, destination: str) -> str:
        """Name this rule's way to one destination. An edited rule is a new one, and so replays nothing."""
        return digest([replace(self, name="", to=()), destination])[:16]


class Destination(Value, frozen=True):
    """Exactly one of console, log, apprise and webhook is set."""

    console: Annotated[bool, about("Print the alerts.")] = False
    log: Annotated[Text | None, about("The path of a JSON Lines file to append to.")] = None
    apprise: Annotated[Secret | None, about("env:NAME of an Apprise URL: Slack, e-mail and others.")] = None
    webhook: Annotated[Secret | None, about("env:NAME of a URL to post to.")] = None
    secret: Annotated[Secret | None, about("env:NAME of the whsec_ secret that signs each post.")] = None


class Settings(Value, frozen=True):
    site: Annotated[SiteSettings, about("The published site.")] = SiteSettings()
    crawl: Annotated[CrawlSettings, about("How pages are fetched.")] = CrawlSettings()
    vendors: tuple[VendorSettings, ...] = ()
    destinations: Annotated[dict[str, Destination], about("Where alerts can go, each under a name.")] = {}
    alerts: Annotated[tuple[AlertRule, ...], about("Rules that choose changes for destinations.")] = ()

    @property
    def routes(self) -> tuple[str, ...]:
        return tuple(sorted({rule.route(destination) for rule in self.alerts for destination in rule.to}))
