"""The controls that bring a table into the lab, and take the results out."""

import base64
import html
import os
import threading
from collections.abc import Callable
from typing import Any

import ipywidgets

from bclwidgets.tables import BUILT_IN, SUFFIXES, to_csv_bytes

from ...controls import Choice, box, button, dispose, styled
from ...shared.source import Upload
from .base import ConceptLabBase

# In bytes. A Jupyter server drops a message of over 10 MiB, unless `bclwidgets` started it.
MAX_UPLOAD = int(os.environ.get("BCLWIDGETS_UPLOAD_LIMIT", 10_000_000))
TOO_LARGE = (
    f"over the limit of {MAX_UPLOAD / 1e6:g} MB for an upload. Put it beside the notebook instead, "
    "and give its name to bcl.ConceptLab."
)
RECONNECTED = f"The page has reconnected. If you had just chosen a file, it is {TOO_LARGE}"


class _UploadButton(ipywidgets.FileUpload):
    """A file beyond the server's limit never arrives: it breaks the connection, and this widget.

    The one sign of that is the browser, connected again, asking for the whole state.
    """

    reconnected: Callable[[], None] | None = None

    def get_state(self, key: Any = None, drop_defaults: bool = False) -> dict[str, Any]:
        if key is None and self.reconnected is not None:
            # Later, because ipywidgets is now looping over the widgets that this would change.
            threading.Timer(0.5, self.reconnected).start()
            self.reconnected = None
        return super().get_state(key, drop_defaults)


def table_chooser(lab: ConceptLabBase, _name: str) -> ipywidgets.Widget:
    def options(lab: ConceptLabBase) -> dict[str, Any]:
        return {name: name for name in BUILT_IN} | lab.own_tables

    def receive(upload: _UploadButton) -> None:
        if not upload.value:
            return
        name, content = upload.value[0]["name"], upload.value[0]["content"]
        upload.value = ()  # so that the same file, mended, can be sent again
        try:
            if len(content) > MAX_UPLOAD:
                raise ValueError(f"It is {TOO_LARGE}")
            lab.open_table(Upload(name, bytes(content)))
        except ValueError as error:
            still = f"The lab still shows {lab.source.name}."
            raise ValueError(f"{name} was not read. {error} {still}") from error

    def upload_button() -> ipywidgets.Widget:
        label = f"Upload, up to {MAX_UPLOAD / 1e6:g} MB"
        upload = _UploadButton(accept=",".join(SUFFIXES), description=label)
        upload.observe(lambda _: lab.attempt(lambda: receive(upload)), "value")
        upload.reconnected = renew
        return upload

    def renew() -> None:
        if row.comm is not None:
            broken, row.children = row.children[1], (menu, upload_button(), note)
            dispose(broken)
            note.value = RECONNECTED

    menu = Choice("table", options).bound(lab, lambda: lab.objects, lab.open_table)
    note = ipywidgets.HTML()
    lab.bind(note, lambda: setattr(note, "value", ""))
    row = box([menu, upload_button(), note], "row", "double")
    return row


def label_chooser(lab: ConceptLabBase, name: str) -> ipywidgets.Widget:
    """The column to hold back, an account of what was read, and the download."""

    def options(lab: ConceptLabBase) -> dict[str, str | None]:
        return {"(nothing)": None} | {name: name for name in lab.source.table.label_choices}

    def held_back() -> object:
        return getattr(lab.source.table.labels, "name", None)

    def refresh() -> None:
        notes.value = html.escape(" ".join(lab.source.table.notes))
        link.value = ""  # it would hold the results of earlier settings

    def offer() -> None:
        content = to_csv_bytes(lab.finished().to_frame().set_index("concept"))
        address = f"data:text/csv;base64,{base64.b64encode(content).decode()}"
        link.value = f'<a download="concepts.csv" href="{address}">Download concepts.csv</a>'

    menu = Choice("hold back", options, "A column to keep from the learner, and score it against")
    notes, link = styled(ipywidgets.HTML(), "wide", "notes"), ipywidgets.HTML()
    chooser = menu.bound(lab, held_back, lambda label: lab.open_table(lab.objects, label))
    export = button(lab, "Results as CSV", "Make a file of every object's in-ness", offer)
    return box([chooser, lab.bind(notes, refresh), box([export, link], "row", "wide")], "group")
