"""How the cost of reading grows with rows, columns and triples, beside the bare parsers.

Run as `python -m benchmarks.table_width`. Times are CPU seconds.
"""

import io
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import rdflib

from bclwidgets import tables
from benchmarks.timing import seconds

Job = Callable[[], object]
Case = tuple[str, str, Job, str, Job | None]  # job, size, ours, the peer's name, the peer


def measurements(rows: int, columns: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(size=(rows, columns)).round(4)
    names = pd.Index([f"object {row}" for row in range(rows)], name="name")
    return pd.DataFrame(values, names).add_prefix("x")


def survey(rows: int) -> pd.DataFrame:
    """Thirty columns that are not plain numbers: categories, answers and prices."""
    draw = partial(np.random.default_rng(0).choice, size=rows)
    kinds = [["red", "green", "blue", None], ["yes", "no"], [f"${n:,}.50" for n in range(5000)]]
    return pd.DataFrame({f"q{at}": draw(kinds[at % 3]) for at in range(30)})


def workbook(frame: pd.DataFrame) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [("name", *frame.columns), *frame.itertuples()]:
        sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def ntriples(count: int) -> bytes:
    """A random graph of things in 50 classes that form a tree, linked by 20 verbs."""
    random, things = np.random.default_rng(0), count // 10
    rows = [(f"x:C{at}", rdflib.RDFS.subClassOf, f"x:C{at // 3}") for at in range(1, 50)]
    rows += [(f"x:t{at}", rdflib.RDF.type, f"x:C{at % 50}") for at in range(things)]
    links = random.integers([things, 20, things], size=(count - len(rows), 3))
    rows += [(f"x:t{subject}", f"x:v{verb}", f"x:t{other}") for subject, verb, other in links]
    return "".join("<{}> <{}> <{}> .\n".format(*row) for row in rows).encode()


def parse(reader: Callable[..., object], data: bytes, **options: object) -> Job:
    return lambda: reader(io.BytesIO(data), **options)


def upload(data: bytes, filename: str) -> Job:
    return partial(tables.read_table, data, filename=filename)


def cases() -> Iterator[Case]:
    for name in "toy", "animals", "penguins":
        yield "load_objects", name, partial(tables.load_objects, name), "", None
    for rows, columns in (200, 100), (2000, 100), (20_000, 100), (200, 1000), (200, 10_000):
        frame, size = measurements(rows, columns), f"{rows:,} × {columns:,}"
        data = frame.to_csv().encode()
        yield "CSV", size, upload(data, "t.csv"), "read_csv", parse(pd.read_csv, data)
        yield "as_objects, clean", size, partial(tables.as_objects, frame), "", None
        if columns == 100:
            yield "to_csv_bytes", size, partial(tables.to_csv_bytes, frame), "to_csv", frame.to_csv
    for rows in 200, 2000, 20_000:
        data = survey(rows).to_csv(index=False).encode()
        peer = parse(pd.read_csv, data)
        yield "CSV of text", f"{rows:,} × 30", upload(data, "t.csv"), "read_csv", peer
        data = workbook(measurements(rows, 20))
        peer = parse(pd.read_excel, data, engine="openpyxl")
        yield ".xlsx", f"{rows:,} × 20", upload(data, "t.xlsx"), "read_excel", peer
    for count in 2000, 20_000, 200_000:
        data, size = ntriples(count), f"{count:,} triples"
        read = partial(tables.read_triples, data, filename="t.nt")
        peer = parse(lambda stream: rdflib.Graph().parse(stream, format="nt"), data)
        yield "read_triples", size, read, "rdflib Graph", peer
        infer = partial(tables.infer_rdfs, read())
        yield "infer_rdfs", size, infer, "", None
        yield "embed_triples", size, partial(tables.embed_triples, infer()), "", None


def main() -> None:
    lines: dict[str, list[str]] = {}
    for job, size, ours, peer_name, peer in cases():
        cost = seconds(ours)
        ratio = f"{cost / seconds(peer):.2g} × {peer_name}" if peer else ""
        lines.setdefault(job, []).append(f"| {job} | {size} | {cost * 1e3:,.1f} | {ratio} |")
    print("| Job | Input | CPU ms | Time against the bare parser |\n|---|---|---|---|")
    for group in lines.values():
        print(*group, sep="\n")


if __name__ == "__main__":
    main()
