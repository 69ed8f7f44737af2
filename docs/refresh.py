"""Run lessons in a real JupyterLab, and store their outputs with a picture of each lab.

    python -m docs.refresh                          every lesson, and the README's pictures
    python -m docs.refresh notebooks/05-*.ipynb     these lessons

A stored lab is a picture and one line of text: no widget state, so it reads well with no kernel.
"""

import base64
import io
import re
import shutil
import sys
from pathlib import Path
from typing import Any

import nbformat
from PIL import Image

from tests.browser.driver import Tab, open_tab

ROOT = Path(__file__).parent.parent
WIDGET = "application/vnd.jupyter.widget-view+json"
TALL = {"width": 1366, "height": 1000}
README_LABS = {"concept-lab": "bcl.ConceptLab()", "mechanics-lab": "bcl.MechanicsLab()"}

# Without a label, a student who has not run the cell would try to drag the picture's sliders.
LABEL = """.bcl-lab::after {
  content: "This is a picture. Run the cell to use the lab.";
  position: absolute; right: 10px; bottom: 9px; padding: 4px 10px; border-radius: 4px;
  background: #ffe9b3; color: #000; font-weight: 600;
} .bcl-lab { position: relative; }"""


def picture(tab: Tab, index: int) -> bytes:
    image = Image.open(io.BytesIO(tab.lab(index).root.screenshot())).convert("RGB")
    small = io.BytesIO()
    image.quantize(64, Image.Quantize.FASTOCTREE).save(small, "PNG", optimize=True)
    return small.getvalue()


def refresh_lesson(tab: Tab, path: Path) -> None:
    shutil.copy(path, tab.server.folder)
    tab.open(path.name).run_all()
    tab.page.add_style_tag(content=LABEL)
    ran = tab.page.evaluate("jupyterapp.shell.currentWidget.context.model.toString()")
    lesson, labs = nbformat.read(path, 4), 0
    code = [
        [cell for cell in book.cells if cell.cell_type == "code"]
        for book in (lesson, nbformat.reads(ran, 4))
    ]
    for cell, live in zip(*code, strict=True):
        cell.execution_count, cell.outputs = live.execution_count, live.outputs
        for output in cell.outputs:
            data: dict[str, Any] = output.get("data", {})
            if data.pop(WIDGET, None):
                data["image/png"] = base64.b64encode(picture(tab, labs)).decode()
                output.metadata = {
                    "image/png": {
                        "alt": re.sub(r"\W*(\w+).*", r"A picture of \1", data["text/plain"])
                    }
                }
                labs += 1
    lesson.metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
    }
    nbformat.write(lesson, path)
    print(f"{path.name}: {labs} pictures, {path.stat().st_size // 1000} kB")


def refresh_readme(tab: Tab) -> None:
    tab.open(tab.server.write("import bclwidgets as bcl", *README_LABS.values())).run_all()
    for index, name in enumerate(README_LABS):
        (ROOT / "docs" / "pictures" / f"{name}.png").write_bytes(picture(tab, index))


def main(paths: list[Path]) -> None:
    with open_tab(TALL) as tab:
        for path in paths or sorted((ROOT / "notebooks").glob("*.ipynb")):
            refresh_lesson(tab, path)
            tab.server.end_kernels()
        if not paths:
            refresh_readme(tab)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
