"""What follows from triples by the rules of RDF Schema."""

import pandas as pd

from ..limits import check_triples
from .triples import PARTS, as_triples, tidy

_GROWN = "With what follows from it, the graph"
# What the schema's own verbs relate.
_AXIOMS = pd.DataFrame(
    [
        ("type", "range", "Class"),
        ("subClassOf", "domain", "Class"),
        ("subClassOf", "range", "Class"),
        ("subPropertyOf", "domain", "Property"),
        ("subPropertyOf", "range", "Property"),
        ("domain", "domain", "Property"),
        ("domain", "range", "Class"),
        ("range", "domain", "Property"),
        ("range", "range", "Class"),
    ],
    columns=PARTS,
)


def infer_rdfs(triples: pd.DataFrame) -> pd.DataFrame:
    """The triples, and all that follow from subClassOf, subPropertyOf, domain and range.

    If dog1 is a Dog and every Dog is a Mammal, then dog1 is a Mammal. What holds of everything,
    such as being a Resource or one's own subclass, tells nothing apart and is not added.
    """
    known = as_triples(triples)
    if not known["verb"].isin(_AXIOMS["subject"]).any():
        return known
    known = pd.concat([known, _AXIOMS]).drop_duplicates()
    while True:
        grown = pd.concat([known, *_consequences(known)]).drop_duplicates()
        check_triples(len(grown), _GROWN)
        if len(grown) == len(known):
            return tidy(known)
        known = grown


def _consequences(known: pd.DataFrame) -> list[pd.DataFrame]:
    def stated(verb: str) -> pd.DataFrame:
        return known[known["verb"] == verb]

    def typed(part: str, verb: str) -> pd.DataFrame:
        """Whatever is `part` of a verb has the class that is the verb's domain, or its range."""
        uses = known[[part, "verb"]].drop_duplicates().set_axis(["subject", "object"], axis=1)
        uses = uses[~uses["subject"].str.startswith('"')]
        return _follow(uses.assign(verb="type"), "object", stated(verb))

    classes, properties = _hierarchy(stated("subClassOf")), _hierarchy(stated("subPropertyOf"))
    return [
        classes.assign(verb="subClassOf"),
        properties.assign(verb="subPropertyOf"),
        _follow(known, "verb", properties),
        _follow(stated("type"), "object", classes),
        typed("subject", "domain"),
        typed("object", "range"),
        pd.DataFrame({"subject": known["verb"].unique(), "verb": "type", "object": "Property"}),
    ]


def _follow(triples: pd.DataFrame, part: str, links: pd.DataFrame) -> pd.DataFrame:
    """The triples with `part` replaced by each object that `links` give it."""
    count = triples[part].map(links["subject"].value_counts()).sum()
    # Several routes can lead to one triple, so more are allowed here than can be kept.
    check_triples(int(count) // 10, _GROWN)
    steps = pd.DataFrame({part: links["subject"], "linked": links["object"]})
    followed = triples.merge(steps, on=part)
    return followed.assign(**{part: followed["linked"]})[PARTS]


def _hierarchy(links: pd.DataFrame) -> pd.DataFrame:
    """Each subject with everything above it."""
    import rdflib

    graph, under = rdflib.Graph("SimpleMemory"), rdflib.Literal("under")
    for lower, upper in zip(links["subject"], links["object"], strict=True):
        graph.add((rdflib.Literal(lower), under, rdflib.Literal(upper)))
    pairs: list[tuple[str, str]] = []
    try:
        for start in graph.subjects(unique=True):
            pairs += [(str(start), str(up)) for up in graph.transitive_objects(start, under)][1:]
            check_triples(len(pairs), _GROWN)
    except RecursionError:
        raise ValueError(
            "The classes or properties are hundreds of levels deep. Keep a part of the hierarchy."
        ) from None
    return pd.DataFrame(pairs, columns=["subject", "object"], dtype=str)
