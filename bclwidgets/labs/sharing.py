"""A lab's settings as Python code, and as a link."""

from __future__ import annotations

import dataclasses
import json
import math
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

from .controls import same

if TYPE_CHECKING:
    from .lab import Lab

MAX_LINK = 8_000  # characters; web servers refuse much more
MAX_BRACKETS = 200


def as_code(lab: Lab) -> str:
    arguments = "".join(f"    {name}={_literal(value)},\n" for name, value in _changed(lab).items())
    return (
        f"bcl.{type(lab).__name__}(\n{arguments})" if arguments else f"bcl.{type(lab).__name__}()"
    )


def as_link(lab: Lab) -> str:
    fields = {"lab": type(lab).__name__}
    for name, value in _changed(lab).items():
        text = json.dumps(value, default=_unlinkable, ensure_ascii=False, separators=(",", ":"))
        fields[name] = value if isinstance(value, str) and _parse(value) == value else text
    return "?" + urlencode(fields)


def read_link(query: str) -> dict[str, Any]:
    """The fields of a link. Each is JSON, or else plain text."""
    if len(query) > MAX_LINK:
        raise ValueError(f"It has more than {MAX_LINK:,} characters.")
    return {name: _parse(text) for name, text in parse_qsl(query.removeprefix("?"))}


def _parse(text: str) -> Any:
    if text.count("[") + text.count("{") > MAX_BRACKETS:
        raise ValueError(f"A setting has more than {MAX_BRACKETS} brackets.")
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return text


def _changed(lab: Lab) -> dict[str, Any]:
    """The settings that differ from their defaults, and the seed in any case."""
    settings = {
        name: plain(value)
        for name, value in lab.portable_settings().items()
        if name == "seed" or not same(plain(value), plain(lab.trait_defaults(name)))
    }
    return settings if lab.controls is None else settings | {"controls": lab.controls}


def plain(value: Any) -> Any:
    """A copy of `value` in which arrays and tuples are lists. Tables are not copied."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def _literal(value: Any) -> str:
    return "float('nan')" if isinstance(value, float) and math.isnan(value) else repr(value)


@dataclasses.dataclass(frozen=True)
class Expression:
    """Code that stands for a value too large to write out, such as a table."""

    code: str

    def __repr__(self) -> str:
        return self.code


def _unlinkable(_value: object) -> None:
    raise ValueError("A link can name a built-in table, but cannot carry a table of your own.")
