"""What a view is given to draw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from bclwidgets.concepts import Posterior

from ...core.settings import Settings
from ...shared.bars import ROWS
from ...shared.source import Source


@dataclass(frozen=True)
class Answer:
    """A posterior, the concept on show, and the settings that say how to look at it."""

    posterior: Posterior
    concept: str
    source: Source
    settings: Settings

    @cached_property
    def inness(self) -> pd.Series:
        return self.posterior.inness[self.concept]

    @cached_property
    def ranking(self) -> np.ndarray:
        """Rows of the table, the best member first."""
        return np.argsort(-self.inness.to_numpy(), kind="stable")

    @cached_property
    def is_example(self) -> np.ndarray:
        return self.inness.index.isin(self.posterior.examples[self.concept])

    def features(self, among: np.ndarray | None = None, most: int = ROWS) -> np.ndarray:
        """The most relevant columns of the table, in the table's order, so that they hold still."""
        relevance = self.posterior.relevance[self.concept].to_numpy()
        order = np.argsort(-relevance, kind="stable")
        return np.sort((order if among is None else order[among[order]])[:most])


def containing(names: pd.Index, text: object) -> np.ndarray:
    """Which of `names` contain `text`, in any letter case."""
    part = str(text).strip().casefold()
    return np.array([part in name.casefold() for name in names.tolist()])
