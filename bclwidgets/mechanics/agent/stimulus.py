"""What the agent is shown between labels, and the scale on which its networks see it."""

import math
import numbers
import reprlib
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.arguments import number, one_of

from ..checks import finite_array
from ..formulas import tape
from ..formulas.formula import TIME, FormulaField, FormulaReader
from ..formulas.graph import Graph, Node
from ..solver.field import evaluate
from .labels import Labels
from .rules import Atom
from .tour import draw_stops, follow_tour

REACH = 2.0  # a network sees the range of each argument as [-2, 2], whatever its units

Paths = Mapping[str, str | float]  # variable: a formula of t, or a place to stay


class Stimulus:
    """Call it with times, to get the value of each variable of the rules.

    A variable follows its formula in `paths`, or else a tour with a stop every `leg` of time.
    """

    def __init__(
        self,
        atoms: Sequence[Atom],
        labels: Mapping[str, Labels],
        paths: Paths | None,
        *,
        leg: float,
        seed: int,
    ) -> None:
        self._atoms, self._graph = atoms, Graph()
        self._time = self._graph.input(TIME)
        self._ranges, spans = _ranges(atoms, labels)
        paths = {} if paths is None else paths
        if not isinstance(paths, Mapping):
            raise ValueError(
                f'stimulus must be like {{"x": "2*sin(t)"}}, not {reprlib.repr(paths)}.'
            )
        # With no rules nothing is shown, so one stimulus serves a life with them and one without.
        for variable in paths if spans else ():
            one_of("variable", variable, spans)
        self._paths = {name: self._read(name, paths[name]) for name in spans if name in paths}
        stops = draw_stops(atoms, labels, spans, seed)
        self._stops = {name: stops[name] for name in spans if name not in paths}
        self.leg = leg if self._stops else math.inf

    def __call__(self, times: ArrayLike) -> dict[str, np.ndarray]:
        times = finite_array("times", times)
        nowhere = np.empty((times.size, 0))
        values = {}
        for name, path in self._paths.items():
            field = FormulaField(self._graph.record([self._time], [path, path]))
            values[name] = evaluate(field, nowhere, times.ravel())[0].reshape(times.shape)
        for name, stops in self._stops.items():
            places, speeds = np.empty((2, 1, times.size))
            follow_tour(stops[None], self.leg, times.ravel(), places, speeds)
            values[name] = places.reshape(times.shape)
        return dict(sorted(values.items()))

    def seen(self, task: str, inputs: np.ndarray) -> np.ndarray:
        """`inputs` on the scale of the task's network."""
        centre, gain = self._scale(task)
        return (inputs - centre) * gain

    def record(self) -> tape.Tape:
        """A tape from the time to each argument of each atom as seen, and its rate of change.

        Both are 0 for an argument that is on the tour.
        """
        graph, outputs = self._graph, []
        rates = {name: graph.gradient(path, [self._time])[0] for name, path in self._paths.items()}
        for name, centre, gain in self._arguments():
            if name in self._paths:
                centred = graph.add(self._paths[name], graph.constant(-centre))
                outputs += [graph.scale(gain, centred), graph.scale(gain, rates[name])]
            else:
                outputs += [graph.zero, graph.zero]
        return graph.record([self._time], outputs)

    def tour(self) -> np.ndarray:
        """Each argument of each atom as seen at each stop, or 0 if it follows a formula."""
        arguments = list(self._arguments())
        seen = np.zeros((len(arguments), max(map(len, self._stops.values()), default=1)))
        for row, (name, centre, gain) in zip(seen, arguments, strict=True):
            if name in self._stops:
                row[:] = (self._stops[name] - centre) * gain
        return seen

    def _arguments(self) -> Iterator[tuple[str, float, float]]:
        """The variable in each argument of each atom, and the scale on which it is seen there."""
        for task, variables in self._atoms:
            yield from zip(variables, *(part.tolist() for part in self._scale(task)), strict=True)

    def _scale(self, task: str) -> tuple[np.ndarray, np.ndarray]:
        """The centre and the gain of each argument."""
        low, high = self._ranges[task].T
        return (low + high) / 2, 2 * REACH / (high - low)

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
    spans = {name: span(ends) for name, ends in met.items()}
    for name, argument in fills:
        known[argument].extend(spans[name])
    ranges = {
        task: np.array([span(known[task, k]) for k in range(labels[task].inputs.shape[1])])
        for task in labels
    }
    return ranges, spans
