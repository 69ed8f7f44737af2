"""How the user's features map to the model's, and back."""

import hashlib
from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from bclwidgets.scaling import Warp, fit_warp

LARGEST_RAW_VALUE = 1e12  # its square, times a precision, still fits a float32


@dataclass(frozen=True, eq=False)
class Units:
    """Where `used`, the model's feature is `(warp(x) - centre) / scale`. Most have no warp."""

    used: np.ndarray
    centre: np.ndarray
    scale: np.ndarray
    warps: dict[int, Warp]

    def to_model(self, values: np.ndarray, features: np.ndarray | int) -> np.ndarray:
        """`values` in the model's units. Their last axis runs over `features`, if several."""
        warped = self._warped(np.array(values, float), features, back=False)
        warped -= self.centre[features]
        warped /= self.scale[features]
        return warped

    def to_table(self, values: np.ndarray, features: np.ndarray | int) -> np.ndarray:
        """The inverse of `to_model`."""
        warped = self.centre[features] + self.scale[features] * values
        return self._warped(warped, features, back=True)

    def _warped(self, values: np.ndarray, features: np.ndarray | int, back: bool) -> np.ndarray:
        columns = values if np.ndim(features) else values[..., None]
        for place, feature in enumerate(np.ravel(features).tolist()):
            if warp := self.warps.get(feature):
                columns[..., place] = (warp.inverse if back else warp)(columns[..., place])
        return values


# A lab asks at every step of a slider. Units are found by content, while a result holds them.
_FITTED: WeakValueDictionary[object, Units] = WeakValueDictionary()


def units_of(objects: pd.DataFrame, *, standardize: bool) -> Units:
    """Which features vary, and their means. Standardising adds warps and standard deviations."""
    values, digest = objects.to_numpy(), hashlib.sha256()
    for block in blocks(np.arange(values.shape[1]), len(values)):
        digest.update(np.ascontiguousarray(values.T[block[0] : block[-1] + 1]).data)
    key = digest.digest(), values.shape, standardize
    return _FITTED.get(key) or _FITTED.setdefault(key, _fit(objects, standardize))


def _fit(objects: pd.DataFrame, standardize: bool) -> Units:
    values = objects.to_numpy()
    used = np.fmin.reduce(values) < np.fmax.reduce(values)
    if not used.any():
        raise ValueError(
            "No feature differs between the objects, so nothing tells them apart. "
            "Give at least two objects and a column that varies."
        )
    varying = np.flatnonzero(used)
    warps = {j: warp for j in varying.tolist() if standardize and (warp := fit_warp(values[:, j]))}
    units = Units(used, np.zeros(len(used)), np.ones(len(used)), warps)
    for block in blocks(varying, len(values)):
        warped = units.to_model(values[:, block], block)
        largest = np.nanmax(np.abs(warped), axis=0)
        if not standardize and largest.max() > LARGEST_RAW_VALUE:
            raise ValueError(
                f"The feature {objects.columns[block[largest.argmax()]]!r} reaches "
                f"{largest.max():g}, which is too large to use raw. Rescale it, or use a prior "
                "with standardize=True."
            )
        warped /= largest  # so that squares neither overflow nor vanish
        units.centre[block] = np.nanmean(warped, axis=0) * largest
        if standardize:
            units.scale[block] = np.nanstd(warped, axis=0) * largest
    return units


def blocks(columns: np.ndarray, n_objects: int) -> list[np.ndarray]:
    """Groups of columns with about a million cells, so that no copy of a large table is made."""
    step = max(1, 2**20 // n_objects)
    return [columns[start : start + step] for start in range(0, len(columns), step)]
