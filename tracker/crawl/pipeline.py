"""One crawl: decide what is due, visit it, and record one run."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from tracker.archive.desk import decide_once
from tracker.archive.identity import Watched, identify
from tracker.archive.store import Archive
from tracker.collector import rare_collections
from tracker.config.decisions import load_decisions
from tracker.config.review import FILE as REVIEW_FILE
from tracker.config.review import load_review
from tracker.config.settings import Settings
from tracker.config.values import nearest
from tracker.crawl.due import is_due
from tracker.crawl.pool import read_isolated, warm
from tracker.crawl.products import match_offers
from tracker.crawl.reconcile import join_branches
from tracker.crawl.record import Recorder
from tracker.crawl.tasks import Task, Visit, task_for
from tracker.fetch.local import file_page
from tracker.model.changes import Change
from tracker.model.errors import UsageError
from tracker.model.fetching import Failure
from tracker.model.lists import group
from tracker.model.runs import Observation, Run
from tracker.model.state import State
from tracker.model.text import fold
from tracker.model.value import Value, sha256

Report = Callable[[int, int, Observation], None]  # (done, total, the latest)


class Summary(Value, frozen=True):
    run: Run | None  # None where nothing was due
    changes: list[Change]  # those that were opened or moved
    state: State
    all_failing: bool  # of every source on the list, due or not
    notes: list[str]

    @property
    def head(self) -> str | None:
        return self.state.heads[-1] if self.state.heads else None


@rare_collections()
def crawl(
    folder: Path,
    settings: Settings,
    now: datetime,
    *,
    everything: bool = False,
    vendors: Sequence[str] = (),
    report: Report | None = None,
    budget: timedelta | None = None,
    cluster: str | None = None,
) -> Summary:
    archive = Archive(folder / "data")
    decisions, review = load_decisions(folder), load_review(folder)
    settled = join_branches(archive, now)
    decided, faults = decide_once(archive, review, now) if review else ([], [])
    with Recorder(archive, now, "crawl", read_isolated) as recorder:
        watched, sitemaps, tasks = plan(settings, recorder.state, now, everything, vendors)
        recorder.enlist(entry.source for entry in watched)
        recorder.retired, recorder.routes = unlisted(watched, recorder.state), settings.routes

        if report:
            recorder.on_added = lambda seen: report(len(recorder.steps), len(sitemaps) + len(tasks), seen)
        for visit in sitemaps:
            recorder.add(visit)
        hosts = group(longest_waiting_first(tasks, recorder.state), lambda task: urlsplit(task.source.url).hostname)
        for task in hosts.pop(None, []):
            recorder.add(visit_file(task, folder, recorder.time))
        if hosts:
            dispatch(list(hosts.values()), settings, recorder.time, recorder.add, budget, cluster)
    match_offers(archive, settings, decisions, recorder.time)
    notes = [*archive.notes, *(f"{REVIEW_FILE}: {fault}" for fault in faults)]
    if (latest := recorder.state.time) and latest > recorder.time:
        notes.append(f"the clock is behind the archive's latest run, of {latest:%Y-%m-%d %H:%M} UTC; check it")
    changes = list({change.id: change for change in (*settled, *decided, *recorder.changes)}.values())
    return Summary(recorder.run, changes, archive.state(), all_failing(watched, archive.state()), notes)


def plan(
    settings: Settings, state: State, now: datetime, everything: bool, vendors: Sequence[str]
) -> tuple[list[Watched], list[Visit], list[Task]]:
    """Return all that is watched, the visits to sitemaps that it took to know that, and the pages that are due."""
    watched = identify(settings, state)
    tasks = due(chosen(watched, vendors), state, now, everything)
    if not (sitemaps := [task for task in tasks if task.source.pattern]):
        return watched, [], tasks
    from tracker.crawl.sitemaps import expand

    visits, found = expand(sitemaps, watched, state, settings, state.next_time(now))
    watched = identify(settings, state, found)
    # A host that asked us to stay away from its sitemap means its pages too.
    closed = {visit.task.source.id for visit in visits if isinstance(visit.page, Failure) and visit.page.retry_at}
    pages = [
        entry for entry in chosen(watched, vendors) if not entry.source.pattern and entry.source.sitemap not in closed
    ]
    return watched, visits, due(pages, state, now, everything)


def due(watched: list[Watched], state: State, now: datetime, everything: bool) -> list[Task]:
    tasks = [task_for(entry, state.sources.get(entry.source.id)) for entry in watched]
    return [
        task for task in tasks if everything or is_due(task.source, task.rules, state.sources.get(task.source.id), now)
    ]


def dispatch(
    hosts: list[list[Task]],
    settings: Settings,
    now: datetime,
    deliver: Callable[[Visit], object],
    budget: timedelta | None,
    cluster: str | None,
) -> None:
    seconds = None if budget is None else budget.total_seconds()
    if cluster:
        from tracker.crawl.cluster import visit_on_cluster

        visit_on_cluster(cluster, hosts, settings, now, deliver, seconds)
    else:
        warm([task.source.kind for tasks in hosts for task in tasks if task.previous is None])
        from tracker.crawl.visit import visit_hosts

        asyncio.run(visit_hosts(hosts, settings, now, deliver, seconds))


def chosen(watched: list[Watched], vendors: Sequence[str]) -> list[Watched]:
    """Return the sources of the vendors named by id or name; all where none is."""
    if not vendors:
        return watched
    names = [{fold(name) for name in (e.vendor.id, e.vendor.name, e.source.vendor)} for e in watched]
    every = set().union(*names)
    for vendor in vendors:
        if fold(vendor) not in every:
            raise UsageError(f"vendors.yaml has no vendor {vendor!r}; {nearest(vendor, sorted(every))}")
    wanted = {fold(vendor) for vendor in vendors}
    return [entry for entry, own in zip(watched, names, strict=True) if own & wanted]


def unlisted(watched: list[Watched], state: State) -> tuple[str, ...]:
    listed = {entry.source.id for entry in watched}
    return tuple(
        sorted(
            id
            for id, known in state.sources.items()
            if not (id in listed or known.retired or known.source.backfilled or known.source.handed_in)
        )
    )


def longest_waiting_first(tasks: list[Task], state: State) -> list[Task]:
    """A budget or a long Crawl-delay may end a host's turn early, and must not starve the same sources each time."""

    def last_read(task: Task) -> float:
        known = state.sources.get(task.source.id)
        return known.memory.last.time.timestamp() if known and known.memory.last else 0

    return sorted(tasks, key=last_read)


def visit_file(task: Task, folder: Path, now: datetime) -> Visit:
    try:
        page = file_page(folder, task.source.url, now)
    except OSError as error:
        page = Failure(task.source.url, f"cannot read the file: {error.strerror}")
    if isinstance(page, Failure):
        return Visit(task, page)
    body = sha256(page.body)
    same = task.previous and task.previous.body == body
    reading = None if same else read_isolated(task.source.kind, page, task.settings.options, task.known)
    return Visit(task, page, reading, body)


def all_failing(watched: list[Watched], state: State) -> bool:
    """A vendor that opted out is neither failing nor working."""
    states = [state.sources.get(entry.source.id) for entry in watched]
    tried = [known for known in states if known and known.latest and known.latest.outcome != "opted_out"]
    return bool(tried) and all(known.failures for known in tried)
