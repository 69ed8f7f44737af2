"""Learning as mechanics: weights are particles, and broken constraints are a potential."""

from bclwidgets.mechanics.failure import SimulationError
from bclwidgets.mechanics.landscapes import LANDSCAPES, Landscape
from bclwidgets.mechanics.potential import Potential
from bclwidgets.mechanics.regime import Regime
from bclwidgets.mechanics.run import Run
from bclwidgets.mechanics.simulation import simulate, simulate_in_pieces
from bclwidgets.mechanics.syntax import ParseError

__all__ = [
    "LANDSCAPES",
    "Landscape",
    "ParseError",
    "Potential",
    "Regime",
    "Run",
    "SimulationError",
    "simulate",
    "simulate_in_pieces",
]
