"""Copying and upgrading never lose a student's work."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bclwidgets.launch.lessons import RECORD, copy_lessons


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.fixture
def course(tmp_path):
    files = {"01.ipynb": "one", "02.ipynb": "two", "pictures/a.png": "a", ".checkpoints/x": "x"}
    write(tmp_path / "course", files)
    return tmp_path / "course"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "Zoë's work"


def test_the_first_copy_is_complete_and_quiet(course, folder):
    assert copy_lessons(course, folder) == []
    assert contents(folder) == {"01.ipynb": "one", "02.ipynb": "two", "pictures/a.png": "a"}


def test_an_upgrade_brings_what_is_new_and_keeps_what_is_edited(course, folder):
    copy_lessons(course, folder)
    write(folder, {"01.ipynb": "my answers"})
    assert copy_lessons(course, folder) == []
    write(course, {"01.ipynb": "ONE", "02.ipynb": "TWO", "03.ipynb": "3", "pictures/a.png": "A"})
    assert copy_lessons(course, folder) == [
        "Kept your 01.ipynb. The new version is 01 (new).ipynb.",
        "Updated 02.ipynb.",
    ]
    assert contents(folder) == {
        "01.ipynb": "my answers",
        "01 (new).ipynb": "ONE",
        "02.ipynb": "TWO",
        "03.ipynb": "3",
        "pictures/a.png": "A",
    }
    assert copy_lessons(course, folder) == []


def test_a_deleted_lesson_comes_back_fresh(course, folder):
    copy_lessons(course, folder)
    (folder / "01.ipynb").unlink()
    copy_lessons(course, folder)
    assert contents(folder)["01.ipynb"] == "one"


@pytest.mark.parametrize("record", ["", "[1]", "null", "{}"])
def test_without_a_record_every_file_is_the_students(course, folder, record):
    for _ in range(2):
        write(folder, {"01.ipynb": "mine", "01 (new).ipynb": "mine too", RECORD: record})
        copy_lessons(course, folder)
    found = {name: text for name, text in contents(folder).items() if name.startswith("01")}
    assert found == {"01.ipynb": "mine", "01 (new).ipynb": "mine too", "01 (new 2).ipynb": "one"}


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["upgrade", "edit", "edit newest", "lose record"]), max_size=8))
def test_no_history_loses_an_edit(tmp_path_factory, history):
    course, folder = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("folder")
    edits = {}
    for step, event in enumerate(["upgrade", *history, "upgrade"]):
        if event == "upgrade":
            write(course, {"01.ipynb": f"version {step}"})
        elif event == "lose record":
            (folder / RECORD).unlink()
        else:
            name = "01.ipynb" if event == "edit" else min(contents(folder))
            edits[name] = f"edit {step}"
            write(folder, {name: edits[name]})
        copy_lessons(course, folder)
        assert edits.items() <= contents(folder).items()
    assert contents(course)["01.ipynb"] in contents(folder).values()
