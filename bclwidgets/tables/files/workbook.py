"""Excel workbooks, read by calamine."""

import io
import re
import zipfile
import zlib
from typing import Any

import numpy as np
import pandas as pd

from bclwidgets.arguments import one_of

from ..limits import MAX_BYTES, check_bytes, check_cells
from ..sheet import Sheet, as_text
from ..table import listed, quoted
from .layout import HEAD_ROWS, body, find_layout


def read_workbook(data: bytes, header: bool | None, sheet_name: str | None) -> Sheet:
    import python_calamine as calamine

    try:
        _check_size(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = calamine.SheetVisibleEnum.Visible
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
        wanted = names if sheet_name is None else [one_of("sheet", sheet_name, book.sheet_names)]
        chosen = _first_table(book, wanted)
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, calamine.CalamineError):
        raise ValueError(
            "The file is damaged, or is not an Excel workbook. Save it again as .xlsx or as CSV."
        ) from None
    cells = _cells(chosen)
    head = {n: [as_text(c) for c in row] for n, *row in cells.iloc[:HEAD_ROWS].itertuples()}
    layout = find_layout(head, header)
    sheet = body(cells[cells.index > layout.start], layout)
    sheet.cells = sheet.cells.infer_objects()
    if sheet_name is None and (others := [name for name in names if name != chosen.name]):
        sheet.changes.insert(0, f"Read the sheet {quoted(chosen.name)}, not {listed(others)}.")
    return sheet


def _check_size(data: bytes) -> None:
    """Refuse a workbook that is small as a file and huge in memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        archive.getinfo("xl/workbook.xml")
        parts = archive.infolist()
        check_bytes(sum(part.file_size for part in parts), "Unpacked, the workbook", MAX_BYTES)
        for part in parts:
            with archive.open(part) as stream:  # fails if it is longer than it claims to be
                content = stream.read(part.file_size + 1)
            if "worksheets/" in part.filename:
                # calamine keeps the whole rectangle up to the last filled row and column.
                rows, columns = _extent(content)
                what = f"A sheet that reaches row {rows:,} and column {columns:,}"
                check_cells(rows * columns, what)


def _extent(xml: bytes) -> tuple[int, int]:
    """The last row and column that hold anything. A cell that is only formatted is <c ... />."""
    letters = set(re.findall(rb'c r="([A-Z]+)[^>/]*>', xml))
    last_cell = xml.rfind(b'c r="', 0, max(xml.rfind(b"</c>"), xml.rfind(b":c>")))
    row = re.compile(rb'c r="[A-Z]+(\d+)').match(xml, last_cell)
    return int(row[1]) if row else 0, max(map(_column_number, letters), default=0)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(letters[::-1]))


def _first_table(book: Any, names: list[str]) -> Any:
    """The first sheet that is more than a cover page of a few lines."""
    import python_calamine as calamine

    # Early versions always load the merged cells, and have no such option.
    options = {"load_merged_cells": True} if hasattr(calamine, "MergedCellsNotLoaded") else {}
    small = []
    for name in names:
        sheet = book.get_sheet_by_name(name, **options)
        if sheet.height > 2 and sheet.width > 1:
            return sheet
        small.append(sheet)
    return max(small, key=lambda sheet: sheet.height)


def _cells(sheet: Any) -> pd.DataFrame:
    """The filled rows by row number. A cell merged down several rows belongs to each of them."""
    if not sheet.height:
        return pd.DataFrame()
    grid = np.array(sheet.to_python(skip_empty_area=False), dtype=object)
    empty = grid == ""
    grid[empty] = None
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        if top < len(grid) and left < grid.shape[1]:
            grid[top : bottom + 1, left] = grid[top, left]
    rows = [at for at in np.flatnonzero(~empty.all(axis=1)) if any(map(as_text, grid[at]))]
    return pd.DataFrame(grid[rows], np.add(rows, 1), dtype=object)
