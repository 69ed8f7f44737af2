import numpy as np
import pytest

from bclwidgets.mechanics import IntervalWorld


@pytest.fixture(scope="session")
def world():
    """Its labels span exactly [-2, 2] with no skew, so the networks see their inputs unscaled."""
    world = IntervalWorld(examples=50)
    (points, truths), (pairs, _) = world.labels.values()
    points[:2], truths[:2], pairs[:2] = [[-2], [2]], 0, [[-2, -2], [2, 2]]
    pairs[25:] = -pairs[:25]
    return world


@pytest.fixture(scope="session")
def imbalance():
    """The worst breach of T + V + D = E(0) + W in a ledger."""

    def imbalance(energy):
        books = energy.kinetic + energy.potential + energy.dissipated - energy.supplied
        return np.abs(books.to_numpy() - books.iloc[0]).max()

    return imbalance


@pytest.fixture(scope="session")
def differences():
    """The gradient of a function by fourth-order finite differences."""

    def differences(function, point, nudge=1e-4):
        def slope(shift):
            near, far = (function(point + k * shift) - function(point - k * shift) for k in (1, 2))
            return (8 * near - far) / (12 * nudge)

        return np.array([slope(shift) for shift in nudge * np.eye(len(point))])

    return differences
