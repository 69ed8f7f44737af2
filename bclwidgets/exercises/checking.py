"""`check`, `hint` and `solution`, as a student calls them."""

import copy
import inspect
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from IPython.display import Code

from ..arguments import one_of
from .catalogue import catalogue
from .exercise import Exercise

Function = Callable[..., Any]


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the function is right. A notebook shows its message."""

    passed: bool
    message: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message


def check(function: Function, name: str | None = None) -> Verdict:
    """Run a student's function on several inputs, and say what is wrong with it, if anything.

    The exercise is the one with the function's name, unless `name` is given.
    """
    if not callable(function):
        raise ValueError("Give check the function itself, without calling it: check(my_function).")
    exercise = _find(name or function)
    answers = []
    for arguments in exercise.cases():
        try:
            with np.errstate(all="ignore"):
                answers.append(function(*copy.deepcopy(arguments)))
        except Exception as error:
            line = traceback.extract_tb(error.__traceback__)[1:2]
            where = f"\nin the line: {line[0].line}" if line and line[0].line else ""
            problem = f"raised {type(error).__name__}: {error}{where}"
            return Verdict(False, f"✗ {_call(exercise, arguments)}\n{problem}")
    if all(answer is None or answer is ... for answer in answers):
        return Verdict(
            False,
            f"○ {exercise.name} returns nothing yet. Write its body, with a return, and run this "
            f'cell again.\nStuck? bcl.hint("{exercise.name}")',
        )
    if (miss := _first_miss(exercise, exercise.solution, answers)) is None:
        return Verdict(True, f"✓ {exercise.name} is right on all {len(answers)} inputs.")
    arguments, answer = exercise.cases()[miss], answers[miss]
    wanted = exercise.solution(*arguments)
    return Verdict(
        False,
        f"✗ {_advice(exercise, answers, answer, wanted)}\n{_call(exercise, arguments)}\n"
        f"  gave       {_text(answer)}\n  should be  {_text(wanted)}",
    )


def hint(exercise: str | Function) -> None:
    """Print a hint. `exercise` is its name, or your function."""
    print(_find(exercise).hint)


def solution(exercise: str | Function) -> Code:
    """The worked solution, to read. The library's fast kernels are tested against it."""
    return Code(inspect.getsource(_find(exercise).solution), language="python")


def _find(exercise: str | Function) -> Exercise:
    return catalogue()[one_of("exercise", getattr(exercise, "__name__", exercise), catalogue())]


def _advice(exercise: Exercise, answers: list[Any], answer: Any, wanted: Any) -> str:
    for advice, mistake in exercise.mistakes.items():
        if _first_miss(exercise, mistake, answers) is None:
            return advice
    if _shape(answer) != _shape(wanted):
        return f"It should return {_shape(wanted)}, but returns {_shape(answer)}."
    return f'Not yet. Work this case by hand, or try bcl.hint("{exercise.name}").'


def _first_miss(exercise: Exercise, reference: Function, answers: list[Any]) -> int | None:
    with np.errstate(all="ignore"):
        wanted = [reference(*arguments) for arguments in exercise.cases()]
    return next((at for at, answer in enumerate(answers) if not _agree(answer, wanted[at])), None)


def _agree(answer: Any, wanted: Any) -> bool:
    if _shape(answer) != _shape(wanted):
        return False
    if isinstance(wanted, tuple):
        return all(map(_agree, answer, wanted))
    return np.allclose(np.asarray(answer, float), wanted, rtol=1e-6, atol=1e-12, equal_nan=True)


def _shape(value: Any) -> str:
    """What kind of thing `value` is, in words."""
    if isinstance(value, tuple):
        return f"{len(value)} values"
    try:
        shape = np.asarray(value).astype(float, casting="same_kind").shape
    except (TypeError, ValueError):
        return f"a {type(value).__name__} that is not numbers"
    return f"an array of shape {shape}" if shape else "one number"


def _call(exercise: Exercise, arguments: tuple[Any, ...]) -> str:
    named = inspect.signature(exercise.solution).bind(*arguments).arguments
    return f"{exercise.name}({', '.join(f'{key}={_text(value)}' for key, value in named.items())})"


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_text, value))
    if isinstance(value, np.ndarray):
        return " ".join(np.array2string(value, precision=4, separator=", ", threshold=24).split())
    if isinstance(value, float):
        return f"{value:.6g}"
    return getattr(value, "__name__", None) or str(value)[:200]
