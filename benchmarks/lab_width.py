"""How the kernel's work for a lab's first picture grows, from computing it to packing it."""

import contextlib

import bclwidgets as bcl
from bclwidgets.labs import Lab
from bclwidgets.labs.scene import encode
from benchmarks.concept_width import chosen, clusters
from benchmarks.mechanics_width import rules
from benchmarks.timing import Call, Growth, print_growth


def first_picture(lab: Lab) -> Call:
    lab.stop()
    lab.wait()

    def call() -> None:
        snapshot = lab.snapshot()
        steps, result = snapshot.steps(), None
        with contextlib.closing(steps):
            try:
                while result is None:
                    result = next(steps)
            except StopIteration as end:
                result = end.value
        encode(snapshot.picture(result)[0])

    return call


def concept(view: str, concepts: int = 1, **size: int) -> Call:
    return first_picture(bcl.ConceptLab(clusters(**size), chosen(concepts), view=view))


CASES: list[Growth] = [
    ("SizeLab, examples", 3, lambda n: first_picture(bcl.SizeLab(examples=[50] * n))),
    ("ConceptLab members, objects", 200, lambda n: concept("members", objects=n)),
    ("ConceptLab members, concepts", 1, lambda n: concept("members", concepts=n)),
    ("ConceptLab map, objects", 200, lambda n: concept("map", objects=n)),
    ("ConceptLab map, features", 5, lambda n: concept("map", features=n)),
    ("ConceptLab features, features", 5, lambda n: concept("features", features=n)),
    ("ConceptLab sampler, features", 5, lambda n: concept("sampler", features=n)),
    ("ConceptLab data, objects", 200, lambda n: concept("data", objects=n)),
    ("SamplerLab, draws", 50, lambda n: first_picture(bcl.SamplerLab(objects="toy", draws=n))),
    ("MechanicsLab, duration", 5, lambda n: first_picture(bcl.MechanicsLab(beta=0, duration=n))),
    ("SettlingLab, friction", 1, lambda n: first_picture(bcl.SettlingLab(beta=n))),
    ("ActionLab, horizon", 1, lambda n: first_picture(bcl.ActionLab(horizon=n))),
    ("BackpropLab, friction", 1, lambda n: first_picture(bcl.BackpropLab(beta=n))),
    ("LogicLab, rules", 1, lambda n: first_picture(bcl.LogicLab(rules="\n".join(rules(n))))),
    ("LogicLab, label rate", 1, lambda n: first_picture(bcl.LogicLab(label_rate=n))),
    ("BridgeLab, objects", 50, lambda n: first_picture(bcl.BridgeLab(clusters(n), ["0", "10"]))),
]

if __name__ == "__main__":
    print_growth(CASES)
