"""What a typed stimulus may hide from the stages of a step."""

import math

import numpy as np

from bclwidgets.jit import kernel
from bclwidgets.mechanics.bounds import bound_unseen, mean_over_step, range_of
from bclwidgets.mechanics.field import Field, implements, unseen
from bclwidgets.mechanics.lanes import INNER, if_less, load
from bclwidgets.mechanics.penalty import PenaltyField


@implements(unseen, PenaltyField)
@kernel(**INNER)
def _unseen(field: Field, mass: np.ndarray) -> tuple[float, float]:
    """A typed stimulus may hide a pulse, or dash through the range where the networks respond."""
    stimulus, hidden, lightest = field.stimulus, 0.0, math.inf
    if not len(stimulus.code):
        return 0.0, 0.0
    bound_unseen(stimulus)
    for k in range(len(field.arguments)):
        low, high, least, _ = range_of(stimulus, stimulus.outputs[2 * k])
        pulse = load(stimulus.unseen, stimulus.outputs[2 * k])
        hidden += mean_over_step(if_less(1.0 + least, high - low, high - low, pulse))
    for i in range(len(mass)):
        lightest = min(lightest, mass[i])
    # On the networks' scale, a force changes by about c₁ as an argument changes by 1.
    c1 = field.rules.registers[len(field.atoms), 0]
    return hidden * (1 + c1) / math.sqrt(lightest), 0.0
