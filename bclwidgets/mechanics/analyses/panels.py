"""Where to split an integral of V along a path, so that no pulse, wall or hole is stepped over."""

from collections.abc import Callable

import numpy as np

from ..formulas.bounds import LAST_TERMS
from ..formulas.formula import FormulaField
from ..potentials.potential import Potential
from ..solver.field import evaluate
from ..solver.radau import NODES

_FIRST_PANELS = 64
_MAX_PANELS = 200_000
_HALVINGS = 36
_ACCURACY = 1e-8  # of one panel, as a share of ∫|V| dt


class DomainError(ValueError):
    """A path goes where the potential is undefined or infinite."""


def check_defined(values: np.ndarray, time: np.ndarray) -> np.ndarray:
    """`values`, which are V or its derivatives at each time, if they are all finite."""
    defined = np.isfinite(values).reshape(len(time), -1).all(axis=1)
    if not defined.all():
        raise DomainError(
            f"Near t = {time[defined.argmin()]:.4g} the path goes where the potential is undefined "
            "or infinite. Keep the path, and any bend of it, inside the potential's domain."
        )
    return values


def further_edges(
    potential: Potential, position_at: Callable[[np.ndarray], np.ndarray], start: float, end: float
) -> np.ndarray:
    """Times that cut the rough stretches of V along the path into smooth ones. Often none."""
    if not (isinstance(potential.field, FormulaField) and potential.field.tape.sharp.any()):
        return np.empty(0)
    field, width = potential.field.private(), (end - start) / _FIRST_PANELS
    starts, edges, scale = start + width * np.arange(_FIRST_PANELS), [np.empty(0)], 0.0
    for halving in range(_HALVINGS + 1):
        time, hidden = (starts[:, None] + width * NODES).ravel(), np.empty(len(starts))
        values = check_defined(evaluate(field, position_at(time), time, hidden)[0], time)
        values = values.reshape(len(starts), -1)
        scale = max(scale, width * abs(values).mean(axis=1).sum())
        errors = width * (hidden + abs(values @ LAST_TERMS.T).sum(axis=1))
        rough = ~(errors <= _ACCURACY * scale)
        if halving == _HALVINGS:  # what is still rough here is a jump, unless V grows without bound
            heights = width * abs(values).max(axis=1)
            check_defined(np.where(heights > 1e-5 * scale, np.inf, 0), starts)
        if not rough.any():
            break
        starts, width = starts[rough], width / 2
        edges.append((starts[:, None] + width * np.arange(9) / 4).ravel())
        starts = np.append(starts, starts + width)
        if len(starts) > _MAX_PANELS:
            raise ValueError("The potential changes too fast along this path. Shorten the path.")
    return np.concatenate(edges).clip(start, end)
