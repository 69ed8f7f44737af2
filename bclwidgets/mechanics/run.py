"""`Run`: what `simulate` returns."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bclwidgets.mechanics.potential import Potential
from bclwidgets.mechanics.regime import Regime, minimum_below, regime_at

if TYPE_CHECKING:
    import pandas as pd

REMAINDER = 0.01  # the last of the energy never goes, so learning ends when this share is left


def ledger(time: np.ndarray, entries: np.ndarray) -> "pd.DataFrame":
    import pandas as pd

    columns = ["kinetic", "potential", "dissipated", "supplied"]
    return pd.DataFrame(entries, pd.Index(time, name="time"), columns)


class Run:
    """A particle's path: `time`, and `position` and `velocity` as times × weights."""

    def __init__(
        self, potential: Potential, beta: float, mass: np.ndarray, table: np.ndarray
    ) -> None:
        self.potential, self.beta, self.mass = potential, beta, mass
        self.time, self._flows = table[:, 0], table[:, 1:3]
        self.position, self.velocity = table[:, 3 : 3 + len(mass)], table[:, 3 + len(mass) :]

    @cached_property
    def energy(self) -> "pd.DataFrame":
        """kinetic + potential + dissipated = their first total + supplied, at each time."""
        kinetic = self.velocity**2 @ self.mass / 2
        potential = self.potential(self.position, self.time)
        return ledger(self.time, np.column_stack([kinetic, potential, self._flows]))

    @cached_property
    def minimum(self) -> np.ndarray | None:
        """The minimum of V downhill of where the run ends, if there is one."""
        return minimum_below(self.potential, self.position[-1], self._flows[-1, 0])

    @cached_property
    def regime(self) -> Regime | None:
        """The damping of each normal mode at `minimum`, where V is a bowl there."""
        if self.minimum is None:
            return None
        return regime_at(self.potential, self.minimum, self.mass, self.beta)

    @cached_property
    def available_energy(self) -> float | None:
        """All that friction can take: E(0) less V at `minimum`."""
        if self.minimum is None:
            return None
        first, lowest = self.potential([self.position[0], self.minimum])
        return max(float(self.velocity[0] ** 2 @ self.mass / 2 + first - lowest), 0.0)

    @cached_property
    def learning_time(self) -> float | None:
        """When 99% of `available_energy` has been dissipated. None if the run ends before that."""
        if self.available_energy is None:
            return None
        target, dissipated = (1 - REMAINDER) * self.available_energy, self._flows[:, 0]
        if dissipated[-1] < target:
            return None
        after = max(int(np.argmax(dissipated >= target)), 1)
        around = slice(after - 1, after + 1)
        return float(np.interp(target, dissipated[around], self.time[around])) if target else 0.0

    def __repr__(self) -> str:
        return f"<Run of {len(self.mass)} weights to t = {self.time[-1]:g} with β = {self.beta:g}>"
