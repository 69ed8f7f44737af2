"""A user's file, from a path or as uploaded bytes, read as cells or as triples."""

import os
import re
import reprlib
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ..limits import MAX_BYTES, MAX_RDF_BYTES, check_bytes
from ..rdf.triples import from_rdf
from ..sheet import Sheet
from .delimited import read_delimited
from .workbook import read_workbook

_RDF = {".ttl": "turtle", ".turtle": "turtle", ".nt": "nt", ".ntriples": "nt"}
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", *_RDF)
_NOT_READ = {".json", ".jsonld", ".xml", ".rdf", ".owl", ".n3", ".html", ".pdf", ".ipynb"}
_NOT_READ |= {".xls", ".ods", ".numbers", ".docx", ".parquet", ".zip", ".gz"}


class File(NamedTuple):
    name: str
    data: bytes

    @classmethod
    def of(cls, source: object, filename: str | None) -> "File":
        if isinstance(source, bytes | bytearray | memoryview):
            return cls(filename or "", bytes(source))
        if not isinstance(source, str | os.PathLike):
            raise ValueError(
                f"Cannot read {reprlib.repr(source)}. "
                "Give a path, a DataFrame, or the bytes of a file with its filename."
            )
        if re.match(r"[a-z][a-z0-9+]+://", os.fspath(source), re.IGNORECASE):
            raise ValueError("Addresses are not fetched. Download the file, and give its path.")
        path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's fails on "~$book.xlsx")
        try:
            if not path.is_file():
                raise ValueError(f"There is no file at {path.absolute()}. Check the path.")
            check_bytes(path.stat().st_size, "The file", MAX_BYTES)
            return cls(filename or path.name, path.read_bytes())
        except OSError as error:
            raise ValueError(
                f"Cannot open {reprlib.repr(str(path))}: {error.strerror}. "
                "Check the path, and close the file in other programs."
            ) from None

    def read(
        self, header: bool | None = None, decimal: str | None = None, sheet: str | None = None
    ) -> Sheet | pd.DataFrame:
        """The cells of a table, or the triples of an RDF file."""
        suffix = Path(self.name).suffix.lower()
        if suffix in _NOT_READ:
            raise ValueError(
                f"{suffix} files are not read. Save a table as .xlsx, CSV or TSV, "
                "and triples as Turtle (.ttl) or N-Triples (.nt)."
            )
        if not self.data:
            raise ValueError("The file is empty. Save it again.")
        if suffix in _RDF:
            check_bytes(len(self.data), "The file of triples", MAX_RDF_BYTES)
            return from_rdf(self._text(), _RDF[suffix])
        check_bytes(len(self.data), "The file", MAX_BYTES)
        if suffix in (".xlsx", ".xlsm") or self.data.startswith(b"PK\3\4"):
            cells = read_workbook(self.data, header, sheet)
            cells.decimal = decimal
            return cells
        return read_delimited(self._text(), header, decimal)

    def _text(self) -> str:
        from bs4.dammit import UnicodeDammit

        text = UnicodeDammit(self.data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
        return text.replace("\r\n", "\n").replace("\r", "\n")
