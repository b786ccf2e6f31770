"""What a site's robots.txt asks of this bot (RFC 9309, and Crawl-delay)."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from tracker.model.bot import PRODUCT_TOKEN

if TYPE_CHECKING:
    from protego import Protego

ROBOTS_LIMIT = 512 * 1024  # bytes; the RFC asks for at least 500 KiB
AGENT_LINE = re.compile(r"\s*user[- ]?agent[\s:]+(\*(?![\w-])|\*?[\w-]*)", re.IGNORECASE)


@lru_cache(maxsize=256)  # a run keeps only the bytes, which are far smaller
def parse(robots: bytes) -> "Protego":
    from protego import Protego

    lines = robots.decode("utf-8-sig", errors="replace").splitlines()
    return Protego.parse("\n".join(map(plain_agent, lines)))


def plain_agent(line: str) -> str:
    """Give all other bots one name, and ours no version.

    Protego would copy each rule for each name of its group, take `track` for us, and miss `TrackerBot/1.0`.
    """
    if not (agent := AGENT_LINE.match(line)):
        return line
    name = agent[1] if agent[1] == "*" else agent[1].lstrip("*").lower()
    return f"User-agent: {name if name in ('*', PRODUCT_TOKEN.lower()) else 'other'}"


def allows(robots: bytes, url: str) -> bool:
    return not robots or parse(robots).can_fetch(url, PRODUCT_TOKEN)


def crawl_delay(robots: bytes) -> float:
    return (parse(robots).crawl_delay(PRODUCT_TOKEN) or 0) if robots else 0
