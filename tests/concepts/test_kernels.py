"""The compiled kernels against the NumPy statement, and as compiled in other processes."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logsumexp

import bclwidgets
from bclwidgets.concepts import DISTANCES, SAMPLINGS, Prior, learn_concepts
from bclwidgets.concepts import equations as plain
from bclwidgets.concepts.analyses.equations import standardize
from bclwidgets.concepts.model.problem import make_problem
from bclwidgets.concepts.sampler.chains import Chains
from bclwidgets.concepts.sampler.equations import acceptance
from bclwidgets.concepts.sampler.sweeps import LEAST_DISTANCE, LOG_LIKELIHOOD
from tests.concepts.cases import EXAMPLES, LINE, PLANE, warped
from tests.concepts.quadrature import exact_posterior

DISTANCE = {"city-block": plain.city_block, "squared": plain.squared_distance}
LIKELIHOOD = {"strong": plain.strong_log_likelihood, "weak": plain.weak_log_likelihood}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    n_objects=st.integers(2, 150),
    n_features=st.integers(1, 6),
    distance=st.sampled_from(DISTANCES),
    sampling=st.sampled_from(SAMPLINGS),
    floor=st.sampled_from([0, 1e-13, 0.1]),
    seed=st.integers(0, 999),
)
def test_kernels_match_the_statement(n_objects, n_features, distance, sampling, floor, seed):
    generator = np.random.default_rng(seed)
    raw_points = generator.normal(5, 3, (n_objects, n_features))
    examples = list(generator.integers(n_objects, size=3))
    prior = Prior(floor=floor, distance=distance, sampling=sampling)
    chains = Chains(
        make_problem(pd.DataFrame(raw_points), {"c": map(str, examples)}, prior).model, seed
    )
    list(chains.advance(3))  # so few that every sweep is both stored and tallied
    summary = chains.summary()
    points, expected = standardize(warped(raw_points)), []
    for state in np.concatenate(list(summary.draws.values()))[:, 0]:
        precision, prototype = state[:LEAST_DISTANCE].reshape(2, -1)
        least = DISTANCE[distance](points, prototype, precision).min()
        assert state[LEAST_DISTANCE] == pytest.approx(least, abs=1e-3)
        raw = floor + np.exp(-DISTANCE[distance](points, prototype, precision))
        assert state[LOG_LIKELIHOOD] == pytest.approx(LIKELIHOOD[sampling](raw, examples), abs=1e-3)
        whole = plain.log_likelihood(points, examples, prototype, precision, prior)
        assert whole == pytest.approx(LIKELIHOOD[sampling](raw, examples))
        expected.append([plain.relative_inness(raw), raw, plain.predictive(raw)])
    np.testing.assert_allclose(summary.by_object.mean[0], np.mean(expected, axis=0), atol=1e-4)


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("floor", [0, 1e-13])
def test_float32_holds_up_in_grams_under_a_prior_meant_for_other_units(distance, floor):
    points = np.random.default_rng(0).normal([4200, 44, 0], [800, 5, 1e-3], (60, 3))
    prior = Prior(None, 0.6, 12, 8, floor, standardize=False, distance=distance)
    draws = learn_concepts(pd.DataFrame(points), {"c": [0, 1, 2]}, prior=prior, tolerance=1).draws
    states = draws.prototype[:, ::10, 0], draws.precision[:, ::10, 0]
    log_g = -np.array([
        DISTANCE[distance](points, m, tau)
        for m, tau in zip(*(values.reshape(-1, 3) for values in states), strict=True)
    ])  # fmt: skip
    log_g = np.logaddexp(log_g, np.log(floor)) if floor else log_g
    expected = log_g[:, :3].sum(axis=1) - 3 * logsumexp(log_g, axis=1)
    np.testing.assert_allclose(draws.log_likelihood[:, ::10, 0].ravel(), expected, atol=5e-3)


def test_the_statement_against_scipy():
    prototype, precision = np.array([0.3, -2.0]), np.array([0.0, 1.7])
    expected = stats.norm(0, 2).logpdf(prototype).sum() + stats.gamma(0.6, scale=3).logpdf(1.7)
    result = plain.log_prior(prototype, precision, 0.2, Prior(None, 0.6, 3, 2))
    assert result == pytest.approx(expected + np.log(0.2 * 0.8))
    assert [acceptance(-1, x) for x in (5, -1 - np.log(4))] == pytest.approx([1, 0.25])


SCRIPT = f"""
import json, sys
import pandas as pd
from bclwidgets.concepts import Prior, learn_concepts
from bclwidgets.concepts.sampler import sweeps
posterior = learn_concepts(
    pd.DataFrame({LINE.to_dict()}), {{"c": {EXAMPLES}}}, prior=Prior(0.5, 1, 2), tolerance=0.002
)
kernel = sweeps.run_sweeps
code = kernel.inspect_llvm(kernel.signatures[0])
json.dump([list(posterior.inness["c"]), len(kernel.signatures), code], sys.stdout)
"""


def compile_afresh(folder, edit=("", ""), script=SCRIPT, **environment):
    """Run `script` on a copy of the package with no cache, after one edit to the moves."""
    ignore = shutil.ignore_patterns("__pycache__", "bundled")
    shutil.copytree(Path(bclwidgets.__file__).parent, folder / "bclwidgets", ignore=ignore)
    moves = folder / "bclwidgets/concepts/sampler/moves.py"
    source = moves.read_text("utf-8")
    assert edit[0] in source
    moves.write_text(source.replace(*edit), "utf-8")
    environment |= {"NUMBA_CACHE_DIR": str(folder / "cache"), "PYTHONPATH": str(folder)}
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    return compile_afresh(tmp_path_factory.mktemp("fresh"), NUMBA_NUM_THREADS="1")


def test_another_process_with_one_thread_and_no_cache_gives_the_same_bits(fresh):
    here = learn_concepts(LINE, {"c": EXAMPLES}, prior=Prior(0.5, 1, 2), tolerance=0.002)
    assert fresh[0] == list(here.inness["c"])
    assert fresh[1] == 1


def test_the_loops_over_objects_vectorise(fresh):
    for operation in (
        r"fptosi <\d+ x float>",  # the exponential
        r"llvm\.fabs\.v\d+f32",  # the distance
        r"fadd [a-z ]*<\d+ x float> (%\S+, )?%vec\.phi",  # the size of the concept
        r"llvm\.smin\.v\d+i32|icmp slt <\d+ x i32>",  # the nearest object
        r"store <\d+ x double>",  # the tallies
    ):
        assert re.search(operation, fresh[2]), operation


def test_a_walk_without_its_jacobian_fails_quadrature(fresh, tmp_path):
    broken, *_ = compile_afresh(tmp_path, ("slab.shape * step", "(slab.shape - 1) * step"))
    exact = exact_posterior(LINE, EXAMPLES, Prior(0.5, 1, 2))["inness"]
    assert np.abs(fresh[0] - exact).max() < 0.008 < np.abs(broken - exact).max()


# The moves of two features must be exact for any pair. Here two that are not alike are paired.
COMPARED = ["inness", "raw_inness", "relevance", "precision"]
SHIFTED = PLANE + np.array([1, -0.5])
PAIRED = f"""
import json, sys
import numpy as np, pandas as pd
from bclwidgets.concepts import Prior, learn_concepts
from bclwidgets.concepts.sampler import tuning
answers = []
for sign, spike in [(1, None), (-1, 0.0)]:
    tuning.rival_pairs = lambda *_: np.array([[0, 1, sign]] * 2)
    posterior = learn_concepts(
        pd.DataFrame({SHIFTED.to_dict()}), {{"c": {EXAMPLES}}},
        prior=Prior(spike, 2.5, 0.5, 1.2, standardize=False), tolerance=0.001, progress=False,
    )
    answers.append([list(getattr(posterior, name)["c"]) for name in {COMPARED}])
json.dump(answers, sys.stdout)
"""


@pytest.mark.parametrize(
    "edit",
    [
        ("", ""),
        ("sign * m), after - before", "sign * m), 0.0"),
        ("slab.shape * math.log(new_a", "(slab.shape - 1) * math.log(new_a"),
        ("slab.scale + step", "slab.scale"),
        ("rival.shape * math.log(total", "(rival.shape - 1) * math.log(total"),
    ],
    ids=["as written", "swap", "trade", "stiffen", "split"],
)
def test_moves_of_two_features_pass_quadrature_only_as_written(tmp_path, edit):
    gaps = []
    for spike, answer in zip([None, 0.0], compile_afresh(tmp_path, edit, PAIRED), strict=True):
        prior = Prior(spike, 2.5, 0.5, 1.2, standardize=False)
        exact = exact_posterior(SHIFTED, EXAMPLES, prior, (14, 96))
        gaps += [
            np.abs(exact[name] - ours).max() for name, ours in zip(COMPARED, answer, strict=True)
        ]
    assert (max(gaps) < 0.008) == (edit[0] == "")
