"""Changes as news: their sentences, and how one run's changes make one announcement. Feeds and alerts share this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from statistics import median_low

from tracker.model.change_types import PRICE_MOVES, TALLIES, Trait, types_with
from tracker.model.changes import Change, Decided, Move
from tracker.model.findings import SEVERITIES, Severity
from tracker.model.kinds import KINDS
from tracker.model.lists import group
from tracker.model.text import count
from tracker.model.value import Value

SALE_SIZE = 5  # this many similar drops of one shop in one run are a sale, and as many rises its end
SALE_SPREAD = 15  # similar: within this many percentage points of the median discount
TABLE_SIZE = 3  # this many rates that rose, fell, came or went in one run are an edit of a table
BULLETS_SIZE = 2  # and this many minor changes to the lines of plans' cards are one edit
NAMED_PLANS = 3  # in the summary of such an edit
BULLETS = types_with(Trait.BULLET)
RATES = types_with(Trait.RATE)


class Bulletin(Value, frozen=True):
    """One vendor's news from one run, gravest first; or, as a correction, the news that the run took back."""

    vendor: str
    run: str
    time: datetime
    correction: bool
    changes: tuple[Change, ...]

    @property
    def severity(self) -> Severity:
        return self.changes[0].severity

    @property
    def items(self) -> list["Change | Group"]:
        """Return what it tells. A correction has no groups: it lists each report."""
        return list(self.changes) if self.correction else as_items(self.changes, groups_among(self.changes))

    @property
    def updated(self) -> datetime:
        moved = (move.time for change in self.changes for move in announced_moves(change))
        return max([*moved, *(made.time for change in self.changes for made in amendments(change)), self.time])

    def move(self, change: Change) -> Move:
        """Return what this run did to one of its changes."""
        return next(move for move in reversed(change.history) if move.run == self.run)


class Group(Value, frozen=True):
    """Changes that are told as one item: a sale, an edit of a table of rates, or an edit's minor bullets."""

    changes: tuple[Change, ...]  # the largest move first
    summary: str


def sentence(vendor_name: str, news: Change | Group) -> str:
    return f"{vendor_name} {news.summary}"


def full_stop(text: str) -> str:
    """End a sentence, unless a quotation has."""
    return text if text.endswith((".", ".”")) else f"{text}."


def gravity(change: Change) -> tuple[int, Decimal, str, str]:
    """Sort the gravest first, and then the largest move."""
    return -SEVERITIES.index(change.severity), -abs(change.percent or Decimal()), change.subject, change.id


def announced_moves(change: Change) -> list[Move]:
    """Return a change's confirmation and whatever took it back later. History from the Internet Archive is no news."""
    confirmation = change.confirmation
    if confirmation is None or change.backfilled:
        return []
    later = change.history[change.history.index(confirmation) + 1 :]
    return [confirmation, *(move for move in later if move.status in ("reverted", "retracted"))]


def bulletins(changes: Iterable[Change]) -> list[Bulletin]:
    """Group changes by the runs that confirmed them or took them back, oldest first."""
    groups: dict[tuple[datetime, str, str, bool], list[Change]] = defaultdict(list)
    for change in changes:
        for move in announced_moves(change):
            groups[move.time, move.run, change.vendor, move.status != "confirmed"].append(change)
    return [
        Bulletin(vendor, run, time, correction, tuple(sorted(group, key=gravity)))
        for (time, run, vendor, correction), group in sorted(groups.items())
    ]


def discount(percent: Decimal) -> Decimal:
    """Return how far the lower price lies under the higher, so that a sale's end measures the same as its start."""
    return -percent if percent < 0 else 100 * percent / (100 + percent)


def alike(change: Change) -> tuple[str, int] | None:
    """Return what a change shares with those that it may be told with, and how many of them make a group."""
    if KINDS[change.kind].products:
        return (change.type, SALE_SIZE) if change.type in PRICE_MOVES and change.percent else None
    if change.type in RATES:
        return change.type, TABLE_SIZE
    return ("bullets", BULLETS_SIZE) if change.type in BULLETS and change.severity == "minor" else None


def similar(moves: Sequence[Change]) -> list[Change]:
    """Return those of a shop's rises, or of its cuts, that are about as deep as most."""
    depths = [discount(change.percent or Decimal()) for change in moves]
    usual = median_low(depths)
    return [change for change, depth in zip(moves, depths, strict=True) if abs(depth - usual) <= SALE_SPREAD]


def groups_among(changes: Iterable[Change]) -> dict[str, Group]:
    """Return the group of each change that has one, by its id. The changes are one vendor's, of one run or day."""
    found: dict[str, Group] = {}
    for likeness, some in group(sorted(changes, key=gravity), alike).items():
        members = similar(some) if likeness and KINDS[some[0].kind].products else some
        if likeness and len(members) >= likeness[1]:
            found |= dict.fromkeys((change.id for change in members), Group(tuple(members), tally(members)))
    return found


def tally(changes: Sequence[Change]) -> str:
    """Say what a group's changes did. It does not say that a sale ended, which would be a guess."""
    counts = Counter(change.type for change in changes)
    did = in_prose([f"{verb} {count(counts[type], noun)}" for type, (verb, noun) in TALLIES.items() if type in counts])
    if changes[0].type in BULLETS:
        plans = sorted({change.subject for change in changes})
        to = "to" if all(TALLIES[type][0] == "added" for type in counts) else "in"
        return f"{did} {to} {in_prose(plans) if len(plans) <= NAMED_PLANS else count(len(plans), 'plan')}"
    sizes = [abs(change.percent) for change in changes if change.percent]
    if len(sizes) < len(changes):  # a rise from nothing has no size
        return did
    ends = (f"{size:.0f}%" if size >= 1 else f"{size}%" for size in (min(sizes), max(sizes)))
    return f"{did} by {' to '.join(dict.fromkeys(ends))}"


def in_prose(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def as_items(changes: Iterable[Change], groups: dict[str, Group]) -> list[Change | Group]:
    """Put each group in the place of the first of its changes, with those of them that are here."""
    together = group(changes, lambda change: groups[change.id].changes[0].id if change.id in groups else change.id)
    return [Group(tuple(some), groups[id].summary) if id in groups else some[0] for id, some in together.items()]


def amendments(change: Change) -> list[Decided]:
    """Return the operator's edits of a change that readers could already see."""
    if not change.decisions:
        return []
    approval = change.confirmation if change.was_held else None
    edits = (made for made in change.decisions if made.decision.action == "amend")
    return [made for made in edits if approval is None or made.time > approval.time]


def correction(vendor_name: str, change: Change, move: Move) -> str:
    """Say that a report was taken back, and why."""
    claim = sentence(vendor_name, change)
    verdict = "That was wrong, and we retract it." if move.status == "retracted" else "That did not last."
    return f"We reported that {full_stop(claim)} {verdict} {move.reason}".rstrip()


def headline(vendor_name: str, bulletin: Bulletin) -> str:
    """Return one line for a bulletin: its gravest news, and how much more there is."""
    lead = bulletin.items[0]
    left = len(bulletin.changes) - (len(lead.changes) if isinstance(lead, Group) else 1)
    line = sentence(vendor_name, lead) + (f" (and {count(left, 'more change')})" if left else "")
    if bulletin.correction:
        return f"Correction, {bulletin.move(bulletin.changes[0]).status}: {line}"
    return f"{since.capitalize()}: {line}" if (since := taken_back(bulletin.changes)) else line


def taken_back(changes: Sequence[Change]) -> str:
    """Say how many of these reports no longer stand: `retracted`, `1 of 7 since retracted`, or nothing."""
    gone = [change.status for change in changes if change.status in ("reverted", "retracted")]
    how = " or ".join(sorted(set(gone)))
    return f"{len(gone):,} of {len(changes):,} since {how}" if 0 < len(gone) < len(changes) else how
