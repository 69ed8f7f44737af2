"""Numbers for the exercises' cases."""

import numpy as np

# The first cases can be worked by hand, as a student is shown the first that fails. The rest have
# more digits and more entries, so that no length or round number is common to all.
BY_HAND_SIZES = (2, 3, 2, 3, 4, 3, 2, 4)
LATER_SIZES = (2, 3, 4, 5, 3, 4, 5, 6, 7, 8, 9, 12)


class Draw:
    """The numbers of one case. They are never 0 or 1, which would hide a lost factor.

    An array has `size` entries, unless it is given another length.
    """

    def __init__(self, seed: int, size: int, by_hand: bool) -> None:
        self.random = np.random.default_rng(seed)
        self.size = size
        self.by_hand = by_hand

    def integer(self, low: int, high: int) -> int:
        return int(self.random.integers(low, high, endpoint=True))

    def positives(self, length: int | None = None) -> np.ndarray:
        return self._pick([0.2, 0.5, 1.5, 2, 3, 4, 5], np.geomspace(0.11, 9.9, 200), length)

    def signed(self, length: int | None = None) -> np.ndarray:
        return self._pick([-6, -4, -3, -2, 2, 3, 5, 7], np.linspace(-9.87, 9.78, 200), length)

    def truths(self, length: int | None = None) -> np.ndarray:
        tenths = [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9]
        return self._pick(tenths, np.linspace(0.011, 0.989, 200), length)

    def positive(self) -> float:
        return self.positives(1).item()

    def shares(self, length: int) -> np.ndarray:
        """Probabilities that add to 1."""
        whole = 10 if self.by_hand else 1000
        cuts = np.sort(self.random.choice(np.arange(1, whole), length - 1, replace=False))
        return np.diff([0, *cuts, whole]) / whole

    def points(self, objects: int, features: int) -> np.ndarray:
        return np.column_stack([self.signed(objects) for _ in range(features)])

    def _pick(self, short: list[float], fine: np.ndarray, length: int | None) -> np.ndarray:
        pool = floats(*short) if self.by_hand else fine.round(3)
        return self.random.choice(pool, length or self.size, replace=False)


def draws() -> list[Draw]:
    sizes = enumerate(BY_HAND_SIZES + LATER_SIZES)
    return [Draw(seed, size, by_hand=seed < len(BY_HAND_SIZES)) for seed, size in sizes]


def floats(*entries: float | list[float]) -> np.ndarray:
    """Never integers, on which a right answer that divides in place would raise."""
    return np.array(entries, float)
