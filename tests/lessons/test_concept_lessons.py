"""What the prose of lessons 0 to 3 claims, tested on the labs that their own cells open."""

import numpy as np
import pytest
from pytest import approx

import bclwidgets as bcl
from tests.lessons.lesson import Lesson, execute

size, fuzzy, features = map(Lesson, (1, 2, 3))
THREE, FIVE_MORE = [47, 52, 55], [48, 50, 51, 53, 54]
SIX_DOGS = [f"dog{n}" for n in (1, 2, 11, 12, 4, 14)]


def belongs(cell, **moves):
    return size.shows(cell, **moves).chosen.membership


def test_more_examples_near_50_make_70_very_unlikely():
    lab = execute(Lesson(0).cells["first-lab"], {})
    before = lab.wait().chosen.membership[70]
    for number in (49, 50, 51):
        lab.tapped("line", number, 0.5)
    assert lab.wait().chosen.membership[70] < 0.02 < 0.2 < before


def test_the_four_intervals_and_the_likeliest():
    likelihood = size.run("four")["four"].iloc[:, -1]
    assert (likelihood[0] / likelihood[[1, 2]]).tolist() == approx([8, 580], rel=0.005)
    best = bcl.learn_interval(THREE).hypotheses.iloc[0]
    size.says("vote", f"{best.low:.0f} to {best.high:.0f}, but it has only {best.probability:.0%}")
    size.says("average", f"{100 * 101 // 2:,} intervals")


def test_examples_that_rule_nothing_out_narrow_the_concept():
    three, eight = belongs("narrowing-lab"), belongs("narrowing-lab", examples=THREE + FIVE_MORE)
    size.says("narrowing", f"a toss-up, at {three[60]:.2f}")
    size.says("narrowing-answer", f"falls to {eight[60]:.2f}")
    wide = belongs("narrowing-lab", examples=[20, 50, 80])
    size.says("narrowing-answer", f"for {(wide.loc[81:] > 0.5).sum()} numbers beyond 80")
    size.says("narrowing-answer", f"for {(three.loc[56:] > 0.5).sum()} beyond 55")


@pytest.mark.parametrize(("scale", "words"), [(None, "stays at"), (10, "still says")])
def test_they_do_nothing_under_weak_sampling(scale, words):
    three = belongs("weak-lab", size_scale=scale)
    eight = belongs("weak-lab", size_scale=scale, examples=THREE + FIVE_MORE)
    assert eight.to_numpy() == approx(three.to_numpy())
    size.says("weak-answer", f"{words} {three[60]:.2f}")


def test_the_toy_world_and_its_cosines():
    objects = fuzzy.run("stated", "known", "cosines")["objects"]
    assert objects.shape == (96, 11) and len(objects.filter(regex="Evt|theft", axis=0)) == 3
    cosines = [bcl.similarity(objects, "dog1", b) for b in ("dog2", "person1", "theft1", "Dog")]
    assert cosines == sorted(cosines, reverse=True)
    fuzzy.says("cosines-answer", f"a person scores {cosines[1]:.2f}")


def test_the_likelihood_rises_and_falls_with_the_precision():
    g = np.exp(-np.outer([0, 1, 10], abs(fuzzy.run("three")["x"] - 1.2)))
    flat, snug, narrow = (g / g.sum(axis=1, keepdims=True))[:, 1:3].prod(axis=1)
    assert flat == approx(1 / 25) and 3 < snug / flat < 4 and narrow < flat / 10


def test_six_dogs_push_people_out():
    asked = ["dog3", "person3", "theft1"]
    assert fuzzy.shows("dog-lab").inness["dog"][asked].tolist() == approx([0.7, 0.6, 0.4], abs=0.06)
    six = fuzzy.shows("dog-lab", examples={"dog": SIX_DOGS}).inness["dog"]
    assert six["dog3"] > 0.95 and six["person3"] == approx(0.2, abs=0.05) and six["theft1"] < 0.1


def test_transfers_weak_sampling_and_raw_bars():
    posterior = fuzzy.shows("three-lab", after=["dog-lab"])
    unseen = posterior.inness["transfer"].drop(posterior.examples["transfer"])
    assert unseen["giveEvt2"] == approx(0.9, abs=0.05) and unseen.drop("giveEvt2").max() < 0.3
    assert posterior.raw_inness.max(axis=None) < 0.1
    weak = fuzzy.shows("three-lab", after=["dog-lab"], sampling="weak")
    assert weak.inness.loc["subPropertyOf", "dog"] > 0.9


def test_a_rare_agreement_is_relevant_and_a_common_one_is_not():
    animals = features.run("table")["animals"]
    assert len(animals) == 62 and animals["flies"].mean() < 0.25 and animals["scales"].mean() < 0.25
    three = features.shows("spike-lab", after=["table"]).relevance["mystery"]
    assert three[["flies", "scales"]].tolist() == approx([0.8, 0.52], abs=0.06)
    names = ["bat", "owl", "bee", "crow", "butterfly", "duck"]
    six = features.shows("spike-lab", after=["table"], examples={"mystery": names})
    assert six.relevance["mystery"]["flies"] > 0.97
    assert six.relevance["mystery"]["legs"] == approx(0.5, abs=0.06)
    slabs = six.precision_distribution("mystery")
    sharp = slabs.slab[:, slabs.edges[:-1] > 1].sum(axis=1)
    by_name = dict(zip(animals, sharp / slabs.prior_slab[slabs.edges[:-1] > 1].sum(), strict=True))
    assert by_name["flies"] > 5 and by_name["legs"] < 0.7


def test_rules_against_family_likeness():
    rule, likeness, nothing = (
        features.shows("sparse-lab", after=["table"], spike_probability=p) for p in (0.9, 0, 1)
    )
    assert [one.inness.loc["swan", "flier"] for one in (rule, likeness)] == approx(
        [0.9, 0.4], abs=0.05
    )
    assert max(one.inness.loc["ostrich", "flier"] for one in (rule, likeness)) < 0.07
    assert nothing.inness.to_numpy() == approx(1, abs=1e-3)
    kg = rule.objects["log10_kg"]
    assert kg["swan"] > kg[rule.examples["flier"]].max() + 0.7


def test_the_contours_close_in():
    two = features.shows("map-lab")
    six = features.shows("map-lab", examples={"Chinstrap": [f"Chinstrap {n}" for n in range(1, 7)]})
    grid = "bill_length_mm", "bill_depth_mm", np.linspace(32, 60, 30), np.linspace(13, 22, 30)
    wide, tight = ((one.inness_on_plane("Chinstrap", *grid) > 0.6).sum() for one in (two, six))
    assert tight < wide / 2
    assert two.inness.min(axis=None) > 0.45
    assert six.why("Adelie 1", "Chinstrap").idxmax() == "bill_length_mm"


def test_in_raw_units_shorter_is_better():
    names = features.run("map-lab", "scores")
    assert names["score"]["members"] == 62
    assert names["score"]["average_precision"] == approx(names["score"]["chance"], abs=0.05)
    bills = names["penguins"].objects["bill_length_mm"]
    assert np.nanmax(names["posterior"].draws.prototype[..., 0]) < bills.min()
    assert bills.groupby(names["penguins"].labels).mean().idxmax() == "Chinstrap"


def test_the_drinks_are_told_apart_by_their_warmth():
    assert features.shows("own-lab").precision["warming"].idxmax() == "degrees"
