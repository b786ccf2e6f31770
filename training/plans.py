"""Fit the plan reader's weights, print how well they do on vendors that they were not fitted to, and write them.

Usage, from the top of the checkout: python -m training.plans [--thirds 0 1] [--shared ../shared] [--verbose]
"""

import argparse
import gc
import os
import sys
import zlib
from pathlib import Path

FOLDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="where the corpus and its scorer lie")
    parser.add_argument("--thirds", type=int, nargs="+", default=[0, 1], help="of its vendors; 2 is kept blind")
    parser.add_argument("--verbose", action="store_true", help="list each page that is misread out of fold")
    given = parser.parse_args()
    if not (given.shared / "corpus").is_dir():
        parser.error(f"there is no corpus in {given.shared}")
    sys.path.insert(0, str(given.shared / "acceptance"))  # the other modules here use its scorer too
    gc.disable()  # every page is kept until the end, so collecting would only take time
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before numpy loads: sums in one order give the same weights each run
    train(given.shared / "corpus", tuple(given.thirds), verbose=given.verbose)


def folds(vendors: set[str]) -> list[set[str]]:
    return [{vendor for vendor in vendors if zlib.crc32(vendor.encode()) % FOLDS == fold} for fold in range(FOLDS)]


def train(folder: Path, thirds: tuple[int, ...], *, verbose: bool) -> None:
    from harness import Bench

    from tracker.extract.plans.weights import FILE
    from training import examples
    from training.answers import Key
    from training.fit import as_toml, fit

    bench = Bench("", folder, 0, verbose, thirds=thirds)
    corpus = examples.from_corpus(bench)
    variants, written = examples.varied(corpus), examples.written()
    last = list({example.vendor: example for example in corpus if example.plans}.values())
    keys = [Key(example) for example in corpus + variants + written if example.fit]
    vendors, read, taught = {example.vendor for example in corpus}, {}, {}
    for unseen in folds(vendors):
        fit([key for key in keys if key.example.vendor not in unseen])
        read |= {example.file: example.read() for example in corpus + variants if example.vendor in unseen}
        taught |= {example.file: example.read(taught=True) for example in last if example.vendor in unseen}
    print(f"Out of fold, on {len(corpus)} pages of {len(vendors)} vendors:")
    print("  as they are:", *examples.figures(bench, corpus, read))
    print("  taught by name:", *examples.figures(bench, last, taught)[:3])
    print("  with seeded changes:", *examples.figures(Bench("", folder, 0, False), variants, read)[:3])
    fit(keys)
    FILE.write_text(as_toml(), "utf-8")
    print("Fitted to all:", *examples.figures(bench, corpus, {example.file: example.read() for example in corpus}))
    print(f"Wrote {FILE}. Now run the tests: one that fails needs a feature that tells its page from the others.")


if __name__ == "__main__":
    main()
