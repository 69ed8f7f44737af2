"""A lab's settings as a value, which can be kept, compared and shared."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import numpy as np


class Settings(Mapping[str, Any]):
    """Values that never change, read as `settings.beta` or `settings["beta"]`.

    Lists and dicts are copied on the way in and out. A table is not, and equals only itself.
    """

    __slots__ = ("_values",)

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = plain(dict(values))

    def __getitem__(self, name: str) -> Any:
        return plain(self._values[name])

    def __getattribute__(self, name: str) -> Any:
        # Not __getattr__, or the mapping's method would hide a setting called "values".
        is_setting = not name.startswith("_") and name in self._values
        return self[name] if is_setting else super().__getattribute__(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __or__(self, changes: Mapping[str, Any]) -> "Settings":
        return Settings({**self, **changes})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mapping) and _pairs(self._values) == _pairs(other)

    def __hash__(self) -> int:
        return hash(_pairs(self._values))

    def __repr__(self) -> str:
        return f"Settings({self._values!r})"


def plain(value: Any) -> Any:
    """A copy of `value` in which arrays and tuples are lists. Tables are not copied."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.copy() if isinstance(value, set) else value


def same(first: object, second: object) -> bool:
    """Equality as `Settings` has it, which is safe for tables and arrays."""
    return _hashable(first) == _hashable(second)


def _pairs(values: Mapping[str, Any]) -> Hashable:
    return frozenset((name, _hashable(values[name])) for name in values)


def _hashable(value: Any) -> Hashable:
    match value := plain(value):
        case list():
            return tuple(map(_hashable, value))
        case dict():  # in order, since the first concept is the one on show
            return dict, _hashable(list(value.items()))
        case set():
            return frozenset(value)
    return value if isinstance(value, Hashable) else (id, id(value))
