"""`check` passes each solution, and says the right thing of each stub and usual mistake."""

import inspect
import re

import numpy as np
import pytest

import bclwidgets as bcl
from bclwidgets.exercises.catalogue import catalogue
from tests.lessons.lesson import Lesson, execute

every_exercise = pytest.mark.parametrize("name", catalogue())
CODE = [cell.source for number in range(9) for cell in Lesson(number).code]


@every_exercise
def test_the_solution_passes_when_pasted_into_a_lesson(name):
    names = {"np": np}
    exec(bcl.solution(name).data, names)
    count = len(catalogue()[name].cases)
    assert bcl.check(names[name]).message == f"✓ {name} is right on all {count} inputs."


@every_exercise
def test_the_stub_has_the_solutions_arguments_and_is_told_to_begin(name, capsys):
    (stub,) = (source for source in CODE if f"bcl.check({name})" in source)
    names = {"bcl": bcl}
    verdict = execute(stub, names)
    assert not verdict and "returns nothing yet" in verdict.message
    arguments = [
        list(inspect.signature(f).parameters) for f in (names[name], catalogue()[name].solution)
    ]
    assert arguments[0] == arguments[1]
    bcl.hint(names[name])
    assert len(capsys.readouterr().out) > 40


@every_exercise
def test_each_usual_mistake_gets_its_own_advice(name):
    assert len(catalogue()[name].mistakes) >= 3
    for advice, mistake in catalogue()[name].mistakes.items():
        verdict = bcl.check(mistake, name)
        assert not verdict and verdict.message.startswith(f"✗ {advice}\n")
        # The case can be worked by hand: it has few numbers, and they are short.
        numbers = re.findall(r"(?<!\w)[\d.]+", verdict.message.splitlines()[1])
        assert len(numbers) <= 16 and max(map(len, numbers)) <= 4


@pytest.mark.parametrize(
    ("name", "attempt", "words"),
    [
        ("bayes_rule", lambda p, q: [a * b for a, b in zip(p, q, strict=True)], "normaliser"),
        ("acceleration", lambda v, g, beta, mass: -(beta * v + g), "The mass is missing"),
        ("acceleration", lambda v, g, beta, mass: g / mass - v * beta, "runs uphill"),
        ("cosine", lambda a, b: 0.5, "Not yet"),
        ("cosine", lambda a, b: np.outer(a, b), "should return one number"),
        ("cosine", lambda a, b: "1", "a str that is not numbers"),
        ("cosine", lambda a, b: a[7], "raised IndexError"),
        ("cosine", lambda a: a, "raised TypeError"),
        ("kick", lambda v, g, c2, mass: v.__isub__(c2 * g / mass), "✓"),
        ("momentum_and_rate", lambda b, m, c, gap: np.exp(-b * gap), "should return 2 values"),
    ],
)
def test_attempts_in_a_students_own_words(name, attempt, words):
    assert words in bcl.check(attempt, name).message


def test_a_misspelt_name_and_a_called_function_get_help():
    with pytest.raises(ValueError, match="Did you mean 'cosine'"):
        bcl.hint("cosin")
    with pytest.raises(ValueError, match="without calling it"):
        bcl.check(0.5)
