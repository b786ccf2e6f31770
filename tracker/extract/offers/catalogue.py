"""Collects a catalogue's offers, and accounts for every row that could not be used."""

from msgspec.structs import replace

from tracker.model.items import Offer
from tracker.model.reading import Reading, UnreadableError
from tracker.model.text import count, tidy

NAMED_FAULTS = 20  # the rest are only counted
LONGEST_NOTE = 240


class Catalogue:
    def __init__(self, form: str, whole: bool) -> None:
        self.form = form
        self.offers: dict[str, Offer] = {}
        self.complete = True
        self.dated = False
        self.notes: list[str] = []
        self.faults: list[str] = []
        self.bad = 0
        if not whole:
            self.cut_short("the gzip file is cut short")

    def add(self, place: str, key: str, offer: Offer, faults: list[str]) -> None:
        """Keep an offer even if some of its values are bad: left out, it would look removed."""
        first = self.offers.setdefault(key, offer)
        if first is not offer and first != offer:
            # Taking either row would make news of the rows' order.
            unsure = (field for field in Offer.__struct_fields__ if getattr(first, field) != getattr(offer, field))
            agreed = {"title": min(first.title, offer.title), "nominal": True}
            self.offers[key] = replace(first, **{field: agreed.get(field) for field in unsure})
            faults = [*faults, "an earlier row has this id, so what the two disagree on is unknown"]
        if faults:
            self._fault(f"{place} (id {key}): {'; '.join(faults)}")

    def skip(self, fault: str) -> None:
        """Note a row that names no offer. It may be any known one, so nothing may be removed."""
        self.complete = False
        self._fault(fault)

    def cut_short(self, cause: str) -> None:
        self.complete = False
        self.notes.append(f"{cause}; offers that were not seen are not removed")

    def reading(self, open_row: str = "") -> Reading:
        if not any(offer.price or offer.nominal for offer in self.offers.values()):
            cause = next(iter(self.faults + self.notes), "it is empty")
            raise UnreadableError(f"the {self.form} has no offer with a price: {cause}")
        notes = [*self.notes, *([f"{count(self.bad, 'bad row')}"] if self.bad else []), *self.faults]
        if self.bad > NAMED_FAULTS:
            notes.append(f"and {count(self.bad - NAMED_FAULTS, 'more bad row')}")
        explanation = (f"read {count(len(self.offers), 'offer')} from a {self.form}",)
        return Reading(
            self.offers,
            self.complete,
            catalogue=True,
            open_row=open_row,
            dated=self.dated,
            notes=tuple(notes),
            explanation=explanation,
        )

    def _fault(self, fault: str) -> None:
        self.bad += 1
        if self.bad <= NAMED_FAULTS:
            self.faults.append(tidy(fault[:LONGEST_NOTE]))
