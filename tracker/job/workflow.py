"""The secrets that the workflow passes on.

Each is written out, for the one step that needs it. A step that looked secrets up by name would be handed them all.
"""

import re
from pathlib import Path

from tracker.config.load import FILE, secret_names
from tracker.config.settings import Settings

WORKFLOW = ".github/workflows/track.yml"
SECRETS = re.compile(r"^( +)# Secrets for (crawl|notify)\b.*\n(?:\1\w+: \$\{\{ secrets\.\w+ \}\}\n)*", re.MULTILINE)


def passing(name: str) -> str:
    return f"{name}: ${{{{ secrets.{name} }}}}"


def with_secrets(workflow: str, settings: Settings) -> str:
    names = secret_names(settings)

    def lines(found: re.Match[str]) -> str:
        comment = found[0].partition("\n")[0]
        return comment + "\n" + "".join(f"{found[1]}{passing(name)}\n" for name in names[found[2]])

    return SECRETS.sub(lines, workflow)


def unpassed_secrets(folder: Path, settings: Settings) -> list[str]:
    """Return a warning for each secret that the settings name and the folder's workflow does not pass on."""
    if not (path := folder / WORKFLOW).is_file():
        return []
    workflow = path.read_text("utf-8")
    return [
        f"{FILE} names env:{name}, which {WORKFLOW} does not pass on; run `tracker upgrade` and commit the result"
        for name in sorted(set().union(*secret_names(settings).values()))
        if not re.search(rf"^ +{name}:", workflow, re.MULTILINE)
    ]
