"""One equation, two learners: a concept as a particle on its own posterior."""

from .landscape import BRIDGE_PRIOR, ConceptLandscape
from .run import ConceptRun
from .simulation import DURATION, OPENING, START, simulate_concept, simulate_concept_in_pieces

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
