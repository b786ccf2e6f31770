"""What a site's robots.txt asks of this bot (RFC 9309, and Crawl-delay)."""

from functools import lru_cache
from typing import TYPE_CHECKING

from tracker.model.bot import PRODUCT_TOKEN

if TYPE_CHECKING:
    from protego import Protego

ROBOTS_LIMIT = 512 * 1024  # bytes; the RFC asks for at least 500 KiB


@lru_cache(maxsize=256)  # a run keeps only the bytes, which are far smaller
def parse(robots: bytes) -> "Protego":
    from protego import Protego

    return Protego.parse(robots.decode("utf-8-sig", errors="replace"))


def allows(robots: bytes, url: str) -> bool:
    return not robots or parse(robots).can_fetch(url, PRODUCT_TOKEN)


def crawl_delay(robots: bytes) -> float:
    return (parse(robots).crawl_delay(PRODUCT_TOKEN) or 0) if robots else 0
