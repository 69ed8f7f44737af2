"""One equation, two learners: a concept as a particle on its own posterior."""

from bclwidgets.bridge.landscape import BRIDGE_PRIOR, ConceptLandscape
from bclwidgets.bridge.run import ConceptRun
from bclwidgets.bridge.simulation import (
    DURATION,
    OPENING,
    START,
    simulate_concept,
    simulate_concept_in_pieces,
)

__all__ = [
    "BRIDGE_PRIOR",
    "DURATION",
    "OPENING",
    "START",
    "ConceptLandscape",
    "ConceptRun",
    "simulate_concept",
    "simulate_concept_in_pieces",
]
