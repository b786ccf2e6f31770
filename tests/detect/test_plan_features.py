import pytest

from tests.detect.cards import news, plan

LIMITS = [
    ("10 projects", "4 projects", "major limit_cut"),
    ("10 projects", "Up to 5 projects", "minor limit_cut"),
    ("1 TB storage", "500 GB of cloud storage", "minor limit_cut"),
    ("5 GB", "2 GB", "major limit_cut"),
    ("500 MB storage", "2 GB storage", "minor limit_raised"),
    ("Unlimited projects", "1,000 projects", "major limit_cut"),
    ("1 seat", "Unlimited team members", "minor limit_raised"),
    ("1 year of history", "90 days of history", "major limit_cut"),
    ("1,000 requests a day", "10k requests/month", "major limit_cut"),
    ("4 hours response time", "24 hours response time", "major limit_cut"),
    ("Sync every 60 minutes", "Sync every 5 minutes", "minor limit_raised"),
    ("300 builds per 6 hours", "150 per hour", "minor limit_raised"),
    ("300 builds per 6 hours", "300 builds per 12 hours", "minor limit_cut"),
    ("300 builds per 6 hours", "50 builds per hour", None),
    ("300 builds/6h", "100 builds every 6 hours", "major limit_cut"),
    ("900 emails per 30 days", "900 emails a month", None),
    ("60 minutes per 2 days", "30 minutes a day", None),
    ("100 GB storage, then $1 per GB", "40 GB storage, then $2 per GB", "major limit_cut"),
    ("$5 per 1,000 requests", "$5 per 500 requests", None),
    ("2 months free when paid yearly", "1 month free when paid yearly", None),
    ("12,000 credits a year", "1,000 credits", None),
    ("1 TB storage", "1,024 GB storage", None),
    ("10k events", "Up to 10,000 events per month", None),
    ("1,000 requests/day", "30,000 monthly requests", None),
    ("100 GB storage", "10 GB storage per user", None),
    ("5 GB storage", "Storage", None),
    ("20 projects · 2,000 keywords", "Track 150 keywords", None),
    ("1,200 exports and 600 imports per year", "200 exports and 100 imports per month", "minor limit_raised"),
    ("5 users, unlimited projects", "5 users, 10 projects", "major feature_removed"),
    ("20 projects · 2,000 keywords", "5 projects", "major limit_cut"),
]


@pytest.mark.parametrize(("old", "new", "told"), LIMITS)
def test_limits_compare_across_units(old, new, told):
    found = news(plan("Pro", "10", old), plan("Pro", "10", new))
    assert [each.split(":")[0] for each in found] == ([told] if told else [])


def test_limits_pair_by_what_they_count():
    old = plan("Pro", "free", "5 projects", "2 private projects")
    assert news(old, plan("Pro", "free", "9 projects", "1 private project")) == [
        "minor limit_cut: cut a limit of Pro from “2 private projects” to “1 private project”",
        "minor limit_raised: raised a limit of Pro from “5 projects” to “9 projects”",
    ]


@pytest.mark.parametrize(
    ("old", "new", "ending"),
    [
        ("100 GB storage", "50 GB storage", "monthly price per GB rose from $0.10 to $0.20"),
        ("10 projects", "4 projects", "monthly price per project rose from $1 to $2.50"),
        ("50k emails a month", "20k emails a month", "monthly price per 1,000 rose from $0.20 to $0.50"),
    ],
)
def test_the_same_price_for_less_shows_the_price_per_unit(old, new, ending):
    [told] = news(plan("Pro", "10", old), plan("Pro", "10", new))
    assert told.endswith(f"from “{old}” to “{new}” at the same price, so the {ending}")


def test_a_speed_has_no_price_per_unit():
    [told] = news(plan("Pro", "10", "200 requests per second"), plan("Pro", "10", "20 requests per second"))
    assert "same price" not in told


def test_a_figure_that_falls_beside_one_that_rises_is_not_passed_over():
    told = news(plan("Pro", "10", "2 projects, 9 users"), plan("Pro", "10", "5 projects, 3 users"))
    assert any("feature_removed" in each for each in told)


def test_less_for_less_is_not_called_the_same_price():
    assert "same price" not in str(news(plan("Pro", "10", "10 projects"), plan("Pro", "5", "4 projects")))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Email support", "Support by e-mail"),
        ("Custom domains", "Use your own domain"),
        ("SAML single sign-on", "SSO"),
        ("Web hooks", "Webhooks"),
        ("Audit log", "✓ Audit Logs (new)"),
        ("Export to CSV", "CSV exporting"),
        ("API access", "REST API"),
        ("Custom integrations", "Slack integration"),
        ("Two-factor authentication", "2FA"),
        ("Priority support", "Premium support"),
        ("メールサポート", "メールでのサポート"),
    ],
)
def test_a_reworded_feature_is_neither_added_nor_removed(old, new):
    assert news(plan("Pro", "10", old), plan("Pro", "10", new)) == []
    assert news(plan("Pro", "10", new), plan("Pro", "10", old)) == []


@pytest.mark.parametrize(
    ("old", "new", "types"),
    [
        (["Phone support"], ["Email support"], ["feature_removed", "feature_added"]),
        (["Priority support"], ["Email support"], ["feature_removed", "feature_added"]),
        (["Slack integration"], ["Jira integration"], ["feature_removed", "feature_added"]),
        (["Advanced analytics"], ["Basic analytics"], ["feature_removed"]),
        (["Analytics"], ["Advanced analytics"], ["feature_added"]),
        (["Phone support", "Email support"], ["Email support"], ["feature_removed"]),
        (["API access", "API"], ["API access"], []),
        (["Audit log", "SSO"], ["SSO and audit log"], []),
        (["SSO", "Prices may change after the first year. " * 6], ["SSO"], []),
        (["SSO", "Themes (coming soon)"], ["SSO"], []),
    ],
)
def test_a_different_feature_is_news(old, new, types):
    assert [told.split()[1][:-1] for told in news(plan("Pro", "10", *old), plan("Pro", "10", *new))] == types


def ladder(pro, business, **more):
    return [plan("Pro", "10", "Themes", *pro), plan("Business", "30", "Invoices", *business, **more)]


@pytest.mark.parametrize("more", [{}, {"inherits": "Pro"}])
def test_a_feature_that_moves_between_plans_is_one_change(more):
    cheap, dear = ladder(["SSO"], [], **more), ladder([], ["SSO"], **more)
    assert news(cheap, dear) == ["major feature_removed: moved “SSO” from Pro to a dearer plan, Business ($30 a month)"]
    assert news(dear, cheap) == ["minor feature_added: added “SSO” to Pro"]


def test_a_feature_that_is_still_inherited_is_not_removed():
    assert news(ladder(["SSO"], ["SSO"]), ladder(["SSO"], [], inherits="the Pro plan")) == []
    assert news(ladder(["SSO"], ["SSO"]), ladder(["SSO"], [])) == [
        "major feature_removed: no longer lists “SSO” in Business"
    ]


def test_a_rewritten_card_is_one_change():
    old, new = plan("Pro", "10", "Themes", "Exports", "Sharing"), plan("Pro", "10", "Work faster", "Look good")
    assert news(old, new) == [
        "minor plan_repackaged: rewrote the feature list of Pro: "
        "3 lines are gone (“Exports”, “Sharing”, “Themes”) and 2 are new"
    ]


def test_features_that_leave_the_card_for_a_table_are_no_news():
    full, bare = plan("Pro", "10", "Themes", "Exports", "Sharing"), plan("Pro", "10")
    assert news(full, bare) == news(bare, full) == []
