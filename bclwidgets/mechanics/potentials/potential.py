"""`Potential`: the landscape V(w, t) on which weights move."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.arguments import whole_number

from ..checks import finite_array
from ..formulas.formula import TIME, FormulaField, FormulaReader
from ..formulas.graph import Graph
from ..formulas.syntax import ParseError
from ..solver.field import Field, evaluate
from .network import weight_names
from .regression import RegressionField

MAX_NETWORK_SIZE = 2_000_000  # examples × weights
MAX_HESSIAN_WEIGHTS = 4_000


@dataclass(frozen=True, eq=False, repr=False)
class Potential:
    """A potential energy and its exact gradient. Make one with `from_formula` or `from_network`."""

    formula: str
    weights: tuple[str, ...]
    field: Field
    depends_on_time: bool = False

    @classmethod
    def from_formula(cls, text: str) -> "Potential":
        """Read a formula such as `"x^2 + 5*y^2"`.

        `t` is the time. Every other name is a weight, and they are in alphabetical order.
        """
        graph = Graph()
        reader = FormulaReader(text, graph)
        value = reader.to_end()
        weights = sorted(reader.names.keys() - {TIME}, key=_alphabetical)
        if not weights:
            raise ParseError("The formula has no weight to move. Use a name such as x, as in x^2.")
        inputs = [graph.input(name) for name in [*weights, TIME]]
        tape = graph.record(inputs, [*graph.gradient(value, inputs), value])
        return cls(text, tuple(weights), FormulaField(tape), TIME in reader.names)

    @classmethod
    def from_network(cls, inputs: ArrayLike, targets: ArrayLike, *, hidden: int = 8) -> "Potential":
        """Half the mean squared error of a network of `hidden` tanh units and a linear output."""
        inputs, targets = finite_array("inputs", inputs), finite_array("targets", targets)
        if inputs.ndim != 2 or targets.shape != inputs.shape[:1] or not inputs.size:
            raise ValueError(
                "inputs must be examples × features, with one target for each example, "
                f"but their shapes are {inputs.shape} and {targets.shape}."
            )
        count, arity = inputs.shape
        hidden = whole_number("hidden", hidden, at_least=1, at_most=10_000)
        if count * hidden * (arity + 2) > MAX_NETWORK_SIZE:
            raise ValueError(
                f"Examples × weights must be at most {MAX_NETWORK_SIZE:,}. "
                "Use fewer examples or fewer hidden units."
            )
        return cls(
            f"½ mean squared error of a {arity}-{hidden}-1 network on {count} examples",
            tuple(weight_names(arity, hidden)),
            RegressionField.of(inputs.T.copy(), targets, hidden),
        )

    def __call__(self, points: ArrayLike, time: ArrayLike = 0.0) -> np.ndarray:
        """V at `points`, whose last axis runs over the weights. NaN where V is undefined."""
        return self.value_and_gradient(points, time)[0]

    def gradient(self, points: ArrayLike, time: ArrayLike = 0.0) -> np.ndarray:
        """∂V/∂w at `points`, in their shape."""
        return self.value_and_gradient(points, time)[1]

    def hessian(
        self, points: ArrayLike, time: ArrayLike = 0.0, *, nudge: float = 1e-5
    ) -> np.ndarray:
        """∂²V/∂w² at `points`, by central differences of the exact gradient."""
        if len(self.weights) > MAX_HESSIAN_WEIGHTS:
            raise ValueError(
                f"Curvature, and so `minimum` and `regime`, can be found for at most "
                f"{MAX_HESSIAN_WEIGHTS:,} weights, not {len(self.weights):,}. Use fewer."
            )
        points = self._points(points)[..., None, :]
        nudges = nudge * np.maximum(abs(points), 1) * np.eye(len(self.weights))
        ahead, behind = self.gradient(
            [points + nudges, points - nudges], np.asarray(time)[..., None]
        )
        slopes = (ahead - behind) / (2 * nudges.sum(-1, keepdims=True))
        return (slopes + slopes.swapaxes(-1, -2)) / 2

    @functools.cached_property
    def cost(self) -> int:
        """The work of finding the forces once."""
        return self.field.cost()

    def _points(self, points: ArrayLike) -> np.ndarray:
        points = np.atleast_1d(finite_array("points", points))
        if points.shape[-1] != len(self.weights):
            raise ValueError(
                f"The last axis of points must run over the {len(self.weights)} weights, "
                f"but their shape is {points.shape}."
            )
        return points

    def value_and_gradient(
        self, points: ArrayLike, time: ArrayLike = 0.0
    ) -> tuple[np.ndarray, np.ndarray]:
        points = self._points(points)
        times = np.broadcast_to(finite_array("time", time), points.shape[:-1]).ravel()
        flat = points.reshape(-1, len(self.weights))
        values, gradients = evaluate(self.field.private(), flat, times)
        return values.reshape(points.shape[:-1])[()], gradients.reshape(points.shape)

    def __repr__(self) -> str:
        return f"Potential({self.formula!r})"


def checked_potential(potential: object) -> Potential:
    if not isinstance(potential, Potential):
        raise ValueError('potential must be a Potential, such as Potential.from_formula("x^2").')
    return potential


def _alphabetical(name: str) -> tuple[Sequence[str], str]:
    """A key that puts w2 before w10, and a before B."""
    return [
        part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())
    ], name
