"""What an agent is born with: its tasks, its rules and its first weights."""

import copy
import reprlib
from collections.abc import Mapping
from typing import Self

import numpy as np

from bclwidgets.arguments import one_of, whole_number

from ..potentials import network
from .rules import LOGICS, RULE_LOSSES, Rule, RuleReader, Rules, read_rules

LOSSES = ("squared", "cross-entropy")
MAX_WEIGHTS = 100_000
MAX_RULE_WEIGHTS = 1_000_000  # the weights of every distinct atom, added up


class Learner:
    """The part of an `Agent` that living does not change."""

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
            [network.initial_weights(arity, self.hidden, random) for arity in self.tasks.values()]
        )

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.rulebook.rules

    def without_rules(self) -> Self:
        """The same agent, with the same first weights, which knows no rule."""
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
