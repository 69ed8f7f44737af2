"""Whatever is given as examples is read as what it can only mean, or refused."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bclwidgets as bcl
from bclwidgets.concepts.model.examples import checked_examples
from tests.concepts.cases import LINE

ZOO = pd.DataFrame({"kg": [1.0, 2, 3, 4], "wings": [1.0, 0, 1, 0]}, ["bat", "bee", "owl", "cow"])
MASK = ZOO["wings"] == 1

CALLS = {
    "learn_concepts": lambda given: bcl.learn_concepts(ZOO, {"c": given}).inness,
    "refine_concepts": lambda given: next(bcl.refine_concepts(ZOO, {"c": given})).inness,
    "single_site": lambda given: bcl.single_site_metropolis(ZOO, {"c": given}, thin=9).inness,
    "simulate_concept": lambda given: bcl.simulate_concept(ZOO, given, duration=5).inness,
    "a named particle": lambda given: bcl.simulate_concept(ZOO, {"c": given}, duration=5).inness,
}


def read(given, objects=ZOO):
    return checked_examples({"c": given}, objects)["c"]


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_every_learner_reads_a_mask_and_refuses_a_negative(call):
    assert call(MASK).equals(call(["bat", "owl"]))
    with pytest.raises(ValueError, match=r"'bee' is marked as not belonging.*\['bat'\]"):
        call({"bat": True, "bee": False})


@pytest.mark.parametrize(
    "given",
    [
        MASK.astype("boolean"),
        MASK.to_numpy(),
        MASK.tolist(),
        MASK[MASK],
        ZOO["wings"],
        [1, 0, 1, 0],
        {"bat": True, "owl": 1},
        {"bat": 0, "owl": 0}.keys(),
        ZOO[MASK],
        ZOO.index[MASK],
        pd.Series(["bat", "owl"]),
        ZOO.index.to_series()[MASK],
        iter(["bat", "owl"]),
    ],
)
def test_what_can_mean_one_thing_is_read(given):
    assert read(given) == ["bat", "owl"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"bat": 1, "bee": 0}, "only positive"),
        (MASK.to_dict(), "only positive"),
        (MASK[:2], "only positive"),
        ({"bat": 1, "bee": -1}, "'bee' is marked -1"),
        ({"bat": "yes", "bee": "no"}, "neither True nor False"),
        ({"bat": 2}, "repeat a name"),
        (MASK.astype("boolean").mask(ZOO["kg"] > 3), "'cow' is marked <NA>"),
        (ZOO["kg"], "Give a mask"),
        (pd.Series({"bat": "flier", "cow": "grazer"}), "Give a mask"),
        ([True, False], "each of the 4 objects"),
        (["bat", True], "are not names"),
        ([("bat", True), ("bee", False)], "no object"),
        (MASK.to_frame(), "rows of the table"),
        (ZOO.assign(member=MASK), "rows of the table"),
        (MASK & False, "has no examples"),
    ],
)
def test_the_rest_is_refused_with_a_remedy(given, words):
    with pytest.raises(ValueError, match=words):
        read(given)


def test_objects_marked_in_place_of_concepts_are_refused():
    with pytest.raises(ValueError, match="must name at least one concept"):
        bcl.learn_concepts(ZOO, {"bat": True, "bee": False})


@pytest.mark.parametrize(
    "given",
    [
        [0, 0, 1, 1, 0, 0, 0],
        (LINE["x"] > 0).astype(int),
        pd.Series({5: 1, 6: 0}),
        pd.Series([0, 0, 1, 1, 2, 2, 2]),
        [3, True],
        LINE[4:].reset_index(drop=True),
    ],
)
def test_where_names_are_numbers_marks_are_never_taken_for_names(given):
    with pytest.raises(ValueError, match="mask"):
        read(given, LINE)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.booleans(), min_size=2, max_size=9).filter(any), st.integers(0, 99))
def test_a_mask_picks_what_pandas_picks(marks, seed):
    objects = pd.DataFrame({"x": np.arange(len(marks), dtype=float)}).sample(
        frac=1, random_state=seed
    )
    mask = pd.Series(marks, objects.index)
    expected = sorted(map(str, objects[mask].index))
    for form in (mask, mask.sort_index(), marks, np.array(marks), objects[mask]):
        assert sorted(read(form, objects.rename(index=str))) == expected


def test_the_number_line_reads_examples_in_the_same_way():
    line = pd.Series(range(1, 101), range(1, 101))
    mask = line.isin([48, 52])
    for form in (mask, mask.to_numpy(), mask.astype(int), line[mask], {48: True, 52: True}):
        assert bcl.learn_interval(form).examples == (48, 52)
    for form in (
        {48: True, 52: False},
        pd.Series({48: 1, 52: 0}),
        pd.Series({48: True, 52: False}),
    ):
        with pytest.raises(ValueError, match="52 is marked as not belonging"):
            bcl.learn_interval(form)
