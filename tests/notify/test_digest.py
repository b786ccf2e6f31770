from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from tracker.notify.alert import Alert
from tracker.notify.digest import body, defuse, defuse_markdown, size

NOW = datetime(2027, 3, 1, tzinfo=UTC)
TEXTS = st.lists(st.text("ab <>&*@[]()\\月", min_size=1, max_size=900).map("News ".__add__), min_size=1, max_size=30)


@given(TEXTS, st.sampled_from([120, 500, 2000]), st.sampled_from([defuse, defuse_markdown]))
def test_a_digest_always_fits_and_starts_with_the_news(texts, limit, escape):
    alerts = [Alert(str(n), "change", NOW, text, "Acme", f"https://example.com/{n}/") for n, text in enumerate(texts)]
    digest = body(alerts, limit, "https://example.com/", escape)
    assert size(digest) <= limit
    assert digest.startswith("News")


def test_quotes_are_sent_where_there_is_room_and_crowd_out_no_news():
    alerts = [Alert(str(n), "change", NOW, f"News {n}", quote=("after: " + "words " * 20,)) for n in range(3)]
    assert body(alerts, 2000, None, defuse).count("after: words") == 3
    assert body(alerts, 200, None, defuse) == "News 0\n\nNews 1\n\nNews 2"
