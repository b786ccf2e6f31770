from contextlib import suppress
from pathlib import Path

import click

from tracker.cli.build import out_option, settings_of
from tracker.cli.console import say
from tracker.model.errors import TrackerError
from tracker.publish.build import build
from tracker.publish.serve import Preview
from tracker.publish.site import PREVIEW_PORT


@click.command()
@click.argument(
    "folder", metavar="[ARCHIVE]", type=click.Path(exists=True, file_okay=False, path_type=Path), default="."
)
@out_option
@click.option("--port", type=click.IntRange(0, 65535), default=PREVIEW_PORT, show_default=True, help="0 takes any.")
def command(folder: Path, out: Path, port: int) -> None:
    """Preview the site on this computer, under the path that it will have when published.

    ARCHIVE is the folder that holds data/, if not this one. The site is built first if there is none.
    """
    settings, out = settings_of(folder), folder / out
    if not (out / "index.html").exists():
        build(folder, settings, out)
    try:
        server = Preview(out, settings.site.url, port)
    except OSError as error:
        raise TrackerError(f"cannot serve on port {port} ({error.strerror}); choose another with --port") from None
    with server, suppress(KeyboardInterrupt):
        say(f"Serving {out}/ at {server.url} (Ctrl+C stops)")
        server.serve_forever()
