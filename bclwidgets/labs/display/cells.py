"""Frees a lab when the cell that showed it runs again.

Jupyter keeps every widget until it is closed, so without this each run of a cell would leave a
whole lab behind, in the kernel and in the browser.
"""

from IPython.core.getipython import get_ipython
from ipywidgets import Widget

# For each open lab, the cells that made or showed it, and which run of each did.
_holders: dict[Widget, dict[str, str]] = {}


def hold(lab: Widget) -> None:
    """Note that the running cell holds `lab`, and close the labs that only its last run held."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run = request["header"]["msg_id"]
    _holders.setdefault(lab, {})[cell] = run
    for other, cells in list(_holders.items()):
        if cells.get(cell, run) != run:
            del cells[cell]
        if not cells:
            del _holders[other]
            other.close()
