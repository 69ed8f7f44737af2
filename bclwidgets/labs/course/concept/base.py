"""The concepts and the table of a concept lab, as its controls see and change them."""

from collections.abc import Mapping
from typing import Any

from bclwidgets.tables import BUILT_IN

from ...core.definition import Snapshot
from ...shared.concepts import TableLab
from ...shared.source import Source

# The settings of the picture that name objects or features, and so belong to one table.
TABLE_LOOKS = ("search", "explain", "x_feature", "y_feature", "show", "trace")


class ConceptLabBase(TableLab):
    concept: Any
    examples: Any

    def __init__(self, objects: Any, examples: Any, **settings: Any) -> None:
        self.prepared = Source(objects, settings.get("label"))
        # The student's own tables, and the examples last chosen on each table, by its name.
        self.own_tables: dict[str, Any] = {}
        self._examples_by_table: dict[str, Any] = {}
        examples = self.source.opening_examples() if examples is None else examples
        super().__init__(objects=objects, examples=examples, **settings)

    @property
    def given_examples(self) -> Any:
        return self.source.opening_examples() if self.examples is None else self.examples

    @property
    def concepts(self) -> dict[str, list[str]]:
        """`examples` as text, for the controls, however wrong it is."""
        given = self.given_examples.items() if isinstance(self.given_examples, Mapping) else ()
        return {str(key): self.source.names(names) for key, names in given}

    @property
    def shown_concept(self) -> str:
        """`concept`, or else the first."""
        names = list(self.concepts) or ["concept 1"]
        return str(self.concept) if str(self.concept) in names else names[0]

    @property
    def shown_examples(self) -> list[str]:
        return self.concepts.get(self.shown_concept, [])

    @shown_examples.setter
    def shown_examples(self, names: list[str]) -> None:
        self.examples = self.concepts | {self.shown_concept: list(names)}

    def open_table(self, objects: Any, label: str | None = None) -> None:
        """Move to another table. If it cannot be read, nothing changes.

        Examples that the new table lacks come back when their own table does.
        """
        source = Source(objects, label)
        self._examples_by_table[self.source.name] = self.concepts
        examples = (
            source.kept(self._examples_by_table.get(source.name, {}))
            or source.kept(self.concepts)
            or source.opening_examples()
        )
        self.prepared = source
        looks = {name: self.trait_defaults(name) for name in TABLE_LOOKS}
        self.set(objects=objects, label=label, examples=examples, **looks)

    def snapshot(self) -> Snapshot:
        snapshot = super().snapshot()
        if not (isinstance(self.source.given, str) and self.source.given in BUILT_IN):
            self.own_tables[f"{self.source.name} "] = self.source.given
        return snapshot
