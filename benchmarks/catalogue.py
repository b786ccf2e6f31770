"""Crawl a large catalogue as it changes. Usage: python benchmarks/catalogue.py [OFFERS] [xml|csv|shopify]..."""

import json
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from _rig import TRACKER, measure

DESCRIPTION = "A stoneware mug with a wide handle, glazed by hand and safe in the dishwasher. " * 2


def rows(size, moved):
    for n in range(size):
        cents = (1000 + n * 37 % 90_000) * (9 if moved and n % (size // moved) == 0 else 10) // 10
        yield {
            "id": f"M{n}",
            "title": f"Stoneware mug {n}, {200 + n % 300} ml",
            "description": DESCRIPTION,
            "link": f"https://shop.example/p/{n}",
            "image_link": f"https://shop.example/i/{n}.jpg",
            "price": f"{cents / 100:.2f} EUR",
            "availability": "in_stock" if n % 9 or n % 2 == 0 else "out_of_stock",
            "brand": f"Pottery {n % 200}",
            "gtin": (code := f"{200_000_000_000 + n}") + str(-sum(map(int, code + code[1::2] * 2)) % 10),
        }


def xml(offers):
    yield '<rss xmlns:g="http://base.google.com/ns/1.0"><channel>\n'
    for row in offers:
        yield "<item>" + "".join(f"<g:{name}>{value}</g:{name}>" for name, value in row.items()) + "</item>\n"
    yield "</channel></rss>\n"


def csv(offers):
    for n, row in enumerate(offers):
        if n == 0:
            yield ",".join(row) + "\n"
        yield ",".join(f'"{value}"' if "," in value else value for value in row.values()) + "\n"


def shopify(offers):
    """All pages as the crawler joins them, so that the time is that of reading and not of polite fetching."""
    yield '{"products":['
    for n, row in enumerate(offers):
        variant = {"id": n, "price": row["price"][:-4], "available": row["availability"] == "in_stock"}
        product = {"title": row["title"], "handle": row["id"], "body_html": DESCRIPTION, "variants": [variant]}
        yield ("" if n == 0 else "," if n % 250 else ']}\n{"products":[') + json.dumps(product)
    yield ']}\n{"products":[]}'


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


def crawl(folder):
    def stored():
        return sum(file.stat().st_size for file in folder.glob("data/**/*") if file.is_file())

    size = stored()
    cost = measure([*TRACKER, "crawl", "--all"], folder)
    return f"{cost} {(stored() - size) / 1e3:+9,.0f} kB. {cost.output.splitlines()[0]}"


def main(size="100000", *forms):
    for form in (form for form in (xml, csv, shopify) if not forms or form.__name__ in forms):
        with (
            TemporaryDirectory() as scratch,
            ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=scratch)) as server,
        ):
            Thread(target=server.serve_forever, daemon=True).start()
            folder, url = Path(scratch), f"http://127.0.0.1:{server.server_port}/feed"
            (folder / "vendors.yaml").write_text(
                "crawl: {delay: 0, allow_private: true}\n"
                f"vendors: [{{name: Shop, offers: {{url: '{url}', currency: EUR}}}}]\n"
            )
            moves = {"first reading": 0, "ten prices moved": 10}
            if forms or form is xml:  # the form makes little difference to these
                moves |= {"1,000 prices moved": 1000, "every price moved": int(size)}
            for name, moved in moves.items():
                with (folder / "feed").open("w", encoding="utf-8") as file:
                    file.writelines(form(rows(int(size), moved)))
                megabytes = (folder / "feed").stat().st_size / 1e6
                print(f"{form.__name__:8}{megabytes:3.0f} MB  {name:19}{crawl(folder)}", flush=True)
            server.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
