"""`Agent`: networks that learn from rules and from labels, by moving as particles do."""

import copy
import reprlib
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from bclwidgets.arguments import one_of, whole_number
from bclwidgets.mechanics import network
from bclwidgets.mechanics.labels import Labelled
from bclwidgets.mechanics.life import Life
from bclwidgets.mechanics.rules import LOGICS, RULE_LOSSES, Rule, RuleReader, Rules, read_rules
from bclwidgets.mechanics.stimulus import Paths
from bclwidgets.mechanics.upbringing import Mass, Trust, Upbringing

LOSSES = ("squared", "cross-entropy")
MAX_WEIGHTS = 100_000
MAX_RULE_WEIGHTS = 1_000_000  # the weights of every distinct atom, added up


class Agent:
    """A newborn: a network for each of `tasks` (name: number of arguments), and its rules.

    `rules` is text with a rule on each line, a list of such texts, or {text: weight}. A line may
    begin with its weight: `2: A(x) -> B(x, x)`. A rule costs what a label "yes" would cost its
    truth value, unless `rule_loss` names another loss: "linear", 1 - truth, is that of the slides.
    Living does not change the agent.
    """

    def __init__(
        self,
        tasks: Mapping[str, int],
        rules: Rules = (),
        *,
        logic: str = "product",
        loss: str = "squared",
        rule_loss: str | None = None,
        hidden: int = 8,
        seed: int = 0,
    ) -> None:
        self.tasks = _checked_tasks(tasks)
        self.logic = one_of("logic", _plain(logic), LOGICS)
        self.loss = one_of("loss", _plain(loss), LOSSES)
        rule_loss = self.loss if rule_loss is None else _plain(rule_loss)
        self.rule_loss = one_of("rule_loss", rule_loss, RULE_LOSSES)
        self.seed = whole_number("seed", seed)
        self.hidden = whole_number("hidden", hidden, at_least=1, at_most=10_000)
        self.rulebook = read_rules(rules, self.tasks, self.logic, self.rule_loss)

        sizes = {task: self.hidden * (arity + 2) + 1 for task, arity in self.tasks.items()}
        in_rules = sum(sizes[atom.task] for atom in self.rulebook.atoms)
        if sum(sizes.values()) > MAX_WEIGHTS or in_rules > MAX_RULE_WEIGHTS:
            raise ValueError(
                f"An agent may have {MAX_WEIGHTS:,} weights, and its rules may consult "
                f"{MAX_RULE_WEIGHTS:,} at a time. Use fewer tasks, rules or hidden units."
            )
        random = np.random.default_rng(self.seed)
        self.slices: dict[str, slice] = {}
        names: list[str] = []
        for task, arity in self.tasks.items():
            self.slices[task] = slice(len(names), len(names) + sizes[task])
            names += [f"{task}.{name}" for name in network.weight_names(arity, self.hidden)]
        self.weight_names = tuple(names)
        self.weights = np.concatenate(
            [network.newborn(arity, self.hidden, random) for arity in self.tasks.values()]
        )

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.rulebook.rules

    def live(
        self,
        labels: Labelled | None = None,
        *,
        beta: float = 1.0,
        mass: Mass | None = None,
        duration: float | None = None,
        c1: float | None = None,
        c2: float = 1.0,
        trust: Trust | None = None,
        label_rate: float = 1.0,
        stimulus: Paths | None = None,
        points: int = 501,
        tolerance: float = 1e-6,
    ) -> Life:
        """Live for `duration`, recording the weights at `points` evenly spaced times.

        `labels` maps a task to (inputs, truths), which recur `label_rate` in each unit of time, in
        an order of their own, or to (inputs, truths, times), which arrive once. By default the
        life lasts until all have been seen, and 1,000 or more.

        `c1` multiplies the weight of every rule: by default it rises from 0 to 1, or to the rate
        of the labels if that is lower. `c2` is the weight of a label. `mass` is one number, one for
        each weight, or {task: either}: by default 1, or 4 with the cross-entropy, and more for a
        task of over 10 arguments. `trust`, one number or {task: number}, multiplies a task's mass
        and c₂, so that rules move it less. By default, for a task in a rule, it is the number of
        its labels of the rarer kind, from 1 to 100.

        `stimulus` maps a variable to a formula of t; the others tour the labelled examples. Raises
        `SimulationError` if the motion cannot be resolved.
        """
        lives = self.live_in_pieces(
            labels,
            beta=beta,
            mass=mass,
            duration=duration,
            c1=c1,
            c2=c2,
            trust=trust,
            label_rate=label_rate,
            stimulus=stimulus,
            points=points,
            tolerance=tolerance,
        )
        return deque(lives, maxlen=1).pop()

    def live_in_pieces(self, labels: Labelled | None = None, **settings: Any) -> Iterator[Life]:
        """`live`, yielding the life so far after each short piece of work. The last is complete."""
        return Upbringing(self, labels, **{**(Agent.live.__kwdefaults__ or {}), **settings}).lives()

    def without_rules(self) -> "Agent":
        """The same newborn, which knows no rule."""
        twin = copy.copy(self)
        twin.rulebook = read_rules((), self.tasks, self.logic, self.rule_loss)
        return twin

    def __repr__(self) -> str:
        return f"Agent({self.tasks}, {[rule.text for rule in self.rules]}, logic={self.logic!r})"


def _checked_tasks(tasks: Mapping[str, int]) -> dict[str, int]:
    if not isinstance(tasks, Mapping) or not tasks:
        raise ValueError(
            'tasks must give the number of arguments of each, as in {"A": 1, "B": 2}, '
            f"not {reprlib.repr(tasks)}."
        )
    for name in tasks:
        if (
            not (isinstance(name, str) and name.isidentifier())
            or name.lower() in RuleReader.spellings
        ):
            raise ValueError(
                f"A task cannot be called {reprlib.repr(name)}. Use one word of letters, digits "
                "and _, other than not, and, or, implies and iff."
            )
    return {
        name: whole_number(f"The number of arguments of {name}", arity, at_least=1, at_most=1000)
        for name, arity in tasks.items()
    }


def _plain(name: str) -> str:
    """Łukasiewicz as lukasiewicz, Gödel as godel and cross_entropy as cross-entropy."""
    return str(name).lower().translate(str.maketrans("łö_ ", "lo--"))
