"""Which amounts on a page somebody is asked to pay."""

from tracker.page import words
from tracker.page.money import DIGIT, Money

LARGEST_PRICE = 10**7
REACH = 60  # characters after an amount in which it may be called an example


def is_paid(text: str, money: Money) -> bool:
    """Savings, credits, millions, questions and worked examples ask for nothing."""
    if money.amount > 0 and money.amount * 100 % 1:
        return True  # no saving or gift runs to fractions of a cent
    before, after = " ".join(text[max(0, money.start - 30) : money.start].split()[-3:]), text[money.end :].lstrip("+ ")
    if words.UNPAID_BEFORE.within(DIGIT.split(before)[-1]) or words.UNPAID_AFTER.opens(after) or text.endswith("?"):
        return False
    if len(text) > 30 and words.EXAMPLE.within(text[max(0, money.start - 200) : money.end + REACH]):
        return False
    return 0 <= money.amount < LARGEST_PRICE and not text.endswith(("m", "illion"), 0, money.end)
