"""The default scaling: robust to skew and outliers, free of units, and undone for the user."""

import gc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import bclwidgets as bcl
from bclwidgets.concepts.model import problem, units
from bclwidgets.concepts.model.problem import make_problem
from bclwidgets.concepts.model.units import units_of
from tests.concepts.cases import TINY, in_grams, worst_gap
from tests.concepts.quadrature import exact_posterior

seeded = settings(derandomize=True, deadline=None, max_examples=150)

# Each spoils normal scores `z`, which stay the first cells of the column, in their order.
SPOILED = {
    "right skew": lambda z, _: np.exp(4 * z),
    "left skew": lambda z, _: 100 - np.exp(-3 * z),
    "gains and losses": lambda z, _: np.sinh(4 * z),
    "mostly zeros": lambda z, _: np.r_[np.exp(3 * z), np.zeros(3 * len(z))],
    "an outlier": lambda z, _: np.r_[z, 1e6],
    "one each side": lambda z, _: np.r_[z, 1e30, -1e9],
    "a code for unknown": lambda z, _: np.r_[z, np.full(len(z) // 20, -999)],
    "many outliers": lambda z, g: np.r_[z, g.uniform(1e3, 1e4, len(z) // 20)],
    "outliers of all sizes": lambda z, g: np.r_[z, 10 ** g.uniform(1, 9, len(z) // 30)],
    "skew and an outlier": lambda z, _: np.r_[np.exp(3 * z), -1e9],
    "skew and empty cells": lambda z, _: np.r_[np.exp(3 * z), np.full(len(z), np.nan)],
}


def fitted(column):
    return units_of(pd.DataFrame({"x": column}, dtype=float), standardize=True)


def scaled(column):
    return fitted(column).to_model(column, 0)


@pytest.mark.parametrize("size", [60, 400, 20_000])
@pytest.mark.parametrize("kind", SPOILED)
def test_the_bulk_of_a_spoiled_column_stays_spread_out(kind, size):
    generator = np.random.default_rng(0)
    z = generator.normal(size=size)
    column = SPOILED[kind](z, generator)
    ours, plain = scaled(column)[:size], stats.zscore(column, nan_policy="omit")[:size]
    assert stats.iqr(ours) > 0.45 > stats.iqr(plain)
    assert np.corrcoef(ours, z)[0, 1] > 0.95


@pytest.mark.parametrize(
    "column",
    [
        stats.norm.ppf(np.linspace(0.001, 0.999, 500)),
        stats.gamma(3).ppf(np.linspace(0.001, 0.999, 500)),
        np.r_[np.linspace(0, 1, 70), np.linspace(2.5, 3.5, 30)],
        np.arange(7.0),
        np.repeat([0, 2, 4, 6, 8], [12, 15, 28, 4, 2]),
        np.r_[np.zeros(999), 1],
        np.r_[np.zeros(50), [0.3, 0.1 + 0.2] * 5],
        np.array([0, 1, 4]),
    ],
)
def test_a_well_behaved_column_is_only_standardised(column):
    assert scaled(column) == approx(stats.zscore(column))


@pytest.mark.parametrize("table", ["toy", "animals", "penguins"])
def test_the_lessons_tables_are_only_standardised(table):
    assert not units_of(bcl.read_table(table).objects, standardize=True).warps


@pytest.mark.parametrize("skew", [np.positive, np.exp])
@pytest.mark.parametrize("sizes", [(100, 100), (170, 30), (30, 170)])
def test_a_gap_between_classes_survives(sizes, skew):
    generator = np.random.default_rng(0)
    column = skew(np.r_[generator.normal(0, 1, sizes[0]), generator.normal(30, 1, sizes[1])])
    low, high = np.split(scaled(column), sizes[:1])
    assert high.min() - low.max() > max(0.5, 2 * low.std(), 2 * high.std())


@st.composite
def columns(draw):
    generator = np.random.default_rng(draw(st.integers(0, 999)))
    z = generator.normal(size=draw(st.sampled_from([2, 3, 5, 12, 60, 700])))
    # Whole numbers, so that a change of units loses no digit, and with ties.
    column = np.round(draw(st.sampled_from([1, 100])) * draw(st.sampled_from(KINDS))(z, generator))
    column = np.r_[column.clip(-1e11, 1e11), 0, 1]
    return np.r_[column, -column] if draw(st.booleans()) else column


KINDS = [*SPOILED.values(), lambda z, _: z]


@seeded
@given(columns(), st.sampled_from([-1, 1]), st.integers(-600, 600), st.integers(-(10**6), 10**6))
def test_units_change_nothing_and_a_reversal_mirrors(column, sign, power, offset):
    changed = (column + offset) * (sign * 3 * 2.0**power)
    np.testing.assert_allclose(scaled(changed), sign * scaled(column), atol=1e-3)


@seeded
@given(columns())
def test_the_map_rises_and_is_undone_within_and_beyond_the_column(column):
    scaling, values = fitted(column), np.unique(column[~np.isnan(column)])
    assert [np.nanmean(scaled(column)), np.nanstd(scaled(column))] == approx([0, 1])
    assert (np.diff(scaling.to_model(values, 0)) > 0).all()
    places = np.linspace(-12, 12, 97)
    assert scaling.to_model(scaling.to_table(places, 0), 0) == approx(places, abs=1e-6)


@pytest.mark.parametrize("features", [["mass"], slice(None)])
def test_grams_teach_what_their_logarithms_do(features):
    grams = in_grams().loc[:, features]
    raw, logged = (
        bcl.learn_concepts(table, {"tiny": TINY}).inness["tiny"]
        for table in (grams, grams.assign(mass=np.log(grams["mass"])))
    )
    assert (raw - logged).abs().max() < 0.15
    assert raw[["sheep", "bear"]].max() < 0.05


@pytest.mark.parametrize("outlier", [999_999, 1e300, -np.finfo(float).max])
@pytest.mark.parametrize("as_example", [False, True])
def test_one_penguin_does_not_make_them_all_heavy(outlier, as_example):
    masses = bcl.read_table("penguins").objects[["body_mass_g"]].dropna()
    grams = masses["body_mass_g"].drop("Adelie 1")
    masses.loc["Adelie 1"] = outlier
    examples = [*grams.nlargest(12).index, *["Adelie 1"] * as_example]
    posterior = bcl.learn_concepts(masses, {"heavy": examples})
    inness = posterior.inness["heavy"][grams.index]
    assert inness[grams < 4000].mean() < 0.1 * inness[grams > 5800].mean()
    assert np.isfinite(posterior.why("Adelie 1", "heavy")).all()


def test_on_a_skewed_table_the_sampler_is_exact_and_its_views_are_in_the_users_units():
    objects = in_grams()[["mass", "lifespan_years"]]
    posterior = bcl.learn_concepts(objects, {"c": TINY}, tolerance=0.003)
    inness, draws = posterior.inness["c"], posterior.draws
    points = objects.apply(scaled)
    rows = objects.index.get_indexer(TINY)
    assert worst_gap(posterior, exact_posterior(points, rows, bcl.Prior(), (12, 72))) < 0.02

    plane = posterior.inness_on_plane("c", *objects, *objects.to_numpy().T)
    np.testing.assert_allclose(np.diag(plane), inness, atol=0.04)
    sharp = draws.precision[..., 0, 0] > 1
    assert 0 < np.median(draws.prototype[..., 0, 0][sharp]) < objects.loc[TINY, "mass"].max()
    twin = bcl.learn_concepts(points, {"c": TINY}, tolerance=0.003)
    assert posterior.why("bear", "c").to_numpy() == approx(twin.why("bear", "c"), abs=0.3)
    components = bcl.principal_components(objects).scores
    np.testing.assert_allclose(components, bcl.principal_components(points).scores, atol=1e-9)


def test_a_cold_particle_ends_at_the_wolf_in_grams():
    grams = in_grams()[["mass"]]
    run = bcl.simulate_concept(grams, ["dog", "goat", "sheep", "wolf"], heat=0)
    assert run.prototype.iloc[-1, 0] == approx(grams.loc["wolf", "mass"], rel=0.05)


def test_a_table_is_scaled_once_while_a_result_holds_it_and_again_if_it_is_edited():
    objects = pd.DataFrame({"x": np.exp(np.arange(9.0))}).rename(index=str)
    first, second = (make_problem(objects, {"c": [k]}, bcl.Prior()) for k in (0, 1))
    assert first.model.columns is second.model.columns
    assert make_problem(objects, {"c": [0]}, bcl.PUBLISHED_PRIOR).units.warps == {}
    objects.iloc[0] = 500
    assert make_problem(objects, {"c": [0]}, bcl.Prior()).model.columns[0, 0] > 0
    gc.collect()
    held = len(units._FITTED), len(problem._SCALED)
    del first, second
    assert (len(units._FITTED), len(problem._SCALED)) == (held[0] - 1, held[1] - 1)
