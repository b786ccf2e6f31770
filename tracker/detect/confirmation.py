"""The numbers of the confirmation policy. The methodology page prints these."""

from datetime import timedelta
from functools import cache

TEST_ARMS = 3  # the most prices of a plan that are followed as they take turns; two must return within the window
TEST_WINDOW = timedelta(days=14)
SHOP_TEST_WINDOW = timedelta(days=4)  # well under a week, since shops have weekly sales
REPRICINGS_KEPT = 8  # runs in which a catalogue's prices moved
TEST_ENDS_AFTER = 6  # runs on which one price holds
CURRENCY_BASELINE_AFTER = timedelta(days=14)
DOUBT_LASTS = timedelta(days=3)  # a page that looks broken, or is gone, is believed after this long
PENDING_EXPIRES = timedelta(days=14)  # where the page no longer shows the fact either way
REJECTION_LASTS = timedelta(days=14)  # after the rejected difference has left the page
RETURN_WINDOW = timedelta(days=365)  # a removed offer that comes back later is a new one

# Confidence ranks the strength of the evidence. It is not a measured probability.
SEEN_IN_ONE_RUN = 0.5
SEEN_AND_URGENT = 0.75
SEEN_IN_SEVERAL_RUNS = 0.9
PER_AGREEING_FETCH = 0.03
TESTED = 0.9
APPROVED = 0.99
REVERTED = 0.1
RETRACTED = 0.0


@cache
def confidence(*, confirmed: bool, runs: int, fetches: int) -> float:
    base = SEEN_IN_SEVERAL_RUNS if runs > 1 else SEEN_AND_URGENT if confirmed else SEEN_IN_ONE_RUN
    return round(base + PER_AGREEING_FETCH * min(fetches - 1, 3), 2)
