"""The check of a product page. Variants and catalogues are read from data alone, so no text can bear them out."""

from collections.abc import Iterator

from msgspec.structs import replace

from tracker.detect.check.align import align, amounts_in, words_in
from tracker.detect.check.claims import Claims
from tracker.detect.check.unread import unexplained
from tracker.detect.facts import shows_amount
from tracker.detect.offers import same_code
from tracker.model.change_types import PRICE_MOVES
from tracker.model.findings import Comparison, Finding, Sides
from tracker.model.items import DOUBTS, MAIN_OFFER, Offer
from tracker.page import words


def check_offer(comparison: Comparison, sides: Sides) -> Comparison:
    if MAIN_OFFER not in sides.old.items or MAIN_OFFER not in sides.new.items:
        return comparison
    claims = OfferClaims(comparison, sides)
    return replace(comparison, findings=(*map(claims.judged, comparison.findings), *_unread(comparison, sides)))


class OfferClaims(Claims):
    def judged(self, finding: Finding) -> Finding:
        if finding.item != MAIN_OFFER:
            return finding
        before, old, new = self.sides.before(finding).snapshot, *self.offers(finding)
        if finding.type != "offer_changed" and _has_moved(old, new):
            return replace(finding, review=f"the page has a new address, so {new.title} may be another product")
        if finding.type in PRICE_MOVES and not self.doubts(finding):
            if _may_be_another(old, new):
                return replace(finding, review=f"its title was “{old.title}”, so {new.title} may be another product")
            if not any(
                shows_amount(side.lines.values(), offer.price)
                for side, offer in ((before, old), (self.sides.new, new))
                if offer.price
            ):
                return finding  # only the markup or a selector gives the price
        return super().judged(finding)

    def offers(self, finding: Finding) -> tuple[Offer, Offer]:
        """Return the main offer as the page last showed it with a finding's old values, and as it does now."""
        before = self.sides.before(finding).snapshot
        return before.items.get(MAIN_OFFER) or self.sides.old.items[MAIN_OFFER], self.sides.new.items[MAIN_OFFER]

    def doubts(self, finding: Finding) -> list[str]:
        """A doubt about the price does not hold news of stock, nor the other way round."""
        names = [DOUBTS[fact.field] for fact in finding.facts if fact.field in DOUBTS]
        return sorted({doubt for offer in self.offers(finding) for name in names if (doubt := getattr(offer, name))})


def _has_moved(old: Offer, new: Offer) -> bool:
    """Say whether the page stands elsewhere, with no code to settle it. A successor may well have the same title."""
    return bool(old.address and new.address and old.address != new.address) and not same_code(old, new)


def _may_be_another(old: Offer, new: Offer) -> bool:
    """Say whether a word of the title gave way to another, as "copper" may to "steel", with no code to settle it.

    A title that only gains or loses words is reworded, where the page is known to stand at the same address.
    """
    was, now = (words_in(words.SALES_TALK.strip(offer.title.lower())) for offer in (old, new))
    stayed = old.address and old.address == new.address
    return not same_code(old, new) and bool(was - now and now - was if stayed else was != now)


def _unread(comparison: Comparison, sides: Sides) -> Iterator[Finding]:
    """The reading keeps its price, as stale markup does, though another amount has taken that one's place."""
    old, new = sides.old.items[MAIN_OFFER], sides.new.items[MAIN_OFFER]
    if comparison.findings or new.nominal or old.price != new.price:
        return
    edits = align(sides.old.lines, sides.new.lines).edits
    fresh = amounts_in(sides.new.lines) - amounts_in(sides.old.lines)
    if moved := [edit for edit in edits if new.price in amounts_in(edit.old) and fresh & amounts_in(edit.new)]:
        yield replace(unexplained(moved), subject=new.name)
