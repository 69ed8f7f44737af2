"""`check` judges the numbers that a function returns, not what they come in."""

import itertools
from collections import deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import bclwidgets as bcl
from bclwidgets.exercises.catalogue import catalogue

NUMBERS = [float, np.float64, np.longdouble, np.array, Fraction, Decimal, complex]
CONTAINERS = [
    tuple,
    list,
    deque,
    iter,
    np.array,
    lambda values: np.array(values, object),
    lambda values: (pd.Series if np.ndim(values) == 1 else pd.DataFrame)(values),
    lambda values: (np.array(value) for value in values),
    lambda values: dict(enumerate(values)).values(),
]


def check_with(name, change):
    """Check the solution, with `change` made to what it returns as floats or lists of floats."""
    solution = catalogue()[name].solution
    return bcl.check(lambda *case: change(np.asarray(solution(*case)).tolist()), name)


@pytest.mark.parametrize("name", catalogue())
def test_a_right_value_passes_in_any_form(name):
    exercise = catalogue()[name]
    is_many = np.ndim(exercise.solution(*exercise.cases[0]))
    for form in CONTAINERS if is_many else NUMBERS:
        assert check_with(name, form)


@pytest.mark.parametrize("form", [bool, np.bool_, int, np.uint8])
def test_0_and_1_may_be_whole_numbers_or_truth_values(form):
    assert check_with("implies", lambda value: form(value) if value in (0, 1) else value)


def test_single_precision_is_enough():
    assert check_with("kick", np.float32)


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("cosine", lambda x: [x], "return one number, but returns an array of shape (1,)"),
        ("cosine", lambda x: (x, x), "return one number, but returns 2 values"),
        ("cosine", str, "a str that is not numbers"),
        ("cosine", np.str_, "a str that is not numbers"),
        ("cosine", lambda x: x + 1j, "a complex number"),
        ("cosine", lambda x: np.nan, "nan or inf"),
        ("cosine", lambda x: x if x > 0 else None, "but returns None"),
        ("cosine", lambda x: np.mean, "that is not numbers"),
        ("cosine", lambda x: 10**400, "✗"),
        ("kick", lambda x: [x], "return 2 values, but returns an array of shape (1, 2)"),
        ("kick", lambda x: np.c_[x], "return 2 values, but returns an array of shape (2, 1)"),
        ("kick", lambda x: x[0] if len(x) == 1 else x, "shape (1,), but returns one number"),
        ("kick", lambda x: [], "shape (0,)"),
        ("kick", lambda x: pd.Series(x).astype(str), "not all real numbers"),
        ("kick", lambda x: [x[0], None], "not all real numbers"),
        ("kick", lambda x: [x[0], x], "not all of one shape"),
        ("kick", itertools.cycle, "should return 2 values"),
        ("kick", lambda x: (1 / 0 for _ in x), "raised ZeroDivisionError"),
        ("momentum_and_rate", set, "a set that is not numbers"),
        ("momentum_and_rate", dict.fromkeys, "a dict that is not numbers"),
        ("penalty_slopes", lambda x: x[:2], "return 3 values, but returns 2 values"),
        ("standardize", np.ravel, "shape (3, "),
    ],
)
def test_what_is_not_the_right_numbers_fails_and_is_named(name, change, words):
    verdict = check_with(name, change)
    assert not verdict and words in verdict.message


@pytest.mark.parametrize("name", catalogue())
def test_a_near_miss_is_shown_with_digits_that_differ(name):
    verdict = check_with(name, lambda value: np.multiply(value, 1 + 3e-6))
    *_, gave, wanted = verdict.message.splitlines()
    assert not verdict and gave.removeprefix("  gave       ") != wanted.removeprefix(
        "  should be  "
    )


def test_rounding_is_forgiven_in_place_of_0_but_not_of_a_small_number():
    assert check_with("standard_error", lambda value: value or 1e-16)
    assert not check_with("standard_error", lambda value: value + 5e-14)


def test_a_function_that_changes_its_arguments_spoils_no_case():
    def wipe(velocity, gradient, c2, mass):
        velocity[:] = 0
        return velocity

    message = bcl.check(lambda v, g, c2, mass: 0 * v, "kick").message
    assert bcl.check(wipe, "kick").message == message
    assert all(case[0].any() for case in catalogue()["kick"].ordinary_cases)


def test_an_error_is_shown_with_the_students_own_line():
    def cosine(a, b):
        return np.dot(a, b[:1])

    assert bcl.check(cosine).message.endswith("in the line: return np.dot(a, b[:1])")
