import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bclwidgets.labs.scene import contours, encode, padded, round_up, thin
from tests.labs.hands import decode

quick = settings(derandomize=True, deadline=None, max_examples=60)


@quick
@given(st.integers(1, 20_000), st.integers(0, 100))
def test_thinning_keeps_the_ends_and_a_lone_peak(count, seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(count, 2))
    peak = random.integers(count)
    values[peak, 1] = 50
    kept = thin(values, 100)
    assert {0, count - 1, peak, values[:, 0].argmin()} <= set(kept)
    assert len(kept) <= 402
    assert (np.diff(kept) > 0).all()


def test_thinning_keeps_the_envelope_of_a_fast_oscillation():
    time = np.linspace(0, 1, 150_001)
    wave = np.exp(-time) * np.cos(2 * np.pi * 1500 * time + 1)
    kept = thin(wave)[1:-1]
    assert abs(wave[kept]) == pytest.approx(np.exp(-time[kept]), rel=0.01)


def test_contours_of_a_cone_are_circles():
    x, y = np.linspace(-2, 2, 81), np.linspace(-3, 3, 121)
    lines = contours(x, y, np.hypot(x, y[:, None]), [1.5])
    radii = np.hypot(lines["x"], lines["y"])
    assert radii[~np.isnan(radii)] == pytest.approx(1.5, abs=0.002)
    assert np.nanmin(lines["x"]) == pytest.approx(-1.5)


@quick
@given(st.floats(1e-12, 1e12))
def test_ranges_hold_their_values(value):
    assert value * (1 - 1e-9) <= round_up(value) <= 2.5 * value * (1 + 1e-9)
    low, high = padded([value, np.nan])
    assert low < value < high


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_encoding_keeps_small_differences_on_a_large_offset(offset):
    values = offset + np.array([0.0, 0.25, 1.0])
    assert decode(encode({"x": values}))["x"].tolist() == values.tolist()
