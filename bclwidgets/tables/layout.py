"""Where the table is among a file's rows: below any title, and above any total or footnote."""

import re
from statistics import median_high
from typing import NamedTuple

import pandas as pd

from .columns import ANSWERS, EMPTY, PLACEHOLDERS
from .names import suggests_names
from .numerals import numeral
from .sheet import Sheet, as_text
from .table import listed, quoted
from .triples import triple_positions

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
    while end > 1 and _SUMMARY.fullmatch(rows[end - 1][0]):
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
    measured = _measured(rows[len(rows) // 2 :])
    for at, row in enumerate(rows[:-1]):
        # pandas writes a one-column table under a header of one cell, with a blank before it.
        lone = filled[at] == 1 and (usual > 2 or (usual == 2 and bool(row[0])))
        comment = row[0].startswith("#") and len(row[0]) > 1 and filled[at] != usual
        set_apart = numbers[at + 1] > numbers[at] + 1 and filled[at] < usual - (not row[0])
        wider_header_follows = bool(measured) and any(
            filled[later] > filled[at] and all(_is_word(rows[later][c]) for c in measured)
            for later in range(at + 1, min(at + 10, len(rows) - 1))
            if not all(_is_word(row[c]) for c in measured)
            and not all(_is_value(rows[later - 1][c]) for c in measured)
        )
        if not (lone or comment or set_apart or wider_header_follows):
            return at
    return len(rows) - 1 if filled[-1] > 1 and max(filled[:-1], default=1) == 1 else 0


def _is_header(row: list[str], below: list[list[str]], number: int) -> bool:
    """Whether the row differs in kind from those below it."""
    first = next(filter(None, row))
    if triple_positions(row) or suggests_names(first):
        return True
    measured = _measured(below)
    if not measured:
        recurs = [any(other[at] == cell for other in below) for at, cell in enumerate(row) if cell]
        return not any(recurs) and not any(numeral(cell) for cell in row)
    words = [at for at in measured if _is_word(row[at])]
    values = [at for at in measured if _is_value(row[at])]
    numerals = [at for at in values if numeral(row[at])]
    if not values or (words and not numerals) or _numbered(row, numerals, below):
        # "x,y" over numbers is a header, though "y" could be a yes.
        return bool(words or values)
    if words:
        raise ValueError(
            f"Row {number} could be the header or an object: column {words[0] + 1} holds the word "
            f"{quoted(row[words[0]])} and column {numerals[0] + 1} the number {row[numerals[0]]}. "
            "Correct the cell, begin each heading with a letter, or give load_objects header=True."
        )
    return False


def _holds_units(row: list[str], below: list[list[str]]) -> bool:
    """Whether the row has words above the numbers, and either no name or brackets around them."""
    measured = _measured(below)
    units = [row[at] for at in measured if row[at].casefold() not in EMPTY]
    if not units or any(map(_is_value, units)):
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


def _measured(rows: list[list[str]]) -> list[int]:
    """The columns that hold mostly numbers, or yes and no."""
    columns = zip(*sample(rows), strict=True)
    balance = [sum(_is_value(cell) - _is_word(cell) for cell in cells) for cells in columns]
    return [at for at, lead in enumerate(balance) if lead > 0]


def _is_value(cell: str) -> bool:
    return cell.casefold() in ANSWERS or numeral(cell) is not None


def _is_word(cell: str) -> bool:
    return cell.casefold() not in PLACEHOLDERS and not _is_value(cell)
