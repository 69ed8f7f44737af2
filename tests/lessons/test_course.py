"""What holds for every lesson. nbval compares their stored outputs."""

import re

import pytest

from bclwidgets.exercises.catalogue import catalogue
from bclwidgets.labs import Lab
from bclwidgets.labs.catalogue import NAMES
from tests.labs.hands import drive
from tests.lessons.lesson import NOTEBOOKS, Lesson, execute

COURSE = [Lesson(number) for number in range(9)]
every_page = pytest.mark.parametrize("lesson", COURSE, ids=lambda lesson: lesson.path.stem)


def text(lesson):
    return "\n".join(lesson.cells.values())


@pytest.mark.parametrize("number", range(1, 9))
def test_a_lesson_has_its_parts_and_its_time_adds_up(number):
    words = text(COURSE[number])
    assert words.startswith(f"# {number}. ")
    assert "**You will be able to**" in words and "## Summary" in words and "**Source" in words
    assert words.count("**Predict.**") == words.count("<summary>Answer</summary>") >= 3
    assert words.count("### Exercise") == words.count("\nbcl.check(") in (2, 3)
    minutes = int(re.search(r"\*\*Time:\*\* (\d+)", words)[1])
    assert 30 <= minutes == sum(map(int, re.findall(r"\((\d+) min\)", words))) <= 45
    assert re.search(rf"{COURSE[number].path.name}\).*\| {minutes} \|", text(COURSE[0]))


def test_every_lab_and_exercise_has_its_place():
    words = "".join(map(text, COURSE))
    assert sorted(re.findall(r"bcl\.check\((\w+)\)", words)) == sorted(catalogue())
    assert set(re.findall(r"bcl\.(\w+Lab)\(", words)) == set(NAMES)
    assert set(re.findall(r"\]\((.*?)\)", words)) == {path.name for path in NOTEBOOKS}


@every_page
def test_without_a_kernel_there_are_pictures_and_no_widget_state(lesson):
    stored = lesson.path.read_text("utf-8")
    assert len(stored) < 300_000
    assert "vnd.jupyter.widget" not in stored and "NBVAL" not in stored
    for cell in lesson.code:
        assert cell.execution_count
        pictures = [output for output in cell.outputs if "image/png" in output.get("data", {})]
        assert len(pictures) == cell.source.count("Lab(")


@every_page
def test_after_the_last_cell_every_control_goes_to_both_ends(lesson):
    names = {}
    shown = [execute(cell.source, names) for cell in lesson.code]
    labs = [value for value in shown if isinstance(value, Lab)]
    assert 1 <= len(labs) <= 4
    for lab in labs:
        assert drive(lab, patience=0.3) >= 2
        lab.close()
