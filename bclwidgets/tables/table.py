"""What reading gives: the objects, and an account of how they came about."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd


class TableWarning(UserWarning):
    """Part of a table was left out, or changed."""


@dataclass(frozen=True, eq=False)
class Table:
    """A table as the model takes it.

    `objects` is objects × features, all floats. `labels` is the column that was held back, and
    `label_choices` are the columns that could be. `notes` say what was read, used and left out;
    `changes` are those of them that a clean table would not have.
    """

    objects: pd.DataFrame = field(repr=False)
    labels: pd.Series | None = field(default=None, repr=False)
    notes: tuple[str, ...] = ()
    changes: tuple[str, ...] = field(default=(), repr=False)
    label_choices: tuple[str, ...] = field(default=(), repr=False)

    def warn(self) -> None:
        """Tell the caller of the calling function what was left out or changed, if anything."""
        if self.changes:
            warnings.warn(" ".join(self.changes), TableWarning, stacklevel=3)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def quoted(text: object) -> str:
    text = str(text)
    return repr(text if len(text) <= 60 else text[:59] + "…")


def listed(names: Sequence[object], most: int = 6) -> str:
    """'a', 'b' and 'c', cut short where there are many."""
    shown = [quoted(name) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
