"""How much is read. Beyond these sizes a table is refused before the work is done."""

MAX_CELLS = 20_000_000
MAX_BYTES = 500_000_000
MAX_TRIPLES = 2_000_000
MAX_RDF_BYTES = 100_000_000
MAX_LEVELS = 50


def check_cells(count: int, what: str = "The table") -> None:
    if count > MAX_CELLS:
        raise ValueError(
            f"{what} has {count:,} cells or more, and the limit is {MAX_CELLS:,}. "
            "Keep fewer rows or columns."
        )


def check_bytes(count: int, what: str, limit: int) -> None:
    if count > limit:
        raise ValueError(
            f"{what} takes {count / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB. "
            "Save a smaller part of it."
        )


def check_triples(count: int, what: str = "The graph") -> None:
    if count > MAX_TRIPLES:
        raise ValueError(
            f"{what} has {count:,} triples or more, and the limit is {MAX_TRIPLES:,}. "
            "Keep a part of the graph."
        )
