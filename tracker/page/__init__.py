"""What a visitor sees of an HTML page. Start at `model.PageModel`, which every reader of prices builds on.

| module              | gives                                                               |
|---------------------|---------------------------------------------------------------------|
| `tree`              | bytes → an lxml tree, narrowed by the source's selectors            |
| `markup`            | a hash that is equal only for pages that read the same              |
| `marks`, `style`    | how an element shows its text: struck, hidden, selected and so on   |
| `lines`, `pieces`   | the tree → lines of text and their boxes, with amounts made whole   |
| `icons`             | pictures that stand for a currency, a tick or a cross               |
| `tables`, `headings`| what stands over and beside a line                                  |
| `money`, `signs`    | text → amounts and their currencies                                 |
| `context`           | the page's region, currency, tax, billing side and completeness     |
| `words`, `language` | the vocabulary in `languages/`, and which language a text is in     |

This file imports nothing, so that a caller who needs only `money` or `words` does not pay for lxml.
"""
