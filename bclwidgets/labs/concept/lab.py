"""`ConceptLab`: its settings, and how they become a posterior."""

import dataclasses
from collections.abc import Generator, Mapping
from types import SimpleNamespace
from typing import Any

import ipywidgets

from ...concepts import DISTANCES, PUBLISHED_PRIOR, SAMPLINGS, Posterior, Prior, refine_concepts
from ..controls import SEED, Choice, Slider, Text, box, evenly, ladder, same, setting, view_setting
from ..lab import Lab, Wanting
from ..plot import Plot
from ..scene import Scene
from . import editors, features, files, members, ranking, sampler
from . import map as chart
from .answer import Answer
from .source import Source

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
SHAPE = Slider("slab shape", ladder(0.1, 10), "The shape of the Gamma prior on a precision")
SCALE = Slider("slab scale", ladder(0.01, 100), "Its scale: larger allows sharper concepts", "auto")
SPREAD = Slider("prototype sd", ladder(0.1, 20), "How far from 0 a prototype may lie")
FLOOR = Slider(
    "floor", [0.0, *(float(f"1e{power}") for power in range(-15, 0))], "Added to every in-ness"
)
TOLERANCE = Slider("tolerance", ladder(0.002, 0.05), "The largest standard error to accept")
UNITS = Choice("features", {"standardised": True, "in their own units": False})
PRESET = Choice("prior", {"default": DEFAULT, "published": PUBLISHED_PRIOR}, buttons=True)


def _axis(label: str, component: int) -> Choice:
    def options(lab: "ConceptLab") -> dict[str, str | None]:
        names = lab.source.objects.columns[: editors.MOST_SUGGESTIONS]
        return {f"(component {component})": None} | {name: name for name in names}

    return Choice(label, options, "A feature, or a principal component")


def _traces(lab: "ConceptLab") -> list[str]:
    names = lab.source.objects.columns[: editors.MOST_SUGGESTIONS]
    learned = ["spike probability"] * (lab.spike_probability is None)
    return [
        sampler.FIRST_TRACE,
        "features that matter",
        *learned,
        *(f"precision of {name}" for name in names),
    ]


def _preset_and_units(lab: "ConceptLab", name: str) -> ipywidgets.Widget:
    def read() -> Prior | None:
        current = {field: getattr(lab, field) for field in PRIOR_FIELDS}
        return next(
            (prior for prior in (DEFAULT, PUBLISHED_PRIOR) if same(vars(prior), current)), None
        )

    return box(
        [PRESET.bound(lab, read, lambda prior: lab.set(**vars(prior))), UNITS(lab, name)], "group"
    )


class ConceptLab(Lab):
    """Learn concepts from examples. `objects` is anything that `load_objects` takes.

    `examples` maps each concept to names of objects. The fields of `prior` are settings too.
    `show` lists objects whose bars should always be shown. `wait` returns the `Posterior`.
    """

    title = "Concept learning"
    VIEWS = tuple(PAGES)

    concept = setting(None, editors.concept_editor, redraws=True)
    search = setting("", editors.search_box, redraws=True)
    examples = setting(None, editors.example_tags)
    view = view_setting(VIEWS)
    measure = setting(
        "relative", Choice("in-ness", list(members.MEASURES)), views=["members"], redraws=True
    )
    explain = setting("", editors.explain_box, views=["map"], redraws=True)
    feature = setting(
        "", Text("find feature", "Part of a name", code=False), views=["features"], redraws=True
    )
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
    sampling = setting(
        DEFAULT.sampling,
        Choice("sampling", SAMPLINGS, "Strong: examples are drawn from the concept"),
        more=True,
    )
    tolerance = setting(0.01, TOLERANCE, more=True)
    seed = setting(0, SEED, more=True)

    def __init__(
        self,
        objects: Any = "toy",
        examples: Mapping[str, Any] | None = None,
        *,
        prior: Prior = DEFAULT,
        **settings: Any,
    ) -> None:
        if not isinstance(prior, Prior):
            raise ValueError("prior must be a Prior, such as bcl.PUBLISHED_PRIOR.")
        self.source = Source(objects, settings.get("label"))
        # The student's own tables, and the examples last chosen on each table, by its name.
        self.own_tables: dict[str, Any] = {}
        self._examples_by_table: dict[str, Any] = {}
        self._remember()
        examples = self.source.opening_examples() if examples is None else examples
        super().__init__(objects=objects, examples=examples, **vars(prior) | settings)

    @property
    def prior(self) -> Prior:
        return Prior(**{field: getattr(self, field) for field in PRIOR_FIELDS})

    @prior.setter
    def prior(self, prior: Prior) -> None:
        self.set(**vars(prior))

    @property
    def concepts(self) -> dict[str, list[str]]:
        """`examples` as text, for the controls, however wrong it is."""
        given = self.examples.items() if isinstance(self.examples, Mapping) else ()
        return {str(key): self.source.names(names) for key, names in given}

    @property
    def shown_concept(self) -> str:
        """`concept`, or else the first."""
        names = list(self.concepts) or ["concept 1"]
        return str(self.concept) if str(self.concept) in names else names[0]

    @property
    def shown_examples(self) -> list[str]:
        return self.concepts.get(self.shown_concept, [])

    @shown_examples.setter
    def shown_examples(self, names: list[str]) -> None:
        self.examples = self.concepts | {self.shown_concept: list(names)}

    def open_table(self, objects: Any, label: str | None = None) -> None:
        """Move to another table. If it cannot be read, nothing changes.

        Examples that the new table lacks come back when their own table does.
        """
        source = Source(objects, label)
        self._examples_by_table[self.source.name] = self.concepts
        examples = (
            source.kept(self._examples_by_table.get(source.name, {}))
            or source.kept(self.concepts)
            or source.opening_examples()
        )
        self.source = source
        self._remember()
        looks = {
            name: self.trait_defaults(name)
            for name in ("search", "explain", "x_feature", "y_feature", "show", "trace")
        }
        self.set(objects=objects, label=label, examples=examples, **looks)

    def prepare(self) -> None:
        if self.source.given is not self.objects or not same(self.source.label, self.label):
            self.source = Source(self.objects, self.label)
            self._remember()

    def _remember(self) -> None:
        if not (isinstance(self.source.given, str) and self.source.given in files.BUILT_IN):
            self.own_tables[f"{self.source.name} "] = self.source.given

    def portable_settings(self) -> dict[str, Any]:
        portable: dict[str, Any] = {"objects": self.source.portable}
        if any(self.concepts.values()):
            portable["examples"] = self.concepts
        return {"objects": None} | self.settings | portable

    @classmethod
    def plots(cls, view: str) -> list[Plot]:
        return PAGES[view].plots()

    def compute(
        self, settings: SimpleNamespace
    ) -> Generator[Posterior | None, None, Posterior | None]:
        source, examples = self.source, settings.examples
        # A concept that has just been added waits for its first example.
        if isinstance(examples, Mapping):
            examples = {
                key: names for key, names in examples.items() if not same(names, [])
            } or examples
        prior = Prior(**{field: getattr(settings, field) for field in PRIOR_FIELDS})
        posterior = None
        for posterior in refine_concepts(
            source.objects, examples, prior=prior, tolerance=settings.tolerance, seed=settings.seed
        ):
            yield posterior
        return posterior

    def progress(self, draft: Posterior) -> float:
        return draft.progress

    def draw(self, result: Posterior, view: str) -> Scene:
        return PAGES[view].draw(self._answer(result))

    def describe(self, result: Posterior, view: str) -> str:
        sentence = PAGES[view].describe(self._answer(result))
        return (
            f"{sentence} {result.status}"
            if result.progress == 1 and not result.converged
            else sentence
        )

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
            raise Wanting(
                f"“{concept}” has no examples yet. Add one by name, or tap one of the faded "
                "objects."
            )
        return Answer(posterior, concept, self.source, SimpleNamespace(**self.settings))
