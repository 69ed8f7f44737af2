"""The source notebook's three concepts: on its own vectors, and on the toy world."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest

from bclwidgets.concepts import PUBLISHED_PRIOR, learn_concepts, similarity

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_bytes())
ALLOWED = {"inness": 0.02, "raw_inness": 0.02, "predictive": 0.005, "relevance": 0.03}


def misses(posterior, case):
    gaps = {
        name: np.abs(getattr(posterior, name).to_numpy().T - case[name]).max() for name in ALLOWED
    }
    return {name: gap for name, gap in gaps.items() if gap > ALLOWED[name]}


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=["learned", "fixed", "floor"])
def test_the_reference_posteriors(published, case):
    prior = dataclasses.replace(
        PUBLISHED_PRIOR, floor=case["floor"], spike_probability=case["spike_probability"]
    )
    posterior = learn_concepts(published, REFERENCE["examples"], prior=prior, tolerance=0.003)
    assert posterior.converged
    assert not misses(posterior, case)
    assert posterior.spike_probability == pytest.approx(case["mean_spike_probability"], abs=0.01)
    np.testing.assert_allclose(posterior.precision.T, case["precision"], rtol=0.1, atol=0.05)


def test_forgetting_the_floor_misses_the_reference(published):
    prior = dataclasses.replace(PUBLISHED_PRIOR, floor=0)
    posterior = learn_concepts(published, REFERENCE["examples"], prior=prior, tolerance=0.03)
    assert set(misses(posterior, REFERENCE["cases"][2])) == set(ALLOWED)


@pytest.mark.parametrize(
    ("first", "second", "cosine"),
    [
        ("toy_dog1", "toy_dog2", 0.9962),
        ("toy_dog1", "toy_Dog", 0.8803),
        ("toy_dog1", "rdfs_subPropertyOf", 0.7880),
        ("toy_Theft", "toy_Transfer", 0.9996),
    ],
)
def test_the_published_cosines(published, first, second, cosine):
    assert round(similarity(published, first, second), 4) == cosine


def unseen(posterior, concept):
    return posterior.inness[concept].drop(posterior.examples[concept])


@pytest.mark.parametrize("alone", [False, True])
def test_toy_dogs_lead_then_people_then_the_rest(toy, toy_examples, toy_posterior, alone):
    posterior = learn_concepts(toy, {"dog": toy_examples["dog"]}) if alone else toy_posterior
    inness = unseen(posterior, "dog")
    dogs, people = inness.filter(regex=r"^dog\d"), inness.filter(regex=r"^person\d")
    assert dogs.min() > inness.drop(dogs.index).max()
    assert people.min() > inness[["theft1", "giveEvt1", "giveEvt2", "subPropertyOf"]].max()


def test_toy_people_and_the_unseen_gift_lead(toy_posterior):
    inness = unseen(toy_posterior, "person")
    people = inness.filter(regex=r"^person\d")
    assert people.min() > inness.drop(people.index).max()
    assert unseen(toy_posterior, "transfer").idxmax() == "giveEvt2"
