"""The source notebook's sampler is slow, but in the long run it must be right too."""

import dataclasses

import numpy as np
import pytest

from bclwidgets.concepts import Prior
from bclwidgets.concepts.sampler.single_site import single_site_metropolis
from bclwidgets.pieces import in_pieces
from tests.concepts.cases import EXAMPLES, LINE, PLANE
from tests.concepts.quadrature import exact_posterior

PRIOR = Prior(None, 1.5, 1.2, 1.5, standardize=False)


def gap(objects, sampled, exact):
    run = single_site_metropolis(objects, {"c": EXAMPLES}, prior=sampled, draws=80_000, thin=50)
    truth = exact_posterior(objects, EXAMPLES, exact)
    names = "inness", "raw_inness", "predictive"
    return max(np.abs(getattr(run, name)["c"] - truth[name]).max() for name in names)


@pytest.mark.parametrize("objects", [LINE, PLANE])
@pytest.mark.parametrize("change", [{}, {"spike_probability": 0.8}, {"floor": 0.02}])
def test_quadrature(objects, change):
    prior = dataclasses.replace(PRIOR, **change)
    assert gap(objects, prior, prior) < 0.01


def test_quadrature_catches_odds_that_are_off_by_the_count_of_choices():
    # With one feature the slab has three choices to the spike's two: these odds are 3 to 2.
    sampled, exact = (dataclasses.replace(PRIOR, spike_probability=p) for p in (0.4, 0.5))
    assert gap(LINE, sampled, exact) > 0.02


def test_a_seed_gives_one_answer_and_bad_counts_a_message():
    runs = [single_site_metropolis(LINE, {"c": EXAMPLES}, seed=seed).inness for seed in (1, 1, 2)]
    assert runs[0].equals(runs[1]) and not runs[0].equals(runs[2])
    with pytest.raises(ValueError, match="draws must be from 1"):
        single_site_metropolis(LINE, {"c": EXAMPLES}, draws=0)


def test_a_draft_is_the_run_that_would_have_stopped_there(monkeypatch):
    monkeypatch.setattr("bclwidgets.concepts.sampler.single_site.PIECE_WORK", 16 * 100)
    arguments, steps = (LINE, {"c": EXAMPLES}), {"burn": 100, "thin": 100}
    burning, *drafts = in_pieces(single_site_metropolis)(*arguments, draws=4, **steps)
    assert burning is None and [draft.progress for draft in drafts] == [0.25, 0.5, 0.75, 1]
    assert drafts[1].inness.equals(single_site_metropolis(*arguments, draws=2, **steps).inness)
