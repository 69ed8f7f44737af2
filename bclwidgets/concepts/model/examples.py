"""What the user gave as examples, read as a list of objects or refused."""

import numbers
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...arguments import one_of

Examples = Mapping[str, Iterable[object]]

MAX_CONCEPTS = 1_000


def checked_examples(examples: Examples, objects: pd.DataFrame) -> dict[str, list[str]]:
    """Each concept's examples as a list of names that are in the table."""
    if not names_concepts(examples):
        raise ValueError(
            "examples must name at least one concept and list its examples, such as "
            f"{{'my concept': [{objects.index[0]!r}]}}, not {reprlib.repr(examples)}."
        )
    if len(examples) > MAX_CONCEPTS:
        raise ValueError(f"Learn at most {MAX_CONCEPTS:,} concepts at once, not {len(examples):,}.")
    checked = {}
    for concept, given in examples.items():
        if str(concept) in checked:
            raise ValueError(f"Two concepts are called {str(concept)!r}. Rename one.")
        names = [object_name(example, objects.index) for example in listed(given, objects)]
        if not names:
            raise ValueError(f"The concept {concept!r} has no examples. Give it at least one.")
        checked[str(concept)] = names
    return checked


def names_concepts(examples: object) -> bool:
    """Whether this maps concepts to their examples, and not objects to True or False."""
    return isinstance(examples, Mapping) and not all(map(_is_truth, examples.values()))


def object_name(example: object, names: pd.Index) -> str:
    """The name in the table that the user means. The number 7, or 7.0, means "7"."""
    name = name_in(example, names)
    return name if name in names else one_of("object", name, names)


def listed(given: Any, objects: pd.DataFrame) -> list[Any]:
    """One concept's examples, from names, a mask or rows of `objects`. Names are not checked."""
    if isinstance(given, pd.DataFrame):
        return _rows(given, objects)
    if isinstance(given, Mapping):
        return _marked(list(given), list(given.values()), is_mask=False)
    if isinstance(given, str | bytes) or not np.iterable(given):
        given = [] if given is None else [given]
    # A set's order changes from process to process, and with it the rounding of sums.
    items = sorted(given, key=str) if isinstance(given, set | frozenset) else list(given)
    names, truths = objects.index, any(map(_is_truth, items))
    marks = truths or all(map(_is_mark, items))
    if isinstance(given, pd.Series) and items:
        keys = [name_in(key, names) for key in given.index]
        known = set(keys) <= set(names)
        whole = known and len(set(keys)) == len(keys) == len(names)
        if truths or (known and marks):
            _refuse_if_also_names(items, names)
            return _marked(given.index.tolist(), items, is_mask=whole)
        values = {name_in(item, names) for item in items}
        if (whole and values != set(keys)) or (known and values.isdisjoint(names)):
            raise ValueError(
                "This Series gives objects a value, which does not say which are examples. "
                "Give a mask, such as series == value, or list the names."
            )
    elif truths or (marks and len(set(items)) == 2 < len(items) == len(names)):
        if len(items) != len(names):
            raise ValueError(
                f"True and False are not names, and a mask needs one for each of the "
                f"{len(names):,} objects, not {len(items):,}. List the examples by name."
            )
        _refuse_if_also_names(items, names)
        return _marked(names.tolist(), items, is_mask=True)
    return items


def _marked(keys: list[Any], marks: list[Any], *, is_mask: bool) -> list[Any]:
    """The keys marked True. Only in a mask can False be known to mean no more than "not given"."""
    for key, mark in zip(keys, marks, strict=True):
        if not _is_mark(mark):
            raise ValueError(
                f"{key!r} is marked {reprlib.repr(mark)}, which is neither True nor False. List "
                "the examples by name, and repeat a name to count it twice."
            )
    chosen = [key for key, mark in zip(keys, marks, strict=True) if mark]
    if len(chosen) < len(keys) and not is_mask:
        against = next(key for key, mark in zip(keys, marks, strict=True) if not mark)
        raise ValueError(
            f"{against!r} is marked as not belonging, but this learner takes only positive "
            f"examples. List those that belong: {reprlib.repr(chosen)}."
        )
    return chosen


def _rows(given: pd.DataFrame, objects: pd.DataFrame) -> list[Any]:
    names = [name_in(key, objects.index) for key in given.index]
    if set(names) <= set(objects.index) and list(map(str, given)) == list(objects):
        cells = given.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
        if np.array_equal(cells, objects.loc[names], equal_nan=True):
            return names
    raise ValueError(
        "A DataFrame of examples must be rows of the table, with all its features. Give the "
        "names, such as frame.index, or one column of True and False as a mask."
    )


def _refuse_if_also_names(marks: list[Any], names: pd.Index) -> None:
    if all(name_in(mark, names) in names for mark in marks):
        raise ValueError(
            f"{reprlib.repr(marks)} could be a mask, or the names of objects. Give a mask as "
            "True and False, or names as a list of text."
        )


def name_in(example: object, names: pd.Index) -> str:
    """`example` as text, spelled as in `names` if it is there."""
    name = str(example)
    if name in names or _is_truth(example) or not isinstance(example, numbers.Real):
        return name
    return f"{float(example):.0f}" if float(example).is_integer() else name


def _is_truth(value: object) -> bool:
    return isinstance(value, bool | np.bool_)


def _is_mark(value: object) -> bool:
    return isinstance(value, numbers.Real | np.bool_) and value in (0, 1)
