"""Learning as mechanics: weights are particles, and broken constraints are a potential."""

from bclwidgets.mechanics.agent import LOSSES, Agent
from bclwidgets.mechanics.backpropagation import (
    Comparison,
    Optimiser,
    compare_with_backpropagation,
    distance_to_backpropagation,
    equivalent_optimiser,
)
from bclwidgets.mechanics.failure import SimulationError
from bclwidgets.mechanics.landscapes import LANDSCAPES, Landscape, landscape_name
from bclwidgets.mechanics.learning_time import LearningTimes, learning_times
from bclwidgets.mechanics.life import History, Life
from bclwidgets.mechanics.paths import Path, action, true_path
from bclwidgets.mechanics.potential import Potential
from bclwidgets.mechanics.regime import Regime
from bclwidgets.mechanics.rules import LOGICS
from bclwidgets.mechanics.run import Run
from bclwidgets.mechanics.saddle import saddle_horizon
from bclwidgets.mechanics.simulation import simulate, simulate_in_pieces
from bclwidgets.mechanics.syntax import ParseError
from bclwidgets.mechanics.world import IntervalWorld

__all__ = [
    "LANDSCAPES",
    "LOGICS",
    "LOSSES",
    "Agent",
    "Comparison",
    "History",
    "IntervalWorld",
    "Landscape",
    "LearningTimes",
    "Life",
    "Optimiser",
    "ParseError",
    "Path",
    "Potential",
    "Regime",
    "Run",
    "SimulationError",
    "action",
    "compare_with_backpropagation",
    "distance_to_backpropagation",
    "equivalent_optimiser",
    "landscape_name",
    "learning_times",
    "saddle_horizon",
    "simulate",
    "simulate_in_pieces",
    "true_path",
]
