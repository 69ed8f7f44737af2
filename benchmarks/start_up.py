"""From running a first cell to the first picture, and the kernel's memory with a lesson open."""

import shutil
import tempfile
import time
from pathlib import Path

import psutil

from tests.browser.driver import Tab, open_tab
from tests.lessons.lesson import NOTEBOOKS

LABS = ["SizeLab", "ConceptLab", "MechanicsLab", "LogicLab"]
PAINTED = """() => document.querySelector(".bcl-canvas [data-drawn]") && Bokeh.index.roots.some(
  ({ model }) => model.renderers?.some((one) => one.data_source.get_length()))"""


def first_picture(tab: Tab, lab: str) -> float:
    tab.open(tab.server.write(f"import bclwidgets as bcl\nbcl.{lab}()"))
    tab.page.wait_for_timeout(3000)  # JupyterLab is still settling
    start = time.perf_counter()
    tab.run_cell(0)
    tab.page.wait_for_function(PAINTED)
    seconds = time.perf_counter() - start
    tab.lab()
    tab.server.end_kernels()
    return seconds


def megabytes(tab: Tab, lesson: Path) -> float:
    """The kernel's resident memory once all the lesson's labs have finished."""
    shutil.copy(lesson, tab.server.folder)
    tab.open(lesson.name).run_all()
    for index in range(tab.page.locator(".bcl-lab").count()):
        tab.lab(index)
    used = psutil.Process(tab.python("__import__('os').getpid()")).memory_info().rss / 1e6
    tab.server.end_kernels()
    return used


def main() -> None:
    print("| Lab | Empty cache, s | Filled cache, s |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as cache, open_tab(env={"NUMBA_CACHE_DIR": cache}) as tab:
        for lab in LABS:
            shutil.rmtree(cache, ignore_errors=True)
            cold, *warm = (first_picture(tab, lab) for _ in range(3))
            print(f"| {lab} | {cold:.1f} | {min(warm):.1f} |", flush=True)
    with open_tab() as tab:
        print("MB, by lesson:", *(f"{megabytes(tab, lesson):.0f}" for lesson in NOTEBOOKS[1:]))


if __name__ == "__main__":
    main()
