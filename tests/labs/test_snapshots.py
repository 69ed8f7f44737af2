"""A lab's result and picture as functions of its class and its settings."""

import importlib
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import comm
import ipywidgets
import pytest

import bclwidgets as bcl
from bclwidgets.labs import Lab, Snapshot
from bclwidgets.labs.catalogue import NAMES, lab_class
from bclwidgets.labs.controls import setting, view_setting
from bclwidgets.labs.plot import Plot
from bclwidgets.labs.scene import encode
from tests.labs.hands import canvas, widgets
from tests.lessons.lesson import execute

COASTING = """
from bclwidgets.labs import Lab
from bclwidgets.labs.controls import FRICTION, setting

class CoastingLab(Lab):
    beta = setting(1.0, FRICTION)
    limit = setting(0.0)
    plots = classmethod(lambda cls, view: [])
    compute = lambda self, settings: 1 / settings.beta
    draw = lambda self, result, view: {}
    describe = lambda self, result, view: f"It coasts {result}."
"""


@pytest.mark.parametrize("name", NAMES)
def test_every_view_comes_from_saved_settings_with_no_widget_comm_or_thread(name, monkeypatch):
    lab, seen = lab_class(name)(), {}
    for slider in widgets(lab, ipywidgets.SelectionSlider):
        slider.index += 1 if slider.index + 1 < len(slider.options) else -1
    for view in lab.VIEWS:
        lab.view = view
        lab.wait()
        seen[pickle.dumps(lab.settings)] = canvas(lab).get_state()
    lab.close()
    assert len(seen) == len(lab.VIEWS)

    def forbidden(*_arguments, **_options):
        pytest.fail("A snapshot made a widget or a comm.")

    monkeypatch.setattr(ipywidgets.Widget, "__init__", forbidden)
    monkeypatch.setattr(comm, "create_comm", forbidden)
    results, threads, start = {}, [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda one: (threads.append(one), start(one)))
    for saved, state in seen.items():
        snapshot = Snapshot(type(lab), pickle.loads(saved))
        if snapshot.inputs not in results:
            results[snapshot.inputs] = snapshot.result()
        scene, sentence = snapshot.picture(results[snapshot.inputs])
        assert sentence == state["sentence"]
        entries = {key: value for key, value in state.items() if key.startswith("scene_") and value}
        assert {f"scene_{key}": encode(value) for key, value in scene.items()} == entries
    assert len(results) == 1
    # The sampler spreads its chains over the cores, within a step.
    assert not [one for one in threads if one.is_alive() or one.name == "bclwidgets-lab"]


@pytest.mark.parametrize("name", NAMES)
def test_a_snapshot_of_the_defaults_is_the_opening_lab_whatever_the_lab_does_next(name):
    lab = lab_class(name)()
    result, snapshot = lab.wait(), lab.snapshot()
    sentence = canvas(lab).sentence
    lab.close()
    lab.set(**dict.fromkeys(lab.settings, "spoilt"))
    assert snapshot.picture(result)[1] == sentence
    defaults = Snapshot(type(lab), {})
    assert defaults.picture(defaults.result())[1] == sentence


def test_a_late_result_is_drawn_with_the_settings_of_its_own_moment():
    began, go, drawn = threading.Event(), threading.Event(), []

    class Slow(Lab):
        VIEWS = ("one", "two")
        view = view_setting(VIEWS)
        size = setting(1)
        unit = setting("m", redraws=True)
        plots = classmethod(lambda cls, view: [Plot(view, "")])

        def compute(self, settings):
            began.set()
            assert go.wait(60)
            return settings.size

        def draw(self, result, view):
            drawn.append((result, self.size, self.unit, view, self.view))
            return {}

        def describe(self, result, view):
            return f"{result} {self.unit}"

    lab = Slow()
    assert began.wait(60)
    lab.unit = "cm"
    lab.set(size=2, unit="km", view="two")
    go.set()
    lab.wait()
    assert drawn == [(1, 1, "cm", "one", "one"), (2, 2, "km", "two", "two")]
    assert canvas(lab).sentence == "2 km"


def test_a_draw_cannot_change_a_setting():
    class Meddling(bcl.SizeLab):
        def draw(self, result, view):
            self.sampling = "weak"

    with pytest.raises(AttributeError, match="cannot change sampling"):
        Meddling().wait()


@pytest.mark.parametrize(
    ("settings", "message"), [({"objects": "anmals"}, "animals"), ({"seed": -1}, "seed must be")]
)
def test_a_bad_setting_takes_the_place_of_the_result(settings, message):
    snapshot = Snapshot(bcl.ConceptLab, settings)
    with pytest.raises(ValueError, match=message):
        snapshot.result()


def test_a_table_is_read_once_for_each_lab(tmp_path):
    (file := tmp_path / "table.csv").write_text("name,x\na,1\nb,2\nc,4\n")
    lab = bcl.ConceptLab(file)
    file.write_text("name,x\na,1\nb,2\nc,4\nd,8\n")
    fresh, lab.seed = bcl.ConceptLab(file), 1
    assert (len(lab.wait().objects), len(fresh.wait().objects)) == (3, 4)


def test_the_bridge_keeps_its_samplers_work_and_threads_can_share_a_snapshot():
    snapshot = Snapshot(bcl.BridgeLab, {"duration": 50})
    steps = snapshot.steps()
    draft = next(filter(None, steps))
    steps.close()
    warmer = Snapshot(bcl.BridgeLab, snapshot.settings | {"heat": 2}, snapshot.prepared).result()
    assert warmer.run.landscape is draft.run.landscape

    shared = Snapshot(bcl.BridgeLab, snapshot.settings)
    with ThreadPoolExecutor(3) as threads:
        for result in threads.map(Snapshot.result, [shared] * 3):
            assert result.posterior.inness.equals(warmer.posterior.inness)


def test_the_code_of_a_lab_defined_in_a_notebook_runs_there():
    notebook = {"__name__": "__main__"}
    exec(COASTING, notebook)
    lab = notebook["CoastingLab"](beta=4, limit=float("inf"), controls=["beta"])
    copy = eval(lab.code(), notebook)
    assert (copy.settings, copy.controls, copy.wait()) == (lab.settings, ["beta"], 0.25)


def test_the_code_of_a_lab_from_a_module_imports_it(tmp_path, monkeypatch):
    (tmp_path / "coasting_lab.py").write_text(COASTING)
    monkeypatch.syspath_prepend(tmp_path)
    code = importlib.import_module("coasting_lab").CoastingLab(beta=4).code()
    del sys.modules["coasting_lab"]
    assert execute(code, {}).wait() == 0.25
