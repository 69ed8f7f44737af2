"""Finding the lowest point downhill of a particle, and telling whether it is a minimum.

A descent also comes to rest at a saddle, at an inflection such as that of x³, and on a slope that
only flattens out, as e⁻ˣ does. So its end is put to the test.
"""

import numpy as np

from ..formulas.formula import FormulaField
from ..potentials.potential import Potential

_NEWTON_WEIGHTS = 50  # with more, L-BFGS is the cheaper way down
_LENGTHS = np.append(0, 2.0 ** np.arange(-30, 3))[:, None]  # of a Newton step, tried all at once
_PLAIN = int(np.searchsorted(_LENGTHS[:, 0], 1))
_DISTANCES = 4.0 ** np.arange(-11, 2)  # from a point, as shares of its size
_ROUNDING = 1e-15
_NEARBY = 0.01
_ASKEW = 1e-7  # how far an axis from a Hessian by differences may be off
_NEGLIGIBLE = 1e-9  # as a share of the energy that has been lost on the way


def descend(potential: Potential, position: np.ndarray, fallen: float) -> np.ndarray:
    """Go downhill until a step gains nothing beside the energy `fallen` so far."""
    if len(position) > _NEWTON_WEIGHTS:
        return _descend_far(potential, position)
    for _ in range(150):
        hessian, gradient = potential.hessian(position), potential.gradient(position)
        if not np.isfinite(gradient).all():
            break
        curvatures, axes = np.linalg.eigh(hessian := np.nan_to_num(hessian, posinf=0, neginf=0))
        # The floor keeps a step short where V is flat, so that it stays in its own basin.
        floor = abs(gradient @ axes) / (0.1 * _size(position)) + 1e-300
        step = axes @ (gradient @ axes / np.maximum(abs(curvatures), floor))
        trials = position - _LENGTHS * step
        values = potential(trials)
        noise = _rounding(abs(values[0]) + 100 * fallen, hessian, position)
        # Stop short of the first rise. Where rounding hides every change, take the plain step.
        rises = ~(np.diff(values) <= noise) | np.isinf(values[1:])
        best = int(np.append(rises, True).argmax())
        best = best if values[best] < values[0] - noise else min(best, _PLAIN)
        position, gain = trials[best], _LENGTHS[best, 0] * (gradient @ step)
        fallen += gain
        if gain <= 1e-18 * fallen or abs(step).max() < 1e-12 * _size(position):
            break
    return position


def _descend_far(potential: Potential, position: np.ndarray) -> np.ndarray:
    from scipy.optimize import minimize

    unit = 1e-4 * _size(position)  # L-BFGS begins with a step of 1, which must stay in the basin
    slope = abs(potential.gradient(position)).max() * unit or 1.0

    def height(shift: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = potential.value_and_gradient(position + unit * shift)
        return float(value) / slope, gradient * (unit / slope)

    options = {"ftol": _ROUNDING, "gtol": 0, "maxfun": 1000 + 5 * len(position)}
    end = minimize(height, 0 * position, jac=True, method="L-BFGS-B", options=options)
    return position + unit * end.x


def bowl_at(potential: Potential, point: np.ndarray) -> np.ndarray | None:
    """The Hessian, if V is a bowl at `point`: curved upwards in every direction, with no corner.

    The curvature must be the same one Newton step further on, and with a coarser difference. That
    of x⁴ or of e⁻ˣ is not, however near their end the point is.
    """
    hessian = potential.hessian(point)
    try:
        inverse_root = np.linalg.inv(np.linalg.cholesky(hessian))
    except np.linalg.LinAlgError:
        return None
    step = potential.gradient(point) @ inverse_root.T @ inverse_root
    if not abs(step).max() < 1e-4 * _size(point):
        return None
    change = inverse_root @ (potential.hessian(point - step, nudge=3e-5) - hessian) @ inverse_root.T
    singular = (inverse_root**2).sum(axis=0) @ hessian.diagonal() > 1e10 * len(point) ** 0.5
    return hessian if abs(change).max() < 0.01 and not singular else None


def is_minimum(potential: Potential, point: np.ndarray, fallen: float) -> bool:
    """Is there no way down from `point`, even where V is too flat for its curvature to tell?"""
    hessian, height = potential.hessian(point), potential(point)
    if not (np.isfinite(hessian).all() and np.isfinite(height)):
        return False
    margin = _NEGLIGIBLE * fallen + 10 * _rounding(height, hessian, point)
    axes = np.linalg.eigh(hessian).eigenvectors.T
    ways = np.concatenate([axes, -axes])
    rises, level, stops = np.zeros((3, len(ways)), bool)
    for distance in _DISTANCES:
        if not len(left := np.flatnonzero(~rises)):
            break
        places = point + distance * _size(point) * ways[left]
        values, gradients = potential.value_and_gradient(places)
        slopes = (gradients * ways[left]).sum(axis=1)
        if (values < height - margin).any():
            return False
        rises[left] = ~(values <= height + margin)
        if distance < _NEARBY:
            level[left] |= slopes >= -_ASKEW * abs(gradients).max(axis=1)
            stops[left] |= slopes >= 0
    # Where V does not rise, it must be the floor of a valley, which is level both ways, or of a
    # hinge such as max(0, x). A smooth V that rises one way and not the other is flattening out.
    formula = potential.field if isinstance(potential.field, FormulaField) else None
    floor = np.where(
        np.roll(rises, len(axes)), stops & bool(formula and formula.has_corners()), level
    )
    if not (rises | floor).all() or (formula and not rises.all() and formula.saturated(point)):
        return False
    # A way down may also curve, or lie between the axes, as that of xyz does.
    nudge = 1e-3 * _size(point) * np.random.default_rng(0).uniform(0.5, 1, len(point))
    ends = [descend(potential, point + sign * nudge, fallen) for sign in (1, -1)]
    return not (potential(ends) < height - margin).any()


def _rounding(height: np.ndarray, hessian: np.ndarray, point: np.ndarray) -> float:
    """Of V, which may be a small difference of large terms, as x² - 2xy + y² is."""
    return float(_ROUNDING * (abs(height) + abs(point) @ abs(hessian) @ abs(point)))


def _size(point: np.ndarray) -> float:
    return 1 + abs(point).max()
