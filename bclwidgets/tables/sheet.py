"""Cells under their headings, from a file or a DataFrame, before they are given a meaning."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from .table import quoted


@dataclass
class Sheet:
    """`cells` is indexed by row number in the file, or as the user's DataFrame was."""

    cells: pd.DataFrame
    headings: list[str]
    from_file: bool = False
    decimal: str | None = None  # the decimal mark, where the user or the cells have settled it
    usual_decimal: str = "."  # the mark that such a file has as a rule
    changes: list[str] = field(default_factory=list)

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> "Sheet":
        headings = [joined(heading) for heading in frame.columns]
        # pandas calls a blank heading "Unnamed: 0".
        return cls(frame, [re.sub(r"^Unnamed: \d+$", "", heading) for heading in headings])

    def cell(self, row: int, heading: str) -> str:
        """Where a cell is, in the user's terms."""
        name = self.cells.index[row]
        return f"Row {quoted(name) if isinstance(name, str) else name}, column {quoted(heading)}"


def as_text(cell: object) -> str:
    """A cell as a reader sees it: 3.0 is "3", spaces are single, and an empty cell is ""."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", " ".join(cell.replace("\u200b", "").split()))
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return ""
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    return str(cell).removesuffix(" 00:00:00")


def joined(label: object) -> str:
    """A row's or column's label as text. Text is kept as it is, so that it can be looked up."""
    if isinstance(label, tuple):
        return " ".join(filter(None, map(as_text, label)))
    return label if isinstance(label, str) else as_text(label)


def made_unique(names: Iterable[str]) -> list[str]:
    """Repeats are numbered: dog, dog (2), dog (3). A name that occurs once is never changed."""
    names = list(names)
    taken = set(names)
    if len(taken) == len(names):
        return names
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        seen[name] += 1
        unique = name
        if seen[name] > 1:
            while (unique := f"{name} ({seen[name]})") in taken:
                seen[name] += 1
            taken.add(unique)
        result.append(unique)
    return result
