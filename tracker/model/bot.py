"""Who the bot says it is, and the limits that it promises to keep."""

from tracker.version import __version__

PRODUCT_TOKEN = "TrackerBot"  # what a vendor writes after `User-agent:` in robots.txt
PUBLIC_GAP = 0.5  # seconds between requests to a public host, whatever the settings say


def user_agent(site_url: str | None) -> str:
    about = f"+{site_url}bot/" if site_url else "price and terms archive; obeys robots.txt"
    return f"{PRODUCT_TOKEN}/{__version__} ({about})"
