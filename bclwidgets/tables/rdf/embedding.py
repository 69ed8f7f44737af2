"""From triples to vectors, so that things in similar contexts get similar vectors."""

from typing import Any

import numpy as np
import pandas as pd

from bclwidgets.arguments import whole_number

from ..limits import check_cells
from .triples import as_triples

_SPARE_DIMENSIONS = 10  # carried along and dropped at the end, they speed up the last true ones
_SETTLED = 1e-10


def embed_triples(
    triples: pd.DataFrame, *, dimensions: int = 11, rounds: int = 200
) -> pd.DataFrame:
    """Things × features. The order of the triples makes no difference.

    A context is a triple with a gap, such as "___ type Dog" or "person1 owns ___". Every thing
    starts with a random vector. In each round a context sums the vectors of the things that fill
    it, a thing sums the vectors of its contexts, and the features are made independent again. This
    goes on until the vectors settle, or for `rounds` rounds. The distances at which they settle do
    not depend on the start: they come from the leading singular vectors of things × contexts.

    A graph with too little variety for `dimensions` features gets fewer.
    """
    dimensions = whole_number("dimensions", dimensions, at_least=1, at_most=1000)
    rounds = whole_number("rounds", rounds, at_most=100_000)
    things, fills = _things_and_contexts(as_triples(triples))
    named = ~things.str.startswith(('"', "_:"))
    if not named.any():
        raise ValueError("The triples name no things. Write names without double quotes.")
    check_cells(len(things) * dimensions, "The table of vectors")

    # Blank nodes start at zero, as their names depend on the order of the file.
    start = np.zeros((len(things), dimensions + _SPARE_DIMENSIONS))
    start[named] = np.random.default_rng(0).random((named.sum(), start.shape[1])) - 0.5
    axes, strengths = _independent(start)
    for _ in range(rounds):
        before = axes
        axes, strengths = _independent(fills @ (fills.T @ before))
        leading = axes[:, :dimensions]
        if np.abs(leading - before @ (before.T @ leading)).max() < _SETTLED:
            break
    kept = min(dimensions, named.sum(), len(strengths))
    axes, strengths = axes[:, :kept], strengths[:kept]
    # Turning the axes towards the start changes no distance, and makes each feature a mix of them.
    # Otherwise standardising the features would make a slight contrast as large as a main one.
    left, _, right = np.linalg.svd(axes.T @ start[:, :kept])
    vectors = (axes * strengths)[named] @ left @ right
    features = [f"feature {at + 1}" for at in range(vectors.shape[1])]
    # Rounding makes things with the same contexts exactly equal; adding 0 turns -0.0 into 0.0.
    return pd.DataFrame(vectors.round(6) + 0.0, things[named], features)


def _things_and_contexts(triples: pd.DataFrame) -> tuple[pd.Index, Any]:
    """The things in order of name, and a sparse things × contexts matrix.

    An entry is the square root of the share of a thing's mentions that fall in that context.
    """
    from scipy import sparse

    codes, terms = pd.factorize(triples.to_numpy().T.ravel(), sort=True)
    subject, verb, object_ = codes.reshape(3, -1)
    count = len(terms)
    gaps = [
        (subject, verb * count + object_),  # ___ owns dog1
        (subject, verb),  # ___ owns something
        (object_, subject * count + verb),  # person1 owns ___
        (object_, verb),  # someone owns ___
        (verb, subject),  # person1 ___ something
        (verb, object_),  # someone ___ dog1
        (np.arange(count), np.zeros(count, int)),  # ___ is mentioned
    ]
    blocks = []
    for filler, context in gaps:
        column = pd.factorize(context)[0]
        shape = (count, column.max() + 1)
        blocks.append(sparse.csr_array((np.ones(len(filler)), (filler, column)), shape).sqrt())
    things = pd.Index(terms.tolist())
    is_thing = ~things.str.startswith('"')
    fills = sparse.hstack(blocks, format="csr")[is_thing]
    # A context that only one thing fills makes it similar to nothing.
    fills = fills[:, fills.sign().sum(axis=0) > 1]
    if fills.shape[1] < 2:
        raise ValueError(
            "No two things occur in the same context, so nothing makes any of them similar. "
            "Add triples that use the same verbs."
        )
    return things[is_thing], sparse.diags_array(fills.power(2).sum(axis=1) ** -0.5) @ fills


def _independent(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Orthonormal features that span the same space, strongest first, and their strengths."""
    squares, rotation = np.linalg.eigh(vectors.T @ vectors)
    real = np.flatnonzero(squares > 1e-13 * squares[-1])[::-1]
    strengths = np.sqrt(squares[real])
    return vectors @ (rotation[:, real] / strengths), strengths
