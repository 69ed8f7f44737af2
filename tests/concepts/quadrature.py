"""The posterior of one concept on one or two features, by summing over a grid.

It shares no code with the sampler. The calibration benchmark uses it too.
"""

import numpy as np
from scipy import stats
from scipy.special import logsumexp


def _states(column, prior, n_precisions, n_prototypes):
    """The spike, then a grid over the slab: each state's weight, precision and log factors."""
    nodes, weights = np.polynomial.legendre.leggauss(n_precisions)
    taus = stats.gamma(prior.precision_shape, scale=prior.precision_scale).ppf((nodes + 1) / 2)
    # Cells are narrow over the data, where the likelihood has its kinks, and widen outside.
    reach = 5 * prior.prototype_sd
    low, high = np.nanmin(column), np.nanmax(column)
    outside = np.linspace(0, 1, n_prototypes // 4 + 1)[1:] ** 2 * (reach + max(-low, high))
    edges = np.r_[low - outside[::-1], np.linspace(low, high, n_prototypes // 2), high + outside]
    mass = np.diff(stats.norm(0, prior.prototype_sd).cdf(edges))
    tau, m = (a.ravel() for a in np.meshgrid(taus, (edges[1:] + edges[:-1]) / 2, indexing="ij"))
    power = 2 if prior.distance == "squared" else 1
    logs = -tau[:, None] * np.abs(column - m[:, None]) ** power
    known = ~np.isnan(column)
    logs[:, ~known] = logsumexp(logs[:, known], axis=1, keepdims=True) - np.log(known.sum())
    weight = np.r_[1, np.outer(weights / 2, mass).ravel()]
    return weight, np.r_[0, tau], np.vstack([np.zeros(len(column)), logs])


def exact_posterior(objects, examples, prior, grid=None):
    """Posterior means by name, given the rows of one concept's examples."""
    points = objects.to_numpy()
    n_features = points.shape[1]
    prior = prior.resolved(n_features)
    if prior.standardize:
        points = (points - np.nanmean(points, axis=0)) / np.nanstd(points, axis=0)
    grid = grid or ((60, 800) if n_features == 1 else (10, 56))
    axes = [_states(column, prior, *grid) for column in points.T]
    index = np.indices([len(axis[0]) for axis in axes]).reshape(n_features, -1)
    weight = np.prod([axis[0][i] for axis, i in zip(axes, index, strict=True)], axis=0)
    taus = np.array([axis[1][i] for axis, i in zip(axes, index, strict=True)])
    log_g = sum(axis[2].T[:, i] for axis, i in zip(axes, index, strict=True))
    if prior.floor:
        log_g = np.logaddexp(log_g, np.log(prior.floor))

    ignored, p = (taus == 0).sum(axis=0), prior.spike_probability
    if p is None:
        counts = np.arange(n_features + 1)
        pattern = stats.betabinom(n_features, 2, 2).pmf(counts) / stats.binom(n_features, 0.5).pmf(
            counts
        )
        weight *= pattern[ignored]
    else:
        weight *= p**ignored * (1 - p) ** (n_features - ignored)
    inness = np.exp(log_g - log_g.max(axis=0))
    predictive = inness / inness.sum(axis=0)
    weight *= (predictive if prior.sampling == "strong" else np.exp(log_g))[examples].prod(axis=0)
    weight /= weight.sum()
    return {
        "inness": inness @ weight,
        "raw_inness": np.exp(log_g) @ weight,
        "predictive": predictive @ weight,
        "relevance": (taus > 0) @ weight,
        "precision": taus @ weight,
        "spike_probability": (2 + ignored @ weight) / (4 + n_features) if p is None else p,
    }
