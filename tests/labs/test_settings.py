"""Settings as a value."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bclwidgets.labs import Settings

quick = settings(derandomize=True, deadline=None, max_examples=100)
words = st.text("ab", max_size=2)
values = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from([0.5, 2.0]) | words | st.sets(words),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=1),
    max_leaves=5,
)
mappings = st.dictionaries(st.sampled_from(["beta", "examples", "values"]), values)


@quick
@given(mappings, mappings)
def test_settings_compare_and_hash_as_their_values_do(first, second):
    one, other = Settings(first), Settings(second)
    assert (one == other) == (len({one, other}) == 1) == (first == second)
    assert one | second == first | second
    for twin in (Settings(dict(reversed(first.items()))), pickle.loads(pickle.dumps(one))):
        assert twin == one and hash(twin) == hash(one)


@quick
@given(mappings)
def test_nothing_that_goes_in_or_comes_out_can_change_them(given):
    before, value = copy.deepcopy(given), Settings(given)

    def empty(item):
        if isinstance(item, list | dict | set):
            for inner in item.values() if isinstance(item, dict) else item:
                empty(inner)
            item.clear()

    for name in before:
        for item in (given[name], value[name], getattr(value, name)):
            empty(item)
    assert {name: getattr(value, name) for name in value} == before


def test_they_cannot_be_assigned_to():
    value = Settings({"beta": 1})
    with pytest.raises(AttributeError):
        value.beta = 2
    with pytest.raises(TypeError):
        value["beta"] = 2


def test_arrays_are_lists_concepts_have_an_order_and_a_table_equals_only_itself():
    def of(value):
        return Settings({"x": value})

    table = pd.DataFrame(np.eye(2))
    assert of(np.array([1, 2])) == of((1, 2)) == of([1, np.int64(2)])
    assert of({"a": 1, "b": 2}) != of({"b": 2, "a": 1})
    assert of({"a": 1}) != of([["a", 1]])
    assert len({of(table), of(table), of(table.copy())}) == 2
