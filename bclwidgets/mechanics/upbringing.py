"""The settings of a life, checked and laid out for the kernels."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.arguments import one_of
from bclwidgets.mechanics import checks
from bclwidgets.mechanics.collocation import Stages
from bclwidgets.mechanics.failure import check_progress
from bclwidgets.mechanics.kicks import TASK, Diary, Teacher, backpropagate, live_on
from bclwidgets.mechanics.labels import MAX_KICKS, Labelled, read_labels
from bclwidgets.mechanics.lanes import rows
from bclwidgets.mechanics.life import History, Life
from bclwidgets.mechanics.particle import WORK_PER_PIECE, Particle, release
from bclwidgets.mechanics.penalty import PenaltyField
from bclwidgets.mechanics.potential import Potential
from bclwidgets.mechanics.stimulus import Paths, Stimulus

if TYPE_CHECKING:
    from bclwidgets.mechanics.agent import Agent

LEDGER_KICKS = 20_000  # in a life with more, the ledger shows the jumps of evenly chosen ones

Mass = ArrayLike | Mapping[str, ArrayLike]


class Upbringing:
    """The arguments are those of `Agent.live`."""

    def __init__(
        self,
        agent: "Agent",
        labels: Labelled | None,
        *,
        beta: float,
        mass: Mass,
        duration: float,
        c1: float,
        c2: float,
        label_rate: float,
        stimulus: Paths | None,
        points: int,
        tolerance: float,
    ) -> None:
        self.agent, self.labels = agent, read_labels(labels, agent.tasks)
        self.beta, self.mass = checks.non_negative("beta", beta), _masses(agent, mass)
        self.times = checks.time_grid(duration, points, len(agent.weights))
        self.c2 = checks.non_negative("c2", c2)
        self.label_rate = checks.non_negative("label_rate", label_rate)
        self.tolerance = checks.tolerance(tolerance)
        self.due = [
            given.arrived(self.label_rate, self.times[-1]) for given in self.labels.values()
        ]
        if sum(self.due) > MAX_KICKS:
            raise ValueError(
                f"This life would have {sum(self.due):,} labels, and {MAX_KICKS:,} is the most. "
                "Lower label_rate or duration."
            )
        self.stimulus = Stimulus(agent.rulebook.atoms, self.labels, stimulus)
        self._remedy = "Use more friction or mass, or lower c1 or c2."
        if stimulus:
            self._remedy += " Check also that the stimulus is defined and smooth at every time."
        c1 = checks.non_negative("c1", c1)
        field = PenaltyField.of(
            agent.rulebook, self.stimulus.record(), agent.slices, agent.hidden, c1
        )
        formula = "; ".join(f"{c1 * rule.weight:g}: {rule.text}" for rule in agent.rules)
        self.potential = Potential(formula, agent.weight_names, field, depends_on_time=True)

    def lives(self) -> Iterator[Life]:
        field, (particle, stages) = self.potential.field.private(), self._release()
        teacher, diary = self._teacher(), self._diary()
        over, work = False, WORK_PER_PIECE / 8  # the first pieces are short, for a first picture
        while not over:
            over = live_on(field, particle, stages, teacher, diary, work)
            work = min(2 * work, WORK_PER_PIECE)
            frames, entries, kicks = diary.counts
            if not over:
                check_progress(particle, frames + kicks, self._remedy)
            yield Life(
                self.agent.tasks,
                self.agent.slices,
                self.stimulus,
                self.times[:frames],
                diary.weights[:frames],
                self.potential,
                self.labels,
                self.label_rate,
                diary.ledger[:entries],
            )

    def backpropagation(self) -> History:
        """Online backpropagation on the same labels, with η = c₂/(βμ)."""
        (particle, stages), teacher, diary = self._release(), self._teacher(), self._diary()
        rates = 1 / (self.beta * self.mass)
        while diary.counts[0] < len(self.times):
            backpropagate(particle.position, rates, stages, teacher, diary, WORK_PER_PIECE)
        return History(
            self.agent.tasks, self.agent.slices, self.stimulus, self.times, diary.weights
        )

    def _release(self) -> tuple[Particle, Stages]:
        return release(
            self.agent.weights,
            np.zeros_like(self.mass),
            self.mass,
            beta=self.beta,
            duration=self.times[-1],
            tolerance=self.tolerance,
            cost=self.potential.cost,
            interpolated=False,
        )

    def _teacher(self) -> Teacher:
        agent, widest = self.agent, max(self.agent.tasks.values())
        tasks = np.zeros(len(agent.tasks), TASK)
        table = np.full(
            (sum(len(given.truths) for given in self.labels.values()), 2 + widest), np.nan
        )
        first = 0
        for k, (task, (inputs, truths, times)) in enumerate(self.labels.items()):
            own, arity = agent.slices[task], agent.tasks[task]
            tasks[k] = own.start, own.stop, arity, first, len(truths), 0, self.due[k]
            part = table[first : first + len(truths)]
            part[: len(times), 0], part[:, 1] = times, truths
            part[:, 2 : 2 + arity] = self.stimulus.seen(task, inputs)
            first += len(truths)
        squared = agent.loss == "squared"
        return Teacher(
            tasks, table, self.label_rate, self.c2, squared, rows(widest), rows(agent.hidden)
        )

    def _diary(self) -> Diary:
        timed = [bool(len(given.times)) for given in self.labels.values()]
        # Labels that recur arrive together, whatever their task.
        moments = sum(np.compress(timed, self.due)) + max(np.where(timed, 0, self.due))
        stride = max(-(-int(moments) // LEDGER_KICKS), 1)
        ledger = np.empty((len(self.times) + 2 * (moments // stride + 1), 5))
        weights = np.empty((len(self.times), len(self.mass)))
        return Diary(self.times, weights, ledger, np.zeros(3, np.int64), stride)


def _masses(agent: "Agent", mass: Mass) -> np.ndarray:
    if not isinstance(mass, Mapping):
        return checks.masses(mass, agent.weight_names)
    for task in mass:
        one_of("task", task, agent.tasks)
    return np.concatenate(
        [
            checks.masses(mass.get(task, 1.0), agent.weight_names[own])
            for task, own in agent.slices.items()
        ]
    )
