"""Triples as a table of subject, verb and object, each a short name.

A literal, such as a given name or a number, is written in double quotes, and a blank node begins
with "_:". Both describe things, but are not things themselves.
"""

import re
from collections import Counter
from typing import Any

import pandas as pd

from ..limits import check_triples
from ..numerals import numeral
from ..sheet import Sheet, as_text
from ..table import listed, quoted

PARTS = ["subject", "verb", "object"]
_HEADINGS = (
    {"subject", "subj", "s", "head"},
    {"verb", "predicate", "pred", "relation", "property", "p", "v"},
    {"object", "obj", "o", "tail"},
)
_FULL_HEADINGS = ({"subject"}, {"verb", "predicate"}, {"object"})
_SCHEMA = {"type", "subClassOf", "subPropertyOf", "domain", "range", "Class", "Property"}
_RDF = ("http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#")
_SPELLINGS = {f"{prefix}{name}": name for name in _SCHEMA for prefix in ("rdf:", "rdfs:", *_RDF)}


def triple_positions(headings: list[str]) -> list[int] | None:
    """Where the subject, verb and object are, if these are the headings of a table of triples."""
    folded = [heading.strip().casefold() for heading in headings]
    # Beside other columns, such as a source, only the full words count.
    spellings = _HEADINGS if len(folded) - folded.count("") == 3 else _FULL_HEADINGS
    found = [[at for at, heading in enumerate(folded) if heading in names] for names in spellings]
    return [positions[0] for positions in found] if all(found) else None


def holds_triples(sheet: Sheet) -> bool:
    """Whether the headings say so or, without any, its words refer to each other as triples do."""
    if positions := triple_positions(sheet.headings):
        return sheet.cells.iloc[:, positions[1]].dtype.kind == "O"
    cells = sheet.cells
    if any(sheet.headings) or [dtype.kind for dtype in cells.dtypes] != ["O"] * 3:
        return False
    subjects, verbs, objects = (
        {as_text(cell) for cell in part.unique()} for _, part in cells.items()
    )
    linked = subjects & objects or verbs & {"type", *_SPELLINGS}
    return bool(linked) and not any(map(numeral, subjects | verbs)) and not verbs <= objects


def from_sheet(sheet: Sheet) -> pd.DataFrame:
    """The distinct triples of a three-column table, sorted."""
    positions = triple_positions(sheet.headings) or list(range(len(sheet.headings)))
    if len(positions) != 3:
        raise ValueError(
            f"Triples need three columns, subject, verb and object, not {len(positions)}."
        )
    check_triples(len(sheet.cells))
    parts = {}
    for part, position in zip(PARTS, positions, strict=True):
        codes, cells = pd.factorize(sheet.cells.iloc[:, position], use_na_sentinel=False)
        terms = [_term(as_text(cell), part) for cell in cells.tolist()]
        if "" in terms:
            place = sheet.cell(int((codes == terms.index("")).argmax()), part)
            raise ValueError(f"{place} is empty. A triple needs all three parts.")
        parts[part] = pd.Index(terms, dtype=object)[codes]
    if others := [h for at, h in enumerate(sheet.headings) if h and at not in positions]:
        sheet.changes.append(f"Left out {listed(others)}: no part of a triple.")
    return tidy(pd.DataFrame(parts))


def from_rdf(text: str, syntax: str) -> pd.DataFrame:
    """The distinct triples of a Turtle or N-Triples text, sorted. Nothing is fetched."""
    import rdflib

    rows: list[tuple[Any, Any, Any]] = []

    class Collector(rdflib.Graph):
        """Keeps the order of the file, and none of the indexes that make a graph slow to fill."""

        def add(self, triple: Any) -> "Collector":
            rows.append(triple)
            check_triples(len(rows))
            return self

    try:
        Collector().parse(data=text, format=syntax, publicID="file:///")
    except RecursionError:
        raise ValueError("The brackets are nested too deeply. Name the inner things.") from None
    except Exception as error:  # rdflib's parsers raise many kinds for a broken file
        check_triples(len(rows))
        raise ValueError(
            f"The file is not valid {'Turtle' if syntax == 'turtle' else 'N-Triples'}: "
            f"{_fault(error)}. Correct it and try again."
        ) from None
    terms = dict.fromkeys(term for row in rows for term in row)
    names: dict[Any, str] = _short_names([t for t in terms if isinstance(t, rdflib.URIRef)])
    for number, term in enumerate(terms):
        if term not in names:
            names[term] = f"_:{number}" if isinstance(term, rdflib.BNode) else f'"{term}"'
    return tidy(pd.DataFrame([[names[term] for term in row] for row in rows], columns=PARTS))


def as_triples(frame: pd.DataFrame) -> pd.DataFrame:
    """A user's DataFrame of triples, checked and tidy."""
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(
            "triples must be a DataFrame of subject, verb and object: see read_triples."
        )
    return from_sheet(Sheet.of_frame(frame))


def tidy(triples: pd.DataFrame) -> pd.DataFrame:
    if triples.empty:
        raise ValueError("There are no triples. Each needs a subject, a verb and an object.")
    return triples.drop_duplicates().sort_values(PARTS, ignore_index=True).astype(str)


def _term(text: str, part: str) -> str:
    if part == "verb" and text == "a":
        return "type"
    if part == "object" and numeral(text):
        return f'"{text}"'
    return _SPELLINGS.get(text, text)


def _short_names(addresses: list[Any]) -> dict[Any, str]:
    """The last part of each address, or all of it where the last part would mean something else."""
    last = {a: re.split(r"[#/:]", str(a).rstrip("#/"))[-1] for a in addresses}
    uses = Counter(last.values())

    def short(address: str, name: str) -> str:
        if name in _SCHEMA:
            return _SPELLINGS.get(address, address)
        return name if name and uses[name] == 1 and not numeral(name) else address

    return {address: short(str(address), name) for address, name in last.items()}


def _fault(error: Exception) -> str:
    if found := re.search(r"at line (\d+) .*?Bad syntax \((.*?)\) at \^", str(error), re.DOTALL):
        return f"line {found[1]}, {found[2]}"
    if isinstance(error, IndexError):
        return "it ends in the middle of a statement"
    return quoted(" ".join(str(error).split()))
