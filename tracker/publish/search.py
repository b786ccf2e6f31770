"""The search index. Pagefind reads the parts of the built pages that are marked `data-pagefind-body`."""

import subprocess

from pagefind.service import get_executable

from tracker.model.errors import TrackerError
from tracker.publish.site import Site

FOLDER = "pagefind"
# Pagefind's ready-made interfaces, which search.js does without.
UNUSED = ("pagefind-ui.*", "pagefind-modular-ui.*", "pagefind-component-ui.*", "pagefind-highlight.*")


def write_search(site: Site) -> None:
    """Index the site, so this comes after every page."""
    site.page("search/", "search.html", listed=False)
    program = get_executable()
    if program is None:
        raise TrackerError("Pagefind's program is missing: install it with `pip install 'pagefind[bin]'`")
    root = site.output.root.resolve()
    # Run inside the build, where no pagefind.yml of the operator's can send the index elsewhere.
    command = [str(program), "--site", ".", "--output-subdir", FOLDER, "--include-characters", "+#", "--quiet"]
    result = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if result.returncode:
        raise TrackerError(f"Pagefind could not index the site: {result.stderr.strip() or result.stdout.strip()}")
    for pattern in UNUSED:
        for file in (root / FOLDER).glob(pattern):
            file.unlink()
    site.output.adopt(FOLDER)
