"""What the agent is shown between labels, and the scale on which its networks see it."""

import math
import numbers
import reprlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.arguments import number, one_of
from bclwidgets.mechanics import tape
from bclwidgets.mechanics.checks import finite_array
from bclwidgets.mechanics.field import evaluate
from bclwidgets.mechanics.formula import TIME, FormulaField, FormulaReader
from bclwidgets.mechanics.graph import Graph, Node
from bclwidgets.mechanics.labels import Labels
from bclwidgets.mechanics.rules import Atom

REACH = 2.0  # a network sees the range of each argument as [-2, 2], whatever its units
SWEEP = 0.6  # the default stimulus turns at between 1 and 2 times this angular speed

Paths = Mapping[str, str | float]  # variable: a formula of t, or a place to stay


class Stimulus:
    """Call it with times, to get the value of each variable of the rules."""

    def __init__(
        self, atoms: Sequence[Atom], labels: Mapping[str, Labels], paths: Paths | None
    ) -> None:
        self._atoms, self._graph = atoms, Graph()
        self._time = self._graph.input(TIME)
        self._ranges, sweeps = _ranges(atoms, labels)
        paths = {} if paths is None else paths
        if not isinstance(paths, Mapping):
            raise ValueError(
                f'stimulus must be like {{"x": "2*sin(t)"}}, not {reprlib.repr(paths)}.'
            )
        # With no rules nothing is shown, so one stimulus serves a life with them and one without.
        for variable in paths if sweeps else ():
            one_of("variable", variable, sweeps)
        self._paths = {
            name: self._read(name, paths[name])
            if name in paths
            else self._sweep(k, len(sweeps), *span)
            for k, (name, span) in enumerate(sorted(sweeps.items()))
        }

    def __call__(self, times: ArrayLike) -> dict[str, np.ndarray]:
        times = finite_array("times", times)
        nowhere = np.empty((times.size, 0))
        values = {}
        for name, path in self._paths.items():
            field = FormulaField(self._graph.record([self._time], [path, path]))
            values[name] = evaluate(field, nowhere, times.ravel())[0].reshape(times.shape)
        return values

    def seen(self, task: str, inputs: np.ndarray) -> np.ndarray:
        """`inputs` on the scale of the task's network."""
        low, high = self._ranges[task].T
        return (inputs - (low + high) / 2) * (2 * REACH / (high - low))

    def record(self) -> tape.Tape:
        """A tape from the time to each argument of each atom as seen, and its rate of change."""
        graph, outputs = self._graph, []
        rates = {name: graph.gradient(path, [self._time])[0] for name, path in self._paths.items()}
        for task, variables in self._atoms:
            for name, (low, high) in zip(variables, self._ranges[task].tolist(), strict=True):
                centred = graph.add(self._paths[name], graph.constant(-(low + high) / 2))
                gain = 2 * REACH / (high - low)
                outputs += [graph.scale(gain, centred), graph.scale(gain, rates[name])]
        return graph.record([self._time], outputs)

    def _read(self, variable: str, path: str | float) -> Node:
        if isinstance(path, numbers.Real):
            return self._graph.constant(number(f"The stimulus {variable}", path))
        if not isinstance(path, str):
            raise ValueError(
                f'The stimulus {variable} must be a number or a formula of t, such as "2*sin(t)".'
            )
        reader = FormulaReader(path, self._graph)
        node = reader.to_end()
        for name, token in reader.names.items():
            if name != TIME:
                reader.fail(token, "A stimulus may depend only on the time, t.")
        return node

    def _sweep(self, k: int, count: int, low: float, high: float) -> Node:
        """No two speeds are in a whole ratio, so the variables meet in every combination."""
        graph = self._graph
        angle = graph.scale(SWEEP * 2 ** (k / count), self._time)
        sine = graph.call(tape.SIN, graph.add(angle, graph.constant(float(k))))
        # A sine lingers at its ends. This mix is close to a triangle wave, which covers evenly.
        cube = graph.power(sine, graph.constant(3.0))
        swing = graph.add(graph.scale(0.6, sine), graph.scale(0.4, cube))
        return graph.add(graph.constant((low + high) / 2), graph.scale((high - low) / 2, swing))


def _ranges(
    atoms: Sequence[Atom], labels: Mapping[str, Labels]
) -> tuple[dict[str, np.ndarray], dict[str, tuple[float, float]]]:
    """The range of each argument of each task (arity × 2), and of each variable.

    A variable covers the labels of every argument that it fills, and an argument covers its own
    labels and its variables. What no label reaches takes the range of all labels.
    """
    known = {
        (task, k): [column.min(), column.max()] if len(column) else []
        for task in labels
        for k, column in enumerate(labels[task].inputs.T)
    }
    everything = [end for ends in known.values() for end in ends] or [0.0]
    fills = [(name, (task, k)) for task, names in atoms for k, name in enumerate(names)]

    def span(ends: list[float]) -> tuple[float, float]:
        low, high = float(min(ends or everything)), float(max(ends or everything))
        margin = max(REACH, 1e-6 * abs(low)) if math.isclose(low, high, abs_tol=1e-100) else 0
        return low - margin, high + margin

    met: dict[str, list[float]] = {}
    for name, argument in fills:
        met.setdefault(name, []).extend(known[argument])
    sweeps = {name: span(ends) for name, ends in met.items()}
    for name, argument in fills:
        known[argument].extend(sweeps[name])
    ranges = {
        task: np.array([span(known[task, k]) for k in range(labels[task].inputs.shape[1])])
        for task in labels
    }
    return ranges, sweeps
