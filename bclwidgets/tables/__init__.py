"""Tables in: from a name, a file or a DataFrame to objects × features."""

from .built_in import BUILT_IN, published_is_here
from .files.download import to_csv_bytes
from .files.file import SUFFIXES
from .limits import MAX_CELLS
from .rdf.embedding import embed_triples
from .rdf.inference import infer_rdfs
from .sources import as_objects, load_objects, read_table, read_triples
from .table import Table, TableWarning

__all__ = [
    "BUILT_IN",
    "MAX_CELLS",
    "SUFFIXES",
    "Table",
    "TableWarning",
    "as_objects",
    "embed_triples",
    "infer_rdfs",
    "load_objects",
    "published_is_here",
    "read_table",
    "read_triples",
    "to_csv_bytes",
]
