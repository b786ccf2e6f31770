"""Time `tracker match` on two invented catalogues: python benchmarks/matching.py [PRODUCTS PER SHOP]

Products come in families that differ in colour and capacity. Half of each shop's products are in the other too,
under another wording. No GTIN or model column is given, so every pair must be found by its title.
"""

import csv
import json
import random
import resource
import subprocess
import sys
import time
from itertools import accumulate, product
from pathlib import Path
from tempfile import TemporaryDirectory

COLOURS = ("Black", "White", "Red", "Blue", "Silver")
CAPACITIES = (64, 128, 256)


def invent(number, chance):
    def word():
        return "".join(chance.choice("bcdfghklmnprstvz") + chance.choice("aeiou") for _ in range(chance.randint(2, 4)))

    brands, words = [word().title() for _ in range(2_000)], [word() for _ in range(30_000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    products = []
    while len(products) < number:
        brand, name = chance.choice(brands), chance.choices(words, cum_weights=zipf, k=chance.randint(4, 9))
        code = f"{word()[:2].upper()}-{chance.randint(100, 99_999)}" if chance.random() < 0.6 else ""
        price = chance.uniform(5, 900)
        for colour, capacity in chance.sample(list(product(COLOURS, CAPACITIES)), chance.choice((1, 1, 1, 2, 4))):
            products.append((brand, name, code, colour, capacity, price))
    chance.shuffle(products)
    return products[:number]


def first_wording(brand, name, code, colour, capacity, price):
    return f"{brand} {' '.join(name)} {capacity}GB {colour} - {code}", f"{price:.2f}"


def second_wording(brand, name, code, colour, capacity, price):
    return f"{brand} {code.replace('-', '')} {' '.join(name[1:])} ({colour}, {capacity} GB)", f"{price * 0.93:.2f}"


def write(path, products, ids, wording):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "title", "price"), *((id, *wording(*products[id])) for id in ids)])


def main(size):
    products = invent(size * 3 // 2, random.Random(1))
    with TemporaryDirectory() as folder:
        write(Path(folder, "a.csv"), products, range(size), first_wording)
        write(Path(folder, "b.csv"), products, range(size // 2, len(products)), second_wording)
        start = time.perf_counter()
        command = [sys.executable, "-m", "tracker", "match", "a.csv", "b.csv", "--json"]
        output = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
        wall = time.perf_counter() - start
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    matched = [row for row in map(json.loads, output.splitlines()) if row["status"] == "matched"]
    right = sum(row["a"] == row["b"] for row in matched)
    print(f"{size:,} × {size:,}: {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {wall:.1f} s in all")
    print(f"peak memory {usage.ru_maxrss / 1024:.0f} MB")
    print(f"precision {right / len(matched):.3f}, recall {right / (size - size // 2):.3f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
