"""Every exercise, by name. Each module of `sets` lists some as `EXERCISES`."""

import functools
import importlib
import pkgutil

from . import sets
from .exercise import Exercise


@functools.cache
def catalogue() -> dict[str, Exercise]:
    found = pkgutil.iter_modules(sets.__path__, f"{sets.__name__}.")
    modules = (importlib.import_module(module.name) for module in found)
    return {exercise.name: exercise for module in modules for exercise in module.EXERCISES}
