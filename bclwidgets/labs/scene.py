"""The changing part of the plots, and the shaping of arrays for them.

A scene maps a source's name to its columns (a dict, or a `Film`), and a plot's name to its `Axes`.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import contourpy
import numpy as np
from numpy.typing import ArrayLike, NDArray

Scene = dict[str, Any]

FINE = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)  # steps for `round_up`, where a value seldom moves
FRAMES = 501  # as many as the player has stops


@dataclass(frozen=True)
class Axes:
    """A plot's ranges, and those of its words that depend on the result."""

    x: tuple[float, float]
    y: tuple[float, float]
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    keys: Sequence[tuple[str, str, str]] | None = None


class Film(dict[str, Any]):
    """Columns whose first axis is time. The browser's player shows one frame of them.

    The scene's entry "clock", `Film(time=...)`, gives the time of each frame.
    """


def encode(value: Any) -> Any:
    """`value` as JSON, with arrays as bytes, which travel in binary and compare cheaply."""
    if isinstance(value, Axes):
        return encode({name: item for name, item in vars(value).items() if item is not None})
    if isinstance(value, Film):
        return {"film": encode(dict(value))}
    if isinstance(value, dict):
        return {name: encode(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    if isinstance(value, np.ndarray):
        array = value if value.dtype == np.uint8 else _compact(value)
        return {"dtype": array.dtype.name, "shape": array.shape, "bytes": array.tobytes()}
    return value.item() if isinstance(value, np.generic) else value


def _compact(values: np.ndarray) -> np.ndarray:
    """Single precision, unless that could be seen, as with years or other large offsets."""
    largest = np.fmax.reduce(np.abs(values), axis=None, initial=0)
    return values.astype(np.float32 if 1e-20 < largest < 1e3 else np.float64)


def thin(series: ArrayLike, buckets: int = 150) -> NDArray[np.intp]:
    """The rows of `series` to draw: both ends, and each column's extremes in every bucket."""
    values = np.asarray(series).reshape(len(np.asarray(series)), -1)
    count = len(values)
    if count <= 2 * buckets:
        return np.arange(count)
    size = -(-count // buckets)
    starts = np.arange(0, count, size)
    padded = values[np.minimum(np.arange(len(starts) * size), count - 1)]
    blocks = padded.reshape(len(starts), size, -1)
    extremes = np.stack([blocks.argmin(axis=1), blocks.argmax(axis=1)]) + starts[:, None]
    return np.unique(np.r_[0, np.minimum(extremes.ravel(), count - 1), count - 1])


def spread(rows: np.ndarray, count: int) -> np.ndarray:
    """At most `count` of `rows`, at even steps from the first to the last."""
    return rows[np.linspace(0, len(rows) - 1, min(count, len(rows))).round().astype(int)]


def contours(x: ArrayLike, y: ArrayLike, z: ArrayLike, levels: Iterable[float]) -> Scene:
    """Columns for one `Line` that draws every level of `z[row of y, column of x]`."""
    tracer = contourpy.contour_generator(x, y, np.ma.masked_invalid(z), line_type="Separate")
    gap = np.full((1, 2), np.nan)
    pieces: list[Any] = [gap]
    for level in levels:
        for line in tracer.lines(level):
            pieces += [line, gap]
    points = np.concatenate(pieces)
    return {"x": points[:, 0], "y": points[:, 1]}


def padded(values: ArrayLike, margin: float = 0.06) -> tuple[float, float]:
    """A range that holds the finite `values` with room to spare."""
    finite = np.asarray(values, dtype=float)
    finite = finite[np.isfinite(finite)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    room = margin * (high - low) or max(0.5, margin * abs(high))
    return low - room, high + room


def round_up(value: float, steps: Sequence[float] = (1, 2, 5, 10)) -> float:
    """The next of 1, 2, 5, 10, …: an axis that ends there holds still as `value` moves."""
    if not 0 < value < math.inf:
        return 1.0
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in steps if step * decade >= value * (1 - 1e-9))
