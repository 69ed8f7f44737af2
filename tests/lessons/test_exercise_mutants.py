"""`check` fails every change to a solution that changes what the solution computes."""

import numpy as np
import pytest

import bclwidgets as bcl
from bclwidgets.exercises.answers import answer
from bclwidgets.exercises.catalogue import catalogue
from tests.lessons.domains import Inputs
from tests.lessons.mutants import mutants

pytestmark = pytest.mark.filterwarnings("ignore")


def entries(function, inputs):
    return np.concatenate([np.ravel(function(*arguments)) for arguments in inputs])


def wrong_survivors(exercise, cases):
    """The mutants that pass `cases`, yet differ from the solution on inputs the lesson allows."""
    wanted = [(case, answer(exercise.solution, case)) for case in cases]
    inputs = [getattr(Inputs(seed), exercise.name)() for seed in range(200)]
    truth = entries(exercise.solution, inputs)

    def is_equivalent(mutant):
        try:
            return np.allclose(entries(mutant, inputs), truth, rtol=1e-6, atol=0)
        except (ArithmeticError, IndexError, ValueError):
            return False

    for at, (change, mutant) in enumerate(mutants(exercise.solution, exercise.cases)):
        passes = all(answer(mutant, case).agrees_with(right) for case, right in wanted)
        # `check` goes on to look for advice, which is too slow to do for thousands.
        if at % 25 == 0 and len(cases) == len(exercise.cases):
            assert bcl.check(mutant, exercise.name).passed == passes
        if passes and not is_equivalent(mutant):
            yield change


@pytest.mark.parametrize("name", catalogue())
def test_a_mutant_passes_only_if_it_is_equivalent(name):
    exercise = catalogue()[name]
    assert list(wrong_survivors(exercise, exercise.cases)) == []


def test_cases_that_share_a_length_are_found_out():
    exercise = catalogue()["standard_error"]
    fours = [case for case in exercise.cases if len(case[0]) == 4]
    survivors = "\n".join(wrong_survivors(exercise, fours))
    assert ", fixed at 2" in survivors and ", first 4" in survivors
