"""An increasing map that undoes one column's skew and draws its outliers in.

    y = asinh((x - centre) / width), or y = x        straight near the centre, logarithmic beyond
    then no gap in y stays much wider than all the narrower gaps together

Every choice is made on ranks and on ratios of differences, so none depends on the column's units.
"""

from typing import NamedTuple

import numpy as np

WORTHWHILE = 1.5  # how much further apart, in standard deviations, a warp must put neighbours
NORMAL_HALF = 1.349  # the span of the densest half of a normal column, in standard deviations
LUCK = 4.0  # among n values, chance alone makes a gap look wide by about LUCK / n
ROUNDING = 1e-13  # values that differ by less than this share of their size are ties
TRIAL_KNOTS = 25
KNOTS = 129
LARGEST = np.finfo(float).max


class Warp(NamedTuple):
    """The broken line through (`values`, `scores`). It goes straight on beyond both ends."""

    values: np.ndarray
    scores: np.ndarray

    def __call__(self, values: np.ndarray) -> np.ndarray:
        x, y = self
        with np.errstate(over="ignore"):  # some files write the largest float for "no data"
            below = np.minimum(values - x[0], 0) / (x[1] - x[0]) * (y[1] - y[0])
            above = np.maximum(values - x[-1], 0) / (x[-1] - x[-2]) * (y[-1] - y[-2])
            return np.clip(np.interp(values, x, y) + below + above, -LARGEST, LARGEST)

    @property
    def inverse(self) -> "Warp":
        return Warp(self.scores, self.values)


def fit_warp(column: np.ndarray, worthwhile: float = WORTHWHILE, knots: int = KNOTS) -> Warp | None:
    """The warp of a column that varies, or None if it needs none. NaN is an empty cell.

    It bends if that gains a factor of `worthwhile`, and the bend is drawn through `knots` values.
    """
    cells = np.sort(column[~np.isnan(column)])
    unit = max(-cells[0], cells[-1])
    shrunk, half = cells / unit, len(cells) // 2  # so that squares cannot overflow
    densest = np.min(shrunk[half:] - shrunk[: len(cells) - half])
    if worthwhile * densest >= NORMAL_HALF * shrunk.std():
        return None
    firsts = np.flatnonzero(np.append(True, np.diff(shrunk) > ROUNDING * np.abs(shrunk[1:])))
    if len(firsts) < 3:
        return None
    values, counts = shrunk[firsts], np.diff(firsts, append=len(cells))
    # A gap counts for the pairs that it keeps apart, so a heap of zeros counts once.
    weights = np.minimum(counts[1:], counts[:-1])
    trial = _knots(len(values), TRIAL_KNOTS)
    between = np.add.reduceat(weights, trial[:-1])
    gaps = np.diff(values), np.diff(_best_bend(values, trial, between))
    narrowed = [_narrowed(some, weights) for some in gaps]
    straight, curved = (
        _resolution(np.add.reduceat(some, trial[:-1]), between) for some in narrowed
    )
    bent = int(curved - straight > np.log(worthwhile) + LUCK / 2 / weights.sum())
    wide = np.flatnonzero(narrowed[bent] < gaps[bent])
    if not bent and not len(wide):
        return None
    kept = np.unique(np.r_[_knots(len(values), knots if bent else 2), wide, wide + 1])
    scores = np.append(0, np.cumsum(narrowed[bent] / narrowed[bent].sum()))[kept]
    rising = np.append(True, np.diff(scores) > 0)
    return Warp(cells[firsts[kept[rising]]], scores[rising])


def _knots(n_values: int, count: int) -> np.ndarray:
    """Ranks that are the same from either end, and closer in the tails, where values are sparse."""
    if n_values <= count:
        return np.arange(n_values)
    lower = (n_values - 1) * np.sin(np.linspace(0, np.pi / 2, count)[: (count + 1) // 2]) ** 2
    lower = lower.round().astype(int)
    return np.union1d(lower, n_values - 1 - lower)


def _narrowed(gaps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`gaps`, with those that dwarf most of the column cut down to size."""
    order = np.argsort(gaps)
    weight = np.cumsum(weights[order])[:-1]
    allowed = np.cumsum(gaps[order])[:-1] * (1 + LUCK / weight)
    # The margin keeps rounding from deciding a tie, as among whole numbers.
    dwarfed = (gaps[order[1:]] > 1.000001 * allowed) & (2 * weight > weights.sum())
    return np.minimum(gaps, allowed[dwarfed & (allowed > 0)].min(initial=np.inf))


def _best_bend(values: np.ndarray, knots: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The distinct `values` under the asinh that best tells those at `knots` apart."""
    # Each trial is straight between two knots. That stretch must outweigh the lesser tail, or it
    # would tear open a tight cluster in the middle.
    points, below = values[knots], np.append(0, np.cumsum(weights))
    low, high = np.triu_indices(len(knots), 1)
    whole = below[high] - below[low] >= np.minimum(below[low], below[-1] - below[high])
    low, high = points[low[whole], None], points[high[whole], None]
    centres, widths = (low + high) / 2, np.maximum((high - low) / 2, 1e-300)
    scores = _resolution(np.diff(np.arcsinh((points - centres) / widths)), weights)
    # A symmetric column has two best bends, and neither may be preferred.
    best = scores > scores.max() - 1e-6
    return np.arcsinh((values - centres[best]) / widths[best]).mean(axis=0)


def _resolution(gaps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean log gap between neighbours, in standard deviations, along the last axis.

    Up to a constant it is the log likelihood of a normal column, by which Box and Cox choose.
    """
    gaps = np.maximum(gaps / gaps.sum(axis=-1, keepdims=True), 1e-300)
    shares, middles = weights / weights.sum(), np.cumsum(gaps, axis=-1) - gaps / 2
    deviations = middles - (middles @ shares)[..., None]
    return np.log(gaps) @ shares - np.log((deviations**2 + gaps**2 / 12) @ shares) / 2
