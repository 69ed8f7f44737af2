"""Excel workbooks, read by calamine."""

import io
import re
import zipfile
import zlib
from typing import Any

import numpy as np
import pandas as pd

from ..arguments import one_of
from .layout import HEAD_ROWS, body, find_layout
from .limits import MAX_BYTES, check_bytes, check_cells
from .sheet import Sheet, as_text
from .table import listed, quoted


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
                letters = set(re.findall(rb'c r="([A-Z]+)[^>/]*>', content))
                last_filled = max(content.rfind(b"</c>"), content.rfind(b":c>"))
                last = re.match(
                    rb'c r="[A-Z]+(\d+)', content[content.rfind(b'c r="', 0, last_filled) :][:30]
                )
                if letters and last:
                    columns = max(map(_column_number, letters))
                    what = f"A sheet that reaches row {int(last[1]):,} and column {columns:,}"
                    check_cells(int(last[1]) * columns, what)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(letters[::-1]))


def _first_table(book: Any, names: list[str]) -> Any:
    """The first sheet that is more than a cover page of a few lines."""
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if sheet.height > 2 and sheet.width > 1:
            return sheet
    return max(map(book.get_sheet_by_name, names), key=lambda sheet: sheet.height)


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
