"""A pricing page → its plans.

| modules                                   | from → to                                                              |
|-------------------------------------------|------------------------------------------------------------------------|
| `reader`                                  | a page's tree → its reading, by way of all that follow                 |
| `pricing_page`, `prices`, `terms`         | the page model → amounts with their terms                              |
| `names`, `taught`                         | lines → what they may name                                             |
| `cards`, `grids`, `fields`                | boxes and columns → proposed cards, each with a name and features      |
| `rows`, `weights`                         | those → the plans' cards, by a fitted table of weights                 |
| `amounts`, `costs`, `billing`, `pricing`  | a card → its own amounts, by that table; then its prices               |
| `copies`, `drafts`, `features`, `declared`| the copies of a card → one draft, checked against structured data      |
| `doubts`, `finish`, `limits`              | drafts → plans, with what to look at where a choice was narrow         |
| `price_lines`, `figures`                  | the page model → every amount with its words, which checks the rest    |
| `contents`, `comparison`, `tiers`         | plans → the same, with what the rest of the page says of them          |
"""

from lxml.html import HtmlElement

from tracker.collector import rare_collections
from tracker.model.reading import Options, Page, Reading
from tracker.page.markup import read_pared


def read(fetched: Page, options: Options) -> Reading:
    return read_pared(fetched, options, _read)


@rare_collections()
def _read(whole: HtmlElement, fetched: Page, options: Options) -> Reading:
    from tracker.extract.plans.reader import read_tree  # a crawl that finds every page as it was never loads it

    return read_tree(whole, fetched, options)
