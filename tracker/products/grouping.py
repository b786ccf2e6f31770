"""Bringing the stored grouping of offers up to date with the shops and the operator's decisions."""

from datetime import datetime
from functools import cache
from pathlib import Path

from msgspec.structs import replace

import tracker.match
from tracker.archive.product_ids import (
    Churn,
    Grouping,
    Status,
    read_grouping,
    read_status,
    seal_of,
    write_grouping,
    write_status,
)
from tracker.archive.store import Archive
from tracker.config.decisions import Decisions, load_decisions
from tracker.detect.keyed import keyed_diff
from tracker.match.groups import name_groups
from tracker.match.pairs import can_compare_titles
from tracker.model.value import digest, sha256
from tracker.products.matching import HashImages, Matched
from tracker.products.offers import ShopOffer, current_offers, offer_sources
from tracker.products.rematching import match

CHURN_SHARE = 0.02  # of the offers; if more change product at once, the operator is told


def update_grouping(archive: Archive, decisions: Decisions, hash_images: HashImages) -> None:
    """Match again if need be, and store the result. The caller holds the archive's lock."""
    state, root = archive.state(), archive.root
    status = read_status(root)
    fresh = same_rules(status, decisions) and status.snapshots == offers_hash(archive) and status.seal == seal_of(root)
    if state.time and not fresh:
        old = read_grouping(root)
        new = regrouped(archive, old, current_offers(archive, state.time), decisions, hash_images)
        if new.members is old.members:  # as where only prices moved
            write_status(root, new.status)
        else:
            write_grouping(root, new)


def current_grouping(archive: Archive, offers: list[ShopOffer]) -> Grouping:
    """Return the grouping, brought up to date in memory if a decision or a run came after it."""
    return regrouped(archive, read_grouping(archive.root), offers, load_decisions(archive.root.parent))


@cache
def rules_hash(decisions: Decisions) -> str:
    code = b"".join(file.read_bytes() for file in sorted(Path(tracker.match.__file__).parent.glob("*.py")))
    return digest((decisions, sha256(code)))[:16]


def offers_hash(archive: Archive) -> str:
    """Hash what the reported offers follow from, without reading them."""
    sources = [
        (known.source.id, known.memory.last and known.memory.last.snapshot, sorted(known.memory.held))
        for known in offer_sources(archive.state())
    ]
    return digest(sources)[:16]


def same_rules(status: Status, decisions: Decisions) -> bool:
    """Say whether offers that have not changed would be matched as they were."""
    return status.rules == rules_hash(decisions) and (status.titles or not can_compare_titles())


def mark(one: ShopOffer) -> str:
    """Hash what an offer is matched by. A new price is no reason to match again."""
    return sha256(f"{one.url}\n{one.name}\n{one.offer.brand}\n{one.offer.mpn}\n{one.offer.gtin}".encode())[:8]


def regrouped(
    archive: Archive, old: Grouping, offers: list[ShopOffer], decisions: Decisions, images: HashImages | None = None
) -> Grouping:
    new = old
    marks = {offer.id: mark(offer) for offer in offers}
    trusted = old.marks if same_rules(old.status, decisions) else {}
    changed = set[str]().union(*keyed_diff(trusted, marks))
    if (time := archive.state().time) and (changed or not trusted):
        new = with_ids(old, match(old, offers, decisions, changed, images), marks, time)
    shops = len({offer.shop for offer in offers})
    status = replace(new.status, snapshots=offers_hash(archive), rules=rules_hash(decisions), shops=shops)
    return replace(new, status=status)


def with_ids(old: Grouping, matched: Matched, marks: dict[str, str], time: datetime) -> Grouping:
    """Give the groups their ids. Offers that are no longer listed stay with their product."""
    known = old.product_ids()
    members = dict(zip(name_groups(matched.groups, known, [*old.members, *old.merged]), matched.groups, strict=True))
    product_of = {offer: id for id, offers in members.items() for offer in offers}
    stayed = {offer: id for offer, id in product_of.items() if offer in known}
    merged = {known[offer]: id for offer, id in stayed.items() if known[offer] not in members}
    for offer, id in known.items():
        if offer not in product_of:
            members.setdefault(merged.get(id, id), {})[offer] = old.members[id][offer]
    merged |= {was: merged.get(id, id) for was, id in old.merged.items()}

    moved = moved_unasked(old, stayed, {product_of[offer] for offer in matched.ruled})
    churn = Churn(time, moved, len(stayed)) if moved > len(stayed) * CHURN_SHARE else old.status.churn
    status = Status(titles=can_compare_titles(), churn=churn, faults=tuple(matched.faults))
    names = {product_of[offer]: name for offer, name in matched.notes.names.items()}
    return Grouping(status, replace(matched.notes, names=names), members, merged, marks)


def moved_unasked(old: Grouping, product_of: dict[str, str], decided: set[str]) -> int:
    """Count the offers that changed product, unless a decision was made or deleted for them."""
    return sum(
        product_of.get(offer, id) != id and by != "operator" and product_of[offer] not in decided
        for id, offers in old.members.items()
        for offer, by in offers.items()
    )
