"""All that the integrator knows of a potential: `forces`, and what they may leave `unseen`."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload

from bclwidgets.jit import ENTRY, kernel

from ..lanes import WIDTH, Lanes, load, store

Field = Any  # a named tuple of arrays, of a class given to `implements`
_NOT_WANTED = np.empty(0)


def forces(field: Field, time: Lanes, position: np.ndarray, gradient: np.ndarray) -> Any:
    """(V, ∂V/∂t) at eight moments. ∂V/∂w goes into `gradient`, weights × 8 as `position` is."""
    raise TypeError("Only a kernel can call this.")


def unseen(field: Field, mass: np.ndarray) -> tuple[float, float]:
    """After `forces` at the stages of a step: bounds on what may lie unseen between them.

    They are √Σ(force²/μ) and V, each as a mean over the step.
    """
    raise TypeError("Only a kernel can call this.")


def implements(generic: Callable[..., Any], kind: type) -> Callable[[Any], Any]:
    """Make the decorated kernel the `forces` or `unseen` of every field of the class `kind`."""

    def register(function: Any) -> Any:
        @functools.wraps(function.py_func)  # numba wants the kernel's own signature
        def choose(field: Field, *_: Any) -> Any:
            return function.py_func if field.instance_class is kind else None

        options: Any = {**ENTRY, "error_model": "numpy"}
        overload(generic, jit_options=options)(choose)
        return function

    return register


@kernel(**ENTRY)
def _in_batches(
    field: Field,
    times: np.ndarray,
    points: np.ndarray,
    values: np.ndarray,
    gradients: np.ndarray,
    hidden: np.ndarray,
) -> None:
    """V and ∂V/∂w for batches of eight points: `points` is batches × weights × 8."""
    for batch in range(len(points)):
        value, _ = forces(field, load(times, batch), points[batch], gradients[batch])
        store(values, batch, value)
        if len(hidden):
            hidden[batch] = unseen(field, hidden[:0])[1]


def evaluate(
    field: Field, points: np.ndarray, times: Any, hidden: np.ndarray = _NOT_WANTED
) -> tuple[np.ndarray, np.ndarray]:
    """V and ∂V/∂w at each row of `points`.

    If each eight rows are the stages of a step, `hidden` can take the V that is `unseen` in it.
    """
    count, size = points.shape
    batches = -(-count // WIDTH)
    padded = np.zeros((batches * WIDTH, size + 1))
    padded[:count, 0], padded[:count, 1:] = times, points
    lanes = padded.reshape(batches, WIDTH, size + 1).transpose(0, 2, 1)
    values, gradients = np.empty((batches, WIDTH)), np.empty((batches, size, WIDTH))
    _in_batches(field, lanes[:, 0].copy(), lanes[:, 1:].copy(), values, gradients, hidden)
    return values.ravel()[:count], gradients.transpose(0, 2, 1).reshape(len(padded), size)[:count]
