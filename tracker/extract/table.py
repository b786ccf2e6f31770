"""CSV and TSV as people and spreadsheets save them, read one row at a time."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from w3lib.encoding import read_bom

from tracker.model.reading import UnreadableError
from tracker.model.text import fold

DELIMITERS = "\t,;|"  # a tab wins a tie, so that a single column may hold commas
HEADER_WITHIN = 50  # lines
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .ods, and .xls, begin
FENCE = ["```"]  # ends a table that was copied from a chat or a README
UNDECODED = re.compile("[\udc80-\udcff]")


class NoHeaderError(UnreadableError):
    """No row near the top names the columns that the caller needs."""


class Row(NamedTuple):
    line: int  # where it starts in the file, from 1
    cells: dict[str, str]  # by column name, stripped; every named column is there


def read_table(
    data: bytes | BinaryIO,
    needs: Sequence[str],
    *,
    name: Callable[[str], str] = fold,
    encoding: str | None = None,
    skip: Callable[[str], None] | None = None,
    open_ended: bool = False,
) -> Iterator[Row]:
    """Yield the rows under the header, which is the first row that has all the columns in `needs`.

    `name` turns a header's cell into the column's name, and is the place for aliases. A byte order mark outranks
    `encoding`, which defaults to UTF-8. A row with more cells than the header raises UnreadableError, unless
    `skip` is given: that is told what is wrong with the row, and reading goes on. An `open_ended` file is refused
    if it stops inside quotes, or with a row that is shorter than any other.
    """
    lines = decoded_lines(data, encoding)
    head = list(islice(lines, HEADER_WITHIN))
    start, delimiter, header = find_header(head, needs, name)
    names = column_names(header, needs, name, start)
    width = fewest = latest = len(names)
    for line, cells in split_rows(chain(head, lines), delimiter, open_ended=open_ended):
        if line <= start or not any(cells) or cells in (header, FENCE):
            continue
        if open_ended:
            fewest, latest = min(fewest, latest), len(cells)
        if len(cells) > width and any(cells[width:]):
            fault = (
                f"line {line} has {len(cells)} cells and the header has {width}; "
                f"put double quotes around any cell that holds {delimiter!r}"
            )
            if skip is None:
                raise UnreadableError(fault)
            skip(fault)
            continue
        row = dict(zip(names, cells + [""] * (width - len(cells)), strict=False))
        row.pop("", None)
        yield Row(line, row)
    if latest < fewest:
        raise UnreadableError(f"the file is cut short: line {line} has {latest} of {width} cells")


def delimiter_of(data: bytes, needs: Sequence[str], encoding: str | None) -> str:
    return find_header(list(islice(decoded_lines(data, encoding), HEADER_WITHIN)), needs, fold)[1]


def decoded_lines(data: bytes | BinaryIO, declared: str | None = None) -> Iterator[str]:
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    if (start := stream.read(4)) in WORKBOOKS:
        raise UnreadableError("this is a workbook or a zip file; save the sheet as CSV in UTF-8")
    marked, mark = read_bom(start)
    stream.seek(len(mark or b""))
    encoding = marked or declared or "utf-8"
    advice = f"is not {encoding.upper()} text; save the file in UTF-8"
    try:
        for number, line in enumerate(io.TextIOWrapper(stream, encoding, errors="surrogateescape"), 1):
            if "\0" in line or (not line.isascii() and UNDECODED.search(line)):
                raise UnreadableError(f"line {number} {advice}")
            yield line
    except UnicodeDecodeError:
        raise UnreadableError(f"the file {advice}") from None


def find_header(head: list[str], needs: Sequence[str], name: Callable[[str], str]) -> tuple[int, str, list[str]]:
    """Return the header's line, the delimiter and the header's cells. Titles and a `sep=` line are passed over."""
    rows = [(line, mark, cells) for mark in DELIMITERS for line, cells in split_rows(head, mark) if any(cells)]
    if not rows:
        raise NoHeaderError("the file is empty")

    def rank(row: tuple[int, str, list[str]]) -> tuple[int, int, int]:
        line, _, cells = row
        return len(set(needs) - set(map(name, cells))), -sum(map(bool, cells)), line

    line, mark, cells = min(rows, key=rank)
    if missing := [column for column in needs if column not in map(name, cells)]:
        raise NoHeaderError(
            f"no header row has a column named {' or '.join(missing)}; line {line} has: {', '.join(cells)[:200]}"
        )
    return line, mark, cells


def column_names(header: list[str], needs: Sequence[str], name: Callable[[str], str], line: int) -> list[str]:
    """Name the columns. The second of one name, such as a feed's second `shipping`, is `shipping (2)`."""
    seen: Counter[str] = Counter()
    names = []
    for column in (name(cell) if cell else "" for cell in header):
        seen[column] += 1
        if seen[column] > 1 and column in needs:
            raise UnreadableError(f"the header on line {line} has two columns for {column}; remove or rename one")
        names.append(f"{column} ({seen[column]})" if column and seen[column] > 1 else column)
    return names


def split_rows(lines: Iterable[str], delimiter: str, *, open_ended: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's first line number and its cells. A quote that is never closed swallows no later row."""
    source = iter(lines)
    again: deque[str] = deque()  # lines that a bad quote swallowed, to be read again
    taken: list[str] = []  # the lines of the current row

    def take() -> str | None:
        line = again.popleft() if again else next(source, None)
        if line is not None:
            taken.append(line)
        return line

    number = 1
    while (line := take()) is not None:
        if '"' not in line:
            cells = line.split(delimiter)
        else:
            try:
                # After a bad quote, the lines that it swallowed are each read alone, or the time would be quadratic.
                rest = chain([line], () if again else iter(take, None))
                cells = next(csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True))
            except csv.Error as error:
                if open_ended and "end of data" in str(error):
                    raise UnreadableError(f"the file is cut short: a quote on line {number} is never closed") from None
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
                cells = split_line(line, delimiter)
        yield number, [cell.strip() for cell in cells]
        number += len(taken)
        taken.clear()


def split_line(line: str, delimiter: str) -> list[str]:
    """Split a line that breaks the rules of quoting: a quote that does not enclose its whole cell is just text."""
    mark = re.escape(delimiter)
    cell = re.compile(rf' *"((?>(?:[^"]|"")*))" *{mark}|([^{mark}]*){mark}')
    return [quoted.replace('""', '"') or bare for quoted, bare in cell.findall(line.rstrip("\n") + delimiter)]
