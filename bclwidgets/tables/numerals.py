"""Numbers as people write them: 1,234.5 or 1.234,5, with a sign, a currency or a unit."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_CELL = re.compile(
    r"""'?(?P<bracket>\()? (?P<sign>[-+−–])? (?P<currency>[$€£¥₹]\ ?)? (?P<late_sign>[-−–])?
    (?P<digits>[.,]?[0-9](?:[0-9.,'’]|\ (?=[0-9]))*) (?P<exponent>[eE][-+]?[0-9]+)?
    (?P<unit>\ ?[%$€£¥₹]|\ ?°[CF]?|\ [^\W\d]\S*)? (?(bracket)\))""",
    re.VERBOSE,
)
_NARROW = str.maketrans("０１２３４５６７８９．，＋－％", "0123456789.,+-%")
_DIGITS = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}(?:(?:[{group}][0-9]{{2}})*[{group} '’][0-9]{{3}})+)"
        rf"(?:[{mark}]([0-9]*))?"
    )
    for mark, group in (".,", ",.")
}


class Numeral(NamedTuple):
    """The value if the decimal mark is a point, and if it is a comma; None where it cannot be."""

    point: float | None
    comma: float | None
    unit: str = ""

    def value(self, mark: str) -> float | None:
        return self.point if mark == "." else self.comma


def numeral(text: str) -> Numeral | None:
    """What number the text could be, if any."""
    cell = _CELL.fullmatch(text.translate(_NARROW)) if len(text) < 100 else None
    if not cell:
        return None
    negative = cell["bracket"] or cell["late_sign"] or cell["sign"] not in (None, "+")
    unit = (cell["currency"] or cell["unit"] or "").strip()

    def read(mark: str) -> float | None:
        parts = _DIGITS[mark].fullmatch(cell["digits"])
        if not parts:
            return None
        whole = parts[1] if parts[1].isdigit() else re.sub(r"\D", "", parts[1])
        exponent = int((cell["exponent"] or "e0")[1:]) - 2 * (unit == "%")
        return float(f"{'-' if negative else ''}{whole}.{parts[2] or 0}e{exponent}")

    point, comma = read("."), read(",")
    return None if point is None and comma is None else Numeral(point, comma, unit)


def decimal_mark(numerals: Iterable[Numeral | None]) -> str | None:
    """The mark that most of these show to be the decimal one, as 1.5 does and 1.500 does not."""
    lead = sum((each.comma is None) - (each.point is None) for each in numerals if each)
    return "." if lead > 0 else "," if lead < 0 else None
