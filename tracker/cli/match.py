"""`tracker match`: pair the products of two catalogues, or review the archive's doubtful pairs."""

import json
from pathlib import Path

import click

from tracker.cli.console import emit, json_option, now, say, table, warn
from tracker.match.listings import Listing, traits_of, without_placeholders
from tracker.match.pairs import NO_EXTRA, can_compare_titles, find_pairs
from tracker.model.errors import UsageError
from tracker.model.money import format_amount
from tracker.model.text import count

FAULTS_SHOWN = 20


@click.command("match")
@click.argument(
    "files", nargs=-1, metavar="[A.csv B.csv]", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@json_option
def command(files: tuple[Path, ...], as_json: bool) -> None:
    """Match the products of two catalogues.

    Each file needs the columns id and title. These help: brand, model, gtin, price, description, color, size.

    With no files, list the archive's doubtful pairs, for you to decide in matches.yaml.
    """
    if len(files) == 2:
        match_files(files[0], files[1], as_json)
    elif not files:
        review(Path(), as_json)
    else:
        raise click.UsageError("give two catalogues, or none for the archive's review list")


def match_files(first: Path, second: Path, as_json: bool) -> None:
    ours, theirs = read(first, "a"), read(second, "b")
    listings = ours + theirs
    if not (titles := can_compare_titles()):
        warn(f"Warning: {NO_EXTRA}")
    pairs = find_pairs([traits_of(listing) for listing in without_placeholders(listings)], titles=titles)
    pairs.sort(key=lambda pair: (pair.status, pair.a, pair.b))
    found = [(pair, listings[pair.a], listings[pair.b]) for pair in pairs]
    if as_json:
        for pair, a, b in found:
            why = {"by": pair.by, "doubt": pair.doubt or None}
            emit({"a": a.id, "b": b.id, "score": pair.score, "status": pair.status, **why})
    elif found:
        header = ("Status", "Score", "A", "Title", "B", "Title", "Why")
        table(
            header, [(p.status, f"{p.score:.2f}", a.id, a.title, b.id, b.title, p.doubt or p.by) for p, a, b in found]
        )
    matched = sum(pair.status == "matched" for pair in pairs)
    warn(
        f"{count(matched, 'pair')} matched and {len(pairs) - matched:,} to review, "
        f"among {len(ours):,} and {count(len(theirs), 'product')}."
    )


def review(folder: Path, as_json: bool) -> None:
    from tracker.archive.store import Archive
    from tracker.products.grouping import current_grouping
    from tracker.products.offers import current_offers

    archive = Archive(folder / "data")
    if not (offers := current_offers(archive, now())):
        raise UsageError(
            "the archive here has no offers; crawl some, or give two catalogues: tracker match A.csv B.csv"
        )
    grouping = current_grouping(archive, offers)
    listed = {offer.id: offer for offer in offers}
    for line in (*grouping.status.faults, *([] if grouping.status.titles else [NO_EXTRA])):
        warn(f"Warning: {line}")
    for doubt in grouping.notes.review:
        both = (listed[doubt.a], listed[doubt.b])
        if as_json:
            shown = {"titles": [one.name for one in both], "urls": [one.url for one in both]}
            emit({"a": doubt.a, "b": doubt.b, "score": doubt.score, "status": "review", "doubt": doubt.why, **shown})
            continue
        say(f"{doubt.score:.2f}: {doubt.why}")
        for one in both:
            price = format_amount(one.offer.price, one.offer.currency) if one.offer.price else "no price"
            say(f"{one.source.vendor_name}: {one.name}, {price} {one.url or ''}", indent=1)
        say(f"- {json.dumps([doubt.a, doubt.b], ensure_ascii=False)}", indent=1)
        say()
    doubts = len(grouping.notes.review)
    warn(f"{count(len(offers), 'offer')}, with {count(doubts, 'pair')} to review.")
    if doubts:
        warn("To decide a pair, copy its last line under `same:` or `different:` in matches.yaml.")


def read(path: Path, shop: str) -> list[Listing]:
    from tracker.cli.catalogue import read_catalogue

    faults: list[str] = []
    listings = read_catalogue(path, shop, faults.append)
    for fault in faults[:FAULTS_SHOWN]:
        warn(f"{path}: {fault}")
    if faults:
        more = f", of which the first {FAULTS_SHOWN} are above" if len(faults) > FAULTS_SHOWN else ""
        warn(f"{path}: {count(len(faults), 'fault')}{more}")
    return listings
