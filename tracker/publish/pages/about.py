"""The pages about the record itself: its method, its bot, its health and its data."""

from msgspec.structs import replace

from tracker.detect import confirmation, offers
from tracker.detect.plans.limits import MAJOR_CUT
from tracker.health.model import Condition, SourceHealth
from tracker.model import bot, news
from tracker.model.kinds import KINDS
from tracker.publish import accuracy
from tracker.publish.edition import Edition
from tracker.publish.exports import TABLES, write_exports
from tracker.publish.site import Site

WORST_FIRST: tuple[Condition, ...] = ("failing", "overdue", "opted_out", "ok", "retired")


def write(site: Site) -> None:
    edition = site.edition
    site.page(
        "methodology/",
        "about/methodology.html",
        kinds={state.source.kind for state in edition.sources.values()},
        policy=KINDS["plans"].policy,
        confirmation=confirmation,
        offers=offers,
        news=news,
        accuracy=accuracy,
        major_cut=MAJOR_CUT,
    )
    site.page("bot/", "about/bot.html", bot=bot, crawl=edition.settings.crawl)
    rows = [with_last_failure(row, edition) for row in edition.health.sources]
    site.page("status/", "about/status.html", sources=sorted(rows, key=urgency))
    site.page("data/", "about/data.html", tables=TABLES, sizes=write_exports(site), schemas=site.schemas)


def with_last_failure(row: SourceHealth, edition: Edition) -> SourceHealth:
    """Health stops counting when a source is retired, but the checks that failed just before are a gap too."""
    if row.condition != "retired" or not row.last_checked or row.last_checked == row.last_read:
        return row
    return replace(
        row, gaps=(*row.gaps, (row.last_read or edition.runs.first_checked[row.source.id], row.last_checked))
    )


def urgency(row: SourceHealth) -> tuple[int, str]:
    return WORST_FIRST.index(row.condition), row.source.id
