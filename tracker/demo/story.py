"""What the invented vendors do, day by day. A beat that names no news must give none."""

from decimal import Decimal

from tracker.demo.market import Beat, add, drop, put, reword

DAYS = 100  # the first is day 0, and the last is today
TODAY = DAYS - 1

PRICES = (
    Beat(9, "Driftmoor", "Business", put(price=59), "price_increased"),
    Beat(96, "Driftmoor", "Pro", put(price=15), "price_increased"),
    Beat(27, "Stackheron", "Starter", put(price=5), "price_decreased"),
    Beat(58, "Wolkenhof", "Pro", put(price=21), "price_increased"),
    Beat(58, "Wolkenhof", "Business", put(price=62), "price_increased"),
    Beat(33, "Taskwren", "Business", put(price=25), "price_increased"),
    Beat(33, "Taskwren", "Business", put(annual=20), "price_increased"),
    Beat(18, "Chartmole", "Pro", put(price=59), "price_increased"),
    Beat(77, "Chartmole", "Pro", put(price=69), "price_increased"),
    Beat(14, "Letterquay", "Pro", put(price=36), "price_increased"),
    Beat(85, "Planwick", "Business", put(price=39), "price_decreased"),
    Beat(TODAY, "Boardfinch", "Business", put(price=28), "price_increased", "pending"),
)

HIDDEN_RISES = (
    Beat(91, "Stackheron", "Pro", reword("200 GB", "80 GB"), "limit_cut"),
    Beat(82, "Boardfinch", "Team", drop("SSO"), "feature_removed"),
    Beat(88, "Postmarten", "Free", put(shown=False), "plan_removed"),
    Beat(72, "Taskwren", "Pro", put(annual=9), "price_increased"),
    Beat(45, "Boardfinch", "Team", put(seats=5), "seats_changed"),
    Beat(38, "Postmarten", "Pro", reword("Unlimited", "25,000"), "limit_cut"),
)

PACKAGING = (
    Beat(22, "Planwick", "Plus", put(name="Pro"), "plan_renamed"),
    Beat(50, "Chartmole", "Starter", put(shown=True), "plan_added"),
    Beat(66, "Chartmole", "Business", put(price=None), "pricing_withdrawn"),
    Beat(41, "Driftmoor", "Pro", add("Preview deployments"), "feature_added"),
    *(
        Beat(83, "Countlark", "Business", add(line), "feature_added")
        for line in ("Heatmaps", "Session replay", "Alerts")
    ),
    Beat(30, "Wolkenhof", "Basic", reword("25 GB", "40 GB"), "limit_raised"),
    Beat(54, "Postmarten", "Starter", put(promotion=9), "promotion_started"),
    Beat(68, "Postmarten", "Starter", put(promotion=None), "promotion_ended"),
)

TABLE = {
    "Large model input": "2.50",
    "Large model output": "10.00",
    "Small model input": "0.22",
    "Small model output": "0.96",
}

RATES = (
    Beat(31, "Quillowl", "Transcription", put(price="0.004"), "rate_decreased"),
    Beat(49, "Quillowl", "Web search", put(shown=True), "rate_added"),
    *(Beat(92, "Quillowl", name, put(price=price), "rate_increased") for name, price in TABLE.items()),
)

NOTICE = "Prices will increase by 25% for Pro renewals from next month."

# What waits for the operator.
HELD = (
    Beat(86, "Driftmoor", None, put(notice=NOTICE), "unexplained_change", note="Customers were also told by email."),
    Beat(97, "Stackheron", "Business", put(price=600), "price_increased", "pending"),  # a slip of the decimal point?
)

# What makes a plain text diff cry wolf.
TRAPS = (
    Beat(62, "Countlark", "Pro", put(trial=35), "price_test"),
    Beat(70, "Countlark", "Pro", put(trial=None)),
    Beat(47, "Planwick", "Pro", put(price=9), "price_decreased", "reverted"),  # a flash sale
    Beat(48, "Planwick", "Pro", put(price=15)),
    Beat(36, "Countlark", None, put(layout="table")),  # a redesign
    Beat(25, "Driftmoor", "Pro", reword("Email support", "Support by email")),
    Beat(75, "Stackheron", None, put(down=True)),
    Beat(78, "Stackheron", None, put(down=False)),
    Beat(80, "Letterquay", None, put(opted_out=True)),
)

NO_TRAINING = "We will not use your content to train machine learning models."
TRAINING = "We may use your content to train machine learning models, and to develop new products."
COURTS = "Either party may then bring a claim in the courts where you live."
ARBITRATION = "Any claim must then be resolved by binding arbitration, and you waive the right to join a class action."

TEXTS = (
    Beat(94, "Taskwren", "Terms of Service", reword(NO_TRAINING, TRAINING), "terms_changed"),
    Beat(94, "Taskwren", "Terms of Service", reword("60 days'", "14 days'")),
    Beat(56, "Chartmole", "Terms of Service", reword(COURTS, ARBITRATION), "terms_changed"),
    Beat(20, "Driftmoor", "Terms of Service", reword("on weekdays", "every day, by chat and email"), "terms_changed"),
    Beat(64, "Postmarten", "Privacy Policy", reword("within 30 days", "within 24 months"), "terms_changed"),
)

KETTLE, GRINDER, SKILLET = "Copper Kettle 1.7 L", "Burr Coffee Grinder", "Cast Iron Skillet 26 cm"
CASSEROLE, WOK, KNIFE = "Enamel Casserole 4 L", "Carbon Steel Wok 30 cm", "Chef's Knife 20 cm"
SALE = {KETTLE: 20, GRINDER: 15, SKILLET: 20, CASSEROLE: 25, WOK: 20, KNIFE: 15}

SHOPS = (
    *(Beat(52, "Birch Home", name, put(discount=off), "price_decreased") for name, off in SALE.items()),
    *(Beat(60, "Birch Home", name, put(discount=0), "price_increased") for name in SALE),
    Beat(16, "Cedar Supply", KETTLE, put(price=Decimal("61.95")), "price_decreased"),
    Beat(79, "Cedar Supply", KETTLE, put(price=Decimal("68.95")), "price_increased"),
    Beat(35, "Alder Kitchen", KETTLE, put(price=Decimal("59.00")), "price_decreased"),
    Beat(43, "Alder Kitchen", KNIFE, put(price=Decimal("76.00")), "price_increased"),
    Beat(28, "Cedar Supply", GRINDER, put(in_stock=False, price=Decimal("129.99")), "out_of_stock"),
    Beat(39, "Cedar Supply", GRINDER, put(in_stock=True, price=Decimal("89.99")), "back_in_stock"),
    Beat(86, "Cedar Supply", SKILLET, put(price=Decimal("33.95")), "price_decreased"),
    Beat(90, "Birch Home", CASSEROLE, put(in_stock=False), "out_of_stock"),
    Beat(70, "Birch Home", "Digital Kitchen Scale", put(shown=False), "offer_removed"),
)

STORY = (*PRICES, *HIDDEN_RISES, *PACKAGING, *RATES, *HELD, *TRAPS, *TEXTS, *SHOPS)
