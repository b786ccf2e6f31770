"""Time each command on the demo's archive, and the readers on small and large pages."""

from pathlib import Path
from tempfile import TemporaryDirectory

from _rig import TRACKER, measure, pricing_page

IN_ARCHIVE = ["--help", "check", "changes", "status", "verify", "replay", "replay --reread", "notify", "build"]
SIZES = {"20 kB": 20_000, "200 kB": 200_000, "2 MB": 2_000_000}


def show(name, arguments, folder, rounds=3):
    print(f"{name:24}{min(measure([*TRACKER, *arguments], folder) for _ in range(rounds))}", flush=True)


with TemporaryDirectory() as scratch:
    show("demo", ["demo"], scratch, rounds=1)
    for command in IN_ARCHIVE:
        show(command, command.split(), Path(scratch, "demo"))
    for name, size in SIZES.items():
        Path(scratch, "old.html").write_bytes(pricing_page(1, size))
        Path(scratch, "new.html").write_bytes(pricing_page(2, size))
        show(f"extract, {name}", ["extract", "old.html"], scratch)
        show(f"diff, {name}", ["diff", "old.html", "new.html"], scratch)
