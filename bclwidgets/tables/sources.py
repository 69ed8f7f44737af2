"""The ways in: a built-in name, a path, a DataFrame, or the bytes of an upload."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bclwidgets.arguments import one_of
from bclwidgets.resources import DATA

from .built_in import BUILT_IN, read_built_in
from .columns.features import interpret
from .columns.names import suggests_names
from .files.file import File
from .limits import check_cells
from .rdf.embedding import embed_triples
from .rdf.inference import infer_rdfs
from .rdf.triples import from_sheet, holds_triples
from .sheet import Sheet
from .table import Table, counted

Source = str | os.PathLike[str] | pd.DataFrame | bytes | memoryview


def load_objects(source: Source = "toy", **options: Any) -> pd.DataFrame:
    """Objects × features from "toy", "animals", "penguins", "published", a path or a DataFrame.

    A `TableWarning` says what was left out or changed, if anything was. The options are those of
    `read_table`, which also gives the labels and a full account.
    """
    table = read_table(source, **options)
    table.warn()
    return table.objects


def read_table(
    source: Source,
    *,
    filename: str | None = None,
    label: str | None = None,
    names: str | None = None,
    ignore: str | Iterable[str] = (),
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read CSV, TSV, .xlsx, Turtle or N-Triples, a DataFrame, or a built-in table by its name.

    `label` is a column to hold back as the truth, `names` the column that names the objects, and
    `ignore` the columns to leave out. For a file, `header`, `decimal` ("." or ",") and `sheet`
    override what is found in it. Bytes need the `filename`, whose ending tells the format.
    """
    ignore = (ignore,) if isinstance(ignore, str) else tuple(ignore)
    if header not in (None, True, False) or type(header) is int:
        raise ValueError(f"header must be True, False or None, not {header!r}.")
    if decimal is not None:
        one_of("decimal mark", decimal, (".", ","))
    if name := _built_in(source):
        return read_built_in(name, label=label, names=names, ignore=ignore)
    content: Sheet | pd.DataFrame
    if isinstance(source, pd.DataFrame):
        content = replace(Sheet.of_frame(source), decimal=decimal)
    else:
        content = File.of(source, filename).read(header, decimal, sheet)
    return _table(content, label=label, names=names, ignore=ignore)


def as_objects(frame: pd.DataFrame, *, keep_constant: bool = False) -> pd.DataFrame:
    """`frame` as floats under unique names, with its columns given the meanings of a file's.

    Empty cells stay NaN. A frame that is in this form already is returned as it is.
    """
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(
            f"objects must be a pandas DataFrame, not {type(frame).__name__}. "
            "Use load_objects for a file or a built-in name, and pandas.DataFrame for an array."
        )
    check_cells(frame.size)
    if _is_clean(frame, keep_constant):
        return frame
    table = _table(Sheet.of_frame(frame), keep_constant=keep_constant)
    table.warn()
    return table.objects


def read_triples(source: Source = "toy", *, filename: str | None = None) -> pd.DataFrame:
    """Subject, verb and object by short names, from "toy", Turtle, N-Triples or three columns."""
    content: Sheet | pd.DataFrame
    if isinstance(source, pd.DataFrame):
        content = Sheet.of_frame(source)
    else:
        toy = isinstance(source, str) and source == "toy"
        content = File.of(DATA / "toy.ttl" if toy else source, filename).read()
    return from_sheet(content) if isinstance(content, Sheet) else content


def _built_in(source: Source) -> str | None:
    """The built-in table that is meant: a bare word is a name, unless it is the name of a file."""
    if not isinstance(source, str) or not re.fullmatch(r"[\w -]{0,100}", source):
        return None
    if source not in BUILT_IN and Path(source).is_file():
        return None
    return one_of("file or built-in table", source, BUILT_IN)


def _table(content: Sheet | pd.DataFrame, **options: Any) -> Table:
    if isinstance(content, Sheet) and not holds_triples(content):
        return interpret(content, **options)
    stated, changes = content, []
    if isinstance(content, Sheet):
        stated, changes = from_sheet(content), content.changes
    assert isinstance(stated, pd.DataFrame)
    known = infer_rdfs(stated)
    table = interpret(replace(Sheet.of_frame(embed_triples(known)), changes=changes), **options)
    note = (
        f"Embedded {counted(len(stated), 'triple')}, and {len(known) - len(stated):,} that follow."
    )
    return replace(table, notes=(note, *table.notes))


def _is_clean(frame: pd.DataFrame, keep_constant: bool) -> bool:
    def named(labels: pd.Index) -> bool:
        return (
            labels.inferred_type == "string"
            and labels.is_unique
            and not labels.hasnans
            and "" not in labels
        )

    if frame.empty or set(frame.dtypes) != {np.dtype(float)}:
        return False
    if not (named(frame.index) and named(frame.columns)):
        return False
    if any(suggests_names(h) or h.startswith("Unnamed: ") for h in frame.columns.tolist()):
        return False
    values = frame.to_numpy()
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return bool((np.isfinite(low) & np.isfinite(high) & ((low < high) | keep_constant)).all())
