"""A lab's settings as Python code, and as a link."""

import dataclasses
import json
import math
import sys
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode

from .definition import Definition
from .settings import same

MAX_LINK = 8_000  # characters; web servers refuse much more
MAX_BRACKETS = 200


def as_code(lab: Definition, controls: Sequence[str] | None) -> str:
    lines = [f"\n    {name}={_literal(value)}," for name, value in _changed(lab, controls).items()]
    return f"{_constructor(type(lab))}({''.join(lines)}" + ("\n)" if lines else ")")


def _constructor(lab: type) -> str:
    """A lab from the user's own module needs an import. One defined in the notebook does not."""
    module, name = lab.__module__, lab.__name__
    if module.startswith("bclwidgets."):
        return f"bcl.{name}"
    importable = module != "__main__" and getattr(sys.modules.get(module), name, None) is lab
    return f"from {module} import {name}\n\n{name}" if importable else name


def as_link(lab: Definition, controls: Sequence[str] | None) -> str:
    fields = {"lab": type(lab).__name__}
    for name, value in _changed(lab, controls).items():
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


def _changed(lab: Definition, controls: Sequence[str] | None) -> dict[str, Any]:
    """The settings that differ from their defaults, and the seed in any case."""
    now, defaults = lab.portable_settings(), lab.with_defaults({})
    changed = {key: now[key] for key in now if key == "seed" or not same(now[key], defaults[key])}
    return changed if controls is None else changed | {"controls": controls}


def _literal(value: Any) -> str:
    unwritable = isinstance(value, float) and not math.isfinite(value)
    return f"float('{value}')" if unwritable else repr(value)


@dataclasses.dataclass(frozen=True)
class Expression:
    """Code that stands for a value too large to write out, such as a table."""

    code: str

    def __repr__(self) -> str:
        return self.code


def _unlinkable(_value: object) -> None:
    raise ValueError("A link can name a built-in table, but cannot carry a table of your own.")
