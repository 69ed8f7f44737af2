"""Every lesson in real JupyterLab, offline, with its exercises done."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

import bclwidgets as bcl
from tests.lessons.lesson import NOTEBOOKS, Lesson


@pytest.mark.parametrize("number", range(len(NOTEBOOKS)))
def test_run_all_draws_every_lab_and_passes_every_solution(tab, number):
    lesson, exercises = Lesson(number), 0
    for cell in lesson.code:
        if name := re.search(r"bcl\.check\((\w+)\)", cell.source):
            cell.source = f"import numpy as np\n{bcl.solution(name[1]).data}\n{name[0]}"
            exercises += 1
    nbformat.write(lesson.notebook, tab.server.folder / lesson.path.name)
    tab.open(lesson.path.name).run_all()

    for index in range(sum("Lab(" in cell.source for cell in lesson.code)):
        expect(tab.lab(index).sentence).to_contain_text(".")
    expect(tab.page.locator(".jp-OutputArea-output", has_text="✓")).to_have_count(exercises)
    expect(tab.page.locator(".jp-OutputArea-output img, mjx-merror")).to_have_count(0)
    assert not re.search(
        r"\$|\*\*", "".join(tab.page.locator(".jp-MarkdownOutput").all_inner_texts())
    )
