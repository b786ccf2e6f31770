"""The invented vendors, as they are on the first day."""

from decimal import Decimal

from tracker.demo.market import Card, Meter, Vendor, Ware
from tracker.demo.texts import PRIVACY, TERMS
from tracker.model.gtin import check_digit

# fmt: off
SOFTWARE = (
    Vendor("Driftmoor", "Hosting", "cards", (
        Card("Hobby", 0, ("3 projects", "1 GB storage", "Community support")),
        Card("Pro", 12, ("20 projects", "100 GB storage", "Custom domains", "Email support")),
        Card("Business", 49, ("Unlimited projects", "500 GB storage", "Custom domains", "Audit log", "Phone support")),
        Card("Enterprise", None, ("Unlimited projects", "Private networking", "Dedicated account manager")),
        TERMS, PRIVACY,
    )),
    Vendor("Stackheron", "Hosting", "table", (
        Card("Starter", 7, ("5 sites", "20 GB storage", "Daily backups")),
        Card("Pro", 20, ("25 sites", "200 GB storage", "Daily backups", "Staging environments")),
        Card("Business", 60, ("100 sites", "1 TB storage", "Daily backups", "Staging environments", "Audit log")),
    )),
    Vendor("Wolkenhof", "Hosting", "cards", (
        Card("Basic", 6, ("2 sites", "25 GB storage", "Servers in the EU")),
        Card("Pro", 18, ("10 sites", "150 GB storage", "Servers in the EU", "Daily backups")),
        Card("Business", 55, ("50 sites", "750 GB storage", "Servers in the EU", "Daily backups", "Phone support")),
    ), currency="EUR"),
    Vendor("Taskwren", "Project management", "toggle", (
        Card("Free", 0, ("3 boards", "Task lists", "Mobile apps")),
        Card("Pro", 10, ("50 boards", "Timeline view", "Guest access", "Mobile apps"), annual=8, seats=1),
        Card("Business", 20, ("Unlimited boards", "Timeline view", "Workload reports", "SSO"), annual=16, seats=1),
        TERMS,
    )),
    Vendor("Boardfinch", "Project management", "cards", (
        Card("Starter", 6, ("10 projects", "Kanban boards", "Calendar view"), seats=1,
             tiers=(("1–50", 6), ("51–250", 5), ("251+", 4))),
        Card("Team", 12, ("100 projects", "Kanban boards", "Calendar view", "Time tracking", "SSO"), seats=3),
        Card("Business", 24, ("Unlimited projects", "Time tracking", "SSO", "Portfolio reports"), seats=10),
    )),
    Vendor("Planwick", "Project management", "structured", (
        Card("Free", 0, ("2 projects", "Task lists", "Community support")),
        Card("Plus", 15, ("30 projects", "Gantt charts", "Recurring tasks", "Email support")),
        Card("Business", 45, ("Unlimited projects", "Gantt charts", "Approvals", "Priority support")),
    )),
    Vendor("Chartmole", "Analytics", "structured", (
        Card("Free", 0, ("10,000 events per month", "1 dashboard", "Community support")),
        Card("Starter", 19, ("250,000 events per month", "10 dashboards", "CSV export"), shown=False),
        Card("Pro", 49, ("1,000,000 events per month", "Unlimited dashboards", "CSV export", "Funnels")),
        Card("Business", 199, ("10,000,000 events per month", "Unlimited dashboards", "Funnels", "Warehouse sync")),
        TERMS,
    )),
    Vendor("Countlark", "Analytics", "cards", (
        Card("Starter", 9, ("3 websites", "Weekly email reports", "Goal tracking")),
        Card("Pro", 29, ("20 websites", "Weekly email reports", "Goal tracking", "API access")),
        Card("Business", 79, ("100 websites", "Goal tracking", "API access", "White-label reports")),
    )),
    Vendor("Postmarten", "Email", "cards", (
        Card("Free", 0, ("500 contacts", "Signup forms", "Community support")),
        Card("Starter", 15, ("2,500 contacts", "Signup forms", "Scheduled campaigns")),
        Card("Pro", 39, ("Unlimited contacts", "Signup forms", "Scheduled campaigns", "Automations")),
        Card("Business", 99, ("Unlimited contacts", "Automations", "Dedicated IP address", "Phone support")),
        PRIVACY,
    )),
    Vendor("Letterquay", "Email", "table", (
        Card("Starter", 12, ("2,000 subscribers", "Landing pages")),
        Card("Pro", 32, ("10,000 subscribers", "Landing pages", "Paid newsletters")),
        Card("Business", 85, ("50,000 subscribers", "Landing pages", "Paid newsletters", "Custom templates")),
    )),
    Vendor("Quillowl", "AI models", "rates", (
        Meter("Large model input", "2.00", "1M tokens"),
        Meter("Large model output", "8.00", "1M tokens"),
        Meter("Small model input", "0.20", "1M tokens"),
        Meter("Small model output", "0.80", "1M tokens"),
        Meter("Embeddings", "0.05", "1M tokens"),
        Meter("Transcription", "0.006", "minute"),
        Meter("File storage", "0.10", "GB per month"),
        Meter("Web search", "10", "1,000 requests", shown=False),
    )),
)

# A product's name, brand and category, and its price at Alder Kitchen, Birch Home and Cedar Supply.
PRODUCTS = (
    ("Copper Kettle 1.7 L",       "Hearthwick", "Coffee and tea", "64.00",  "62.50",  "66.95"),
    ("Burr Coffee Grinder",       "Quernley",   "Coffee and tea", "89.00",  "94.00",  "89.99"),
    ("Glass Pour-Over Brewer",    "Quernley",   "Coffee and tea", "32.00",  "34.50",  None),
    ("Cast Iron Skillet 26 cm",   "Hearthwick", "Cookware",       "39.00",  "42.00",  "37.95"),
    ("Enamel Casserole 4 L",      "Hearthwick", "Cookware",       "119.00", "129.00", None),
    ("Carbon Steel Wok 30 cm",    "Hearthwick", "Cookware",       "45.00",  "47.50",  None),
    ("Chef's Knife 20 cm",        "Tarnforge",  "Knives",         "74.00",  "79.00",  "72.95"),
    ("Walnut Chopping Board",     "Tarnforge",  "Knives",         "48.00",  "46.00",  None),
    ("Digital Kitchen Scale",     "Quernley",   "Baking",         None,     "24.00",  None),
    ("Proofing Basket",           "Hearthwick", "Baking",         "18.00",  None,     None),
)
# fmt: on


def gtin(number: int) -> str:
    digits = f"952{number:09}"  # GS1 keeps this prefix for examples
    return f"{digits}{check_digit(digits)}"


def shelf(shop: int, shipping: str | None = None) -> tuple[Ware, ...]:
    return tuple(
        Ware(name, brand, gtin(number), category, Decimal(price), Decimal(shipping) if shipping else None)
        for number, (name, brand, category, *prices) in enumerate(PRODUCTS, 1)
        if (price := prices[shop])
    )


VENDORS = (
    *SOFTWARE,
    Vendor("Alder Kitchen", "Kitchenware", "merchant", shelf(0, "4.95"), mine=True),
    Vendor("Birch Home", "Kitchenware", "merchant", shelf(1, "5.50")),
    Vendor("Cedar Supply", "Kitchenware", "pages", shelf(2, "0")),
)
