"""From a sheet to objects × features: the one place where columns get their meaning."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
import pandas as pd

from bclwidgets.arguments import one_of

from ..limits import MAX_LEVELS, check_cells
from ..numerals import decimal_mark
from ..sheet import Sheet, made_unique
from ..table import Table, counted, listed, quoted
from .column import Column, Kind
from .names import has_names, id_columns, name_column, object_names

_USED_AS = {
    Kind.NUMBERS: "Numbers",
    Kind.ANSWERS: "Yes or no, as 1 or 0",
    Kind.TICKS: "Ticked or blank, as 1 or 0",
    Kind.WORDS: "Categories, with a feature for each level",
}


def interpret(
    sheet: Sheet,
    *,
    label: str | None = None,
    names: str | None = None,
    ignore: Collection[str] = (),
    keep_constant: bool = False,
) -> Table:
    """Name the rows, hold back the label, and turn the other columns into features."""
    if sheet.cells.empty:
        raise ValueError("The table is empty. It needs a row for each object, with its features.")
    check_cells(sheet.cells.size)
    columns, changes = _columns(sheet)
    for heading in ignore:
        columns.pop(one_of("column", heading, columns))
    label_choices = tuple(heading for heading, column in columns.items() if column.groups_rows)
    naming = None if names is None else columns[one_of("column", names, columns)]
    held = None if label is None else columns.pop(one_of("column", label, columns))

    ids = id_columns(sheet, list(columns.values()))
    if naming is None and not has_names(sheet):
        naming = name_column(sheet, list(columns.values()), ids)
    index, renamed = object_names(sheet, naming)

    used, left_out = [], defaultdict(list)
    for column in columns.values():
        if column is naming:
            continue
        if reason := "ids" if column in ids else _why_not(column, keep_constant):
            left_out[reason].append(column.heading)
        else:
            used.append(column)
    changes += [f"Left out {listed(group)}: {reason}." for reason, group in left_out.items()]
    if not used:
        raise ValueError(
            " ".join(["No column can be a feature.", *changes])
            + " The table needs a column of numbers, yes and no, or categories that varies."
        )
    objects = _features(used, index)
    changes += renamed + _empty_cells(objects)

    notes = [f"Read {counted(len(index), 'object')} with {counted(objects.shape[1], 'feature')}."]
    if naming:
        notes.append(f"The names are in {quoted(naming.heading)}.")
    elif not has_names(sheet):
        notes.append("No column holds names, so the rows are numbered.")
    rows = sheet.cells.index
    if sheet.from_file and (blank := int(rows[-1] - rows[0]) + 1 - len(rows)):
        notes.append(f"Skipped {counted(blank, 'empty row')}.")
    for kind, use in _USED_AS.items():
        if headings := [column.heading for column in used if column.kind is kind]:
            notes.append(f"{use}: {listed(headings)}.")
    if ignore:
        notes.append(f"Ignored {listed(list(ignore))}.")
    labels = None
    if held:
        notes.append(f"Held back {quoted(held.heading)} as the label: it is not a feature.")
        labels = pd.Series(np.asarray(held.levels), index, name=held.heading)
    choices = tuple(c for c in label_choices if naming is None or c != naming.heading)
    return Table(objects, labels, (*notes, *changes), tuple(changes), choices)


def _columns(sheet: Sheet) -> tuple[dict[str, Column], list[str]]:
    """The columns by unique heading, without those that are blank from top to bottom."""
    cells = [series for _, series in sheet.cells.items()]
    kept = [at for at, heading in enumerate(sheet.headings) if heading or cells[at].notna().any()]
    sheet.headings = [sheet.headings[at] for at in kept]
    given = [heading or f"column {at + 1}" for at, heading in enumerate(sheet.headings)]
    headings = made_unique(given)
    columns = {h: Column(h, cells[at], sheet) for h, at in zip(headings, kept, strict=True)}
    if sheet.decimal is None:
        sheet.decimal = decimal_mark(n for column in columns.values() for n in column.numerals)
    changes = list(sheet.changes)
    if renamed := [new for new, old in zip(headings, given, strict=True) if new != old]:
        changes.append(f"Numbered the repeated headings: {listed(renamed)}.")
    return columns, changes


def _why_not(column: Column, keep_constant: bool) -> str | None:
    """Why a column is no feature, if it is none."""
    if column.kind is Kind.EMPTY:
        return "empty"
    if column.kind is Kind.DATES:
        return "dates or times"
    if column.kind is Kind.WORDS:
        if column.distinct > MAX_LEVELS:
            return f"text with more than {MAX_LEVELS} different values"
        if column.distinct > 1:
            return None if column.groups_rows else "text that never recurs"
    elif keep_constant or np.fmin.reduce(column.values) < np.fmax.reduce(column.values):
        return None
    return "the same for every object"


def _features(columns: list[Column], index: pd.Index) -> pd.DataFrame:
    def levels(column: Column) -> range:
        # The second of two levels says all that the first would, and would count twice with it.
        return range(int(column.distinct == 2), column.distinct)

    count = sum(len(levels(column)) if column.kind is Kind.WORDS else 1 for column in columns)
    check_cells(count * len(index), "With a feature for each level of its categories, the table")
    values = np.empty((count, len(index)))
    headings: list[str] = []
    for column in columns:
        if column.kind is Kind.WORDS:
            codes = column.levels.codes
            for level in levels(column):
                values[len(headings)] = np.where(codes < 0, np.nan, codes == level)
                headings.append(f"{column.heading}={column.levels.categories[level]}")
        else:
            values[len(headings)] = column.values
            headings.append(column.heading)
    return pd.DataFrame(values.T, index, made_unique(headings), copy=False)


def _empty_cells(objects: pd.DataFrame) -> list[str]:
    empty = np.isnan(objects.to_numpy())
    notes = []
    if empty.any():
        features = listed(objects.columns[empty.any(axis=0)].tolist())
        notes.append(f"Kept {counted(int(empty.sum()), 'empty cell')} as unknown, in {features}.")
    if unknown := objects.index[empty.all(axis=1)].tolist():
        notes.append(f"Nothing at all is known of {listed(unknown)}.")
    return notes
