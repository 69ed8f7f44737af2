"""The table behind a lab: where it came from, and how to name it in code."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.core.getipython import get_ipython

from ...concepts import Components, listed, name_in, principal_components
from ...tables import Table, load_objects, read_table
from ..core.sharing import Expression

_DOGS = [f"dog{n}" for n in (1, 2, 11, 12, 4, 14)]
_PEOPLE = [f"person{n}" for n in (1, 2, 11, 12, 4, 14, 23, 33)]
_TOY = {"dog": _DOGS, "person": _PEOPLE, "transfer": ["giveEvt1", "theft1"]}

# Each built-in table opens on a case worth seeing.
OPENING_EXAMPLES = {
    "toy": _TOY,
    "published": {concept: [f"toy_{name}" for name in names] for concept, names in _TOY.items()},
    "animals": {"sea mammal": ["dolphin", "seal", "whale"]},
    "penguins": {"Gentoo": [f"Gentoo {n}" for n in range(1, 7)]},
}


@dataclass(frozen=True)
class Upload:
    """A file that came through the browser. It is kept so that it can be read another way."""

    filename: str
    content: bytes = field(repr=False)


class Source:
    """`objects` read once, with `label` held back. Bad input raises here."""

    def __init__(self, objects: Any, label: str | None) -> None:
        self.given, self.label = objects, label
        if isinstance(objects, Table):
            self.table = objects
        elif isinstance(objects, Upload):
            self.table = read_table(objects.content, filename=objects.filename, label=label)
        else:
            self.table = read_table(objects, label=label)
        self.objects = self.table.objects

    @property
    def name(self) -> str:
        if isinstance(self.given, str | os.PathLike):
            return Path(self.given).name
        return self.given.filename if isinstance(self.given, Upload) else "your table"

    @cached_property
    def components(self) -> Components:
        return principal_components(self.objects)

    @cached_property
    def portable(self) -> str | Expression:
        """What stands for the table in copied code: a name, a path, or the notebook's variable."""
        if isinstance(self.given, str | os.PathLike):
            return os.fspath(self.given)
        if isinstance(self.given, Upload):
            return self.given.filename
        if isinstance(self.given, pd.DataFrame):
            for name in ("toy", "animals", "penguins"):
                if self.given.equals(load_objects(name)):
                    return name
        variables = getattr(get_ipython(), "user_ns", {}).items()
        names = (name for name, value in variables if value is self.given and name[0] != "_")
        return Expression(next(names, "objects"))

    def names(self, given: Any) -> list[str]:
        """One concept's examples as text, however wrong, or no names if they are refused."""
        try:
            return [name_in(item, self.objects.index) for item in listed(given, self.objects)]
        except ValueError:
            return []

    def kept(self, examples: dict[str, list[str]]) -> dict[str, list[str]] | None:
        """Those of `examples` that are in this table, if there are any."""
        known = self.objects.index
        kept = {key: [name for name in names if name in known] for key, names in examples.items()}
        return kept if any(kept.values()) else None

    def opening_examples(self) -> dict[str, list[str]]:
        for examples in OPENING_EXAMPLES.values():
            if all(name in self.objects.index for names in examples.values() for name in names):
                return examples
        return {"concept 1": self.objects.index[:2].tolist()}
