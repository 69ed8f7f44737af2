"""Whether the chains can be trusted: traces, R-hat and effective sample size."""

from typing import Any

import numpy as np
import pandas as pd

from ..model.problem import Problem
from ..sampler.draws import Draws

MAX_R_HAT = 1.05
MIN_EFFECTIVE_DRAWS = 200


def traces(problem: Problem, draws: Draws, concept: int) -> dict[str, np.ndarray]:
    precision = draws.precision[:, :, concept]
    named = {
        "log likelihood": draws.log_likelihood[:, :, concept],
        "features that matter": np.count_nonzero(precision, axis=-1).astype(float),
    }
    if problem.prior.spike_probability is None:
        named["spike probability"] = draws.spike_probability
    for j in np.flatnonzero(problem.units.used).tolist():
        named[f"precision of {problem.objects.columns[j]}"] = precision[:, :, j]
    return named


def judge(named: dict[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame(map(diagnose, named.values()), list(named), ["r_hat", "effective_draws"])


def diagnose(trace: np.ndarray) -> tuple[float, float]:
    """Rank-normalised split R-hat of chains × draws, and how many independent draws they are worth.

    R-hat is near 1 if the chains agree, and both are NaN if the draws cannot say. Each is the worse
    of two (Vehtari and others, 2021). That of the draws sees chains in different places, and that
    of their distances from the median sees chains with different spreads.
    """
    # Each half of a chain counts as a chain, so that a drift shows as a disagreement.
    half = trace.shape[1] // 2
    halves = np.concatenate([trace[:, :half], trace[:, -half:]]) if half >= 2 else np.zeros(1)
    r_hats, draws = zip(_of_ranks(halves), _of_ranks(abs(halves - np.median(halves))), strict=True)
    return float(np.fmax(*r_hats)), float(np.fmin(*draws))


def _of_ranks(halves: np.ndarray) -> tuple[float, float]:
    """Both figures for the ranks, turned into normal quantiles."""
    from scipy.special import ndtri  # scipy.stats, which has ranks, takes 0.6 s to import

    _, inverse, counts = np.unique(halves, return_inverse=True, return_counts=True)
    if len(counts) == 1:
        return np.nan, np.nan
    rank = np.cumsum(counts) - (counts - 1) / 2  # tied draws share their mean rank
    scores = ndtri((rank - 3 / 8) / (halves.size + 1 / 4))[inverse].reshape(halves.shape)
    # The variance within chains, and the estimate that also counts their disagreement.
    within = scores.var(axis=1, ddof=1).mean()
    overall = scores.var(axis=1).mean() + scores.mean(axis=1).var(ddof=1)
    r_hat = np.sqrt(overall / within) if within > 1e-20 else np.inf
    return r_hat, _effective_draws(scores, within, overall)


def _effective_draws(scores: np.ndarray, within: float, overall: float) -> float:
    """By Geyer's initial monotone sequence."""
    length = scores.shape[1]
    spectrum = np.fft.rfft(scores - scores.mean(axis=1, keepdims=True), 2 * length)
    covariance = np.fft.irfft(np.abs(spectrum) ** 2)[:, :length].mean(axis=0) / length
    correlation = np.append(1, 1 - (within - covariance[1:]) / overall)
    pairs = correlation[: length - length % 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.maximum(np.minimum.accumulate(pairs), 0).sum() - 1
    return scores.size / max(time, 1 / np.log10(scores.size))


def verdict(table: pd.DataFrame) -> str:
    table = table.dropna()
    if table.empty:
        return "There is nothing to judge: the draws are too few, or none of them differ."
    concept, quantity = table.index[int(table["r_hat"].argmax())]
    worst, fewest = table["r_hat"].max(), table["effective_draws"].min()
    if worst > MAX_R_HAT:
        return (
            f"The chains do not agree yet: R-hat is {worst:.2f} for the {quantity} in "
            f"{concept!r}, and should be below {MAX_R_HAT}. A smaller tolerance runs them longer."
        )
    if fewest < MIN_EFFECTIVE_DRAWS:
        return (
            f"The chains agree, but are worth as few as {fewest:,.0f} independent draws. "
            "A smaller tolerance runs them longer."
        )
    return (
        f"The chains agree: R-hat is at most {worst:.2f}, and every trace is worth at least "
        f"{fewest:,.0f} independent draws."
    )


def to_arviz(problem: Problem, draws: Draws) -> Any:
    try:
        import arviz
    except ImportError as error:
        raise ImportError("to_arviz needs ArviZ. Install it with: pip install arviz") from error
    used = problem.units.used
    posterior = {"precision": draws.precision[..., used], "prototype": draws.prototype[..., used]}
    dims = {name: ["concept", "feature"] for name in posterior} | {"examples": ["concept"]}
    coords = {"concept": list(problem.examples), "feature": list(problem.objects.columns[used])}
    if problem.prior.spike_probability is None:
        posterior["spike_probability"] = draws.spike_probability
    groups = {"posterior": posterior, "log_likelihood": {"examples": draws.log_likelihood}}
    from_dict: Any = arviz.from_dict
    if arviz.__version__.startswith("0."):
        return from_dict(**groups, coords=coords, dims=dims)
    return from_dict(groups, coords=coords, dims=dims)
