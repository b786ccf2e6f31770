"""Time the renewal brief in Chromium: taking a sheet of contracts, and answering an edit of one line.

    python benchmarks/brief.py [--lines 200]

Each contract is with another vendor, which has four plans and twenty changes.
"""

import argparse
import runpy
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median
from threading import Thread

from playwright.sync_api import sync_playwright

from tracker.config.load import load
from tracker.publish.build import build
from tracker.publish.serve import Preview

LARGE_SITE = runpy.run_path(str(Path(__file__).with_name("site.py")))  # `import site` is Python's own
EDITS = 20

# From the keystroke until the frame with the new totals has been painted.
TIME_EDIT = """seats => new Promise(resolve => {
  const input = document.querySelector("[name=seats]"), start = performance.now();
  const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  new MutationObserver(painted).observe(document.getElementById("totals"), {childList: true});
  input.value = seats;
  input.dispatchEvent(new Event("input", {bubbles: true}));
})"""


def sheet(lines: int) -> bytes:
    rows = (f"{LARGE_SITE['name_of'](n)},Team,{5 + n},85,annual,2025-{n % 12 + 1:02}-15" for n in range(lines))
    return "\n".join(("Vendor,Plan,Seats,Price,Term,Signed", *rows)).encode()


def measure(tab, lines: int) -> None:
    tools = tab.context.new_cdp_session(tab)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu() -> float:
        return next(m["value"] for m in tools.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration")

    began = time.perf_counter()
    tab.set_input_files("#file", {"name": "contracts.csv", "mimeType": "text/csv", "buffer": sheet(lines)})
    tab.wait_for_selector("#lines[aria-busy=false] .sums")
    print(f"{lines} lines: read in {time.perf_counter() - began:.1f} s by the clock, {cpu():.1f} s of the tab's CPU")
    tab.locator(".line").first.locator("button").first.click()
    before = cpu()
    times = [tab.evaluate(TIME_EDIT, 500 + number) for number in range(EDITS)]
    used = (cpu() - before) / EDITS * 1000
    print(f"an edit: median {median(times):.0f} ms by the clock, longest {max(times):.0f} ms; {used:.0f} ms of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lines", type=int, default=200)
    lines = parser.parse_args().lines
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        LARGE_SITE["make_archive"](folder, lines)
        settings = load(folder)
        with Preview(build(folder, settings).folder, settings.site.url, 0) as server, sync_playwright() as playwright:
            Thread(target=server.serve_forever, daemon=True).start()
            tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            tab.goto(f"{server.url}brief/")
            tab.wait_for_selector("#holdings")
            measure(tab, lines)
            server.shutdown()


if __name__ == "__main__":
    main()
