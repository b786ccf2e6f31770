"""The search index. Pagefind reads the parts of the built pages that are marked `data-pagefind-body`."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile

from pagefind.service import get_executable

from tracker.model.errors import TrackerError
from tracker.publish.output import Output

FOLDER = "pagefind"
# The list of vendors is there because Pagefind fails on finding no page at all.
SEARCHED = "{vendors/index.html,vendors/*/index.html,changes/*/index.html,products/**/index.html}"
OPTIONS = (
    *("--site", ".", "--glob", SEARCHED, "--output-subdir", FOLDER, "--include-characters", "+#", "--quiet"),
    *("--root-selector", "[data-pagefind-body]"),  # or it works through all of each page, which takes twice as long
)
# Pagefind's ready-made interfaces, which search.js does without.
UNUSED = ("pagefind-ui.*", "pagefind-modular-ui.*", "pagefind-component-ui.*", "pagefind-highlight.*")


@contextmanager
def indexing(output: Output) -> Iterator[None]:
    """Index the searched pages, which must all be written, while the block writes the rest of the site."""
    program = get_executable()
    if program is None:
        raise TrackerError("Pagefind's program is missing: install it with `pip install 'pagefind[bin]'`")
    # It runs inside the build, where no pagefind.yml of the operator's can send the index elsewhere.
    with (
        TemporaryFile() as log,
        subprocess.Popen([program, *OPTIONS], cwd=output.root, stdout=log, stderr=log) as pagefind,
    ):
        yield
        if pagefind.wait():
            log.seek(0)
            raise TrackerError(f"Pagefind could not index the site: {log.read().decode(errors='replace').strip()}")
    for pattern in UNUSED:
        for file in (output.root / FOLDER).glob(pattern):
            file.unlink()
    output.adopt(FOLDER)
