"""Every page of every lab, on a laptop and on a tablet, light and dark."""

import io

import numpy as np
import pytest
from PIL import Image

from bclwidgets.labs.catalogue import NAMES, lab_class
from tests.browser.driver import LAPTOP, TABLET

ROOM = 650  # the height of the notebook in JupyterLab on the laptop

CLIPPED = """(lab) => {
    const frame = lab.getBoundingClientRect();
    const words = ".bcl-title, .bcl-x, .bcl-key, .widget-label, .widget-readout, button, select";
    return [...lab.querySelectorAll(words)].filter((one) => one.offsetWidth).filter((one) =>
        one.getBoundingClientRect().right > frame.right || one.scrollWidth > one.clientWidth + 1
    ).map((one) => one.textContent);
}"""


def pixels(lab):
    shot = lab.canvas.locator(".bcl-box").first.screenshot()
    return np.asarray(Image.open(io.BytesIO(shot)).convert("L"))


@pytest.mark.parametrize(("viewport", "theme"), [(LAPTOP, "Light"), (TABLET, "Dark")])
def test_nothing_is_clipped_and_the_plots_follow_the_theme(tab, viewport, theme):
    tab.page.set_viewport_size(viewport)
    tab.open(tab.server.write("import bclwidgets as bcl", *(f"bcl.{name}()" for name in NAMES)))
    if viewport is TABLET:
        tab.command("application:toggle-left-area")
    tab.run_all().lab()
    tab.theme(theme)
    for index, name in enumerate(NAMES):
        lab = tab.lab(index)
        for view in lab_class(name).VIEWS:
            if view:
                lab.click(view.capitalize())
                lab.root.locator("button.mod-active", has_text=view).wait_for()
                tab.python("0")  # the kernel has seen the click
            shades = pixels(lab.settled())
            assert shades.std() > 10, (name, view)
            assert (shades[0, 0] < 60) == (theme == "Dark"), (name, view)
            assert lab.root.evaluate(CLIPPED) == [], (name, view)
            assert viewport is TABLET or lab.root.bounding_box()["height"] < ROOM, (name, view)
