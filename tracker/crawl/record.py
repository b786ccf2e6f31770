"""Visits → one run in the archive. Only this writes observations."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from datetime import datetime
from typing import Any, Self

from msgspec.structs import replace

from tracker.archive.patches import implied, patch_between
from tracker.archive.quotes import recorded
from tracker.archive.store import Archive
from tracker.config.settings import SourceSettings
from tracker.crawl.observe import Observer, Reader
from tracker.crawl.tasks import Task, Visit
from tracker.crawl.worker import read_encoded
from tracker.detect.step import Step, step
from tracker.model.changes import Change
from tracker.model.errors import DamageError
from tracker.model.reading import Options, Page
from tracker.model.runs import Observation, Run, Source
from tracker.model.state import Memory
from tracker.model.value import sha256
from tracker.rules import rules_version


class Recorder:
    """Holds the archive's lock. Leaving it without an error commits the run, if anything was added."""

    def __init__(self, archive: Archive, now: datetime, command: str, reader: Reader = read_encoded) -> None:
        self.archive, self.time, self.command, self.reader = archive, now, command, reader
        self.sources: dict[str, Source] = {}
        self.retired: tuple[str, ...] = ()
        self.routes: tuple[str, ...] | None = None  # None leaves them as they are
        self.steps: dict[str, list[Step]] = {}  # by source; only a backfill has several for one
        self.run: Run | None = None
        self.changes: list[Change] = []
        self.on_added: Callable[[Observation], None] = lambda observation: None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self.archive.lock())
            self.archive.refresh()
            self.state = self.archive.state()
            self.unlock = stack.pop_all()
        self.time = self.state.next_time(self.time)
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        with self.unlock:
            if failure is None and self.steps:
                self.run = self.compose()
                self.changes = self.archive.append(self.run)

    def enlist(self, sources: Iterable[Source]) -> None:
        """Note the sources that are new, edited or back on the list."""
        for source in sources:
            known = self.state.sources.get(source.id)
            if known is None or known.source != source or known.retired:
                self.sources[source.id] = source

    def stored_memory(self, id: str) -> Memory:
        return self.state.sources[id].memory if id in self.state.sources else Memory()

    def memory(self, id: str) -> Memory:
        return self.steps[id][-1].memory if id in self.steps else self.stored_memory(id)

    def add_page(self, source: Source, page: Page, options: Options, time: datetime | None = None) -> Observation:
        """Record a page that is already in hand, as seen at `time` if that is not now."""
        task = Task(source, SourceSettings(source.kind, source.url, options=options), rules_version(options), "")
        return self.add(Visit(task, page, self.reader(source.kind, page, options, None), sha256(page.body)), time)

    def add(self, visit: Visit, time: datetime | None = None) -> Observation:
        """Record a visit. Whatever goes wrong with it, short of the disk, fails its source and no other."""
        task = visit.task
        self.enlist([task.source])
        blank = Observation(
            task.source.id, time or self.time, task.source.url, "failed", task.rules, vantage=task.vantage
        )
        memory = self.memory(task.source.id)
        try:
            observation = Observer(self.archive, task, memory, self.reader).observe(visit, blank)
            del visit  # a catalogue's bytes are stored by now, and comparing needs the room
            result = step(task.source, memory, observation, self.archive.past(task.source))
            result = replace(result, events=recorded(self.archive, task.source, result.events))
        except DamageError as damage:
            result = Step(replace(blank, reason=f"{damage}; restore it from git"), memory)
        except OSError:
            raise
        except Exception as error:
            reason = f"comparing failed ({type(error).__name__}: {error}); please report it"
            result = Step(replace(blank, reason=reason), memory)
        self.steps.setdefault(task.source.id, []).append(result)
        self.on_added(result.observation)
        return result.observation

    def compose(self) -> Run:
        """Order everything by source, so that the run does not depend on which host answered first."""
        steps = [one for id in sorted(self.steps) for one in self.steps[id]]
        return Run(
            self.time,
            self.command,
            self.state.heads,
            sources=tuple(self.sources[id] for id in sorted(self.sources)),
            retired=self.retired,
            routes=None if self.routes == tuple(sorted(self.state.routes)) else self.routes,
            observations=tuple(one.observation for one in steps),
            events=tuple(event for one in steps for event in one.events),
            patches={id: patch for id in self.steps if (patch := self.patch(id))},
        )

    def patch(self, id: str) -> dict[str, Any]:
        source = self.sources.get(id) or self.state.sources[id].source
        memory = self.stored_memory(id)
        for one in self.steps[id]:
            memory = implied(memory, one.observation, source)
        return patch_between(memory, self.memory(id))
