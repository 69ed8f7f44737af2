"""`ConceptLab`: its settings, and how they become a posterior."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import ipywidgets

from bclwidgets.concepts import DISTANCES, PUBLISHED_PRIOR, Posterior, Prior, refine_concepts

from ....pieces import Pieces
from ...controls import SEED, Choice, Slider, Text, box, evenly, log_steps, setting, view_setting
from ...core.definition import InputNeeded
from ...core.settings import Settings, same
from ...plot import Plot
from ...scene import Scene
from ...shared.concepts import FLOOR, MEASURE, SAMPLING, example_tags
from . import editors, features, files, members, ranking, sampler
from . import map as chart
from .answer import Answer
from .base import ConceptLabBase

PAGES: dict[str, Any] = {
    "members": members,
    "map": chart,
    "features": features,
    "sampler": sampler,
    "data": ranking,
}
DEFAULT = Prior()
PRIOR_FIELDS = [field.name for field in dataclasses.fields(Prior)]

SPIKE = Slider(
    "spike probability", evenly(0, 1, 0.05), "The chance that a feature is ignored", "learn it"
)
SHAPE = Slider("slab shape", log_steps(0.1, 10), "The shape of the Gamma prior on a precision")
SCALE = Slider(
    "slab scale", log_steps(0.01, 100), "Its scale: larger allows sharper concepts", "auto"
)
SPREAD = Slider("prototype sd", log_steps(0.1, 20), "How far from 0 a prototype may lie")
TOLERANCE = Slider("tolerance", log_steps(0.002, 0.05), "The largest standard error to accept")
UNITS = Choice("features", {"standardised": True, "in their own units": False})
FIND = Text("find feature", "Part of a name", code=False)
PRESET = Choice("prior", {"default": DEFAULT, "published": PUBLISHED_PRIOR}, buttons=True)


def _axis(label: str, component: int) -> Choice:
    def options(lab: "ConceptLab") -> dict[str, str | None]:
        names = lab.source.objects.columns[: editors.MOST_SUGGESTIONS]
        return {f"(component {component})": None} | {name: name for name in names}

    return Choice(label, options, "A feature, or a principal component")


def _traces(lab: "ConceptLab") -> list[str]:
    names = lab.source.objects.columns[: editors.MOST_SUGGESTIONS]
    learned = ["spike probability"] * (lab.spike_probability is None)
    precisions = [f"precision of {name}" for name in names]
    return [sampler.FIRST_TRACE, "features that matter", *learned, *precisions]


def _preset_and_units(lab: "ConceptLab", name: str) -> ipywidgets.Widget:
    def read() -> Prior | None:
        current = {field: getattr(lab, field) for field in PRIOR_FIELDS}
        return next((one for one in (DEFAULT, PUBLISHED_PRIOR) if same(vars(one), current)), None)

    presets = PRESET.bound(lab, read, lambda prior: lab.set(**vars(prior)))
    return box([presets, UNITS(lab, name)], "group")


class ConceptLab(ConceptLabBase):
    """Learn concepts from examples. `objects` is anything that `load_objects` takes.

    `examples` maps each concept to names of objects. The fields of `prior` are settings too.
    `show` lists objects whose bars should always be shown. `wait` returns the `Posterior`.
    """

    title = "Concept learning"
    VIEWS = tuple(PAGES)

    concept = setting(None, editors.concept_editor, redraws=True)
    search = setting("", editors.search_box, redraws=True)
    examples = setting(None, example_tags)
    view = view_setting(VIEWS)
    measure = setting("relative", MEASURE, views=["members"], redraws=True)
    explain = setting("", editors.explain_box, views=["map"], redraws=True)
    feature = setting("", FIND, views=["features"], redraws=True)
    trace = setting(sampler.FIRST_TRACE, Choice("trace", _traces), views=["sampler"], redraws=True)
    x_feature = setting(None, _axis("across", 1), views=["map"], redraws=True)
    y_feature = setting(None, _axis("up", 2), views=["map"], redraws=True)
    spike_probability = setting(None, SPIKE, views=["members", "map", "features", "sampler"])
    objects = setting("toy", files.table_chooser, views=["data"])
    label = setting(None, files.label_chooser, views=["data"])
    show = setting([], redraws=True)
    standardize = setting(DEFAULT.standardize, _preset_and_units, more=True)
    floor = setting(DEFAULT.floor, FLOOR, more=True)
    precision_shape = setting(DEFAULT.precision_shape, SHAPE, more=True)
    precision_scale = setting(DEFAULT.precision_scale, SCALE, more=True)
    prototype_sd = setting(DEFAULT.prototype_sd, SPREAD, more=True)
    distance = setting(DEFAULT.distance, Choice("distance", DISTANCES), more=True)
    sampling = setting(DEFAULT.sampling, SAMPLING, more=True)
    tolerance = setting(0.01, TOLERANCE, more=True)
    seed = setting(0, SEED, more=True)

    def __init__(
        self, objects: Any = "toy", examples: Any = None, *, prior: Prior = DEFAULT, **settings: Any
    ) -> None:
        if not isinstance(prior, Prior):
            raise ValueError("prior must be a Prior, such as bcl.PUBLISHED_PRIOR.")
        super().__init__(objects, examples, **vars(prior) | settings)

    @property
    def prior(self) -> Prior:
        return Prior(**{field: getattr(self, field) for field in PRIOR_FIELDS})

    @prior.setter
    def prior(self, prior: Prior) -> None:
        self.set(**vars(prior))

    def portable_settings(self) -> Settings:
        portable: dict[str, Any] = {"objects": self.source.portable}
        if any(self.concepts.values()):
            portable["examples"] = self.concepts
        return Settings({"objects": None, **self.settings, **portable})

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        return PAGES[view].plots()

    def compute(self, settings: Settings) -> Pieces[Posterior]:
        objects, examples = self.source.objects, self.given_examples
        # A concept that has just been added waits for its first example.
        if isinstance(examples, Mapping):
            started = {key: names for key, names in examples.items() if not same(names, [])}
            examples = started or examples
        chains = {"tolerance": settings.tolerance, "seed": settings.seed}
        return refine_concepts(objects, examples, prior=self.prior, **chains)

    def draw(self, result: Posterior, view: str) -> Scene:
        return PAGES[view].draw(self._answer(result))

    def describe(self, result: Posterior, view: str) -> str:
        sentence = PAGES[view].describe(self._answer(result))
        gave_up = result.progress == 1 and not result.converged
        return f"{sentence} {result.status}" if gave_up else sentence

    def picked(self, plot: str, names: list[str], lasso: bool) -> None:
        examples = self.shown_examples
        if lasso:
            self.shown_examples = [*examples, *(name for name in names if name not in examples)]
        elif chosen := set(names) & set(examples):
            self.shown_examples = [name for name in examples if name not in chosen]
        else:
            self.shown_examples = [*examples, names[-1]]

    def _answer(self, posterior: Posterior) -> Answer:
        concept = self.shown_concept
        if concept not in posterior.examples:
            remedy = "Add one by name, or tap one of the faded objects."
            raise InputNeeded(f"“{concept}” has no examples yet. {remedy}")
        return Answer(posterior, concept, self.source, self.settings)
