"""When a host may be asked next."""

import asyncio
import time
from datetime import datetime, timedelta
from math import ceil, inf

from tracker.fetch.errors import FetchError

LONGEST_WAIT = 60  # seconds; a longer one is left to a later run
TOTAL_WAIT = 900  # the same, for all that one site asks us to wait in one run
LONGEST_ABSENCE = 7 * 86_400  # the most of a Retry-After or a Crawl-delay that is believed


class Clock:
    """Seconds since the run began at `start`."""

    def __init__(self, start: datetime) -> None:
        self.start = start
        self.zero = time.monotonic()

    def elapsed(self) -> float:
        return time.monotonic() - self.zero

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def after(self, seconds: float) -> datetime:
        return self.start + timedelta(seconds=ceil(self.elapsed() + seconds))


class Pace:
    """One host's timetable. Gaps run from the end of one exchange to the start of the next."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.last = -inf
        self.closed_until = -inf
        self.why = ""
        self.waited = 0.0

    def stay_away(self, seconds: float, why: str) -> None:
        until = self.clock.elapsed() + min(seconds, LONGEST_ABSENCE)
        if until > self.closed_until:
            self.closed_until, self.why = until, why

    def reopens(self, beyond: float = 0) -> datetime | None:
        """Return when the host wants us back, if that is more than `beyond` seconds away."""
        seconds = self.closed_until - self.clock.elapsed()
        return self.clock.after(seconds) if seconds > beyond else None

    async def wait(self, gap: float) -> None:
        if retry_at := self.reopens(min(LONGEST_WAIT, max(0, TOTAL_WAIT - self.waited))):
            raise FetchError(f"left for a later run, as the site's {self.why} asks", retry_at=retry_at)
        seconds = max(self.last + gap, self.closed_until) - self.clock.elapsed()
        if seconds > 0:
            self.waited += max(0, self.closed_until - self.clock.elapsed())
            await self.clock.sleep(seconds)

    def done(self) -> None:
        self.last = self.clock.elapsed()
