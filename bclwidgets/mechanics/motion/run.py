"""`Run`: what `simulate` returns."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..checks import LARGEST
from ..potentials.potential import Potential
from ..potentials.regression import RegressionField
from ..solver.dense_output import WEIGHTS
from .minima import bowl_at, descend, is_minimum
from .regime import Regime, regime_at

if TYPE_CHECKING:
    import pandas as pd

REMAINDER = 0.01  # the last of the energy never goes, so learning ends when this share is left
_SHARPNESS = 1e-4  # in a gap this short beside the time, dissipation is as good as steady


def ledger(time: np.ndarray, entries: np.ndarray) -> "pd.DataFrame":
    import pandas as pd

    columns = ["kinetic", "potential", "dissipated", "supplied"]
    return pd.DataFrame(entries, pd.Index(time, name="time"), columns)


class Run:
    """A particle's path: `time`, and `position` and `velocity` as times × weights."""

    def __init__(
        self,
        potential: Potential,
        beta: float,
        mass: np.ndarray,
        table: np.ndarray,
        resume: Callable[..., "Run"],
    ) -> None:
        self.potential, self.beta, self.mass, self._resume = potential, beta, mass, resume
        self.time, self._dissipated, self._supplied = table[:, :WEIGHTS].T
        self.position, self.velocity = table[:, WEIGHTS : -len(mass)], table[:, -len(mass) :]

    @cached_property
    def energy(self) -> "pd.DataFrame":
        """kinetic + potential + dissipated = their first total + supplied, at each time."""
        kinetic = self.velocity**2 @ self.mass / 2
        potential = self.potential(self.position, self.time)
        return ledger(self.time, np.c_[kinetic, potential, self._dissipated, self._supplied])

    @cached_property
    def minimum(self) -> np.ndarray | None:
        """The minimum of V downhill of where the run ends, if there is one."""
        if self._bottom is None or self._bowl is not None:
            return self._bottom
        return self._bottom if is_minimum(self.potential, self._bottom, self._fall) else None

    @cached_property
    def regime(self) -> Regime | None:
        """The damping of each normal mode at `minimum`, where V is a bowl there."""
        if self._bottom is None or self._bowl is None:
            return None
        return regime_at(self._bottom, self._bowl, self.mass, self.beta)

    @cached_property
    def available_energy(self) -> float | None:
        """All that friction can take: E(0) less V at `minimum`.

        A network's loss may fall for ever, but not below 0, so there it is as low as can be found.
        """
        network = isinstance(self.potential.field, RegressionField)
        return self._fall if network or self.minimum is not None else None

    @cached_property
    def learning_time(self) -> float | None:
        """When 99% of `available_energy` has been dissipated. None if the run ends before that."""
        if not self.available_energy:
            return self.available_energy
        run, start, left = self, 0.0, (1 - REMAINDER) * self.available_energy
        if self._dissipated[-1] < left:
            return None
        # The reported times may be far apart, so the gap in which it happens is run again.
        while True:
            k = int(np.argmax(np.append(run._dissipated[1:-1] >= left, True)))
            start, left = start + run.time[k], left - run._dissipated[k]
            gap, lost = np.diff([run.time[k : k + 2], run._dissipated[k : k + 2]]).ravel()
            if gap < max(_SHARPNESS * start, 1 / LARGEST) or not lost:
                return float(start + np.interp(left, [0, lost], [0, gap]))
            run = self._resume(run.position[k], velocity=run.velocity[k], duration=gap, points=200)

    @cached_property
    def _bottom(self) -> np.ndarray | None:
        if self.potential.depends_on_time:
            return None
        return descend(self.potential, self.position[-1], self._dissipated[-1])

    @cached_property
    def _bowl(self) -> np.ndarray | None:
        return None if self._bottom is None else bowl_at(self.potential, self._bottom)

    @cached_property
    def _fall(self) -> float:
        first, lowest = self.potential(np.array([self.position[0], self._bottom]))
        return max(float(self.velocity[0] ** 2 @ self.mass / 2 + (first - lowest)), 0.0)

    def __repr__(self) -> str:
        return f"<Run of {len(self.mass)} weights to t = {self.time[-1]:g} with β = {self.beta:g}>"
