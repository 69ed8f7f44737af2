"""Tables out, for a spreadsheet."""

import csv

import pandas as pd

from ..sheet import joined


def to_csv_bytes(frame: pd.DataFrame) -> bytes:
    """`frame` and its index as a CSV file that Excel opens with its accents and runs nothing in.

    Text that a spreadsheet would take for a formula, such as =1+1, gets an apostrophe before it.
    """

    def labels(index: pd.Index) -> pd.Index:
        return pd.Index([_inert(joined(label)) for label in index], name=_inert(index.name))

    safe = frame.apply(lambda cells: cells if cells.dtype.kind in "biuf" else cells.map(_inert))
    safe = safe.set_axis(labels(frame.index)).set_axis(labels(frame.columns), axis="columns")
    # Quotes keep a name whole where the spreadsheet splits at semicolons or tabs.
    text = safe.to_csv(
        index_label=safe.index.name or "name", lineterminator="\r\n", quoting=csv.QUOTE_NONNUMERIC
    )
    return text.encode("utf-8-sig")


def _inert(cell: object) -> object:
    runs = isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{cell}" if runs else cell
