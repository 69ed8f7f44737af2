"""What the prose of lessons 4 and 8 claims, tested on the labs that their own cells open."""

import functools

import numpy as np
import pytest
from pytest import approx

import bclwidgets as bcl
from bclwidgets.concepts.sampler.single_site import BURN, DRAWS, THIN
from bclwidgets.labs.course import sampler
from tests.labs.hands import canvas, shown
from tests.lessons.lesson import Lesson

trust, bridge = Lesson(4), Lesson(8)


@pytest.fixture(params=["toy", "published"])
def table(request):
    if request.param == "published":
        request.getfixturevalue("published")
    return request.param


def test_the_runs_scatter_and_close_in_on_our_answer(table):
    def dog3(draws, seeds):
        results = [trust.shows("scatter-lab", objects=table, draws=draws, seed=s) for s in seeds]
        ours = results[0].posterior.raw_inness.loc[sampler.ROWS[table][1], "dog"]
        return np.array([result.answers()[:, 1, 0] for result in results]), ours

    (short, _), (long, ours) = dog3(50, range(7)), dog3(500, range(3))
    assert np.median(short.max(axis=1) / short.min(axis=1)) > 2
    assert 2 < short.std() / long.std() < 5.5
    assert long.mean() == approx(ours, abs=0.012)
    trust.says("scatter", f"{BURN + DRAWS * THIN:,} steps")


def test_the_printed_bars_against_the_converged_ones(published):
    examples = sampler.OPENING_EXAMPLES["published"]
    raw = bcl.learn_concepts(
        published, examples, prior=bcl.PUBLISHED_PRIOR, tolerance=0.003
    ).raw_inness
    converged = [raw.loc["toy_dog3", "dog"], *raw.loc[["toy_person3", "toy_dog3"], "person"]]
    assert converged == approx([0.14, 0.10, 0.06], abs=0.009)
    assert [sampler.PRINTED["dog"][1], *sampler.PRINTED["person"][1:4:2]] == [0.233, 0.094, 0.079]


@pytest.mark.parametrize("here", [True, False])
def test_the_lab_says_which_vectors_it_has_and_downloads_none(
    published, monkeypatch, tmp_path, here
):
    if not here:
        monkeypatch.setenv("BCLWIDGETS_DATA", str(tmp_path))
    lab = bcl.SamplerLab()
    assert shown(lab, "dog_printed")["x"] == approx(sampler.PRINTED["dog"] * here)
    assert ("notebook’s own vectors" if here else "our toy world") in canvas(lab).sentence


def test_the_table_of_the_floor(table):
    sunk, floored, free = {
        "published": (0.6, [0.9, 0.8], [0.65, 0.06]),
        "toy": (0.25, [0.9, 0.3], [0.97, 0.01]),
    }[table]
    row = f"| about {sunk:.0%} | {floored[0]} to {floored[1]} | {free[0]} to {free[1]} |"
    trust.says("floor-answer", row)
    pair = [sampler.ROWS[table][6], sampler.ROWS[table][1]]
    posterior = trust.shows("floor-lab", objects=table).posterior
    assert posterior.on_floor["transfer"] == approx(sunk, abs=0.05)
    assert posterior.on_floor["dog"] < 0.05
    assert posterior.inness.loc[pair, "transfer"].tolist() == approx(floored, abs=0.06)
    posterior = trust.shows("floor-lab", objects=table, floor=0).posterior
    assert posterior.inness.loc[pair, "transfer"].tolist() == approx(free, abs=0.035)


def test_the_checks_pass_on_the_floor():
    posterior = trust.shows("checks-lab")
    assert posterior.verdict.startswith("The chains agree: ")
    trace = posterior.traces("transfer")["log likelihood"]
    assert len(trace) == 16 and np.isclose(trace, 2 * np.log(1 / 96), atol=0.01).mean() > 0.15
    trust.says("checks-answer", f"−{2 * np.log(96):.1f}")


@pytest.mark.parametrize("start", [(-2.0, -3.0), (3.5, 2.0), (0.0, -6.5), (-4.0, 1.0)])
def test_cold_it_ends_at_the_wolf_from_anywhere(start):
    result = bridge.shows("cold-lab", start_prototype=start[0], start_log_precision=start[1])
    kg = 10 ** result.run.prototype.iloc[-1, 0]
    assert kg == approx(40, rel=0.05) == 10 ** result.posterior.objects.loc["wolf", "log10_kg"]
    assert result.run.inness["horse"] < 0.1
    assert result.posterior.inness.loc["horse"].item() == approx(0.55, abs=0.02)


def test_the_gap_closes_at_heat_one_alone():
    at = functools.cache(lambda heat: bridge.shows("heat-lab", heat=heat))
    assert at(1).gap < 0.03 < min(at(heat).gap for heat in (0.3, 0.8, 1.2, 3))
    assert at(3).run.inness["mouse"] == approx(0.8, abs=0.07)
    assert at(0.3).run.inness["mouse"] < 0.1


def test_friction_changes_the_wait():
    assert bridge.shows("wait-lab", beta=0.1).gap < 0.03
    creeping = bridge.shows("wait-lab", beta=100)
    assert creeping.gap > 0.03 and creeping.run.error.max() > 0.03
    everything = bridge.shows("wait-lab", alone=False)
    assert everything.gap < 0.03 and everything.run.position[0].size == 24
