"""The ways in."""

import pandas as pd

from .built_in import read_built_in
from .features import interpret
from .sheet import Sheet
from .table import Table


def as_objects(frame: pd.DataFrame, *, keep_constant: bool = False) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise ValueError("objects must be a pandas DataFrame, such as load_objects returns.")
    return interpret(Sheet.of_frame(frame), keep_constant=keep_constant).objects


def read_table(source: str | pd.DataFrame, *, label: str | None = None) -> Table:
    if isinstance(source, pd.DataFrame):
        return interpret(Sheet.of_frame(source), label=label)
    return read_built_in(source, label, ())


def load_objects(source: str | pd.DataFrame = "toy", *, label: str | None = None) -> pd.DataFrame:
    return read_table(source, label=label).objects
