"""The ways in which alerts leave. No message here quotes an address or a library's error: either may hold a secret."""

import base64
import json
import os
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby
from pathlib import Path
from threading import Lock
from typing import Any, BinaryIO

from msgspec.structs import replace

from tracker.config.secrets import MissingSecretError, secret
from tracker.config.settings import Destination, SiteSettings
from tracker.model.retry import retry_after
from tracker.model.text import loggable
from tracker.model.value import canonical, digest
from tracker.notify import digest as wording
from tracker.notify.alert import Alert

SECONDS = 20  # for one request
WEBHOOK_BYTES = 20_000  # as the Standard Webhooks specification advises
LONGEST_RETRY = timedelta(days=1)
TITLE_LENGTH = 60
# These render Markdown in what Apprise sends them as plain text.
MARKDOWN_SERVICES = ("Discord", "Guilded", "Mattermost", "Rocket.Chat", "Zulip")
FIELDS = ("id", "vendor", "source", "type", "severity", "subject", "status", "confidence", "percent", "first_seen")
VALUE_BYTES = 4000  # a longer old or new value is left to the link
ONE_WRITER = Lock()  # destinations are served by threads, and two may name one log


class DeliveryError(Exception):
    def __init__(self, reason: str, *, wait: timedelta | None = None, closed: bool = False) -> None:
        super().__init__(reason)
        self.wait, self.closed = wait, closed


def send(
    destination: Destination, alerts: Sequence[Alert], site: SiteSettings, folder: Path
) -> Iterator[Sequence[Alert]]:
    """Yield the alerts as they are delivered, and raise DeliveryError at the first that is not."""
    if not alerts:
        return
    try:
        if destination.webhook:
            yield from post(secret(destination.webhook), secret(destination.secret or ""), alerts)
            return
        if destination.apprise:
            through_apprise(secret(destination.apprise), alerts, site)
        elif destination.log:
            append(folder / destination.log, public(alerts))
        else:
            shown = alerts if sys.stdout.isatty() and "CI" not in os.environ else public(alerts)
            lines = (loggable(f"Alert: {text} {url or ''}") for text, url, _ in wording.entries(shown))
            print("\n".join(lines), flush=True)
    except MissingSecretError as error:
        raise DeliveryError(str(error)) from None
    yield alerts


def public(alerts: Sequence[Alert]) -> list[Alert]:
    """Return the alerts as they may stand in a file that is committed, or in a job's log."""
    return [replace(alert, costs=tuple(cost for cost in alert.costs if not cost.private)) for alert in alerts]


def as_row(alert: Alert) -> dict[str, Any]:
    row: dict[str, Any] = {
        "id": alert.id,
        "alert": alert.sort,
        "time": alert.time,
        "text": alert.text,
        "url": alert.url,
    }
    if change := alert.change:
        values = {"old": change.old, "new": change.new}
        values = {side: value for side, value in values.items() if len(canonical(value)) <= VALUE_BYTES}
        row["change"] = {name: getattr(change, name) for name in FIELDS} | values
        row["change"] |= {"note": change.note} if change.note else {}
        row["change"] |= {"quote": alert.quote} if alert.quote and len(canonical(alert.quote)) <= VALUE_BYTES else {}
    if alert.costs:
        row["costs"] = [cost.text for cost in alert.costs]
    if group := alert.group:
        row["group"] = {"id": group.changes[0].id, "text": alert.headline, "size": len(group.changes)}
    return row


def append(path: Path, alerts: Sequence[Alert]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with ONE_WRITER, path.open("a+b") as log:
            end_last_line(log)
            log.write(b"".join(canonical(as_row(alert)) + b"\n" for alert in alerts))
            log.flush()
            os.fsync(log.fileno())
    except OSError as error:
        raise DeliveryError(f"cannot write {path}: {error.strerror}") from None


def end_last_line(log: BinaryIO) -> None:
    """Remove a line that a full disk or a crash tore off: it has no receipt, so it is sent again. End any other."""
    log.seek(0)
    last = b"".join(deque(log, maxlen=1))
    if last.endswith(b"\n") or not last:
        return
    if last.startswith(b"{") and not is_json(last):
        log.truncate(log.tell() - len(last))
    else:
        log.write(b"\n")


def is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return True


def through_apprise(url: str, alerts: Sequence[Alert], site: SiteSettings) -> None:
    from apprise import Apprise

    apprise = Apprise()
    if not apprise.add(url) or len(apprise) != 1:
        raise DeliveryError("its variable does not hold one URL that Apprise knows")
    service = apprise[0]
    escape = wording.defuse_markdown if str(service.service_name) in MARKDOWN_SERVICES else wording.defuse
    title = wording.cut(wording.title(site.title, alerts), min(TITLE_LENGTH, service.body_maxlen // 6), escape)
    # Many services count the title, with its markup, as part of the body.
    body = wording.body(alerts, service.body_maxlen - wording.size(f"<b>{title}</b>"), site.url, escape)
    if not apprise.notify(body, title, body_format="text", timeout=SECONDS):
        raise DeliveryError("the service refused the message, or did not answer")


def messages(alerts: Sequence[Alert]) -> Iterator[list[Alert]]:
    """One message for each run, so that a retry has the same id; several where one would be too large."""
    for _, together in groupby(sorted(alerts, key=lambda alert: alert.time), lambda alert: alert.time):
        message: list[Alert] = []
        size = len(payload([]))
        for alert in together:
            length = len(canonical(as_row(alert))) + 1
            if message and size + length > WEBHOOK_BYTES:
                yield message
                message, size = [], len(payload([]))
            message.append(alert)
            size += length
        yield message


def payload(alerts: Sequence[Alert]) -> bytes:
    time = alerts[0].time if alerts else datetime.fromtimestamp(0, UTC)
    return canonical({"type": "tracker.alerts", "timestamp": time, "data": {"alerts": [as_row(a) for a in alerts]}})


def post(url: str, key: str, alerts: Sequence[Alert]) -> Iterator[Sequence[Alert]]:
    import httpx
    from standardwebhooks import Webhook

    try:
        signer = Webhook(base64.b64decode(key.removeprefix("whsec_") + "==")) if key.startswith("whsec_") else None
    except (ValueError, RuntimeError):
        signer = None
    if signer is None:
        raise DeliveryError("its secret must be whsec_ and then base64")
    with httpx.Client(timeout=SECONDS) as client:
        for message in messages(alerts):
            id, body, now = f"msg_{digest([alert.id for alert in message])[:24]}", payload(message), datetime.now(UTC)
            headers = {
                "content-type": "application/json",
                "webhook-id": id,
                "webhook-timestamp": str(int(now.timestamp())),
                "webhook-signature": signer.sign(id, now, body.decode()),
            }
            try:
                with client.stream("POST", url, content=body, headers=headers) as response:
                    check(response.status_code, dict(response.headers), now)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise DeliveryError(f"it could not be reached ({type(error).__name__})") from None
            yield message


def check(status: int, headers: dict[str, str], now: datetime) -> None:
    if not 200 <= status < 300:
        wait = timedelta(seconds=min(retry_after(headers, now), LONGEST_RETRY.total_seconds()))
        raise DeliveryError(
            f"it answered HTTP {status}", wait=wait if wait > timedelta() else None, closed=status == 410
        )
