"""What the agent is shown between labels, and the scale on which its networks see it."""

import functools
import math
import numbers
import reprlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.arguments import number, one_of
from bclwidgets.scaling import Warp, fit_warp

from ..checks import finite_array
from ..formulas import tape
from ..formulas.formula import TIME, FormulaField, FormulaReader
from ..formulas.graph import Graph, Node
from ..solver.field import evaluate
from .labels import Labels
from .rules import Atom
from .tour import draw_stops, follow_tour

REACH = 2.0  # a network sees the range of each argument as [-2, 2], whatever its units
WORTHWHILE = 1.1  # a long tail stretches a range more than a standard deviation: mild skew counts
BULK = 3.0  # standard deviations: a warp leaves an outlier half the range, so the range ends here
KNOTS = 17  # of a warp: few, since the integrator slows wherever a typed stimulus crosses one
CORNER = 1e-6  # the share of each piece of a warp over which a typed stimulus rounds its ends
STRAIGHT = Warp(np.arange(2.0), np.arange(2.0))

Paths = Mapping[str, str | float]  # variable: a formula of t, or a place to stay
Argument = tuple[str, int]  # a task, and a position among its arguments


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
        self._graph = Graph()
        self._time = self._graph.input(TIME)
        self._fills = [(name, (task, k)) for task, names in atoms for k, name in enumerate(names)]
        columns = {(task, k): x for task in labels for k, x in enumerate(labels[task].inputs.T)}
        self._warps = _warps(self._fills, columns)
        ranges, spans = _ranges(self._fills, columns)
        for argument in columns:
            if (warp := self._warps[argument]) is not STRAIGHT:
                ranges[argument] = np.clip(warp.scores[[0, -1]], -BULK, BULK)
        self._scales = {at: ((a + b) / 2, 2 * REACH / (b - a)) for at, (a, b) in ranges.items()}
        paths = {} if paths is None else paths
        if not isinstance(paths, Mapping):
            raise ValueError(
                f'stimulus must be like {{"x": "2*sin(t)"}}, not {reprlib.repr(paths)}.'
            )
        # With no rules nothing is shown, so one stimulus serves a life with them and one without.
        for variable in paths if spans else ():
            one_of("variable", variable, spans)
        self._paths = {name: self._read(name, paths[name]) for name in spans if name in paths}
        stops = draw_stops(atoms, labels, spans, self._warps, seed)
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
            values[name] = self._warps[name].inverse(places.reshape(times.shape))
        return dict(sorted(values.items()))

    def seen(self, task: str, inputs: np.ndarray) -> np.ndarray:
        """`inputs` on the scale of the task's network."""
        warped = (self._warps[task, k](column) for k, column in enumerate(inputs.T))
        return np.column_stack([self._scaled((task, k), x) for k, x in enumerate(warped)])

    def record(self) -> tape.Tape:
        """A tape from the time to each argument of each atom as seen, and its rate of change.

        Both are 0 for an argument that is on the tour.
        """
        graph, outputs = self._graph, []
        paths = {name: self._warped(path, self._warps[name]) for name, path in self._paths.items()}
        rates = {name: graph.gradient(path, [self._time])[0] for name, path in paths.items()}
        for name, argument in self._fills:
            if name in paths:
                centre, gain = map(float, self._scales[argument])
                centred = graph.add(paths[name], graph.constant(-centre))
                outputs += [graph.scale(gain, centred), graph.scale(gain, rates[name])]
            else:
                outputs += [graph.zero, graph.zero]
        return graph.record([self._time], outputs)

    def tour(self) -> np.ndarray:
        """Each argument of each atom as seen at each stop, or 0 if it follows a formula."""
        seen = np.zeros((len(self._fills), max(map(len, self._stops.values()), default=1)))
        for row, (name, argument) in zip(seen, self._fills, strict=True):
            if name in self._stops:
                row[:] = self._scaled(argument, self._stops[name])
        return seen

    def _scaled(self, argument: Argument, warped: np.ndarray) -> np.ndarray:
        centre, gain = self._scales[argument]
        return (warped - centre) * gain

    def _warped(self, path: Node, warp: Warp) -> Node:
        """The broken line as a formula: the sum of a ramp for each piece."""
        graph, (x, y) = self._graph, np.array(warp).tolist()
        total = graph.constant(y[0])
        for k in range(len(x) - 1):
            share = graph.scale(1 / (x[k + 1] - x[k]), graph.subtract(path, graph.constant(x[k])))
            share = graph.maximum(share, graph.zero, CORNER) if k > 0 else share
            share = graph.minimum(share, graph.one, CORNER) if k < len(x) - 2 else share
            total = graph.add(total, graph.scale(y[k + 1] - y[k], share))
        return total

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


def _warps(
    fills: Sequence[tuple[str, Argument]], columns: Mapping[Argument, np.ndarray]
) -> dict[Argument | str, Warp]:
    """The warp of each argument and variable. Those that rules link share one, and move as one."""
    linked = {argument: frozenset([argument]) for argument in columns}
    filled = dict(fills)  # one argument that each variable fills
    for name, argument in fills:
        group = linked[argument] | linked[filled[name]]
        linked.update(dict.fromkeys(group, group))

    @functools.cache
    def warp(group: frozenset[Argument]) -> Warp:
        # Tasks often label the same rows, which are no more evidence of skew for that.
        distinct = {np.sort(columns[argument]).tobytes() for argument in group}
        cells = np.frombuffer(b"".join(distinct))
        if not (len(cells) and np.ptp(cells) and (fitted := fit_warp(cells, WORTHWHILE, KNOTS))):
            return STRAIGHT
        scores = fitted(cells)
        return Warp(fitted.values, (fitted.scores - scores.mean()) / scores.std())

    return {at: warp(linked[at]) for at in columns} | {name: warp(linked[at]) for name, at in fills}


def _ranges(
    fills: Sequence[tuple[str, Argument]], columns: Mapping[Argument, np.ndarray]
) -> tuple[dict[Argument, np.ndarray], dict[str, np.ndarray]]:
    """The range of each argument, and of each variable.

    A variable covers the labels of every argument that it fills, and an argument covers its own
    labels and its variables. What no label reaches takes the range of all labels.
    """
    known = {argument: [x.min(), x.max()] if len(x) else [] for argument, x in columns.items()}
    everything = [end for ends in known.values() for end in ends] or [0.0]

    def span(ends: list[float]) -> np.ndarray:
        low, high = float(min(ends or everything)), float(max(ends or everything))
        margin = max(REACH, 1e-6 * abs(low)) if math.isclose(low, high, abs_tol=1e-100) else 0
        return np.array([low - margin, high + margin])

    met: dict[str, list[float]] = {}
    for name, argument in fills:
        met.setdefault(name, []).extend(known[argument])
    spans = {name: span(ends) for name, ends in met.items()}
    for name, argument in fills:
        known[argument].extend(spans[name])
    return {argument: span(ends) for argument, ends in known.items()}, spans
