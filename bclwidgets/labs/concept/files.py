"""The controls that bring a table into the lab, and take the results out."""

from __future__ import annotations

import base64
import html
import os
from typing import TYPE_CHECKING, Any

import ipywidgets

from ...tables import BUILT_IN, SUFFIXES, to_csv_bytes
from ..controls import Choice, box, button, styled
from .source import Upload

if TYPE_CHECKING:
    from .lab import ConceptLab

# In bytes. A Jupyter server drops a message of over 10 MiB, unless `bclwidgets` started it.
MAX_UPLOAD = int(os.environ.get("BCLWIDGETS_UPLOAD_LIMIT", 10_000_000))


def table_chooser(lab: ConceptLab, _name: str) -> ipywidgets.Widget:
    def options(lab: ConceptLab) -> dict[str, Any]:
        return {name: name for name in BUILT_IN} | lab.own_tables

    def receive(files: tuple[dict[str, Any], ...]) -> None:
        if not files:
            return
        name, content = files[0]["name"], files[0]["content"]
        upload.value = ()  # so that the same file, mended, can be sent again
        try:
            if len(content) > MAX_UPLOAD:
                raise ValueError(
                    f"It takes {len(content) / 1e6:,.1f} MB, and the limit here is "
                    f"{MAX_UPLOAD / 1e6:g} MB. Put it beside the notebook, and open it with "
                    f"bcl.ConceptLab({name!r})."
                )
            lab.open_table(Upload(name, bytes(content)))
        except ValueError as error:
            raise ValueError(
                f"{name} was not read. {error} The lab still shows {lab.source.name}."
            ) from error

    menu = Choice("table", options, "The objects to learn from")
    upload = ipywidgets.FileUpload(
        accept=",".join(SUFFIXES), description=f"Upload, up to {MAX_UPLOAD / 1e6:g} MB"
    )
    parts = [
        menu.bound(lab, lambda: lab.objects, lab.open_table),
        lab.bind(upload, lambda: None, receive),
    ]
    return box(parts, "row", "double")


def label_chooser(lab: ConceptLab, name: str) -> ipywidgets.Widget:
    """The column to hold back, an account of what was read, and the download."""

    def options(lab: ConceptLab) -> dict[str, str | None]:
        return {"(nothing)": None} | {name: name for name in lab.source.table.label_choices}

    def held_back() -> object:
        return getattr(lab.source.table.labels, "name", None)

    def refresh() -> None:
        notes.value = html.escape(" ".join(lab.source.table.notes))
        link.value = ""  # it would hold the results of earlier settings

    def offer() -> None:
        posterior = lab.wait()
        if posterior is None:
            raise ValueError("There are no results yet. Press Run again.")
        data = base64.b64encode(to_csv_bytes(posterior.to_frame())).decode()
        address = f"data:text/csv;base64,{data}"
        link.value = f'<a download="concepts.csv" href="{address}">Download concepts.csv</a>'

    menu = Choice("hold back", options, "A column to keep from the learner, and score it against")
    notes, link = styled(ipywidgets.HTML(), "wide", "notes"), ipywidgets.HTML()
    parts = [
        menu.bound(lab, held_back, lambda label: lab.open_table(lab.objects, label)),
        lab.bind(notes, refresh),
        box(
            [button(lab, "Results as CSV", "Make a file of every object's in-ness", offer), link],
            "row",
            "wide",
        ),
    ]
    return box(parts, "group")
