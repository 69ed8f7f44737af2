"""Sliders, taps and files in real JupyterLab, checked against what BokehJS then holds."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import bclwidgets as bcl

FRUIT = b"name;size;sweet\nfig;1,5;9\ndate;1,2;9,5\nlime;2;1\nlemon;3;1,5\n"


def colour_at(lab, plot, x, y):
    left, top = lab.point(plot, x, y)
    shot = lab.page.screenshot(clip={"x": left, "y": top, "width": 1, "height": 1})
    return "#{:02x}{:02x}{:02x}".format(*Image.open(io.BytesIO(shot)).getpixel((0, 0))[:3])


def test_mechanics_slider_tap_player_and_reload(tab, open_lab):
    lab = open_lab("bcl.MechanicsLab(landscape='bowl', beta=0.01, duration=10)")
    with lab.changing():
        lab.press("beta", "ArrowLeft")
    with lab.changing():
        lab.tap("landscape", 1, 0.5)
    start = tab.python("lab.position")
    assert start == pytest.approx([1, 0.5], abs=0.03)

    def check():
        lines = lab.data("weights", "histories")
        assert lines["ys"][0] == pytest.approx(start[0] * np.cos(lines["xs"][0]), abs=1e-4)
        expect(lab.control("beta").locator(".widget-readout")).to_have_text("0")
        # At t = π all the energy is potential; it is painted, and not only held.
        assert colour_at(lab, "ledger", np.pi, 0.5) == "#56b4e9"

    check()
    lab.root.get_by_label("time").fill("0.3")
    assert lab.data("landscape", "particle")["x"] == pytest.approx([start[0] * np.cos(3)], abs=1e-3)

    sent = []
    tab.command("docmanager:save")
    tab.page.on(
        "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame))
    )
    tab.page.reload()
    lab = tab.ready().lab()
    check()

    sent.clear()
    lab.click("Play")
    expect(lab.root.locator(".bcl-time")).to_contain_text("t = 1.")
    lab.click("Pause")
    time = lab.data("weights", "clock")["time"]
    assert lab.data("landscape", "particle")["x"] == pytest.approx(
        start[0] * np.cos(time), abs=1e-3
    )
    assert not [frame for frame in sent if b"comm_msg" in frame]


def test_concept_slider_tap_search_and_reload(tab, open_lab):
    lab = open_lab("bcl.ConceptLab('toy', {'dog': ['dog1', 'dog2']})")
    lab.press("spike_probability", "ArrowRight", 5)
    expect(lab.control("spike_probability").locator(".widget-readout")).to_have_text("0.2")
    assert tab.python("lab.wait().prior.spike_probability") == 0.2
    tapped = lab.settled().data("rest", "rest_bars")["name"][3]
    with lab.changing():
        lab.tap("rest", 0.9, 3)
    lab.type("search", "dog11")
    expect(lab.control("examples")).to_contain_text("dog11")
    examples = {"dog": ["dog1", "dog2", tapped, "dog11"]}
    assert tab.python("lab.wait().examples") == examples
    prior = bcl.Prior(spike_probability=0.2)
    best = bcl.learn_concepts(bcl.load_objects(), examples, prior=prior).inness["dog"].nlargest(16)

    tab.command("docmanager:save")
    for _ in ("before", "after a reload"):
        bars = tab.ready().lab().data("best", "best_bars")
        assert bars["name"] == best.index.tolist()
        assert bars["value"] == pytest.approx(best.to_numpy(), abs=1e-6)
        assert colour_at(lab, "best", best.iloc[0] / 2, 0) == "#1479bd"
        tab.page.reload()


def test_a_drag_settles_on_its_last_value(tab, open_lab):
    lab = open_lab("bcl.LogicLab(duration=2000)")
    track = lab.control("c1").locator(".noUi-base").bounding_box()
    lab.control("c1").locator(".noUi-handle").hover()
    tab.page.mouse.down()
    for x in (track["x"] + track["width"], track["x"] - 20):
        tab.page.mouse.move(x, track["y"], steps=25)
    tab.page.mouse.up()
    expect(lab.sentence).to_contain_text("By t = 2,000")
    expect(lab.sentence).to_contain_text("0.50 with the rules")
    assert tab.python("lab.c1") == 0
    accuracy = lab.settled().data("score", "accuracy")
    assert accuracy["with"] == pytest.approx(accuracy["without"], abs=0.002)


def test_lasso_and_tap_on_the_map(tab, open_lab):
    grid = "pd.DataFrame([(i, j) for i in range(5) for j in range(5)], columns=['u', 'v'])"
    lab = open_lab(f"bcl.ConceptLab({grid}.rename(index=str), {{'c': ['0']}}, view='map')")
    corners = [
        lab.point("map", *corner) for corner in [(2.5, 1.5), (3.5, 1.5), (3.5, 3.5), (2.5, 3.5)]
    ]
    tab.page.mouse.move(*corners[0])
    tab.page.mouse.down()
    for corner in [*corners[1:], corners[0]]:
        tab.page.mouse.move(*corner, steps=4)
    with lab.changing():
        tab.page.mouse.up()
    with lab.changing():
        lab.tap("map", 0, 0)
    assert sorted(tab.python("lab.examples")["c"]) == ["17", "18"]
    assert len(lab.data("map", "contours")["x"]) > 20


def test_a_value_from_code_moves_the_slider_and_a_message_does_not_end_the_lab(tab, open_lab):
    lab = open_lab("bcl.MechanicsLab()")
    readout = lab.control("beta").locator(".widget-readout")
    tab.python("0", before="lab.beta = 5000")
    expect(readout).to_have_text("5,000")
    assert tab.python("lab.wait().beta") == 5000
    lab.press("beta", "ArrowLeft")
    expect(readout).to_have_text("800")
    with lab.changing("failed"):
        lab.type("landscape", "x^2 + <b>y")
    expect(lab.sentence).to_contain_text("x^2 + <b>y")
    with lab.changing():
        lab.type("landscape", "x^2 + y^2")
    lab.click("Copy as code")
    assert "beta=800.0" in lab.root.locator("textarea").input_value()
    with lab.changing():
        lab.click("Reset")
    expect(readout).to_have_text("0.4")


def test_uploads_good_bad_and_too_large_then_a_download(tab, open_lab, tmp_path):
    lab = open_lab("bcl.ConceptLab(view='data')")

    def upload(name, content):
        (tmp_path / name).write_bytes(content)
        with tab.page.expect_file_chooser() as chooser:
            lab.root.get_by_role("button", name="Upload").click()
        chooser.value.set_files(tmp_path / name)

    with lab.changing():
        upload("fruit.csv", FRUIT)
    expect(lab.root).to_contain_text("4 objects")
    upload("worse.csv", FRUIT.replace(b"1,2", b"oops"))
    expect(lab.root).to_contain_text("The lab still shows fruit.csv")
    upload("huge.csv", bytes(12_000_000))
    expect(lab.root).to_contain_text("over the limit of 10 MB")
    with lab.changing():
        upload("more.csv", FRUIT + b"plum;2;8\n" + b"\n" * 9_990_000)
    assert tab.python("lab.examples") == {"concept 1": ["fig", "date"]}
    lab.click("Results as CSV")
    with tab.page.expect_download() as download:
        lab.root.get_by_text("Download concepts.csv").click()
    assert set(pd.read_csv(download.value.path())["object"]) == {
        "fig",
        "date",
        "lime",
        "lemon",
        "plum",
    }


def test_names_stay_text(tab, open_lab):
    names = ["<b>x</b>", "$$x$$", "@x", "=1+1", "<img src=a>"]
    table = f"pd.DataFrame(np.eye(5) + np.arange(5), {names}, {names})"
    lab = open_lab(f"bcl.ConceptLab({table}, {{'<b>x</b> $$x$$': {names[:2]}}})")
    assert sorted(lab.data("best", "best_names")["label"]) == sorted(names)
    for row, name in enumerate(lab.data("best", "best_bars")["name"]):
        tab.page.mouse.move(*lab.point("best", 0.5, row), steps=2)
        expect(tab.page.locator(".bk-tooltip-content").first).to_contain_text(f"{name}: ")
    tab.python(
        "0", before="lab.set(x_feature='$$x$$', y_feature='<b>x</b>', explain='<img src=a>')"
    )
    for view in ("Map", "Features", "Sampler", "Data"):
        with lab.changing():
            lab.click(view)
        assert lab.root.locator("b, img, mjx-container").count() == 0
    expect(lab.control("examples")).to_contain_text("<b>x</b>")
    expect(lab.root.locator("[data-plot=map] .bcl-x")).to_have_text("$$x$$")
