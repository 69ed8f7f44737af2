"""Scoring a ranking against labels that the learner never saw."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def average_precision(scores: ArrayLike, members: ArrayLike) -> float:
    """Over the members, the mean share of members among the objects that score at least as high.

    It is 1 if every member outranks every other object, and near the members' share by chance.
    """
    values, truth = np.asarray(scores, float), np.asarray(members)
    if values.ndim != 1 or values.shape != truth.shape or np.isnan(values).any():
        raise ValueError("scores and members must be lists of the same length, with no NaN.")
    if not np.isin(truth, [0, 1]).all() or not truth.any():
        raise ValueError("members must be True or False for each object, and at least one True.")
    everyone, wanted = np.sort(-values), np.sort(-values[truth.astype(bool)])
    found = np.searchsorted(wanted, wanted, side="right")
    return float(np.mean(found / np.searchsorted(everyone, wanted, side="right")))


def score(
    inness: pd.DataFrame, examples: dict[str, list[str]], labels: pd.Series | Mapping[str, object]
) -> pd.DataFrame:
    """By concept: its `label`, its unseen `members`, their `average_precision` and `chance`."""
    labels = pd.Series(labels).dropna().rename(index=str)
    if labels.index.has_duplicates or not labels.index.isin(inness.index).any():
        raise ValueError(
            "labels must be indexed by the objects' names, each once, as posterior.objects is."
        )
    labels = labels[labels.index.isin(inness.index)]
    rows = []
    for concept, names in examples.items():
        seen = labels.index.isin(names)
        label = labels[seen].mode().iloc[0] if seen.any() else None
        members = labels[~seen] == label
        scores = inness.loc[members.index, concept]
        precision = average_precision(scores, members) if members.any() else np.nan
        rows.append((label, int(members.sum()), precision, members.mean()))
    return pd.DataFrame(rows, list(examples), ["label", "members", "average_precision", "chance"])
