"""The settings of a life, checked and laid out for the kernels."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.arguments import one_of
from bclwidgets.pieces import Pieces

from .. import checks
from ..lanes import rows
from ..potentials.potential import Potential
from ..solver.collocation import Stages
from ..solver.failure import check_progress
from ..solver.particle import WORK_PER_PIECE, Particle, release
from .kicks import (
    FRAMES,
    INPUTS,
    TASK,
    TIME,
    TRUTH,
    Record,
    Schedule,
    backpropagate,
    integrate_life,
)
from .labels import MAX_KICKS, Labelled, read_labels, time_to_learn
from .learner import Learner
from .life import History, Life
from .penalty import PenaltyField
from .stimulus import Paths, Stimulus

LEDGER_KICKS = 20_000  # in a life with more, the ledger shows the jumps of evenly chosen ones
DURATION = 1000  # the shortest life, unless one is asked for
TURNS = 4000  # and the fewest turns that labels which recur have in it
ONSET = 0.3  # the share of such a life over which the rules set in, unless c₁ is given
# Unless c₁ is given, a rule is weaker by this factor for each rule between it and the labels.
# Otherwise two unlabelled tasks that a rule ties together hold each other to their first guess.
ATTENUATION = 0.25
LEG = 2.0  # the time that the stimulus takes from one example to the next
# At a truth of ½ the cross-entropy is four times as steep, so these make the first steps alike.
MASSES = {"squared": 1.0, "cross-entropy": 4.0}
WIDE = 10  # a kick moves the output further for each argument, so beyond these the mass grows too

Mass = ArrayLike | Mapping[str, ArrayLike]
Trust = float | Mapping[str, float]


class Training:
    """The arguments are those of `Agent.live`."""

    def __init__(
        self,
        agent: Learner,
        labels: Labelled | None,
        beta: float,
        mass: Mass | None,
        duration: float | None,
        c1: float | None,
        c2: float,
        trust: Trust | None,
        label_rate: float,
        stimulus: Paths | None,
        points: int,
        tolerance: float,
    ) -> None:
        self.agent, self.labels = agent, read_labels(labels, agent.tasks)
        self.rounds = {task: given.in_turn() for task, given in self.labels.items()}
        self.beta, self.c2 = checks.non_negative("beta", beta), checks.non_negative("c2", c2)
        self.label_rate = label_rate = checks.non_negative("label_rate", label_rate)
        if duration is None:
            duration = time_to_learn(self.labels.values(), label_rate, self.beta, DURATION, TURNS)
        self.times = checks.time_grid(duration, points, len(agent.weights))
        self.tolerance = checks.tolerance(tolerance)
        self.due = [given.arrived(label_rate, self.times[-1]) for given in self.labels.values()]
        if sum(self.due) > MAX_KICKS:
            raise ValueError(
                f"This life would have {sum(self.due):,} labels, and {MAX_KICKS:,} is the most. "
                "Lower label_rate or duration."
            )
        self.trust = self._trust(trust)
        self.mass = self._masses(mass)
        rate = self._fastest_rate()
        if c1 is None:
            # Until labels have taught the premises, a rule passes on only random guesses.
            c1, shares = rate, ATTENUATION ** self._distances_from_labels()
            onset = ONSET * min(self.times[-1], TURNS / rate) if any(self.due) else 0.0
        else:
            c1, shares, onset = checks.non_negative("c1", c1), np.ones(len(agent.rules)), 0.0
        # Sparse labels make a long life. The tour slows to match, if the rules are weak enough.
        leg = LEG / min(max(rate, c1), 1.0)
        self.stimulus = Stimulus(
            agent.rulebook.atoms, self.labels, stimulus, leg=leg, seed=agent.seed
        )
        self._remedy = "Use more friction or mass, or lower c1 or c2."
        if stimulus:
            self._remedy += " Check also that the stimulus is defined and smooth at every time."
        field = PenaltyField.of(agent, self.stimulus, c1 * shares, float(onset))
        pairs = zip(c1 * shares, agent.rules, strict=True)
        formula = "; ".join(f"{strength * rule.weight:g}: {rule.text}" for strength, rule in pairs)
        self.potential = Potential(formula, agent.weight_names, field, depends_on_time=True)

    def lives(self) -> Pieces[Life]:
        field, (particle, stages) = self.potential.field.private(), self._release()
        schedule, record = self._schedule(), self._record()
        over, work = False, WORK_PER_PIECE / 8  # the first pieces are short, for a first picture
        while not over:
            over = integrate_life(field, particle, stages, schedule, record, work)
            work = min(2 * work, WORK_PER_PIECE)
            frames, entries, kicks = record.counts
            if not over:
                check_progress(particle, frames + kicks, self._remedy)
            life = Life(
                self.agent.tasks,
                self.agent.slices,
                self.stimulus,
                self.times[:frames],
                record.weights[:frames],
                self.potential,
                self.rounds,
                self.label_rate,
                record.ledger[:entries],
            )
            yield life
        return life

    def backpropagation(self) -> History:
        """Online backpropagation on the same labels, with η = c₂/(βμ)."""
        (particle, stages), schedule, record = self._release(), self._schedule(), self._record()
        rates = 1 / (self.beta * self.mass)
        while record.counts[FRAMES] < len(self.times):
            backpropagate(particle.position, rates, stages, schedule, record, WORK_PER_PIECE)
        return History(
            self.agent.tasks, self.agent.slices, self.stimulus, self.times, record.weights
        )

    def _fastest_rate(self) -> float:
        """Labels in a unit of time for the task that has most, up to 1. With no labels, 1."""
        rates = [
            self.label_rate if given.recurs else due / self.times[-1]
            for given, due in zip(self.labels.values(), self.due, strict=True)
        ]
        return float(min(max(rates), 1.0)) or 1.0

    def _distances_from_labels(self) -> np.ndarray:
        """How many rules lie between each and a labelled task, or 0 if none leads to one."""
        rules, distance = dict(enumerate(self.agent.rulebook.tasks)), 0
        reached, distances = set(itertools.compress(self.labels, self.due)), np.zeros(len(rules))
        while near := [k for k, tasks in rules.items() if tasks & reached]:
            distances[near], distance = distance, distance + 1
            reached = reached.union(*map(rules.pop, near))
        return distances

    def _trust(self, trust: Trust | None) -> dict[str, float]:
        """The factor on each task's mass and c₂.

        Its labels move it just as they would without, and the rules that many times less. So when
        a rule is broken, it is the task with less evidence that gives way.
        """
        ruled = {atom.task for atom in self.agent.rulebook.atoms}
        earned = {
            task: given.trust() if task in ruled and due and self.c2 else 1.0
            for (task, given), due in zip(self.labels.items(), self.due, strict=True)
        }
        return {
            task: checks.positive("trust", value) for task, value in _by_task(trust, earned).items()
        }

    def _masses(self, mass: Mass | None) -> np.ndarray:
        agent = self.agent
        if mass is None or isinstance(mass, Mapping):
            # More labels allow smaller steps, so that the last few do not decide a boundary.
            steadiness = np.clip(self.due, DURATION, TURNS) / DURATION
            widths = np.maximum(list(agent.tasks.values()), WIDE) / WIDE
            usual = dict(zip(agent.tasks, MASSES[agent.loss] * widths * steadiness, strict=True))
            given = _by_task(mass, usual)
            names = {task: agent.weight_names[own] for task, own in agent.slices.items()}
            masses = np.concatenate([checks.masses(given[task], names[task]) for task in names])
        else:
            masses = checks.masses(mass, agent.weight_names)
        sizes = [own.stop - own.start for own in agent.slices.values()]
        return masses * np.repeat(list(self.trust.values()), sizes)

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

    def _schedule(self) -> Schedule:
        agent, widest = self.agent, max(self.agent.tasks.values())
        tasks = np.zeros(len(agent.tasks), TASK)
        count = sum(len(given.truths) for given in self.rounds.values())
        table, first = np.full((count, INPUTS + widest), np.nan), 0
        for k, (task, (inputs, truths, times)) in enumerate(self.rounds.items()):
            own, arity, c2 = agent.slices[task], agent.tasks[task], self.c2 * self.trust[task]
            tasks[k] = own.start, own.stop, arity, first, len(truths), 0, self.due[k], c2
            part = table[first : first + len(truths)]
            part[: len(times), TIME], part[:, TRUTH] = times, truths
            part[:, INPUTS : INPUTS + arity] = self.stimulus.seen(task, inputs)
            first += len(truths)
        room = rows(widest), rows(agent.hidden + 1)
        return Schedule(tasks, table, self.label_rate, agent.loss == "squared", *room)

    def _record(self) -> Record:
        timed = [bool(len(given.times)) for given in self.labels.values()]
        # Labels that recur arrive together, whatever their task.
        moments = sum(np.compress(timed, self.due)) + max(np.where(timed, 0, self.due))
        stride = max(-(-int(moments) // LEDGER_KICKS), 1)
        ledger = np.empty((len(self.times) + 2 * (moments // stride + 1), 5))
        weights = np.empty((len(self.times), len(self.mass)))
        return Record(self.times, weights, ledger, np.zeros(3, np.int64), stride)


def _by_task(given: object, defaults: Mapping[str, float]) -> dict[str, Any]:
    """A value for each task, from None, one value for all, or {task: value}."""
    if not isinstance(given, Mapping):
        return dict(defaults) if given is None else dict.fromkeys(defaults, given)
    for task in given:
        one_of("task", task, defaults)
    return {**defaults, **given}
