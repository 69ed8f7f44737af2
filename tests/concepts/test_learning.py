"""What a user can count on from learn_concepts and refine_concepts."""

import dataclasses
import gc
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bclwidgets.concepts import (
    DISTANCES,
    PUBLISHED_PRIOR,
    SAMPLINGS,
    Prior,
    learn_concepts,
    refine_concepts,
)
from bclwidgets.concepts.sampler import chains
from bclwidgets.tables import TableWarning, read_table
from tests.concepts.cases import EXAMPLES, LINE, PLANE


def random_table(n_objects, n_features, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(n_objects, n_features)))


def test_the_priors_are_as_published_and_as_promised():
    assert Prior(None, 0.6, 12, 8, floor=1e-13, standardize=False) == PUBLISHED_PRIOR
    assert (Prior().spike_probability, Prior().floor, Prior().standardize) == (None, 0, True)
    assert [Prior().resolved(n).precision_scale for n in (2, 100)] == [1.5, 0.8]
    assert PUBLISHED_PRIOR.resolved(100) == PUBLISHED_PRIOR


@pytest.mark.parametrize(
    "setting",
    [
        {"spike_probability": 1.1},
        {"spike_probability": np.nan},
        {"precision_shape": 0},
        {"precision_scale": -1},
        {"prototype_sd": "2"},
        {"floor": -1e-9},
        {"standardize": "no"},
        {"distance": "euclid"},
        {"sampling": None},
    ],
)
def test_a_bad_prior_names_the_setting(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        Prior(**setting)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"examples": {}}, "at least one concept"),
        ({"examples": ["dog1"]}, "at least one concept"),
        ({"examples": {"dog": []}}, "'dog' has no examples"),
        ({"examples": {"dog": ["dgo1"]}}, "Did you mean 'dog1'"),
        ({"examples": {"dog": [np.nan]}}, "no object 'nan'"),
        ({"examples": {1: "dog1", "1": "dog2"}}, "Two concepts"),
        ({"examples": dict.fromkeys(range(1001), "dog1")}, "at most 1,000 concepts"),
        ({"tolerance": 0}, "tolerance"),
        ({"seed": -1}, "seed"),
        ({"max_sweeps": 1}, "max_sweeps"),
        ({"prior": "published"}, "must be a Prior"),
        ({"objects": "toy"}, "DataFrame"),
    ],
)
def test_bad_arguments_are_refused_before_the_first_step(toy, arguments, message):
    with pytest.raises(ValueError, match=message):
        refine_concepts(**{"objects": toy, "examples": {"dog": ["dog1"]}} | arguments)


def test_sizes_beyond_the_limits_are_refused():
    with pytest.raises(ValueError, match="fewer concepts"):
        refine_concepts(random_table(2000, 1), {n: [n] for n in range(501)})
    with pytest.raises(ValueError, match="too large to use raw"):
        refine_concepts(LINE * 1e13, {"c": [0]}, prior=PUBLISHED_PRIOR)


def test_examples_may_be_numbers_sets_or_a_single_name():
    def names(given):
        return next(refine_concepts(LINE, {"c": given})).examples["c"]

    assert names([3, 4.0, np.int64(5), "3"]) == ["3", "4", "5", "3"]
    assert names({"5", "3"}) == ["3", "5"]
    assert names("3") == names(3) == ["3"]


def test_refining_sharpens_and_ends_on_the_answer(toy, toy_examples, toy_posterior):
    steps = list(refine_concepts(toy, toy_examples))
    progress = [step.progress for step in steps]
    assert progress == sorted(progress) and progress[0] > 0 and progress[-2] < progress[-1] == 1
    assert [step.converged for step in steps] == [False] * (len(steps) - 1) + [True]
    assert steps[0].error.max(axis=None) > 3 * steps[-1].error.max(axis=None)
    assert steps[-1].inness.equals(toy_posterior.inness)
    for error in ("error", "raw_error", "predictive_error", "relevance_error"):
        assert 0 < getattr(toy_posterior, error).max(axis=None) <= 0.01


def test_a_run_that_falls_short_says_so():
    with pytest.warns(RuntimeWarning, match="Not converged after 300 sweeps"):
        posterior = learn_concepts(PLANE, {"c": EXAMPLES}, tolerance=1e-5, max_sweeps=300)
    assert not posterior.converged and posterior.progress == 1


@pytest.mark.parametrize("threads", [1, 3, 64])
def test_the_seed_decides_the_answer_and_threads_do_not(
    toy, toy_examples, toy_posterior, monkeypatch, threads
):
    monkeypatch.setattr(chains, "usable_cores", lambda: threads)
    assert learn_concepts(toy, toy_examples).inness.equals(toy_posterior.inness)
    assert not learn_concepts(toy, toy_examples, seed=1).inness.equals(toy_posterior.inness)


def test_a_large_sweep_is_split_and_an_abandoned_run_leaves_no_thread(monkeypatch):
    monkeypatch.setattr(chains, "usable_cores", lambda: 2)
    monkeypatch.setattr(chains, "PIECE_WORK", 10**5)
    before = threading.active_count()
    steps = refine_concepts(random_table(5000, 50), {"c": [0, 1]})
    assert [next(steps) is None for _ in range(8)] == [True] * 7 + [False]
    assert threading.active_count() == before


def test_an_interrupt_stops_the_run_and_its_threads(toy, toy_examples, monkeypatch):
    run = chains.run_sweeps

    def interrupted(*arguments):
        if len(arguments[-1]) > 40 and threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        run(*arguments)

    monkeypatch.setattr(chains, "run_sweeps", interrupted)
    monkeypatch.setattr(chains, "usable_cores", lambda: 2)
    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        learn_concepts(toy, toy_examples, progress=True)
    assert threading.active_count() == before


def test_only_long_runs_show_a_bar(capsys, monkeypatch):
    learn_concepts(PLANE, {"c": EXAMPLES})
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr("bclwidgets.concepts.learning.LONG_WORK", 10**5)
    learn_concepts(PLANE, {"c": EXAMPLES}, progress=False)
    assert capsys.readouterr() == ("", "")
    learn_concepts(PLANE, {"c": EXAMPLES})
    assert "Learning concepts" in capsys.readouterr().err


@pytest.mark.filterwarnings("ignore:Not converged")
def test_a_run_leaves_no_generator_behind(toy):
    def generators():
        learn_concepts(toy, {"c": ["dog1"]}, tolerance=1)
        gc.collect()
        return sum(type(one) is np.random.Generator for one in gc.get_objects())

    assert generators() == generators()


def test_memory_does_not_grow_with_the_draws():
    def peak(sweeps):
        tracemalloc.start()
        learn_concepts(objects, {"c": [0, 1]}, tolerance=1e-6, max_sweeps=sweeps)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    objects = random_table(4000, 2)
    assert peak(4096) < 1.2 * peak(256)


@pytest.mark.parametrize(
    ("allowed", "environment", "expected"),
    [
        (8, {}, 8),
        (3, {}, 3),
        (3, {"OMP_NUM_THREADS": "4"}, 3),
        (8, {"OMP_NUM_THREADS": "4"}, 4),
        (8, {"OMP_NUM_THREADS": "4", "NUMBA_NUM_THREADS": "2"}, 2),
        (8, {"OMP_NUM_THREADS": "0"}, 8),
    ],
)
def test_cores_honour_the_system_and_limits(monkeypatch, allowed, environment, expected):
    monkeypatch.setattr("joblib.cpu_count", lambda: allowed)  # it knows affinity and quotas
    for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"):
        monkeypatch.setenv(name, environment.get(name, ""))
    assert chains.usable_cores() == expected


@settings(derandomize=True, deadline=None, max_examples=12)
@given(
    powers=st.lists(st.integers(-200, 200), min_size=4, max_size=4),
    offset=st.floats(-1e6, 1e6),
    seed=st.integers(0, 999),
)
def test_units_offsets_and_order_change_nothing(powers, offset, seed):
    objects = random_table(30, 4, seed).rename(index=str, columns=str)
    changed = (objects + offset) * [-1, 1, 1, -1] * 10.0 ** np.array(powers)
    changed = changed.sample(frac=1, random_state=seed).iloc[:, ::-1]
    a, b = (learn_concepts(table, {"c": [0, 1, 2]}) for table in (objects, changed))
    for name, error in [
        ("inness", "error"),
        ("relevance", "relevance_error"),
        ("precision", "precision_error"),
    ]:
        gap = (getattr(a, name) - getattr(b, name)).abs()
        allowed = 5 * (getattr(a, error) ** 2 + getattr(b, error) ** 2) ** 0.5
        assert (gap < allowed).all(axis=None)


def test_constant_columns_change_nothing():
    with pytest.warns(TableWarning):
        padded = learn_concepts(PLANE.assign(same=3.0, blank=np.nan), {"c": EXAMPLES})
    assert padded.inness.equals(learn_concepts(PLANE, {"c": EXAMPLES}).inness)


@pytest.mark.parametrize("species", ["Adelie", "Chinstrap", "Gentoo"])
def test_penguins_are_retrieved_and_the_unmeasured_ones_are_middling(species):
    table = read_table("penguins")
    examples = table.labels.index[table.labels == species][:6]  # Adelie 4 has no measurement
    posterior = learn_concepts(table.objects, {"c": examples})
    assert posterior.score(table.labels).loc["c", "average_precision"] > 0.85
    inness = posterior.inness["c"]
    assert inness.quantile(0.3) < inness["Gentoo 120"] < inness.quantile(0.85)


def test_strong_sampling_tightens_with_examples_and_weak_does_not():
    def far_out(sampling, repeats):
        prior = Prior(sampling=sampling)
        return learn_concepts(LINE, {"c": [3, 4, 5] * repeats}, prior=prior).inness.loc["0", "c"]

    assert far_out("strong", 5) < 0.3 * far_out("strong", 1)
    assert far_out("weak", 5) > far_out("weak", 1) > far_out("strong", 1)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    prior=st.builds(
        Prior,
        st.sampled_from([None, 0, 0.5, 1]),
        st.sampled_from([0.05, 1, 1000]),
        st.sampled_from([None, 1e-9, 1e6]),
        st.sampled_from([1e-6, 2, 1e9]),
        st.sampled_from([0, 1e-300, 1]),
        st.booleans(),
        st.sampled_from(DISTANCES),
        st.sampled_from(SAMPLINGS),
    ),
    unit=st.sampled_from([1e-100, 1, 1e11]),
)
def test_every_corner_of_the_settings_gives_probabilities(prior, unit):
    objects = PLANE * unit
    objects.iloc[3, 0] = np.nan
    *_, posterior = refine_concepts(objects, {"c": EXAMPLES}, prior=prior, max_sweeps=32)
    assert posterior.predictive["c"].sum() == pytest.approx(1, abs=1e-3)
    assert (
        posterior.inness["c"].between(0, 1).all() and posterior.relevance["c"].between(0, 1).all()
    )
    plane = posterior.inness_on_plane("c", "x", "y", [0, unit], [-unit, 0])
    for values in (posterior.error, posterior.precision, posterior.why(0, "c"), plane):
        assert np.isfinite(values).all(axis=None)
    assert dataclasses.replace(posterior.prior, precision_scale=prior.precision_scale) == prior
