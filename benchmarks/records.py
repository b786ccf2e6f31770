"""Time `diff` on a million records against a bare dictionary join. Usage: python benchmarks/records.py [RECORDS]"""

import random
import sys
import time
from functools import partial

from tracker import diff


def catalogue(size, day):
    """Each day 1% of the prices move, 0.5% of the records are replaced, and all come in another order."""
    first = day * size // 200
    records = [
        {"sku": f"S{n}", "shop": n % 7, "title": f"Product {n}", "price": n % 500 + day * (n % 100 == 0), "seen": 0}
        for n in range(first, first + size)
    ]
    random.Random(day).shuffle(records)
    return records


def bare_join(previous, current):
    old = {record["sku"]: record for record in previous}
    new = {record["sku"]: record for record in current}
    added = [record for key, record in new.items() if key not in old]
    removed = [record for key, record in old.items() if key not in new]
    changed = [key for key, record in new.items() if key in old and old[key] != record]
    return added, removed, changed


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def main(size=1_000_000):
    previous, current = catalogue(size, 0), catalogue(size, 1)
    bare = seconds(partial(bare_join, previous, current))
    print(f"{size:,} records, CPU seconds\n{'bare join':28}{bare:6.2f}")

    def report(name, **options):
        took = seconds(partial(diff, previous, current, **options))
        print(f"{name:28}{took:6.2f}  {took / bare:.1f}× the bare join")

    report("one key field", key="sku")
    report("two key fields", key=["shop", "sku"])
    for record in current:
        record["seen"] = 1  # a time stamp that differs in every record
    report("ignore_fields", key="sku", ignore_fields=["seen"])
    report("only_fields", key="sku", only_fields=["price"])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
