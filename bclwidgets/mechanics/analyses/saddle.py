"""The horizon beyond which the true path is a saddle of the action, and no longer a minimum."""

import functools
import math

import numpy as np

from .panels import check_defined
from .paths import Path

MAX_WEIGHTS = 40

# A bend is written as e^{-βt/2} ξ(t)/√μ, with ξ a sum of sines. The second variation is then
# ∫ ξ̇² + (β²/4) ξ² - ξ·(H/μ)ξ dt, in which nothing overflows.
_MODES = np.arange(1, 25)
_FRACTIONS = (np.arange(256) + 0.5) / 256
_SINES = np.sin(np.pi * np.outer(_MODES, _FRACTIONS))


def saddle_horizon(path: Path) -> float | None:
    """The shortest horizon at which some bend lowers the action of the beginning of `path`.

    None if the whole path is a minimum. In a bowl it is π/√(k/μ - β²/4).
    """
    from scipy.optimize import brentq

    if len(path.mass) > MAX_WEIGHTS:
        raise ValueError(f"A saddle is sought among at most {MAX_WEIGHTS} weights. Use fewer.")
    length = float(path.time[-1] - path.time[0])
    # No bend can pay off sooner than it would where V curves the most.
    most = max(np.linalg.eigvalsh(_curvature(path, span)).max() for span in (length, length / 256))
    if most <= 0:
        return None
    high = min(math.pi / math.sqrt(most), length)
    while _least_eigenvalue(path, high) > 0:
        if high == length:
            return None
        high = min(2 * high, length)
    low = high / 2
    while _least_eigenvalue(path, low) <= 0:
        low, high = low / 2, low
    return brentq(functools.partial(_least_eigenvalue, path), low, high, xtol=1e-6 * low)


def _curvature(path: Path, horizon: float) -> np.ndarray:
    """H/μ - β²/4, at evenly spaced times up to `horizon`."""
    time, root = path.time[0] + horizon * _FRACTIONS, np.sqrt(path.mass)
    hessians = check_defined(path.potential.hessian(path.at(time)[0], time), time)
    return hessians / np.outer(root, root) - path.beta**2 / 4 * np.eye(len(root))


def _least_eigenvalue(path: Path, horizon: float) -> float:
    """The least second variation of any bend of unit size."""
    size = len(path.mass)
    weighted = _curvature(path, horizon).transpose(1, 2, 0)[:, :, None, :] * _SINES
    lowering = (weighted @ _SINES.T).transpose(0, 2, 1, 3) * 2 / len(_FRACTIONS)
    raising = np.diag(np.tile((_MODES * np.pi / horizon) ** 2, size))
    return np.linalg.eigvalsh(raising - lowering.reshape(raising.shape))[0]
