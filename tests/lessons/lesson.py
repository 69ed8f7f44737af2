"""A lesson's cells, by their ids, run without Jupyter."""

import ast
from pathlib import Path

import nbformat

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("0?-*.ipynb"))


def execute(source, names):
    """Run a cell, and return the value of its last line, as a notebook would show it."""
    *statements, last = ast.parse(source).body
    if not isinstance(last, ast.Expr):
        return exec(source, names)
    exec(compile(ast.Module(statements, []), "cell", "exec"), names)
    return eval(compile(ast.Expression(last.value), "cell", "eval"), names)


class Lesson:
    def __init__(self, number):
        self.path = NOTEBOOKS[number]
        self.notebook = nbformat.read(self.path, 4)
        self.cells = {cell.id: cell.source for cell in self.notebook.cells}
        self.code = [cell for cell in self.notebook.cells if cell.cell_type == "code"]

    def run(self, *cells):
        names = {}
        exec("\n".join(self.cells[cell] for cell in ("imports", *cells)), names)
        return names

    def shows(self, cell, *, after=(), **moves):
        """The result of the cell's lab, after the student has moved these of its controls."""
        lab = execute(self.cells[cell], self.run(*after))
        try:
            assert lab.controls is None or set(moves) <= set(lab.controls)
            lab.set(**moves)
            return lab.wait()
        finally:
            lab.close()

    def says(self, cell, words):
        assert words in self.cells[cell]
