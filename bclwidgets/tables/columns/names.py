"""Which column names the objects, and which are only ids."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from ..sheet import Sheet, joined, made_unique
from ..table import counted, listed
from .column import Column, Kind

NAME = re.compile(r"(object|item|row)?[ _.]?names?|object|item", re.IGNORECASE)
ID = re.compile(r"(?i:([^=]*[ _.-])?(id|uuid)|id[ _.][^=]*)|[^=]*[a-z]I[Dd]")
# These could be measurements too, so they are ids only if each row has its own whole number.
MAYBE_ID = re.compile(
    r"#|no\.?|nr\.?|index|idx|key|code|(row|sample|subject|participant|patient|student|case"
    r"|respondent|record|serial|specimen|obs)[ _.]?(no\.?|nr\.?|number|id|#)?",
    re.IGNORECASE,
)


def suggests_names(heading: str) -> bool:
    return any(pattern.fullmatch(heading) for pattern in (NAME, ID, MAYBE_ID))


def id_columns(sheet: Sheet, columns: list[Column]) -> list[Column]:
    """The columns that tell rows apart and measure nothing.

    The heading decides, as 1, 2, 3, ... under any other heading may be a measurement.
    """

    def holds_ids(column: Column) -> bool:
        if NAME.fullmatch(column.heading) or ID.fullmatch(column.heading):
            return not column.fractional
        if column.heading == "column 1" and sheet.headings[0] == "":
            # R and pandas leave the heading of their row names blank. With no headings at all,
            # only a count of the rows is taken for ids.
            return any(sheet.headings) or (len(columns) > 1 and _counts_rows(column))
        return (
            bool(MAYBE_ID.fullmatch(column.heading))
            and column.distinct == len(sheet.cells)
            and not column.fractional
        )

    return [column for column in columns if holds_ids(column)]


def name_column(sheet: Sheet, columns: list[Column], ids: list[Column]) -> Column | None:
    """The column that names the objects best, wherever it stands."""
    rows = len(sheet.cells)
    headed = [c for c in ids if NAME.fullmatch(c.heading) and c.kind is not Kind.EMPTY]
    words = [c for c in columns if c.kind is Kind.WORDS and c.distinct > rows / 2]
    words.sort(key=lambda column: -column.distinct)
    # Words that recur are a category, unless they come first and the table has no ids.
    unique = [column for column in words if not column.groups_rows]
    dates = [c for c in columns if c.kind is Kind.DATES and c.distinct == rows]
    own_ids = [column for column in ids if column.distinct > rows / 2]
    first = [column for column in words if column is columns[0]]
    return next(iter(headed + unique + own_ids + first + dates), None)


def has_names(sheet: Sheet) -> bool:
    """Whether a DataFrame's index is more than the row numbers that pandas gives it."""
    index = sheet.cells.index
    return not sheet.from_file and (index.dtype.kind not in "iu" or index.name is not None)


def object_names(sheet: Sheet, column: Column | None) -> tuple[pd.Index, list[str]]:
    """One name for each row, and what had to be changed to get them."""
    if column:
        names = column.text
    elif sheet.from_file:
        names = [f"row {row + 1}" for row in range(len(sheet.cells))]
    else:
        names = [joined(label) for label in sheet.cells.index.tolist()]
    changes = []
    if blank := [row for row, name in enumerate(names) if not name]:
        for row in blank:
            names[row] = f"row {row + 1}"
        given = listed([names[row] for row in blank])
        changes.append(f"Named {counted(len(blank), 'row')} that had no name: {given}.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        changes.append(f"Numbered the repeats of the names {listed(repeated)} with (2), (3), ….")
    return pd.Index(made_unique(names)), changes


def _counts_rows(column: Column) -> bool:
    if column.kind is not Kind.NUMBERS:
        return False
    return column.values[0] in (0, 1) and bool((np.diff(column.values) == 1).all())
