"""Why no page came. `Fetcher.get` turns each of these into a Failure."""

from datetime import datetime
from typing import Literal


class FetchError(Exception):
    """The message is for the operator, and holds no secret."""

    outcome: Literal["failed", "opted_out"] = "failed"

    def __init__(self, reason: str, *, retry_at: datetime | None = None) -> None:
        super().__init__(reason)
        self.retry_at = retry_at


class TransientError(FetchError):
    """Another try may work."""


class RedirectError(FetchError):
    """The redirects never arrive anywhere."""


class PrivateAddressError(FetchError):
    """The host is not on the public internet."""


class OptedOutError(FetchError):
    """robots.txt says no."""

    outcome = "opted_out"
