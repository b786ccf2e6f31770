"""Why no page came. `Fetcher.get` turns each of these into a Failure."""

from datetime import datetime


class FetchError(Exception):
    """The message is for the operator, and holds no secret."""

    def __init__(self, reason: str, *, status: int | None = None, retry_at: datetime | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.retry_at = retry_at


class TransientError(FetchError):
    """Another try may work."""


class RedirectError(FetchError):
    """The redirects never arrive anywhere."""


class PrivateAddressError(FetchError):
    """The host is not on the public internet."""


class OptedOutError(FetchError):
    """robots.txt says no."""
