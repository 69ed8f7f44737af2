"""CSV and TSV files. The first rows settle the form, and pandas reads the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import pandas as pd

from ..columns.names import suggests_names
from ..limits import check_cells
from ..numerals import decimal_mark, numeral
from ..sheet import Sheet, as_text
from ..table import counted
from .layout import HEAD_ROWS, Layout, Rows, body, find_layout, sample

_DELIMITERS = "\t;|,"  # the first wins a tie, as commas are also found in numbers and names
_CHUNK_CELLS = 1_000_000


class _Record(NamedTuple):
    number: int  # the row that a spreadsheet would show it in
    line: int  # the line of the file on which it ends
    cells: list[str]


class _Shape(NamedTuple):
    line: int
    length: int
    last_filled: int


def read_delimited(text: str, header: bool | None, decimal: str | None) -> Sheet:
    if "\0" in text:
        raise ValueError("The file is not plain text. Save it as CSV (UTF-8) or as .xlsx.")
    # Excel's hint at the delimiter becomes a blank row, so that the others keep their numbers.
    hint = re.match(r'"?sep=(.)"?(?=\n)', text)
    data = text[hint.end() if hint else 0 :].rstrip("\x1a").encode()
    delimiter = hint[1] if hint else _delimiter(data)
    # A spreadsheet can end its file with a million empty rows.
    end = data.find(b"\n", len(data.rstrip(b" \n" + delimiter.encode())))
    data = data[: end + 1] if end >= 0 else data
    check_cells(max(data.count(delimiter.encode()), data.count(b"\n")), "The file")
    head, shapes = _survey(data, delimiter)
    layout = find_layout(head, header)
    rows = [row for number, row in head.items() if number > layout.start]
    if _lacks_first_heading(head.get(layout.start, []), rows, layout, delimiter):
        layout = layout._replace(headings=["", *layout.headings[:-1]])
        shapes[layout.start] = shapes[layout.start]._replace(length=len(layout.headings))

    usual = "," if delimiter == ";" else "."
    decimal = decimal or decimal_mark(numeral(cell) for row in sample(rows) for cell in row)
    cells = _cells(data, delimiter, decimal or usual, layout, rows, shapes)
    sheet = body(cells, layout)
    sheet.decimal, sheet.usual_decimal = decimal, usual
    sheet.changes += _uneven_rows(sheet, layout, shapes, delimiter)
    return sheet


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")


def _rows(data: bytes, delimiter: str) -> Any:
    return csv.reader(_lines(data), delimiter=delimiter, skipinitialspace=True)


def _records(data: bytes, delimiter: str) -> Iterator[_Record]:
    reader = _rows(data, delimiter)
    for number, cells in enumerate(reader, 1):
        yield _Record(number, reader.line_num, cells)


def _delimiter(data: bytes) -> str:
    """The mark that splits the most rows, and into the same number of cells."""

    def lengths(mark: str) -> Counter[int]:
        filled = filter(None, _rows(data.rstrip(b"\n"), mark))
        try:
            return Counter(len(cells) for cells in islice(filled, HEAD_ROWS))
        except csv.Error:
            return Counter()

    def fit(mark: str) -> int:
        split = [rows for length, rows in lengths(mark).items() if length > 1]
        return sum(split) + max(split, default=0)

    if re.fullmatch(rb"[^,;\t\n]+(\n-?\d+(,\d+)?)+\n*", data[:1000].rstrip(b",-")):
        return ";"  # one column, with decimal commas
    best = max(_DELIMITERS, key=fit)
    if fit(best):
        return best
    # R's write.table parts cells with spaces, and may give its header one cell less.
    by_spaces = lengths(" ")
    return " " if max(by_spaces.values(), default=0) >= by_spaces.total() - 1 > 0 else ","


def _survey(data: bytes, delimiter: str) -> tuple[Rows, dict[int, _Shape]]:
    """The first filled rows, and the shape of every row."""
    head: Rows = {}
    shapes = {0: _Shape(0, 0, 0)}
    try:
        for number, line, cells in _records(data, delimiter):
            last = len(cells)
            while last and not cells[last - 1].strip():
                last -= 1
            above = shapes[number - 1]
            if line > above.line + 1 and _swallows_rows(cells, delimiter, above.length):
                raise csv.Error
            shapes[number] = _Shape(line, len(cells), last)
            if last and len(head) < HEAD_ROWS and any(row := [as_text(cell) for cell in cells]):
                head[number] = row
    except csv.Error:
        raise _open_quote(len(shapes)) from None
    return head, shapes


def _swallows_rows(cells: list[str], delimiter: str, width: int) -> bool:
    """Whether a cell of several lines holds the rest of its own row and the start of another."""
    return width > 1 and any(
        "\n" in cell
        and cell.count(delimiter) >= width - 1
        and at + cell.partition("\n")[0].count(delimiter) == width - 1
        for at, cell in enumerate(cells)
    )


def _open_quote(row: int) -> ValueError:
    return ValueError(
        f'Row {row} opens a quotation mark (") and does not close it. Correct the row.'
    )


def _lacks_first_heading(
    header: list[str], rows: list[list[str]], layout: Layout, delimiter: str
) -> bool:
    """Whether row names stand under no heading at all, as R's write.table leaves them."""
    if not any(layout.headings) or len({row[0] for row in rows}) < len(rows):
        return False
    one_longer = all(len(row) == len(header) + 1 for row in rows) and any(row[-1] for row in rows)
    # After commas, one more cell in every row is as likely to be a decimal comma.
    return one_longer and not (delimiter == "," and all(row[-1].isdecimal() for row in rows))


def _cells(
    data: bytes,
    delimiter: str,
    decimal: str,
    layout: Layout,
    rows: list[list[str]],
    shapes: dict[int, _Shape],
) -> pd.DataFrame:
    """The filled rows below the header. A column of plain numbers arrives as numbers."""
    below = {number: shape for number, shape in shapes.items() if number > layout.start}
    filled = [number for number, shape in below.items() if shape.last_filled]
    if not filled:
        return pd.DataFrame()
    width = max(len(layout.headings), *(shape.length for shape in below.values()))
    check_cells(len(filled) * width, "The file")
    lines = _lines(data)
    for _ in range(shapes[filled[0] - 1].line):
        lines.readline()
    # Names and ids stay as they are written, so that "007" keeps its zeros.
    verbatim = [
        at
        for at, heading in enumerate(layout.headings)
        if suggests_names(heading) or (at == 0 and not heading)
    ]
    numeric = {at for row in rows[:3] for at, cell in enumerate(row) if numeral(cell)}
    numeric.difference_update(verbatim)
    empty: dict[Any, list[str]] = {
        at: ["", "NA", "NaN"] if at in numeric else [""] for at in range(width)
    }
    try:
        chunks = pd.read_csv(
            lines,
            sep=delimiter,
            decimal=decimal,
            header=None,
            names=range(width),
            nrows=filled[-1] - filled[0] + 1,
            dtype=dict.fromkeys(verbatim, object),
            keep_default_na=False,
            na_values=empty,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=max(1000, _CHUNK_CELLS // width),
        )
        cells = pd.concat(chunks)
    except pd.errors.ParserError:
        raise _open_quote(filled[-1]) from None
    cells.index += filled[0]
    return cells if len(cells) == len(filled) else cells.loc[filled]


def _uneven_rows(
    sheet: Sheet, layout: Layout, shapes: dict[int, _Shape], delimiter: str
) -> list[str]:
    """Refuse a row with too many cells, which may have shifted, and tell of any with too few."""
    rows = {number: shapes[number] for number in sheet.cells.index}
    if any(layout.headings):
        _, length, needed = shapes[layout.start]
    elif rows:
        length = needed = Counter(shape.length for shape in rows.values()).most_common(1)[0][0]
    for number, shape in rows.items():
        if shape.last_filled > length:
            raise ValueError(
                f"Row {number} has a cell in column {shape.last_filled}, but the table has "
                f"{counted(length, 'column')}. Put any cell that contains {delimiter!r} in double "
                "quotes, or give the column a heading."
            )
    if short := [number for number, shape in rows.items() if shape.length < needed]:
        return [
            f"Took the last cells as empty in {counted(len(short), 'row')} with too few, "
            f"beginning with row {short[0]}."
        ]
    return []
