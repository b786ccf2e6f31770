"""How long vendors.yaml takes to load: the least CPU time of several fresh processes."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PROBE = """
import pathlib, time
start = time.process_time()
import tracker.config.settings
types = time.process_time()
from tracker.config.load import load
imported = time.process_time()
load(pathlib.Path())
print(types - start, imported - types, time.process_time() - imported)
"""
VENDOR = "  - name: Vendor {0}\n    category: Hosting\n    pricing: https://vendor{0}.example/pricing\n"


def main():
    for vendors in (200, 1_000, 5_000):
        with TemporaryDirectory() as folder:
            Path(folder, "vendors.yaml").write_text("vendors:\n" + "".join(map(VENDOR.format, range(vendors))))
            # Compiled modules are kept, as in any installed copy.
            python = [sys.executable, "-E", "-X", f"pycache_prefix={folder}", "-c", PROBE]
            runs = [subprocess.check_output(python, cwd=folder).split() for _ in range(9)]
        types, imports, load = (1000 * min(map(float, column)) for column in zip(*runs, strict=True))
        print(
            f"{vendors:>5,} vendors: {types + imports + load:6.1f} ms = {types:.1f} to import msgspec and the types "
            f"+ {imports:.1f} to import PyYAML and the loader + {load:.1f} to load"
        )


if __name__ == "__main__":
    main()
