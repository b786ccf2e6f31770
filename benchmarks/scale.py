"""Crawl five 20 kB sources on each of many hosts that answer after 200 ms. Usage: scale.py [HOSTS]..."""

import sys
from tempfile import TemporaryDirectory

from _rig import TRACKER, hosts, measure, pricing_page, write_settings

SOURCES_A_HOST, DELAY = 5, 2


def main(count):
    with (
        hosts(count, lambda host, path: pricing_page(f"{host}{path}", 20_000), latency=0.2) as (origins, least_gap),
        TemporaryDirectory() as folder,
    ):
        write_settings(folder, [f"{origin}/{n}" for origin in origins for n in range(SOURCES_A_HOST)], delay=DELAY)
        for name in ("first crawl", "same bytes"):
            cost = measure([*TRACKER, "crawl", "--all"], folder)
            print(f"{count:5} hosts, {name:12}{cost}  {cost.output.splitlines()[0]}", flush=True)
            if name == "first crawl":
                print(f"{'':13}least time between two requests to a host: {least_gap.value:.2f} s (delay: {DELAY})")


for count in sys.argv[1:] or (100, 1000):
    main(int(count))
