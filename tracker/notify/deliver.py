"""Sending what is due to all destinations at once, with a receipt for each."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

from tracker.archive import receipts
from tracker.archive.receipts import Receipt
from tracker.archive.store import Archive
from tracker.config.settings import Settings
from tracker.model.lists import group
from tracker.model.text import count
from tracker.model.value import Value
from tracker.notify.alert import Alert, Told
from tracker.notify.channels import DeliveryError, send
from tracker.notify.choose import due
from tracker.notify.news import News

PATIENCE = 120.0  # seconds for all of one destination's messages; what is left goes next time


class Delivery(Value, frozen=True, omit_defaults=False):
    destination: str
    delivered: int
    owed: int
    problem: str | None

    def __str__(self) -> str:
        if self.problem:
            return f"{self.destination}: {count(self.owed, 'alert')} not delivered: {self.problem}"
        return f"{self.destination}: {count(self.delivered, 'alert')} delivered"


class Attempt:
    """One destination's alerts, sent from a thread that may be left behind if it hangs."""

    def __init__(self, name: str, alerts: Sequence[Alert], pause: str | None = None) -> None:
        self.name, self.alerts, self.pause = name, alerts, pause
        self.delivered: list[Alert] = []
        self.error: DeliveryError | None = DeliveryError("it did not answer in time")

    def run(self, settings: Settings, folder: Path, finished: "SimpleQueue[Attempt]") -> None:
        try:
            if self.alerts and self.pause:
                raise DeliveryError(self.pause)
            for alerts in send(settings.destinations[self.name], self.alerts, settings.site, folder):
                self.delivered += alerts
            self.error = None
        except DeliveryError as error:
            self.error = error
        except Exception as error:  # its message might quote a secret
            self.error = DeliveryError(f"sending failed ({type(error).__name__})")
        finished.put(self)

    @property
    def delivery(self) -> Delivery:
        problem = str(self.error) if self.error else None
        return Delivery(self.name, len(self.delivered), len(self.alerts) - len(self.delivered), problem)

    def receipt(self, told: Told, now: datetime) -> Receipt | None:
        """A destination that fails again on the same alerts adds no file."""
        delivered, error = list(self.delivered), self.error
        ids = tuple(alert.id for alert in delivered)
        topics = tuple(alert.topic for alert in delivered if alert.topic)
        owed = tuple(sorted({alert.id for alert in self.alerts} - set(ids) - told.owed))
        retry_at, closed = (now + error.wait if error and error.wait else None), bool(error and error.closed)
        receipt = Receipt(now, self.name, ids, topics, owed, retry_at, closed)
        return None if receipt == Receipt(now, self.name) else receipt


def notify(folder: Path, settings: Settings, now: datetime, since: datetime | None = None) -> tuple[Delivery, ...]:
    """Send the alerts that are due; with `since`, also those that the rules would have chosen from then on."""
    if not settings.destinations:
        return ()
    archive = Archive(folder / "data")
    with archive.lock():
        history = group(receipts.read_all(archive.root), lambda receipt: receipt.destination)
        told = {name: Told(history.get(name, ())) for name in settings.destinations}
        news = News(archive, settings, now)
        alerts = {name: list(map(news.quoted, due(news, name, told[name], since))) for name in sorted(told)}
        attempts = [Attempt(name, alerts[name], told[name].pause(now)) for name in alerts]
        for attempt in make(attempts, settings, folder):
            if receipt := attempt.receipt(told[attempt.name], now):
                receipts.write(archive.root, receipt)
    return tuple(attempt.delivery for attempt in attempts)


def try_destinations(folder: Path, settings: Settings, now: datetime) -> tuple[Delivery, ...]:
    """Send a test to every destination, and record nothing."""
    text = "This is a test. Alerts will arrive here."
    alert = Alert(f"test-{now:%Y%m%dT%H%M%S}", "test", now, text, url=settings.site.url)
    attempts = [Attempt(name, [alert]) for name in settings.destinations]
    return tuple(attempt.delivery for attempt in sorted(make(attempts, settings, folder), key=lambda one: one.name))


def make(attempts: list[Attempt], settings: Settings, folder: Path) -> Iterator[Attempt]:
    """Make the attempts at once. Yield each as it ends, and at the deadline those that have not."""
    finished: SimpleQueue[Attempt] = SimpleQueue()
    deadline, waiting = time.monotonic() + PATIENCE, list(attempts)
    with logs_muted():
        for attempt in attempts:
            Thread(target=attempt.run, args=(settings, folder, finished), daemon=True).start()
        while waiting:
            try:
                attempt = finished.get(timeout=max(0, deadline - time.monotonic()))
            except Empty:
                break
            waiting.remove(attempt)
            yield attempt
    yield from waiting


@contextmanager
def logs_muted() -> Iterator[None]:
    """httpx and Apprise log whole URLs, which are secrets here."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(before)
