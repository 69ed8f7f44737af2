"""Where the table is among a file's rows: below any title, and above any total or footnote."""

import re
from statistics import median_high
from typing import NamedTuple

import pandas as pd

from ..columns.column import ANSWERS, EMPTY, PLACEHOLDERS
from ..columns.names import suggests_names
from ..numerals import numeral
from ..rdf.triples import triple_positions
from ..sheet import Sheet, as_text
from ..table import listed, quoted

HEAD_ROWS = 100  # how many filled rows the layout is judged by
Rows = dict[int, list[str]]  # cells by row number, without the blank rows

_REMARK = re.compile(r"# |\*|```|(sources?|notes?):", re.IGNORECASE)
_SUMMARY = re.compile(r"((grand )?totals?|sum|average|mean):?", re.IGNORECASE)


class Layout(NamedTuple):
    headings: list[str]  # all blank if there is no header
    start: int  # how many rows of the file come before the first object
    changes: list[str]


def find_layout(head: Rows, header: bool | None) -> Layout:
    """The layout of a file that begins with these rows."""
    if not head:
        raise ValueError("The file is empty. It needs a row for each object, with its features.")
    width = max(map(len, head.values()))
    numbers = list(head)
    rows = [row + [""] * (width - len(row)) for row in head.values()]
    top = _titles(rows, numbers)
    changes = []
    if top:
        titles = [" ".join(filter(None, row)) for row in rows[:top]]
        changes.append(f"Skipped the title above row {numbers[top]}: {listed(titles, 3)}.")
    if header is None:
        header = _is_header(rows[top], rows[top + 1 :], numbers[top])
        if not header:
            changes.append(f"Found no header, so row {numbers[top]} is the first object.")
    if not header:
        return Layout([""] * width, numbers[top] - 1, changes)
    # pandas calls a blank heading "Unnamed: 0", and writes that out again.
    headings = [re.sub(r"^Unnamed: \d+(\.\d+)?$", "", heading) for heading in rows[top]]
    if len(rows) > top + 2 and _holds_units(rows[top + 1], rows[top + 2 :]):
        top += 1
        changes.append(f"Skipped row {numbers[top]}: units.")
    return Layout(headings, numbers[top], changes)


def body(cells: pd.DataFrame, layout: Layout) -> Sheet:
    """The filled rows below the header, by row number, without closing totals and remarks."""
    numbers = cells.index[-10:].tolist()
    rows = [
        list(filter(None, map(as_text, row))) or [""] for row in cells.iloc[-10:].to_numpy(object)
    ]
    end = len(rows)
    # A remark is a row of one cell that says it is one, or a phrase set apart by a blank row.
    for at in range(len(rows) - 1, 0, -1):
        if len(rows[at]) > 1 and not rows[at][0].startswith("# "):
            break
        set_apart = numbers[at] - numbers[at - 1] > cells.index[1] - cells.index[0]
        if _REMARK.match(rows[at][0]) or (set_apart and " " in rows[at][0]):
            end = at
    # "Average" is no summary where it is one of a column's levels.
    while end > 1 and _SUMMARY.fullmatch(word := rows[end - 1][0]):
        if cells.isin([word]).sum().max() > 1:
            break
        end -= 1
    changes = layout.changes + [
        f"Left out row {numbers[at]}, {quoted(rows[at][0])}: a total or a remark."
        for at in range(end, len(rows))
    ]
    width = cells.shape[1]
    headings = (layout.headings + [""] * width)[:width]
    return Sheet(
        cells.iloc[: len(cells) - len(rows) + end], headings, from_file=True, changes=changes
    )


def sample(rows: list[list[str]]) -> list[list[str]]:
    """Enough of the rows to judge by: twenty, or fewer where they are very long."""
    return rows[: min(20, 3 + 1000 // len(rows[0]))] if rows else []


def _titles(rows: list[list[str]], numbers: list[int]) -> int:
    """How many rows stand above the table."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = median_high(filled[len(filled) // 2 :])
    measured = _numeric_columns(rows[len(rows) // 2 :])

    def plainly_title(at: int) -> bool:
        first = rows[at][0]
        if 0 in measured and numeral(first):
            return False
        # A header may lack its first cell, as those of R and pandas do.
        narrow = filled[at] < usual - (not first)
        comment = first.startswith("#") and len(first) > 1 and filled[at] != usual
        return comment or (narrow and (filled[at] == 1 or numbers[at + 1] > numbers[at] + 1))

    def header_width(at: int) -> int:
        """How many columns the row heads, if it could be a header."""
        row = rows[at]
        if any(numeral(row[c]) for c in measured or range(len(row))):
            return 0
        heads = any(_is_word(row[c]) for c in measured) or not _recurs(row, rows[at + 1 :])
        return heads * (filled[at] + (not row[0]))

    top = next((at for at in range(len(rows) - 1) if not plainly_title(at)), len(rows) - 1)
    # Other titles, such as "Pets, May 2024", show by a better header before the first object.
    for at in range(top, min(top + 10, len(rows) - 1)):
        heads_names = suggests_names(rows[at][0]) and filled[at] > usual / 2
        if heads_names or header_width(at) >= 0.75 * usual:
            return at
        values = (
            all(numeral(rows[at][c]) for c in measured)
            if measured
            else _recurs(rows[at], rows[at + 1 :])
        )
        if filled[at] >= usual and values:
            break
    return top


def _is_header(row: list[str], below: list[list[str]], number: int) -> bool:
    """Whether the row differs in kind from those below it."""
    first = next(filter(None, row))
    if triple_positions(row) or (suggests_names(first) and first.casefold() not in ANSWERS):
        return True
    measured = _numeric_columns(below)
    words = [at for at in measured if _is_word(row[at])]
    numerals = [at for at in measured if numeral(row[at])]
    if not numerals:
        answers = any(len(cell) > 1 and cell.casefold() in ANSWERS for cell in row)
        return bool(words) or not (answers or _recurs(row, below))
    if _numbered(row, numerals, below):
        return True
    if words:
        raise ValueError(
            f"Row {number} could be the header or an object: column {words[0] + 1} holds the word "
            f"{quoted(row[words[0]])} and column {numerals[0] + 1} the number {row[numerals[0]]}. "
            "Correct the cell, begin each heading with a letter, or give load_objects header=True."
        )
    return False


def _recurs(row: list[str], below: list[list[str]]) -> bool:
    """Whether any cell is found again in its column, as a heading is not."""
    return any(cell and cell == other[at] for other in below for at, cell in enumerate(row))


def _holds_units(row: list[str], below: list[list[str]]) -> bool:
    """Whether the row has words above the numbers, and either no name or brackets around them."""
    measured = _numeric_columns(below)
    units = [row[at] for at in measured if row[at].casefold() not in EMPTY]
    if not units or any(map(numeral, units)):
        return False
    return (0 not in measured and not row[0]) or all(unit[0] in "([" for unit in units)


def _numbered(row: list[str], columns: list[int], below: list[list[str]]) -> bool:
    """Whether these cells count the columns, as years do, and pandas' 0, 1, 2."""
    if not columns or not all(row[at].isdecimal() and len(row[at]) < 5 for at in columns):
        return False

    def years(cells: list[str]) -> bool:
        return all(re.fullmatch(r"(18|19|20)\d\d", cells[at]) for at in columns)

    counts = [int(row[at]) for at in columns]
    if years(row):
        return not any(map(years, below))
    whole_below = all(other[at].isdecimal() for other in below for at in columns)
    in_order = counts[0] < 2 and counts == list(range(counts[0], counts[0] + len(counts)))
    return in_order and len(counts) > 1 and (not row[0] or (not whole_below and len(counts) > 2))


def _numeric_columns(rows: list[list[str]]) -> list[int]:
    """The columns that hold more numbers than words."""
    columns = zip(*sample(rows), strict=True)
    balance = [sum(bool(numeral(cell)) - _is_word(cell) for cell in cells) for cells in columns]
    return [at for at, lead in enumerate(balance) if lead > 0]


def _is_word(cell: str) -> bool:
    return cell.casefold() not in PLACEHOLDERS and not numeral(cell)
