"""The controls with which a student edits concepts and their examples."""

import itertools
from collections.abc import Callable

import ipywidgets

from bclwidgets.arguments import one_of

from ...controls import Choice, box, button
from .answer import containing
from .base import ConceptLabBase

MOST_SUGGESTIONS = 3_000  # a longer list makes the browser's search box stutter


def concept_editor(lab: ConceptLabBase, _name: str) -> ipywidgets.Widget:
    """Choose, rename, add and remove concepts."""

    def rename(name: str) -> None:
        name, old = name.strip(), lab.shown_concept
        if name != old and (not name or name in lab.concepts):
            field.value = old
            raise ValueError("Give the concept a name that no other concept has.")
        examples = {name if key == old else key: names for key, names in lab.concepts.items()}
        lab.set(examples=examples, concept=name)

    def add() -> None:
        names = (f"concept {number}" for number in itertools.count(len(lab.concepts) + 1))
        name = next(name for name in names if name not in lab.concepts)
        lab.set(examples=lab.concepts | {name: []}, concept=name)

    def remove() -> None:
        if len(lab.concepts) < 2:
            raise ValueError("A lab needs a concept. Add another before you remove this one.")
        others = {key: names for key, names in lab.concepts.items() if key != lab.shown_concept}
        lab.set(examples=others, concept=None)

    menu = Choice("concept", lambda lab: list(lab.concepts), "The concept on show")
    field = ipywidgets.Text(description="rename", continuous_update=False)
    parts = [
        menu.bound(lab, lambda: lab.shown_concept, lambda name: lab.set(concept=name)),
        lab.bind(field, lambda: setattr(field, "value", lab.shown_concept), rename),
        button(lab, "New", "Add a concept", add),
        button(lab, "Remove", "Remove this concept and its examples", remove),
    ]
    return box(parts, "row", "double")


def search_box(lab: ConceptLabBase, name: str) -> ipywidgets.Widget:
    """A whole name becomes an example. Part of one shows the objects that match, to tap."""

    def write(text: str) -> None:
        names = lab.source.objects.index
        if text.strip() in names:
            examples = {lab.shown_concept: [*lab.shown_examples, text.strip()]}
            lab.set(search="", examples=lab.concepts | examples)
        elif containing(names, text).any():
            lab.set(search=text.strip(), view="members" if text.strip() else lab.view)
        else:
            one_of("object", text, names)

    return _name_box(lab, name, "add example", "search by name", write)


def explain_box(lab: ConceptLabBase, name: str) -> ipywidgets.Widget:
    def write(text: str) -> None:
        lab.set(explain=text.strip() and one_of("object", text.strip(), lab.source.objects.index))

    return _name_box(lab, name, "explain", "an object's name", write)


def _name_box(
    lab: ConceptLabBase, setting: str, label: str, hint: str, write: Callable[[str], None]
) -> ipywidgets.Widget:
    field = ipywidgets.Combobox(description=label, placeholder=hint, continuous_update=False)
    listed = None

    def refresh() -> None:
        nonlocal listed
        if listed is not lab.source:
            listed = lab.source
            field.options = listed.objects.index[:MOST_SUGGESTIONS].tolist()
        field.value = str(getattr(lab, setting))

    return lab.bind(field, refresh, write)
