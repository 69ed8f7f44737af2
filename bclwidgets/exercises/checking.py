"""`check`, `hint` and `solution`, as a student calls them."""

import inspect
from dataclasses import dataclass

import numpy as np
from IPython.display import Code

from ..arguments import one_of
from . import wording
from .answers import Answer, answer
from .catalogue import catalogue
from .exercise import Case, Exercise, Function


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
    """Run a student's function on many inputs, and say what is wrong with it, if anything.

    The exercise is the one with the function's name, unless `name` is given.
    """
    if not callable(function):
        raise ValueError("Give check the function itself, without calling it: check(my_function).")
    exercise = _find(name or function)
    answers = [answer(function, case) for case in exercise.cases]
    if all(not given.error and given.value in (None, ...) for given in answers):
        return Verdict(
            False,
            f"○ {exercise.name} returns nothing yet. Write its body, with a return, and run this "
            f'cell again.\nStuck? bcl.hint("{exercise.name}")',
        )
    for case, given in zip(exercise.cases, answers, strict=True):
        wanted = answer(exercise.solution, case)
        if given.agrees_with(wanted):
            continue
        advice = _trap(exercise, case)
        if given.error:
            lines = [advice, wording.call(exercise, case), wording.raised(given.error)]
        else:
            advice = advice or _mistake(exercise, answers) or _advice(exercise, given, wanted)
            lines = [advice, wording.call(exercise, case), wording.comparison(given, wanted)]
        return Verdict(False, "✗ " + "\n".join(filter(None, lines)))
    return Verdict(True, f"✓ {exercise.name} is right on all {len(answers)} inputs.")


def hint(exercise: str | Function) -> None:
    """Print a hint. `exercise` is its name, or your function."""
    print(_find(exercise).hint)


def solution(exercise: str | Function) -> Code:
    """The worked solution, to read. The library's fast kernels are tested against it."""
    return Code(inspect.getsource(_find(exercise).solution), language="python")


def _find(exercise: str | Function) -> Exercise:
    return catalogue()[one_of("exercise", getattr(exercise, "__name__", exercise), catalogue())]


def _trap(exercise: Exercise, case: Case) -> str | None:
    return next((advice for advice, trap in exercise.traps.items() if trap is case), None)


def _mistake(exercise: Exercise, answers: list[Answer]) -> str | None:
    # Two ways to write one mistake part at the edges, and where NumPy gives NaN but Python raises.
    ordinary = zip(exercise.ordinary_cases, answers, strict=False)
    answered = [(case, given) for case, given in ordinary if not given.error]
    for advice, mistake in exercise.mistakes.items():
        if all(given.agrees_with(answer(mistake, case)) for case, given in answered):
            return advice
    return None


def _advice(exercise: Exercise, given: Answer, wanted: Answer) -> str:
    if given.numbers is None or wording.kind(given) != wording.kind(wanted):
        return f"It should return {wording.kind(wanted)}, but returns {wording.kind(given)}."
    if not np.isfinite(given.numbers).all():
        return "It gives nan or inf. Look at what you divide by, and take roots or logarithms of."
    return f'Not yet. Work this case by hand, or try bcl.hint("{exercise.name}").'
