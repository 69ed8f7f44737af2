"""What one column holds: numbers, yes and no, dates or words."""

import enum
import numbers
import re
import unicodedata
from collections import Counter
from functools import cached_property

import numpy as np
import pandas as pd

from ..limits import MAX_LEVELS
from ..numerals import Numeral, decimal_mark, numeral
from ..sheet import Sheet, as_text
from ..table import quoted

# These stand for an empty cell in any column. The placeholders do so only among numbers or
# answers, as "none" or "-" may well be a category.
EMPTY = {"", "na", "n/a", "n.a.", "nan", "null", "<na>", "?", "\\n", "#n/a", "#div/0!", "#value!"}
PLACEHOLDERS = EMPTY | {"none", "-", "--", "–", "—", ".", "..", "missing"}
TICKS = {"yes", "y", "true", "x", "✓", "✔"}
ANSWERS = dict.fromkeys([*TICKS - {"x"}, "t", "1"], 1.0) | dict.fromkeys(
    ["no", "n", "false", "f", "0", "✗"], 0.0
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"(\d{{1,4}}([-/.])\d\d?\2\d{{1,4}}|\d\d?[- ]{_MONTH}[- ]\d{{2,4}}|{_MONTH} \d\d?, \d{{4}})"
    r"([ t]\d.*)?|\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?|-?\d+ days?\b.*:.*",
    re.IGNORECASE,
)


class Kind(enum.Enum):
    EMPTY = enum.auto()
    NUMBERS = enum.auto()
    ANSWERS = enum.auto()
    TICKS = enum.auto()
    DATES = enum.auto()
    WORDS = enum.auto()


class Column:
    """One column of a sheet. Each distinct cell is looked at once, however often it occurs."""

    def __init__(self, heading: str, cells: pd.Series, sheet: Sheet) -> None:
        self.heading = heading
        self._cells = cells
        self._sheet = sheet
        self._typed = cells.dtype.kind in "biuf"

    @cached_property
    def kind(self) -> Kind:
        if self._typed:
            if np.isnan(self._floats).all():
                return Kind.EMPTY
            return Kind.ANSWERS if self._cells.dtype.kind == "b" else Kind.NUMBERS
        folded = [text.casefold() for text in self._texts]
        filled = np.array([text not in PLACEHOLDERS for text in folded])
        words = set(folded) - PLACEHOLDERS
        if not words:
            return Kind.EMPTY
        if len(words) == 1 and words <= TICKS and self._counts[np.equal(folded, "")].any():
            return Kind.TICKS
        if words <= ANSWERS.keys() and not words <= {"0", "1"}:
            return Kind.ANSWERS
        if isinstance(self._cells.dtype, pd.CategoricalDtype):
            return Kind.WORDS
        half = self._counts[filled].sum() / 2
        if self._units and self._units.most_common(1)[0][1] >= half:
            return Kind.NUMBERS
        dates = np.array([DATE.fullmatch(text) is not None for text in self._texts])
        return Kind.DATES if self._counts[dates].sum() > half else Kind.WORDS

    @cached_property
    def values(self) -> np.ndarray:
        """The column as floats, unless it holds words or dates."""
        if self._typed:
            values = self._floats
        elif self.kind is Kind.NUMBERS:
            values = self._numbers()[self._codes]
        else:
            ticks = {"": 0.0, "x": 1.0} if self.kind is Kind.TICKS else {}
            meaning = ANSWERS | ticks
            values = np.array([meaning.get(t.casefold(), np.nan) for t in self._texts])[self._codes]
        if (infinite := np.isinf(values)).any():
            raise ValueError(
                f"{self._sheet.cell(int(infinite.argmax()), self.heading)} is infinite. "
                "Put a number there, or leave the cell empty."
            )
        return values

    @property
    def text(self) -> list[str]:
        return [self._texts[code] for code in self._codes.tolist()]

    @cached_property
    def levels(self) -> pd.Categorical:
        """The column as a category. "Red" and "red." are one level, but "Aa" and "aa" two."""

        def key(text: str) -> str:
            plain = unicodedata.normalize("NFKC", text).removesuffix(".")
            return plain.casefold() if len(plain) > 2 else text

        commonest: dict[str, str] = {}
        spellings = zip(self._counts.tolist(), self._texts, strict=True)
        for *_, text in sorted((-n, len(t), t.isupper(), not t.isascii(), t) for n, t in spellings):
            if text.casefold() not in EMPTY:
                commonest.setdefault(key(text), text)
        levels = sorted(commonest.values())
        code = {key(level): position for position, level in enumerate(levels)}
        codes = np.array([code.get(key(text), -1) for text in self._texts])
        return pd.Categorical.from_codes(codes[self._codes], pd.Index(levels, dtype=object))

    @cached_property
    def distinct(self) -> int:
        """How many different values there are."""
        if self._typed:
            return len(pd.unique(self._floats[~np.isnan(self._floats)]))
        return len(self.levels.categories)

    @property
    def fractional(self) -> bool:
        """Whether any cell is a number that is not whole."""
        if self._typed:
            return bool((self._floats > np.floor(self._floats)).any())
        return any(each and (each.point or each.comma or 0) % 1 for each in self.numerals)

    @property
    def groups_rows(self) -> bool:
        """Whether it has a few values that recur, as a category or a label does."""
        if self.kind is Kind.NUMBERS:
            most = min(MAX_LEVELS, len(self._cells) / 2)
            return not self.fractional and 1 < self.distinct <= most
        if self.kind is Kind.WORDS:
            return 1 < self.distinct <= min(MAX_LEVELS, (self.levels.codes >= 0).sum() - 1)
        return self.kind in (Kind.ANSWERS, Kind.TICKS)

    @cached_property
    def numerals(self) -> list[Numeral | None]:
        """The number that each distinct cell could be, where cells are not plain numbers."""
        if self._typed:
            return []
        return [
            Numeral(float(cell), float(cell))
            if isinstance(cell, numbers.Real) and text
            else numeral(text)
            for cell, text in zip(self._factors[1], self._texts, strict=True)
        ]

    def _numbers(self) -> np.ndarray:
        unit = self._units.most_common(1)[0][0]
        mark = decimal_mark(self.numerals) or self._sheet.decimal
        values = np.full(len(self._texts), np.nan)
        for code, (text, number) in enumerate(zip(self._texts, self.numerals, strict=True)):
            if text.casefold() in PLACEHOLDERS:
                continue
            value = number.value(mark or self._sheet.usual_decimal) if number else None
            if number is None or value is None or number.unit != unit:
                raise ValueError(
                    f"{self._place(code)} holds {quoted(text)}, which is not a number like the "
                    "rest of its column. Correct the cell, empty it, or leave out the column."
                )
            if not mark and number.point != number.comma and self._sheet.usual_decimal not in text:
                raise ValueError(
                    f"{self._place(code)} holds {quoted(text)}, which could be {number.point:g} or "
                    f"{number.comma:g}. Save the numbers without a thousands separator, or give "
                    "load_objects decimal='.' or decimal=','."
                )
            values[code] = value
        return values

    def _place(self, code: int) -> str:
        return self._sheet.cell(int((self._codes == code).argmax()), self.heading)

    @cached_property
    def _floats(self) -> np.ndarray:
        return self._cells.to_numpy(float, na_value=np.nan)

    @cached_property
    def _factors(self) -> tuple[np.ndarray, list[object]]:
        """A code for each row, and the distinct cells, the last of which is the empty one."""
        try:
            codes, distinct = pd.factorize(self._cells)
        except TypeError:
            raise ValueError(
                f"Column {quoted(self.heading)} holds lists or other collections. "
                "Give each cell one number or word."
            ) from None
        return np.where(codes < 0, len(distinct), codes), [*distinct.tolist(), None]

    @property
    def _codes(self) -> np.ndarray:
        return self._factors[0]

    @cached_property
    def _texts(self) -> list[str]:
        return [as_text(cell) for cell in self._factors[1]]

    @cached_property
    def _counts(self) -> np.ndarray:
        return np.bincount(self._codes, minlength=len(self._texts))

    @cached_property
    def _units(self) -> Counter[str]:
        """How many cells hold a number with each unit."""
        units: Counter[str] = Counter()
        for number, count in zip(self.numerals, self._counts.tolist(), strict=True):
            if number:
                units[number.unit] += count
        return units
