"""The default stimulus: a tour of the labelled examples.

Far from the examples nothing answers a rule, and what it teaches there is of no use near them.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bclwidgets.jit import ENTRY, kernel
from bclwidgets.scaling import Warp

from .labels import Labels
from .rules import Atom

_MOST_STOPS, _FEWEST_STOPS = 4096, 256  # after the last stop the tour begins again
_CELLS = 400_000  # stops × arguments: a long rulebook gets a shorter tour


def draw_stops(
    atoms: Sequence[Atom],
    labels: Mapping[str, Labels],
    spans: Mapping[str, np.ndarray],
    warps: Mapping[Any, Warp],
    seed: int,
) -> dict[str, np.ndarray]:
    """The warped value of each variable at each stop.

    At a stop, every atom draws an example of its task, and a rank. A variable takes its value from
    its highest atom, so the columns of a row stay together while unrelated variables meet in every
    combination. A variable that no label reaches is drawn evenly from its span.
    """
    random = np.random.default_rng([seed, 2])
    arguments = sum(len(atom.variables) for atom in atoms)
    count = min(max(_CELLS // max(arguments, 1), _FEWEST_STOPS), _MOST_STOPS)
    ends = {name: warps[name](spans[name]) for name in sorted(spans)}
    stops = {name: random.uniform(low, high, count) for name, (low, high) in ends.items()}
    highest = {name: np.full(count, -1.0) for name in spans}
    odds = _odds({task: labels[task] for task, _ in atoms if len(labels[task].truths)})
    for task, variables in atoms:
        if task in odds:
            drawn = np.searchsorted(odds[task], odds[task][-1] * random.random(count))
            examples, rank = labels[task].inputs[drawn], random.random(count)
            for name, column in zip(variables, examples.T, strict=True):
                np.copyto(stops[name], warps[name](column), where=rank > highest[name])
                np.maximum(highest[name], rank, out=highest[name])
    return stops


def _odds(labels: Mapping[str, Labels]) -> dict[str, np.ndarray]:
    """Cumulative odds on each task's examples, by which every kind is drawn equally often.

    Examples are of one kind if each task says the same of them: yes, no or nothing. A rare class
    with no labels of its own is such a kind, and a rule must meet it often to teach it.
    """
    odds = {}
    for arity in {given.inputs.shape[1] for given in labels.values()}:
        alike = {task: given for task, given in labels.items() if given.inputs.shape[1] == arity}
        inputs = np.concatenate([given.inputs for given in alike.values()])
        distinct, which = np.unique(inputs.view(f"V{8 * arity}").ravel(), return_inverse=True)
        ends = np.cumsum([len(given.truths) for given in alike.values()])
        rows = dict(zip(alike, np.split(which, ends[:-1]), strict=True))
        kinds = np.zeros(len(distinct), np.int64)
        for task, given in alike.items():
            kinds *= 3
            kinds[rows[task]] += 1 + (given.truths > 0.5)
            kinds = np.unique(kinds, return_inverse=True)[1]
        for task, own in rows.items():
            odds[task] = np.cumsum(1 / np.bincount(kinds[own])[kinds[own]])
    return odds


@kernel(**ENTRY)
def follow_tour(
    stops: np.ndarray, leg: float, times: np.ndarray, places: np.ndarray, speeds: np.ndarray
) -> None:
    """x = stop + (next stop - stop) u²(3 - 2u), at the share u of a leg, and ẋ.

    `stops` is coordinates × stops, and `places` and `speeds` are coordinates × times.
    """
    for j in range(len(times)):
        legs = times[j] / leg
        whole = math.floor(legs)
        u, here = legs - whole, whole % stops.shape[1]
        there = here + 1 if here + 1 < stops.shape[1] else 0
        share, rate = u * u * (3 - 2 * u), 6 * u * (1 - u) / leg
        for k in range(len(stops)):
            way = stops[k, there] - stops[k, here]
            places[k, j], speeds[k, j] = stops[k, here] + share * way, rate * way
