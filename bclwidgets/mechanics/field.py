"""All that the integrator knows of a potential: `forces`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload

from bclwidgets.jit import kernel
from bclwidgets.mechanics.lanes import ENTRY, WIDTH, Lanes, load, store

Field = Any  # a named tuple of arrays, of a class given to `forces_of`


def forces(field: Field, time: Lanes, position: np.ndarray, gradient: np.ndarray) -> Any:
    """(V, ∂V/∂t) at eight moments. ∂V/∂w goes into `gradient`, weights × 8 as `position` is."""
    raise TypeError("Only a kernel can call this.")


def forces_of(kind: type) -> Callable[[Any], Any]:
    """Make the decorated kernel the `forces` of every field of the class `kind`."""

    def register(function: Any) -> Any:
        def choose(field: Field, time: Lanes, position: np.ndarray, gradient: np.ndarray) -> Any:
            return function.py_func if field.instance_class is kind else None

        options: Any = {**ENTRY, "error_model": "numpy"}
        overload(forces, jit_options=options)(choose)
        return function

    return register


@kernel(**ENTRY)
def survey(
    field: Field, times: np.ndarray, points: np.ndarray, values: np.ndarray, gradients: np.ndarray
) -> None:
    """V and ∂V/∂w for batches of eight points: `points` is batches × weights × 8."""
    for batch in range(len(points)):
        value, _ = forces(field, load(times, batch), points[batch], gradients[batch])
        store(values, batch, value)


def evaluate(field: Field, points: np.ndarray, times: Any) -> tuple[np.ndarray, np.ndarray]:
    """V and ∂V/∂w at each row of `points`."""
    count, size = points.shape
    batches = -(-count // WIDTH)
    padded = np.zeros((batches * WIDTH, size + 1))
    padded[:count, 0], padded[:count, 1:] = times, points
    lanes = padded.reshape(batches, WIDTH, size + 1).transpose(0, 2, 1)
    values, gradients = np.empty((batches, WIDTH)), np.empty((batches, size, WIDTH))
    survey(field, lanes[:, 0].copy(), lanes[:, 1:].copy(), values, gradients)
    return values.ravel()[:count], gradients.transpose(0, 2, 1).reshape(len(padded), size)[:count]
