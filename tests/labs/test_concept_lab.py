import base64
import io
import re
from types import SimpleNamespace

import ipywidgets
import numpy as np
import pandas as pd
import pytest

import bclwidgets as bcl
from bclwidgets.labs.course.concept import files
from tests.concepts.cases import TINY, in_grams
from tests.labs.hands import canvas, control, gesture, refusal, shown, widgets

DOGS = {"dog": ["dog1", "dog2", "dog11"]}
FRUIT = (
    b"name;size;sweet;kind\nfig;1,5;9;soft\ndate;1,2;9,5;soft\nlime;2;1;sour\nlemon;3;1,5;sour\n"
)


def upload(lab, name, content):
    lab.view = "data"
    file = {"name": name, "content": memoryview(content), "type": "", "size": len(content)}
    widgets(lab, ipywidgets.FileUpload)[0].set_state({"value": [file | {"last_modified": 0}]})


@pytest.mark.parametrize(
    ("measure", "table", "error"),
    [
        ("relative", "inness", "error"),
        ("raw", "raw_inness", "raw_error"),
        ("predictive", "predictive", "predictive_error"),
    ],
)
def test_the_bars_are_those_of_the_api(measure, table, error):
    objects = bcl.load_objects("toy")
    lab = bcl.ConceptLab(objects, DOGS, measure=measure, spike_probability=0.3, seed=4)
    posterior = bcl.learn_concepts(objects, DOGS, prior=bcl.Prior(spike_probability=0.3), seed=4)
    best = getattr(posterior, table)["dog"].nlargest(16)
    bars = shown(lab, "best_bars")
    assert bars["name"] == best.index.tolist()
    assert bars["value"] == pytest.approx(best.to_numpy())
    errors = getattr(posterior, error)["dog"][best.index].to_numpy()
    assert bars["high"] - bars["value"] == pytest.approx(2 * errors, abs=1e-6)
    assert {bars["name"][int(row)] for row in shown(lab, "best_marks")["y"]} == set(DOGS["dog"])
    assert shown(lab, "features_bars")["value"] == pytest.approx(
        posterior.relevance["dog"].to_numpy()
    )


def test_examples_by_search_tap_lasso_and_tag():
    lab = bcl.ConceptLab("toy", DOGS)
    search = control(lab, "add example")
    search.value = "dog3"
    assert (lab.examples["dog"][-1], search.value) == ("dog3", "")
    search.value = "THEFT"
    assert set(shown(lab, "rest_bars")["name"]) == {"Theft", "theft1"}
    gesture(lab, plot="rest", names=["theft1"], lasso=False)
    gesture(lab, plot="best", names=["dog1"], lasso=False)
    gesture(lab, plot="map", names=["dog2", "dog4"], lasso=True)
    assert lab.wait().examples == {"dog": ["dog2", "dog11", "dog3", "theft1", "dog4"]}
    widgets(lab, ipywidgets.TagsInput)[0].value = ["dog2", "dog2"]
    assert lab.wait().examples == {"dog": ["dog2", "dog2"]}
    assert DOGS == {"dog": ["dog1", "dog2", "dog11"]}


def test_an_unknown_name_suggests_the_nearest_and_changes_nothing():
    lab = bcl.ConceptLab("toy", DOGS)
    control(lab, "add example").value = "persn3"
    assert "Did you mean &#x27;person3&#x27;" in refusal(lab)
    tags = widgets(lab, ipywidgets.TagsInput)[0]
    tags.value = [*tags.value, "dgo4"]
    assert "dog4" in refusal(lab)
    assert lab.examples == DOGS == {"dog": tags.value}


def test_add_rename_and_remove_a_concept():
    lab = bcl.ConceptLab("toy", DOGS)
    control(lab, "New").click()
    lab.wait()
    assert "no examples yet" in canvas(lab).sentence
    control(lab, "add example").value = "person1"
    control(lab, "rename").value = "dog"
    assert "no other concept" in refusal(lab)
    control(lab, "rename").value = "person"
    assert lab.wait().examples == DOGS | {"person": ["person1"]}
    assert "“person”" in canvas(lab).sentence
    control(lab, "Remove").click()
    control(lab, "Remove").click()
    assert "needs a concept" in refusal(lab)
    assert lab.examples == DOGS


def test_no_examples_is_an_error_from_which_a_tap_recovers():
    lab = bcl.ConceptLab("toy", {"dog": []})
    with pytest.raises(ValueError, match="example"):
        lab.wait()
    gesture(lab, plot="best", names=["dog1"], lasso=False)
    assert lab.wait().examples == {"dog": ["dog1"]}


def test_the_published_preset():
    lab = bcl.ConceptLab("toy", DOGS, tolerance=0.05)
    control(lab, "More").value = True
    control(lab, "prior").value = "published"
    assert lab.prior == lab.wait().prior == bcl.PUBLISHED_PRIOR
    assert control(lab, "floor").label == "1e-13"
    lab.floor = 0
    assert control(lab, "prior").value is None


def test_contours_tighten_as_examples_are_added():
    random = np.random.default_rng(1)
    objects = pd.DataFrame(random.uniform(-1, 1, (400, 2)), columns=["u", "v"]).rename(index=str)
    central = np.hypot(objects.u, objects.v).nsmallest(12).index.tolist()[::-1]
    reach = []
    for count in (4, 12):
        lines = shown(bcl.ConceptLab(objects, {"c": central[:count]}, view="map"), "contours")
        reach.append(np.nanmedian(np.hypot(lines["x"], lines["y"])))
    assert reach[1] < 0.7 * reach[0]


def test_the_map_explains_a_chosen_object():
    lab = bcl.ConceptLab("penguins", view="map", x_feature="body_mass_g", y_feature="bill_depth_mm")
    control(lab, "explain").value = "Adelie 1"
    assert shown(lab, "focus") == {"x": [3750], "y": [pytest.approx(18.7)]}
    why = lab.wait().why("Adelie 1", "Gentoo")
    assert shown(lab, "why_bars")["value"] == pytest.approx(why.to_numpy())


def test_a_bad_upload_after_a_good_one_loses_nothing():
    lab = bcl.ConceptLab("toy", DOGS)
    upload(lab, "fruit.csv", FRUIT)
    lab.examples = {"sweet": ["fig", "date"]}
    assert lab.wait().objects.loc["fig", "size"] == 1.5
    upload(lab, "worse.csv", FRUIT.replace(b"1,2", b"oops"))
    assert re.search("worse.csv was not read.*oops.*still shows fruit.csv", refusal(lab))
    upload(lab, "huge.csv", bytes(files.MAX_UPLOAD + 1))
    assert "over the limit" in refusal(lab)
    upload(lab, "fruit.csv", FRUIT.replace(b"date", b"plum"))
    assert lab.wait().examples == {"sweet": ["fig"]}
    control(lab, "table").value = "toy"
    assert lab.wait().examples == DOGS


def test_a_held_back_label_is_scored_and_is_no_feature():
    lab = bcl.ConceptLab()
    upload(lab, "fruit.csv", FRUIT)
    lab.examples = {"sweet": ["fig", "fig"]}
    control(lab, "hold back").value = "kind"
    assert lab.wait().objects.columns.tolist() == ["size", "sweet"]
    assert "kind is soft, average precision is 1.00" in canvas(lab).sentence
    assert "objects='fruit.csv'" in lab.code()


def test_the_download_holds_the_results_with_names_as_text():
    objects = pd.DataFrame({"x": [0.0, 1.0, 5.0]}, ["=1+1", "@x", "plain"])
    lab = bcl.ConceptLab(objects, {"+c": ["=1+1", "@x"]}, view="data")
    posterior = lab.wait()
    control(lab, "Results as CSV").click()
    (link,) = (one for one in widgets(lab, ipywidgets.HTML) if "download=" in one.value)
    table = pd.read_csv(io.BytesIO(base64.b64decode(re.search('base64,(.*?)"', link.value)[1])))
    assert not table[["concept", "object"]].stack().str.match(r"[=@+]").any()
    assert table["inness"].tolist() == pytest.approx(sorted(posterior.inness["+c"], reverse=True))
    lab.seed = 1
    assert link.value == ""


def test_a_large_table_is_shown_in_part_and_can_be_stopped():
    objects = pd.DataFrame(np.random.default_rng(0).normal(size=(6000, 40))).add_prefix("f")
    lab = bcl.ConceptLab(objects, {"c": [1, 2, 3]}, tolerance=1e-5)
    while canvas(lab).state != "working":
        with pytest.raises(TimeoutError):
            lab.wait(0.05)
    control(lab, "Stop").click()
    assert not lab.wait(30).converged
    assert canvas(lab).sentence.startswith("Stopped early")
    assert len(shown(lab, "best_bars")["name"]) == len(shown(lab, "features_bars")["name"]) == 16
    lab.view = "map"
    assert len(shown(lab, "points")["name"]) == 2500
    assert "2,500 of 6,000" in canvas(lab).sentence
    with pytest.raises(ValueError, match="table of your own"):
        lab.link()


def test_a_skewed_feature_is_spread_over_the_map_and_numbered_in_its_own_units():
    grams = in_grams()
    lab = bcl.ConceptLab(grams, {"c": TINY}, view="map", x_feature="mass", y_feature="legs")
    points, ticks, axes = (shown(lab, name) for name in ("points", "x_ticks", "map"))
    assert np.histogram(points["x"], 5, axes["x"])[0].max() < len(grams) / 2
    for place, text in zip(ticks["x"], ticks["text"], strict=True):
        lighter = grams.loc[points["name"], "mass"].to_numpy() < float(text) * (1 - 1e-6)
        assert (lighter == (points["x"] < place - 1e-6)).all()
    assert shown(lab, "y_ticks")["text"] == ["0", "2", "4", "6", "8", "10"]
    assert axes["x"][0] < np.nanmean(shown(lab, "contours")["x"]) < np.median(points["x"])
    words = shown(bcl.BridgeLab(grams, TINY, duration=50), "landscape")["x_label"]
    logs = np.log(np.array(re.fullmatch(r"m \(0 is (\S+), 1 is (\S+)\)", words).groups(), float))
    mass = np.log(grams["mass"])
    assert logs == pytest.approx([mass.mean(), mass.mean() + mass.std()], abs=0.3)


def test_labs_show_a_mask_as_names_and_never_turn_a_negative_into_an_example():
    animals = bcl.load_objects("animals")
    mask, marked = animals["legs"] == 6, {"bat": True, "bee": False}
    for make in (
        lambda given: bcl.ConceptLab("animals", {"c": given}),
        lambda given: bcl.BridgeLab("animals", given, duration=50),
    ):
        lab = make(mask)
        lab.wait()
        assert lab.shown_examples == animals.index[mask].tolist()
        assert repr(lab.shown_examples) in lab.code() and "ant" in lab.link()
        lab = make(marked)
        with pytest.raises(ValueError, match="only positive"):
            lab.wait()
        assert lab.shown_examples == []
    lab = bcl.SizeLab(examples={48: True, 52: False})
    with pytest.raises(ValueError, match="only positive"):
        lab.wait()
    lab.tapped("line", 50, 0.5)
    assert lab.wait().chosen.examples == (50,)


def test_the_sampler_labs_progress_moves_within_a_run():
    lab = bcl.SamplerLab(objects="toy", runs=1, draws=500)
    steps = lab.compute(SimpleNamespace(**lab.settings))
    progress = [draft.progress for draft in steps if draft]
    assert (np.diff(progress[:-1]) > 0).all() and progress[-1] == 1
