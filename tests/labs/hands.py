"""Using a lab without a browser: what its widgets hold, and what a student would do to them."""

import ipywidgets
import numpy as np

from bclwidgets.labs.display.canvas import Canvas


def widgets(root, kind=ipywidgets.Widget):
    """Those in sight."""
    if "bcl-hidden" in root._dom_classes:
        return []
    below = [found for child in getattr(root, "children", ()) for found in widgets(child, kind)]
    return [root, *below] if isinstance(root, kind) else below


def control(lab, label, kind=ipywidgets.Widget):
    return next(one for one in widgets(lab, kind) if getattr(one, "description", None) == label)


def canvas(lab):
    return widgets(lab, Canvas)[0]


def refusal(lab):
    return "".join(one.value for one in widgets(lab) if "bcl-refusal" in one._dom_classes)


def decode(value):
    if isinstance(value, list):
        return [decode(item) for item in value]
    if isinstance(value, dict) and "bytes" in value:
        return np.frombuffer(value["bytes"], value["dtype"]).reshape(value["shape"])
    if isinstance(value, dict):
        return {name: decode(item) for name, item in value.get("film", value).items()}
    return value


def shown(lab, name):
    """An entry of the scene, as the browser receives it."""
    lab.wait()
    return decode(getattr(canvas(lab), f"scene_{name}"))


def gesture(lab, **content):
    canvas(lab)._handle_custom_msg(content, [])


def drive(lab, patience=1.0):
    """Move every slider and menu of every view to both ends, and press the buttons.

    Raises any error that the lab meets. Returns how many moves it made.
    """
    moves, seen = 0, set()

    def settle():
        nonlocal moves
        moves += 1
        try:
            lab.wait(patience)
        except TimeoutError:
            lab.stop()
            lab.wait(60)
        assert "nan" not in canvas(lab).sentence.lower().replace(".", " ").split()
        for name in canvas(lab).blueprint["plots"]:
            axes = getattr(canvas(lab), f"scene_{name['name']}")
            assert axes is None or np.isfinite([axes["x"], axes["y"]]).all()

    for toggle in widgets(lab, ipywidgets.ToggleButton):
        toggle.value = True
    choosers = (ipywidgets.SelectionSlider, ipywidgets.Dropdown, ipywidgets.ToggleButtons)
    for view in lab.VIEWS:
        lab.view = view
        settle()
        for one in widgets(lab, choosers):
            if one in seen:
                continue
            seen.add(one)
            before = lab.settings
            # The published vectors are not offline, so the last table is the one before them.
            last = max(
                at
                for at, label in enumerate(one.options)
                if "published" not in str(label) or isinstance(one, ipywidgets.ToggleButtons)
            )
            for end in (0, last):
                one.index = end
                settle()
            lab.set(**before)
    control(lab, "Reset").click()
    settle()
    return moves
