"""The language of rules, such as `2: A(x) & A(y) -> B(x, y)`, and the three logics."""

import reprlib
from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar, NamedTuple

from bclwidgets.arguments import one_of

from ..checks import LARGEST, non_negative
from ..formulas.graph import Graph, Node
from ..formulas.syntax import MAX_CHARACTERS, Operator, ParseError, Reader, Token
from ..formulas.tape import LOG, Tape
from .equations import DOUBT

MAX_RULES = 1000
CORNER = 1e-3  # min and max are rounded where two truth values are this close

# A logic is its "and". "Not" is 1 - p in each, and the other connectives are made of these two.
LOGICS: dict[str, Callable[[Graph, Node, Node], Node]] = {
    "product": Graph.multiply,
    "lukasiewicz": lambda graph, p, q: graph.maximum(
        graph.subtract(graph.add(p, q), graph.one), graph.zero, CORNER
    ),
    "godel": lambda graph, p, q: graph.minimum(p, q, CORNER),
}


def _cross_entropy(graph: Graph, falsity: Node) -> Node:
    """-log(1 - 0.99 f), plus what the subtraction rounds off, which is all of a tiny f."""
    doubted = graph.scale(1 - DOUBT, falsity)
    truth = graph.subtract(graph.one, doubted)
    lost = graph.subtract(doubted, graph.subtract(graph.one, truth))
    return graph.subtract(lost, graph.call(LOG, truth))


# What a rule costs, from its falsity f = 1 - truth. The first two are the losses of a label "yes".
# The slides' linear cost pulls as hard on a rule that nearly holds as on a broken one, so the many
# places where a class is absent outweigh the few where it is present.
RULE_LOSSES: dict[str, Callable[[Graph, Node], Node]] = {
    "squared": lambda graph, f: graph.scale(0.5, graph.multiply(f, f)),
    "cross-entropy": _cross_entropy,
    "linear": lambda graph, f: f,
}

_WRITTEN = {
    "~": "! ¬ not",
    "&": "&& ∧ and",
    "|": "|| ∨ or",
    "->": "=> → ⇒ implies",
    "<->": "<=> ↔ ⇔ iff",
}
_IFF, _IMPLIES, _OR, _AND, _NOT = range(5)

Rules = str | Iterable[str] | Mapping[str, float]


class Rule(NamedTuple):
    text: str
    weight: float


class Atom(NamedTuple):
    """A task applied to variables, such as B(x, y)."""

    task: str
    variables: tuple[str, ...]


class Rulebook(NamedTuple):
    """The tape takes each atom's truth and each rule's c₁, and gives each ∂V/∂truth and then V."""

    rules: tuple[Rule, ...]
    tasks: tuple[set[str], ...]  # those in each rule
    atoms: tuple[Atom, ...]
    tape: Tape


class RuleReader(Reader):
    subject = "rule"
    spellings: ClassVar = {way: sign for sign, ways in _WRITTEN.items() for way in ways.split()}

    def __init__(self, text: str, graph: Graph, tasks: Mapping[str, int], logic: str) -> None:
        super().__init__(text, graph)
        self.atoms: dict[Atom, Node] = {}
        self._tasks, self._logic = tasks, LOGICS[logic]
        self._opposites: dict[Node, Node] = {}
        self.operators = {
            "&": Operator(_AND, self._and),
            "|": Operator(_OR, lambda p, q: self._implies(self._not(p), q)),
            "->": Operator(_IMPLIES, self._implies, from_right=True),
            "<->": Operator(_IFF, lambda p, q: self._and(self._implies(p, q), self._implies(q, p))),
        }

    def _not(self, p: Node) -> Node:
        # Two negations cancel exactly, where 1 - (1 - p) would lose a small p to rounding.
        if p not in self._opposites:
            self._opposites[p] = self.graph.subtract(self.graph.one, p)
            self._opposites[self._opposites[p]] = p
        return self._opposites[p]

    def _and(self, p: Node, q: Node) -> Node:
        return self._logic(self.graph, p, q)

    def _implies(self, p: Node, q: Node) -> Node:
        return self._not(self._and(p, self._not(q)))

    def weighted_falsity(self) -> tuple[float, Node]:
        """The weight before the colon, if there is one, and 1 - the truth of the rest."""
        weight, token = 1.0, self.peek()
        if token.kind == "number" or token.text == "-":
            if token.text == "-" or float(token.text) > LARGEST:
                self.fail(token, f"A rule's weight must be from 0 to {LARGEST:g}.")
            weight = float(self.take().text)
            if not self.accept(":"):
                self.unexpected(self.peek(), "':' after the rule's weight")
        return weight, self._not(self.to_end())

    def operand(self) -> Node:
        token = self.take()
        if token.text == "~":
            return self._not(self.expression(_NOT))
        if token.text == "(":
            result = self.expression()
            self.close(token)
            return result
        if token.kind != "name":
            self.unexpected(token, "a task such as A(x), '~' or '('")
        atom = self._atom(token)
        return self.atoms.setdefault(atom, self.graph.input(atom))

    def _atom(self, token: Token) -> Atom:
        try:
            task = one_of("task", token.text, self._tasks)
        except ValueError as error:
            self.fail(token, str(error))
        arity = self._tasks[task]
        usage = f"{task}({', '.join('xyz'[:arity])}{', …' * (arity > 3)})"
        bracket = self.take()
        if bracket.text != "(":
            self.unexpected(bracket, f"'(', as in {usage},")
        variables = [self._variable()]
        while self.accept(","):
            variables.append(self._variable())
        self.close(bracket, "',' or ')'")
        if len(variables) != arity:
            self.fail(
                token, f"{task} takes {arity}, not {len(variables)} variables. Write {usage}."
            )
        return Atom(task, tuple(variables))

    def _variable(self) -> str:
        if self.peek().kind != "name":
            self.unexpected(self.peek(), "a variable such as x")
        return self.take().text


def _lines(rules: Rules) -> list[Rule]:
    """Each line of each text, without its comment, and with the weight given beside the text."""
    if not isinstance(rules, Iterable):
        raise ValueError(f"rules must be text or a list of texts, not {reprlib.repr(rules)}.")
    lines: list[Rule] = []
    length = 0
    for text in [rules] if isinstance(rules, str) else rules:
        if not isinstance(text, str):
            raise ValueError(f"A rule must be text, not {reprlib.repr(text)}.")
        length += len(text) + 1
        if length > 5 * MAX_CHARACTERS:
            raise ParseError(
                f"The rules must have at most {5 * MAX_CHARACTERS:,} characters in all."
            )
        weight = non_negative("A rule's weight", rules[text]) if isinstance(rules, Mapping) else 1.0
        lines += [Rule(line.partition("#")[0], weight) for line in text.splitlines() or [""]]
    if sum(bool(line.text.strip()) for line in lines) > MAX_RULES:
        raise ParseError(f"There must be at most {MAX_RULES:,} rules. Leave some out.")
    return lines


def read_rules(rules: Rules, tasks: Mapping[str, int], logic: str, loss: str) -> Rulebook:
    """V = c₁ Σ weight × loss(1 - the rule's truth)."""
    graph, lines = Graph(), _lines(rules)
    read, named, c1, atoms, penalty = [], [], [], {}, graph.zero
    for number, (text, given) in enumerate(lines, 1):
        if not text.strip():
            continue
        reader = RuleReader(text, graph, tasks, logic)
        if len(lines) > 1:
            reader.subject = f"rule on line {number}"
        weight, falsity = reader.weighted_falsity()
        read.append(Rule(text.rpartition(":")[2].strip(), given * weight))
        atoms.update(reader.atoms)
        named.append({atom.task for atom in reader.atoms})
        c1.append(graph.input(("c1", number)))
        cost = graph.scale(given * weight, RULE_LOSSES[loss](graph, falsity))
        penalty = graph.add(penalty, graph.multiply(c1[-1], cost))
    truths = list(atoms.values())
    tape = graph.record([*truths, *c1], [*graph.gradient(penalty, truths), penalty])
    return Rulebook(tuple(read), tuple(named), tuple(atoms), tape)
