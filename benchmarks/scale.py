"""Crawl five 20 kB sources on each of many hosts that answer after 200 ms. Usage: scale.py [HOSTS]...

Fifty million pages a day are 579 a second. Nothing of that size has been run: these sums extend the measurements on
real pricing pages, of 320 kB on average, and those of the simulated year in soak.py.

| need                                       | from                                 | sum                          |
|--------------------------------------------|--------------------------------------|------------------------------|
| cores, if every page must be read          | 16 ms of CPU a page                  | 9.3 busy, or 16 with headroom|
| cores, if the bytes are the same           | 2 ms                                 | 1.2                          |
| network                                    | 320 kB a page, before compression    | 1.5 Gbit/s                   |
| hosts in use at any time                   | one request in 2.2 s to each         | 1,300                        |
| records                                    | 0.6 kB an observation, packed by git | 31 GB a day                  |
| evidence, if one page in a hundred changes | 37 kB each                           | 19 GB a day                  |

So git and Pages are the limit, and computing is not. The 10 GB that GitHub advises for a repository hold 4,500 sources
for five years, and a Pages site of 1 GB holds about 45,000 changes. One coordinator receives every page and holds every
source's state, so the list must be split long before a million sources. Beyond some thousands, keep data/ on a disk or
in an object store: its hashes need no git, but the job's commits and merges would have to be replaced.
"""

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


for count in sys.argv[1:] or [1000]:
    main(int(count))
