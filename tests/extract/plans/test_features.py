import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.extract.plans.reading import pro
from tracker.extract.plans.limits import limit_in

KEPT = ("10 GB storage", "Audit log", "Email support")


@pytest.mark.parametrize(
    ("holder", "bullet"),
    [
        ("<ul>{}</ul>", "<li>{}</li>"),
        ("<ul>{}</ul>", "<li><svg></svg>\n <span>{}</span></li>"),
        ("<ul>{}</ul>", "<li><span>✓</span> {}</li>"),
        ("<ul>{}</ul>", "<li><i class=material-icons>check</i>{}</li>"),
        ("<ul>{}</ul>", "<li><span class=sr-only>Included:</span>{}</li>"),
        ("<ul>{}</ul>", "<li class='row no-gutters gap-x-2'><h5>{}</h5><p>A note on what that means.</p></li>"),
        ("<ul>{}</ul>", "<li>{} <span class=tooltip>More about it</span></li>"),
        ("<ul>{}</ul>", "<li><span class=tooltip>{}<span class=tooltiptext>More about it</span></span></li>"),
        ("<ul>{}</ul>", "<li><div role=tooltip>More about it</div><div>{}</div></li>"),
        ("<ul>{}</ul>", "<li><b>•</b><div class=tooltip-bubble data-tooltip='More about it'>{}</div></li>"),
        ("<ul>{}</ul>", "<li>{}<sup>2</sup></li>"),
        ("<ul>{}</ul>", "<li>{} <span class=badge>New</span></li>"),
        ("<div>{}</div>", "<div><img src=a.svg><div>{}</div></div>"),
        ("<div>{}</div>", "<div><div><div><svg></svg></div><div><p>{}</p></div></div></div>"),
        ("<div>{}</div>", "<p>{}</p>"),
        ("<div>{}</div>", "<div><svg></svg><h6>{}</h6></div>"),
        ("<ul>{}</ul>", "<li><i class=check></i><i class='cross hidden'></i>{}</li>"),
        ("<p>{}</p>", "• {}<br>"),
        ("<p>{}</p>", "✅ {}<br>"),
        ("<p>{}</p>", "- {}<br>"),
        ("<p>{}</p>", "{}<br>"),
    ],
)
def test_markup_leaves_no_trace_in_features(holder, bullet):
    rest = "<p>Made for people who ship.</p><h4>What's included</h4>" + holder.format("".join(map(bullet.format, KEPT)))
    assert pro("$9/mo", rest).features == KEPT


@pytest.mark.parametrize(
    "bullet",
    [
        "<li><s>SSO</s></li>",
        "<li style='text-decoration: line-through'>SSO</li>",
        "<li class=disabled>SSO</li>",
        "<li class=feature--notIncluded>SSO</li>",
        "<li class=text-muted>SSO</li>",
        "<li><i class='fas fa-times'></i> SSO</li>",
        "<li><svg class='lucide lucide-x'></svg>SSO</li>",
        "<li><img src='/a/icon-cross.svg'>SSO</li>",
        "<li><i class=material-icons>close</i>SSO</li>",
        "<li>❌ SSO</li>",
        "<li>SSO <span class=sr-only>not included</span></li>",
    ],
)
def test_an_excluded_feature_is_left_out(bullet):
    assert pro("$9/mo", f"<ul><li>Audit log</li>{bullet}</ul>").features == ("Audit log",)


@pytest.mark.parametrize(
    ("bullet", "expected"),
    [
        ("<b>10</b><span>users</span>", "10 users"),
        ("<div>Storage</div><div>10 GB</div>", "Storage: 10 GB"),
        ("<div>10 GB</div><div>Storage</div>", "10 GB Storage"),
        ("Support by<br>phone", "Support by phone"),
        ("<s>5</s> 10 users", "10 users"),
        ("Replies in &lt;2 h &amp; &lt;b&gt; tags ]]&gt;", "Replies in <2 h & <b> tags ]]>"),
    ],
)
def test_a_bullet_in_pieces_is_one_feature(bullet, expected):
    assert pro("$9/mo", f"<ul><li>{bullet}</li></ul>").features == (expected,)


@pytest.mark.parametrize(
    "line", ["<p>Everything in Free, plus:</p>", "<li>All Free features</li>", "<p>Alles aus Free, plus</p>"]
)
def test_a_parent_plan_is_no_feature(line):
    plan = pro("$9/mo", f"<ul>{line}<li>All free fonts</li></ul>")
    assert (plan.inherits, plan.features) == ("Free", ("All free fonts",))


@pytest.mark.parametrize(
    ("text", "value", "unit", "subject"),
    [
        ("5GB of storage", "5", "GB", "storage"),
        ("Storage: 1.5 TB", "1.5", "TB", "storage"),
        ("One project", "1", "", "project"),
        ("1 project", "1", "", "project"),
        ("Up to 3 projects", "3", "", "project"),
        ("Unlimited projects", "unlimited", "", "project"),
        ("No user limit", "unlimited", "", "user"),
        ("10k requests/mo", "10000", "", "request per month"),
        ("2.5 million monthly requests", "2500000", "", "request per month"),
        ("30-day history", "30", "day", "history"),
        ("For 1 to 6 people", "6", "", "people"),
        ("20+ seats ($4 each)", "20", "", "seat"),
        ("Bis zu 10.000 Kontakte", "10000", "", "kontakte"),
        ("50 Go de stockage", "50", "GB", "stockage"),
        ("Usuarios ilimitados", "unlimited", "", "usuario"),
        ("最大10ユーザー", "10", "", "ユーザー"),
        ("ストレージ100GBまで", "100", "GB", "ストレージ"),
    ],
)
def test_limits(text, value, unit, subject):
    limit = limit_in(text)
    assert (limit.text, limit.value, limit.unit, limit.subject) == (text, value, unit, subject)


@pytest.mark.parametrize(
    "text",
    [
        "24/7 support",
        "SOC 2 report",
        "ISO 27001",
        "2FA",
        "GPT-4 access",
        "99.9% uptime",
        "4K video",
        "$10 credit",
        "S3 export",
    ],
)
def test_not_every_number_is_a_limit(text):
    assert limit_in(text) is None


@given(st.lists(st.sampled_from(["1", "000", ".", ",", " ", "-", "k", "万", "GB", "$", "up to ", "users", "²", "∞"])))
def test_any_text_states_a_quantity_or_no_limit(pieces):
    limit = limit_in("".join(pieces))
    assert limit is None or limit.value == "unlimited" or float(limit.value) >= 0


@pytest.mark.parametrize(
    ("text", "value"),
    [("Users 5", "5"), ("10 mil mensagens", "10000"), ("1日100回まで", "100"), ("무제한", "unlimited")],
)
def test_more_ways_to_state_a_quota(text, value):
    assert limit_in(text).value == value
