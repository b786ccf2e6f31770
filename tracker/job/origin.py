"""Where the scheduled job installs the package from."""

import ipaddress
import json
import re
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tracker.job.git import GitError, git
from tracker.model.errors import UsageError


def installed_from() -> str:
    """Return the URL that pip recorded on installing this package (PEP 610)."""
    record = distribution("tracker").read_text("direct_url.json")
    if record is None:
        # The bare name is no way out: on a public index it belongs to another project.
        raise UsageError("it is not recorded where tracker was installed from; name the place with --from")
    return recorded(json.loads(record))


def recorded(record: dict[str, Any]) -> str:
    url: str = record["url"]
    if vcs := record.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    elif "dir_info" in record:
        url = pushed_to(Path(url2pathname(urlsplit(url).path))) or url
    elif digest := record.get("archive_info", {}).get("hashes", {}).get("sha256"):
        url += f"#sha256={digest}"
    if folder := record.get("subdirectory"):
        url += f"{'&' if '#' in url else '#'}subdirectory={folder}"
    return public(url)


def pushed_to(checkout: Path) -> str | None:
    """Return the URL of a checkout's commit in its origin, if the commit has been pushed there."""
    try:
        if not (checkout / ".git").exists() or not git(checkout, "branch", "--remotes", "--contains", "HEAD"):
            return None
        remote = public(git(checkout, "remote", "get-url", "origin"))
        url = f"git+{remote.removeprefix('git+')}@{git(checkout, 'rev-parse', 'HEAD')}"
    except (GitError, OSError, UsageError):
        return None
    return url if reachable(url) else None


def public(place: str) -> str:
    """Return a path or URL as pip takes it, with no credentials. The job has no SSH key, so ssh becomes https."""
    if scp := re.fullmatch(r"[\w.-]+@([\w.-]+):(?!//)(.+)", place):
        place = f"git+ssh://{scp[1]}/{scp[2]}"
    if "://" not in place:
        if not Path(place).exists():
            raise UsageError("--from takes a URL such as git+https://github.com/OWNER/REPO@TAG, or a path that exists")
        return Path(place).resolve().as_uri()
    if re.search(r"\s", place):
        raise UsageError("the URL to install from holds white space")
    scheme, rest = place.split("://", 1)
    parts = urlsplit(f"//{rest}")
    host = parts.netloc.rpartition("@")[2]
    if scheme.endswith("ssh"):
        scheme, host = "git+https", parts.hostname or host
    elif scheme in ("http", "https") and not re.search(r"\.(?:whl|zip|tar\.gz)$", parts.path):
        scheme = f"git+{scheme}"
    return f"{scheme}://{host}{parts.path}{'#' if parts.fragment else ''}{parts.fragment}"


def reachable(url: str) -> bool:
    """Say whether the host could be on the internet."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith((".local", ".localhost", ".internal", ".lan", ".home.arpa"))
