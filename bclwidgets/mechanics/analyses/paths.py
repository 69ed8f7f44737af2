"""The action of a path, and how it changes when the path is bent between fixed ends.

Every action here is scaled by e^{-βt_e}, where t_e is the last time, so that it cannot overflow.
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bclwidgets.arguments import number, one_of, whole_number

from .. import checks
from ..motion.simulation import simulate
from ..potentials.potential import Potential, checked_potential
from .panels import DomainError, check_defined, further_edges

MAX_MODE = 50
# A bend fades by at most e^-10. Any fainter, and rounding at the late end would outweigh it.
_MAX_FADE = 10.0

_GAUSS_NODES, _GAUSS_WEIGHTS = np.polynomial.legendre.leggauss(3)

Direction = str | ArrayLike | None  # a weight's name, a number for each weight, or the first weight


class Path:
    """Any path through the weights: the smooth curve through `position` (times × weights).

    Without `velocity`, it is estimated from the positions.
    """

    def __init__(
        self,
        potential: Potential,
        time: ArrayLike,
        position: ArrayLike,
        velocity: ArrayLike | None = None,
        *,
        beta: float = 1.0,
        mass: ArrayLike = 1.0,
    ) -> None:
        self.potential, self.time = checked_potential(potential), checks.finite_array("time", time)
        if self.time.ndim != 1 or len(self.time) < 2 or (np.diff(self.time) <= 0).any():
            raise ValueError("time must be a list of two or more times, each later than the last.")
        self.beta = checks.non_negative("beta", beta)
        self.mass = checks.masses(mass, potential.weights)
        self.position = self._along_path("position", position)
        if velocity is None:
            order = 2 if len(self.time) > 2 else 1
            velocity = np.gradient(self.position, self.time, axis=0, edge_order=order)  # type: ignore[call-overload]
        self.velocity = self._along_path("velocity", velocity)

    def at(self, time: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Position and velocity at `time`, on the cubics that join the given points."""
        time = checks.finite_array("time", time)
        return self._spline(time), self._spline(time, 1)

    @cached_property
    def _spline(self) -> Callable[..., np.ndarray]:
        from scipy.interpolate import CubicHermiteSpline

        return CubicHermiteSpline(self.time, self.position, self.velocity)

    @cached_property
    def action(self) -> float:
        """S = ∫ e^{β(t - t_e)} (T - V) dt."""
        time, weights, position, velocity = self._quadrature
        return float(weights @ (velocity**2 @ self.mass / 2 - self._heights(position, time)))

    def straightened(self) -> "Path":
        """The straight path between the same ends, at a steady speed."""
        speed = (self.position[-1] - self.position[0]) / (self.time[-1] - self.time[0])
        position = self.position[0] + np.outer(self.time - self.time[0], speed)
        return self._with(position, np.broadcast_to(speed, position.shape))

    def bent(self, amplitude: float, mode: int = 1, direction: Direction = None) -> "Path":
        """The path plus a bend of `mode` half-waves, whose greatest height is `amplitude`."""
        shift, rate = number("amplitude", amplitude) * self._bend(self.time, mode, direction)
        return self._with(self.position + shift, self.velocity + rate)

    def action_change(
        self,
        amplitudes: ArrayLike,
        mode: int = 1,
        direction: Direction = None,
        *,
        undefined: float | None = None,
    ) -> np.ndarray:
        """S of the bent path minus S of this one, for each amplitude.

        A bend that leaves the potential's domain is an error, unless `undefined` stands in for it.
        """
        amplitudes = checks.finite_array("amplitudes", amplitudes)

        def change_on(time: np.ndarray, weights: np.ndarray, *path: np.ndarray) -> Callable:
            (position, velocity), (shift, rate) = path, self._bend(time, mode, direction)
            linear, square = weights @ np.array([velocity * rate, rate**2 / 2]) @ self.mass
            unbent = self._heights(position, time)
            return lambda a: (
                a * (linear + a * square)
                - weights @ (self._heights(position + a * shift, time) - unbent)
            )

        def change(a: float) -> float:
            try:
                edges = self._edges(
                    lambda t: self._spline(t) + a * self._bend(t, mode, direction)[0]
                )
                return (change_on(*self._rule(np.append(edges, own))) if len(edges) else usual)(a)
            except DomainError:
                if undefined is None:
                    raise
                return undefined

        own, usual = self._edges(self._spline), change_on(*self._quadrature)
        return np.reshape([change(a) for a in amplitudes.flat], amplitudes.shape)[()]

    def first_variation(self, mode: int = 1, direction: Direction = None) -> float:
        """dS/d(amplitude) at 0. It vanishes for every bend on the true path alone."""
        time, weights, position, velocity = self._quadrature
        shift, rate = self._bend(time, mode, direction)
        pull = (check_defined(self.potential.gradient(position, time), time) * shift).sum(axis=1)
        return float(weights @ ((velocity * rate) @ self.mass - pull))

    def second_variation(self, mode: int = 1, direction: Direction = None) -> float:
        """d²S/d(amplitude)² at 0. Where it is negative, this bend lowers the action."""
        time, weights, position, _ = self._quadrature
        shift, rate = self._bend(time, mode, direction)
        nudge = 1e-5 * max(abs(position).max(), 1)
        ahead, behind = self.potential.gradient(
            [position + nudge * shift, position - nudge * shift], time
        )
        stiffness = (check_defined(ahead - behind, time) * shift).sum(axis=1) / (2 * nudge)
        return float(weights @ (rate**2 @ self.mass - stiffness))

    def _heights(self, position: np.ndarray, time: np.ndarray) -> np.ndarray:
        return check_defined(self.potential(position, time), time)

    def _edges(self, position_at: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        return further_edges(self.potential, position_at, self.time[0], self.time[-1])

    @cached_property
    def _quadrature(self) -> tuple[np.ndarray, ...]:
        return self._rule(self._edges(self._spline))

    def _rule(self, edges: np.ndarray) -> tuple[np.ndarray, ...]:
        """Times, their weights with e^{β(t - t_e)} included, and the position and velocity."""
        start, end = self.time[[0, -1]]
        # However few the given times, the panels must follow the bends and the exponential.
        fading = end - np.arange(0, 30, 0.2) / max(self.beta, 1e-100)
        extra = np.append(np.linspace(start, end, 6 * MAX_MODE + 1), fading[fading > start])
        edges = np.union1d(self.time, np.append(edges, extra))
        half = np.diff(edges)[:, None] / 2
        time = (edges[:-1, None] + half * (1 + _GAUSS_NODES)).ravel()
        weights = (half * _GAUSS_WEIGHTS).ravel() * np.exp(self.beta * (time - end))
        return time, weights, *self.at(time)

    def _bend(self, time: np.ndarray, mode: int, direction: Direction) -> np.ndarray:
        """e^{-βt/2} sin(mode πt/t_e) along `direction`, and its rate of change.

        In a bowl, these are the shapes that lower the action soonest.
        """
        names = self.potential.weights
        if direction is None or isinstance(direction, str):
            direction = np.array(names) == one_of("weight", direction or names[0], names)
        along = checks.per_weight("direction", direction, names)
        if not along.any():
            raise ValueError("direction must not be zero. Name a weight, or give a vector.")
        horizon, elapsed = self.time[-1] - self.time[0], time - self.time[0]
        speed = whole_number("mode", mode, at_least=1, at_most=MAX_MODE) * math.pi / horizon
        fade = min(self.beta / 2, _MAX_FADE / horizon)
        peak = math.atan2(speed, fade) / speed
        envelope = np.exp(fade * (peak - elapsed)) / math.sin(speed * peak)
        sine, cosine = np.sin(speed * elapsed), np.cos(speed * elapsed)
        shapes = envelope * [sine, speed * cosine - fade * sine]
        return shapes[..., None] * (along / np.linalg.norm(along))

    def _with(self, position: np.ndarray, velocity: np.ndarray) -> "Path":
        return Path(self.potential, self.time, position, velocity, beta=self.beta, mass=self.mass)

    def _along_path(self, name: str, values: ArrayLike | None) -> np.ndarray:
        array, shape = checks.finite_array(name, values), (len(self.time), len(self.mass))
        if array.ndim == 1:
            array = array[:, None]
        if array.shape != shape:
            raise ValueError(f"{name} must be times × weights, {shape}, not {array.shape}.")
        return array


def action(
    potential: Potential,
    time: ArrayLike,
    position: ArrayLike,
    velocity: ArrayLike | None = None,
    *,
    beta: float = 1.0,
    mass: ArrayLike = 1.0,
) -> float:
    """S = ∫ e^{β(t - t_e)} (T - V) dt along any path, given as times × weights."""
    return Path(potential, time, position, velocity, beta=beta, mass=mass).action


def true_path(
    potential: Potential,
    position: ArrayLike,
    *,
    velocity: ArrayLike | None = None,
    beta: float = 1.0,
    mass: ArrayLike = 1.0,
    horizon: float,
) -> Path:
    """The path that a particle let go at `position` takes until `horizon`."""
    output = {"points": 301, "dense": True, "tolerance": 1e-9}
    motion: dict[str, Any] = {"velocity": velocity, "beta": beta, "mass": mass, **output}
    run = simulate(potential, position, duration=checks.positive("horizon", horizon), **motion)
    return Path(potential, run.time, run.position, run.velocity, beta=beta, mass=mass)
