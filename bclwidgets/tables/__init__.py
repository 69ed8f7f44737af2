"""Tables in: from a name, a file or a DataFrame to objects × features."""

from .built_in import BUILT_IN
from .limits import MAX_CELLS
from .sources import as_objects, load_objects, read_table
from .table import Table, TableWarning

__all__ = [
    "BUILT_IN",
    "MAX_CELLS",
    "Table",
    "TableWarning",
    "as_objects",
    "load_objects",
    "read_table",
]
