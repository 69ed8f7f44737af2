"""`Agent`: networks that learn from rules and from labels, by moving as particles do."""

from bclwidgets.pieces import Pieces, at_once, in_pieces

from .labels import Labelled
from .learner import Learner
from .life import Life
from .stimulus import Paths
from .training import Mass, Training, Trust


class Agent(Learner):
    """A network for each of `tasks` (name: number of arguments), and its rules.

    `rules` is text with a rule on each line, a list of such texts, or {text: weight}. A line may
    begin with its weight: `2: A(x) -> B(x, x)`. A rule costs what a label "yes" would cost its
    truth value, unless `rule_loss` names another loss: "linear", 1 - truth, is that of the slides.
    Living does not change the agent.
    """

    @at_once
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
    ) -> Pieces[Life]:
        """Live for `duration`, recording the weights at `points` evenly spaced times.

        `labels` maps a task to (inputs, truths), which recur `label_rate` in each unit of time, in
        an order of their own and with a rare kind repeated, or to (inputs, truths, times), which
        arrive once. By default all are seen, and those that recur have 4,000 turns or more.

        `c1` multiplies the weight of every rule: by default it rises from 0 to 1, or to the rate
        of the labels if that is lower, and is less for a rule that names no labelled task. `c2` is
        the weight of a label. `mass` is one number, one for each weight, or {task: either}: by
        default 1, or 4 with the cross-entropy, and more for a task of over 10 arguments or 1,000
        turns. `trust`, one number or {task: number}, multiplies a task's mass and c₂, so that rules
        move it less. By default, in a rule, it is the task's count of its rarer label, 1 to 100.

        `stimulus` maps a variable to a formula of t; the others tour the labelled examples. Raises
        `SimulationError` if the motion cannot be resolved.
        """
        settings = beta, mass, duration, c1, c2, trust, label_rate, stimulus, points, tolerance
        return Training(self, labels, *settings).lives()

    live_in_pieces = in_pieces(live)  # yields the life so far; the last is complete
