import os
from pathlib import Path

import pytest

from bclwidgets.concepts import learn_concepts
from bclwidgets.tables import load_objects


@pytest.fixture(scope="session")
def published():
    folder = os.environ.get("BCLWIDGETS_DATA")
    if not folder or not (Path(folder) / "toy_vectors.csv").is_file():
        pytest.skip("BCLWIDGETS_DATA does not name a folder that holds toy_vectors.csv")
    return load_objects("published")


@pytest.fixture(scope="session")
def toy():
    return load_objects("toy")


@pytest.fixture(scope="session")
def toy_examples():
    return {
        "dog": [f"dog{n}" for n in (1, 2, 11, 12, 4, 14)],
        "person": [f"person{n}" for n in (1, 2, 11, 12, 4, 14, 23, 33)],
        "transfer": ["giveEvt1", "theft1"],
    }


@pytest.fixture(scope="session")
def toy_posterior(toy, toy_examples):
    return learn_concepts(toy, toy_examples)
