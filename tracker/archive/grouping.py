"""Bringing the register of products up to date with the offers and the operator's decisions."""

from datetime import datetime
from functools import cache
from pathlib import Path

from msgspec.structs import replace

import tracker.match
from tracker.archive.matching import HashImages, Matched, match
from tracker.archive.offers import ShopOffer, current_offers, offer_sources
from tracker.archive.register import (
    CHURN_SHARE,
    Churn,
    Notes,
    Register,
    Status,
    read_register,
    read_status,
    seal_of,
    write_register,
)
from tracker.archive.store import Archive
from tracker.config.decisions import Decisions, load_decisions
from tracker.match.groups import name_groups
from tracker.match.pairs import can_compare_titles
from tracker.model.value import digest, sha256


def update_register(archive: Archive, decisions: Decisions, hash_images: HashImages) -> None:
    """Match again if need be, and record it. The caller holds the archive's lock."""
    state, root = archive.state(), archive.root
    status = read_status(root)
    fresh = holds(status, decisions) and status.snapshots == stamp(archive) and status.seal == seal_of(root)
    if state.time and not fresh:
        offers = current_offers(archive, state.time)
        write_register(root, refreshed(read_register(root), archive, offers, decisions, hash_images))


def current_register(archive: Archive, offers: list[ShopOffer]) -> Register:
    """Return the register, brought up to date in memory if a decision or a run came after it."""
    return refreshed(read_register(archive.root), archive, offers, load_decisions(archive.root.parent))


@cache
def rules_version() -> str:
    return sha256(b"".join(file.read_bytes() for file in sorted(Path(tracker.match.__file__).parent.glob("*.py"))))


def rules(decisions: Decisions) -> str:
    return digest((decisions, rules_version()))[:16]


def stamp(archive: Archive) -> str:
    sources = [
        (known.source.id, known.memory.last and known.memory.last.snapshot, sorted(known.memory.held))
        for known in offer_sources(archive.state())
    ]
    return digest(sources)[:16]


def holds(status: Status, decisions: Decisions) -> bool:
    """Say whether offers that have not changed would be matched as they were."""
    return status.rules == rules(decisions) and (status.titles or not can_compare_titles())


def mark(one: ShopOffer) -> str:
    """Hash what an offer is matched by. A new price is no reason to match again."""
    return sha256(f"{one.url}\n{one.name}\n{one.offer.brand}\n{one.offer.mpn}\n{one.offer.gtin}".encode())[:8]


def refreshed(
    old: Register, archive: Archive, offers: list[ShopOffer], decisions: Decisions, images: HashImages | None = None
) -> Register:
    marks = {offer.id: mark(offer) for offer in offers}
    trusted = old.marks if holds(old.status, decisions) else {}
    changed = {id for id, _ in marks.items() ^ trusted.items()}
    new, time = old, archive.state().time
    if time and (changed or not trusted):
        new = recorded(old, match(old, offers, decisions, changed, images), marks, time)
    status = replace(new.status, snapshots=stamp(archive), rules=rules(decisions))
    return replace(new, status=replace(status, shops=len({offer.shop for offer in offers})))


def recorded(old: Register, matched: Matched, marks: dict[str, str], time: datetime) -> Register:
    """Give the groups their ids. Offers that are no longer listed stay with their product."""
    known = old.product_ids()
    members = dict(zip(name_groups(matched.groups, known, [*old.members, *old.merged]), matched.groups, strict=True))
    product_of = {offer: id for id, offers in members.items() for offer in offers}
    moved = {offer: id for offer, id in product_of.items() if known.get(offer, id) != id}
    merged = {known[offer]: id for offer, id in moved.items() if known[offer] not in members}
    for offer, id in known.items():
        if offer not in product_of:
            members.setdefault(merged.get(id, id), {})[offer] = old.members[id][offer]
    merged |= {was: merged.get(id, id) for was, id in old.merged.items()}

    meant = {product_of[offer] for offer in matched.ruled}
    unasked = sum(id not in meant and old.members[known[offer]][offer] != "operator" for offer, id in moved.items())
    stayed = sum(offer in known for offer in product_of)
    churn = Churn(time, unasked, stayed) if unasked > stayed * CHURN_SHARE else old.status.churn
    status = Status(titles=can_compare_titles(), churn=churn, faults=tuple(matched.faults))
    names = {product_of[offer]: name for offer, name in matched.names.items()}
    return Register(status, Notes(tuple(matched.review), names, matched.images), members, merged, marks)
