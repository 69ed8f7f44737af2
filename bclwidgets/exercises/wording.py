"""How `check` words a case that failed."""

import inspect
import traceback
from typing import Any

import numpy as np

from . import answers
from .answers import Answer
from .exercise import Case, Exercise


def call(exercise: Exercise, case: Case) -> str:
    named = inspect.signature(exercise.solution).bind(*case).arguments
    return f"{exercise.name}({', '.join(f'{key}={_text(value)}' for key, value in named.items())})"


def raised(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    line = next((frame.line for frame in frames if frame.filename != answers.__file__), None)
    return f"raised {type(error).__name__}: {error}" + (f"\nin the line: {line}" if line else "")


def comparison(given: Answer, wanted: Answer) -> str:
    """Both answers, with enough digits to tell them apart."""
    for digits in (4, 8):
        gave, should = (
            _text(each.value if each.numbers is None else each.numbers, digits)
            for each in (given, wanted)
        )
        if gave != should:
            break
    return f"  gave       {gave}\n  should be  {should}"


def kind(answer: Answer) -> str:
    """What kind of thing the answer is. Two answers of one kind have the same shape."""
    if answer.value is None:
        return "None"
    if answer.numbers is None:
        if isinstance(answer.value, list):
            return "entries that are not all real numbers, or not all of one shape"
        name = type(answer.value).__name__
        return "a complex number" if name == "complex" else f"a {name} that is not numbers"
    match answer.numbers.shape:
        case ():
            return "one number"
        case (length,) if length > 1:
            return f"{length} values"
        case shape:
            return f"an array of shape {shape}"


def _text(value: Any, digits: int = 8) -> str:
    if isinstance(value, np.ndarray):
        number = f"{{:z.{digits}g}}".format
        text = np.array2string(value, separator=", ", threshold=40, formatter={"all": number})
        return " ".join(text.split())
    return f"{value:.{digits}g}" if isinstance(value, float) else repr(value)[:200]
