import itertools

import numpy as np
import owlrl
import pandas as pd
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from bclwidgets.resources import DATA
from bclwidgets.tables import embed_triples, infer_rdfs, limits, load_objects, read_triples

PREFIXES = "@prefix : <urn:x:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
SCHEMA = ["subClassOf", "subPropertyOf", "domain", "range"]


def turtle(text):
    return read_triples((PREFIXES + text).encode(), filename="world.ttl")


def as_set(triples):
    return set(triples.itertuples(index=False, name=None))


def test_the_stored_toy_vectors_are_what_the_algorithm_gives():
    known = infer_rdfs(read_triples("toy"))
    assert 1900 < len(known) < 2100
    # The file has six decimals, of which the last may round either way on another processor.
    pd.testing.assert_frame_equal(embed_triples(known), load_objects("toy"), rtol=0, atol=1.1e-6)


def test_turtle_ntriples_and_tables_give_the_same_vectors(read, workbook):
    stated = read_triples("toy")
    graph = rdflib.Graph().parse(DATA / "toy.ttl")
    expected = read((DATA / "toy.ttl").read_bytes(), "toy.ttl").objects
    for content, filename in [
        (graph.serialize(format="nt"), "toy.nt"),
        (stated.sample(frac=1, random_state=0).to_csv(index=False), "toy.csv"),
        (stated.to_csv(index=False, header=False, sep="\t"), "toy.tsv"),
        (
            workbook(Sheet=[["Subject", "Predicate", "Object"], *stated.to_numpy().tolist()]),
            "t.xlsx",
        ),
    ]:
        pd.testing.assert_frame_equal(read(content, filename).objects, expected, check_exact=True)
    pd.testing.assert_frame_equal(load_objects(stated), expected, check_exact=True)


def closure_by_owlrl(triples):
    """What another reasoner says of our own things, without what holds of everything."""
    ours = rdflib.Namespace("urn:x:")
    terms = {"type": rdflib.RDF.type} | {name: rdflib.RDFS[name] for name in SCHEMA}
    graph = rdflib.Graph()
    for triple in triples:
        graph.add(tuple(terms.get(name, ours[name]) for name in triple))
    owlrl.DeductiveClosure(owlrl.RDFS_Semantics).expand(graph)
    names = {term: name for name, term in terms.items()}
    return {
        (s.removeprefix(ours), names.get(v, v.removeprefix(ours)), o.removeprefix(ours))
        for s, v, o in graph
        if s in ours and o in ours and not (s == o and v in names and names[v].startswith("sub"))
    }


things, classes, verbs = (st.sampled_from(names) for names in ("abc", "ABCD", "pqr"))
worlds = st.lists(
    st.tuples(things, verbs, things)
    | st.tuples(things, st.just("type"), classes)
    | st.tuples(classes, st.just("subClassOf"), classes)
    | st.tuples(verbs, st.just("subPropertyOf"), verbs)
    | st.tuples(verbs, st.sampled_from(["domain", "range"]), classes),
    min_size=4,
    max_size=14,
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(worlds)
def test_inference_agrees_with_owlrl(triples):
    known = as_set(infer_rdfs(pd.DataFrame(triples)))
    ours = {(s, v, o) for s, v, o in known if len(s + o) == 2 and not (s == o and "sub" in v)}
    assert ours == closure_by_owlrl(triples)


def test_a_missing_rule_would_show():
    triples = [("a", "p", "b"), ("p", "range", "A")]
    assert closure_by_owlrl(triples) - set(triples) == {("b", "type", "A")}


def gram_by_definition(triples, dimensions, roles=True):
    """The dot products of the vectors, from a dense matrix of contexts and NumPy's own SVD."""
    mentions = []
    for s, v, o in triples:
        mentions += [(s, f"_ {v} {o}"), (o, f"{s} {v} _"), (v, f"{s} _ ?"), (v, f"? _ {o}")]
        mentions += [(s, f"_ {v} ?"), (o, f"? {v} _")] * roles
    counts = pd.crosstab(*map(np.array, zip(*mentions, strict=True))).assign(mentioned=1)
    counts = counts[~counts.index.str.startswith('"')]
    counts = counts.loc[:, (counts > 0).sum() > 1].to_numpy()
    axes, values, _ = np.linalg.svd(np.sqrt(counts / counts.sum(axis=1, keepdims=True)), False)
    vectors = axes[:, :dimensions] * values[:dimensions] ** 2
    return vectors @ vectors.T


def test_the_rounds_settle_on_the_singular_vectors():
    triples = read_triples("toy")
    expected = gram_by_definition(as_set(triples), 11)

    def error(rounds, target=expected):
        vectors = embed_triples(triples, rounds=rounds).to_numpy()
        return np.abs(vectors @ vectors.T - target).max()

    assert error(0) > error(2) > error(5) > 1e-4 > error(200)
    assert error(200, gram_by_definition(as_set(triples), 11, roles=False)) > 0.1


def test_blank_nodes_and_literals_describe_things_in_any_order():
    statements = [':a :has [ :size "1" ] .', ':b :has [ :size "1" ], [ :age 2 ] .', ":c :sees :a ."]
    first, *others = (
        embed_triples(turtle("\n".join(order))) for order in itertools.permutations(statements)
    )
    assert list(first.index) == ["a", "age", "b", "c", "has", "sees", "size"]
    for other in others:
        pd.testing.assert_frame_equal(other, first, rtol=0, atol=2e-6)


def test_short_names_never_merge_two_things():
    assert as_set(turtle(":a a <urn:y:a> ; :type :b .")) == {
        ("urn:x:a", "type", "urn:y:a"),
        ("urn:x:a", "urn:x:type", "b"),
    }


def test_things_need_a_context_in_common():
    with pytest.raises(ValueError, match="No two things"):
        embed_triples(pd.DataFrame([["a", "likes", "b"]]))


def test_nothing_is_fetched(read, listener):
    imports = f"<{listener}/me> <http://www.w3.org/2002/07/owl#imports> <{listener}/more> .\n"
    for filename in "world.ttl", "world.nt":
        assert (
            "more"
            in read(f"{imports}<urn:a> <urn:b> <{listener}/more> .\n", filename).objects.index
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (":a :b :c .\n:d :e .", "not valid Turtle: line 3"),
        (":a :b other:c .", 'Prefix "other:" not bound'),
        (":a :b", "not valid Turtle"),
        ("", "no triples"),
        (":a :b " + "[ :b " * 5000 + ":c" + " ]" * 5000 + " .", "nested too deeply"),
    ],
    ids=["no object", "prefix", "cut short", "empty", "deep"],
)
def test_bad_turtle(text, message):
    with pytest.raises(ValueError, match=message):
        turtle(text)


def test_a_gap_in_a_table_is_named(read):
    with pytest.raises(ValueError, match="Row 3, column 'verb' is empty"):
        read("subject,verb,object\na,likes,b\nb,,c\n")


def test_inference_stops_at_the_limit(monkeypatch):
    chain = pd.DataFrame([(f"C{at}", "subClassOf", f"C{at + 1}") for at in range(2000)])
    with pytest.raises(ValueError, match="levels deep"):
        infer_rdfs(chain)
    monkeypatch.setattr(limits, "MAX_TRIPLES", 1000)
    with pytest.raises(ValueError, match="With what follows from it"):
        infer_rdfs(chain[:50])
