"""One step of Radau IIA with eight stages (order 15), for `equations.acceleration`.

The stage velocities U and positions W of a step h satisfy

    μ(U - v) = -hA(βμU + ∂V/∂w(W)),    W = w + hAU.

In the basis of A's eigenvectors, Newton's method for U splits into four complex systems,
(μ/(hλ) + βμ + hλH) δ = -residual, as small as the Hessian H. They lie side by side in the lanes.
Friction is always solved for exactly; H is left out unless the potential is stiff.
"""

from typing import Any, NamedTuple

import numpy as np

from bclwidgets.jit import INNER, LARGE, kernel

from ..lanes import WIDTH, Lanes, dot, evens, load, odds, spread, store, swapped, total
from .field import Field, forces
from .radau import NODES, QUADRATURE, A

_eigenvalues, _eigenvectors = np.linalg.eig(A)
_upper = _eigenvalues.imag > 0  # the other four are their conjugates

SPECTRAL_RADIUS = float(abs(_eigenvalues).max())

_EIGENVALUES = _eigenvalues[_upper].view(float)
_RECIPROCALS = (1 / _eigenvalues[_upper]).view(float)
_ONE, _CONJUGATE = np.tile([1.0, 0.0], 4), np.tile([1.0, -1.0], 4)
_TO_MODES = np.linalg.inv(_eigenvectors)[_upper].T.copy().view(float)
_FROM_MODES = np.linalg.inv(_TO_MODES)
_INTEGRAL_FROM_MODES = _FROM_MODES @ A.T


class Stages(NamedTuple):
    """Room for a step. Each array is weights × 8, but for the last two."""

    position: np.ndarray  # W
    increment: np.ndarray  # U - v
    gradient: np.ndarray
    modes: np.ndarray  # the increment in the basis of the eigenvectors
    correction: np.ndarray
    hessian: np.ndarray  # weights × weights
    factors: np.ndarray  # weights² × 8: LDLᵀ, with 1/D on the diagonal and (LD)ᵀ above it


@kernel(**INNER)
def _times(a: Lanes, b: Lanes) -> Lanes:
    """The product of four complex numbers, each stored as real part, imaginary part."""
    return evens(a) * b - odds(a) * load(_CONJUGATE, 0) * swapped(b)


@kernel(**INNER)
def _reciprocal(a: Lanes) -> Lanes:
    square = a * a
    return a * load(_CONJUGATE, 0) / (square + swapped(square))


@kernel(**LARGE)
def measure_hessian(field: Field, particle: Any, stages: Stages, time: float) -> float:
    """Fill in H, by differences since it only steers Newton's method. Returns a bound on H/μ."""
    size = len(particle.position)
    stiffness = 0.0
    for first in range(0, size, WIDTH):
        for i in range(size):
            store(stages.position, i, spread(particle.position[i]))
        for j in range(first, min(first + WIDTH, size)):
            stages.position[j, j - first] += 1e-8 * (abs(particle.position[j]) + 0.01)
        forces(field, spread(time), stages.position, stages.gradient)
        for j in range(first, min(first + WIDTH, size)):
            per_nudge = 1e8 / (abs(particle.position[j]) + 0.01)
            column = 0.0
            for i in range(size):
                entry = (stages.gradient[i, j - first] - particle.gradient[i]) * per_nudge
                stages.hessian[j, i] = entry if abs(entry) < np.inf else 0.0
                column += abs(entry)
            stiffness = max(stiffness, column / particle.mass[j])
    return stiffness


@kernel(**INNER)
def _factorise(stages: Stages, mass: np.ndarray, drag: Lanes, h: float) -> None:
    size, factors = len(mass), stages.factors
    for i in range(size):
        for j in range(i + 1):
            entry = load(_EIGENVALUES, 0) * (h * stages.hessian[i, j])
            for k in range(j):
                entry -= _times(load(factors, j * size + k), load(stages.correction, k))
            if j < i:
                store(stages.correction, j, entry)
                store(factors, i * size + j, _times(entry, load(factors, j * size + j)))
            else:
                store(factors, i * size + i, _reciprocal(entry + mass[i] * drag))


@kernel(**INNER)
def _substitute(factors: np.ndarray, x: np.ndarray) -> None:
    """Replace x with (LDLᵀ)⁻¹x."""
    size = len(x)
    for i in range(size):
        entry = load(x, i)
        for k in range(i):
            entry -= _times(load(factors, i * size + k), load(x, k))
        store(x, i, entry)
    for back in range(size):
        i = size - 1 - back
        entry = _times(load(factors, i * size + i), load(x, i))
        for k in range(i + 1, size):
            entry -= _times(load(factors, k * size + i), load(x, k))
        store(x, i, entry)


@kernel(**INNER)
def begin(particle: Any, stages: Stages, beta: float, h: float, coupled: bool) -> Lanes:
    """Guess that the force stays as it is. Returns 1/(hλ) + β, for `improve`."""
    drag = load(_RECIPROCALS, 0) * (1 / h) + load(_ONE, 0) * beta
    if coupled:
        _factorise(stages, particle.mass, drag, h)
    size = len(particle.mass)
    for i in range(size):
        drift = 0.0  # the guess coasts, so H tells how the force changes on the way
        for j in range(size if coupled else 0):
            drift += stages.hessian[i, j] * particle.velocity[j]
        store(stages.gradient, i, particle.gradient[i] + h * drift * load(NODES, 0))
        store(stages.modes, i, spread(0.0))
        store(stages.increment, i, spread(0.0))
    return drag


@kernel(**INNER)
def improve(
    particle: Any, stages: Stages, beta: float, h: float, drag: Lanes, coupled: bool
) -> float:
    """One Newton iteration. Returns the mean of Σμ δU² over the stages."""
    mass, velocity = particle.mass, particle.velocity
    mobility = _reciprocal(drag)
    for i in range(len(mass)):
        force = dot(load(stages.gradient, i) + beta * mass[i] * velocity[i], _TO_MODES)
        residual = force + _times(mass[i] * drag, load(stages.modes, i))
        store(
            stages.correction,
            i,
            residual if coupled else _times(mobility, residual) * (1 / mass[i]),
        )
    if coupled:
        _substitute(stages.factors, stages.correction)
    change = spread(0.0)
    for i in range(len(mass)):
        modes = load(stages.modes, i) - load(stages.correction, i)
        increment = dot(modes, _FROM_MODES)
        difference = increment - load(stages.increment, i)
        change += mass[i] * difference * difference
        shift = velocity[i] * load(NODES, 0) + dot(modes, _INTEGRAL_FROM_MODES)
        store(stages.modes, i, modes)
        store(stages.increment, i, increment)
        store(stages.position, i, particle.position[i] + h * shift)
    return total(change * load(QUADRATURE, 0))
