"""Bayesian learning of fuzzy concepts from a few positive examples."""

from bclwidgets.concepts.geometry import principal_components, similarity
from bclwidgets.concepts.learning import learn_concepts, refine_concepts
from bclwidgets.concepts.posterior import Posterior
from bclwidgets.concepts.prior import DISTANCES, PUBLISHED_PRIOR, SAMPLINGS, Prior
from bclwidgets.concepts.retrieval import average_precision

__all__ = [
    "DISTANCES",
    "PUBLISHED_PRIOR",
    "SAMPLINGS",
    "Posterior",
    "Prior",
    "average_precision",
    "learn_concepts",
    "principal_components",
    "refine_concepts",
    "similarity",
]
