"""Every small change to a function: to its syntax, or to the value of one of its expressions."""

import ast
import inspect
from functools import partial

import numpy as np

OPERATORS = [
    (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow, ast.MatMult),
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.And, ast.Or),
    (ast.BitAnd, ast.BitOr, ast.BitXor),
]
FUNCTIONS = [
    ("min", "max", "sum", "any", "all"),
    ("sum", "mean", "median", "prod", "max", "min", "any", "all", "std", "var"),
    ("exp", "expm1", "exp2", "log", "log1p", "log2", "log10", "sqrt", "abs", "square", "sign"),
]


def _distinct(x):
    x = np.asarray(x)
    return x[np.sort(np.unique(x, axis=0, return_index=True)[1])]


NUMBER_CHANGES = {
    **{f"fixed at {n}": partial(np.full_like, fill_value=n) for n in range(6)},
    "negated": lambda x: -1 * x,
    "plus 1": lambda x: x + 1,
    "less 1": lambda x: x - 1,
    "doubled": lambda x: 2 * x,
    "squared": lambda x: x * x,
    "inverted": lambda x: 1 / x,
    "made positive": np.abs,
    "truncated": lambda x: x - np.fmod(x, 1).astype(np.asarray(x).dtype),
    "rounded": lambda x: np.round(x, 2),
    "at least 0": lambda x: np.maximum(x, 0),
    "at least 1": lambda x: np.maximum(x, 1),
    "at most 1": lambda x: np.minimum(x, 1),
}
# Only for what goes in and comes out: a term inside may be too small to affect the answer.
EXTREME_CHANGES = {
    "at most 100": lambda x: np.minimum(x, 100),
    "1 in place of 0": lambda x: x + (x == 0),
    "0 in place of small": lambda x: x * (np.abs(x) > 1e-6),
}
ARRAY_CHANGES = {
    **{f"first {n}": lambda x, n=n: x[:n] for n in (1, 2, 3, 4, 5, 10)},
    "last only": lambda x: x[-1:],
    "all but the first": lambda x: x[1:],
    "all but the last": lambda x: x[:-1],
    "ends only": lambda x: np.asarray(x)[[0, -1]],
    "without repeats": _distinct,
    "without zeros": lambda x: np.asarray(x)[np.asarray(x) != 0],
    "sorted": lambda x: np.sort(x, axis=0),
    "reversed": lambda x: x[::-1],
    "all as the first": lambda x: np.full_like(x, x[0]),
    "all as the mean": lambda x: np.full_like(x, np.mean(x)),
    "evenly spaced": lambda x: np.linspace(x[0], x[-1], len(x)),
}
TABLE_CHANGES = {
    **{f"first {n} columns": lambda x, n=n: x[:, :n] for n in (1, 2, 3, 10)},
    "transposed": np.transpose,
    "columns reversed": lambda x: x[:, ::-1],
}


def mutants(function, cases):
    """Pairs of a description and a mutant. `cases` show which expressions are arrays."""
    source = inspect.getsource(function)
    (definition,) = ast.parse(source).body
    arguments = list(inspect.signature(function).parameters)
    returned = [node.value for node in ast.walk(definition) if isinstance(node, ast.Return)]

    def build(node, text):
        """The function with `text` in place of `node`."""
        lines = source.encode().splitlines(keepends=True)
        before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
        after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(
            lines[node.end_lineno :]
        )
        names = dict(function.__globals__)
        exec(before + f"({text})".encode() + after, names)
        return names[function.__name__]

    for node in _expressions(definition.body):
        text = ast.unparse(node)
        place = f"{text} at {node.lineno}:{node.col_offset}"
        for rewritten in sorted(set(_rewritings(node, arguments)) - {text}):
            yield f"{place} → {rewritten}", build(node, rewritten)
        if isinstance(node, ast.Constant | ast.Tuple):
            continue
        changed, seen = build(node, f"change({text})"), []
        for case in cases:
            _with_change(changed, lambda x, seen=seen: seen.append(x) or x)(*case)
        for name, change in _changes(seen[0], text in arguments or node in returned).items():
            yield f"{place}, {name}", _with_change(changed, change)


def _with_change(function, change):
    return type(function)(function.__code__, function.__globals__ | {"change": change})


def _changes(value, extremes):
    changes = {"frozen": lambda x: value}
    if np.asarray(value).dtype != bool:
        numeric = NUMBER_CHANGES | (EXTREME_CHANGES if extremes else {})
        changes |= {name: lambda x, f=f: f(np.asarray(x)) for name, f in numeric.items()}
    for more in (ARRAY_CHANGES, TABLE_CHANGES)[: np.ndim(value)]:
        changes |= more
    return changes


def _expressions(nodes, called=False):
    """Those that have a number or an array as their value."""
    for node in nodes:
        if isinstance(node, ast.Expr) or ast.unparse(node) in ("np", "np.linalg"):
            continue
        if isinstance(node, ast.expr) and not called and not _is_assigned(node):
            yield node
        for child in ast.iter_child_nodes(node):
            yield from _expressions([child], called=child is getattr(node, "func", None))


def _is_assigned(node):
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _rewritings(node, arguments):
    def but(**fields):
        return ast.unparse(type(node)(**vars(node) | fields))

    def others(kind, groups):
        return [other for group in groups if kind in group for other in group]

    match node:
        case ast.Constant(value):
            yield from map(str, (value + 1, value - 1, 2 * value, -value, 0, 1))
        case ast.Name():
            yield from arguments
        case ast.UnaryOp(operand=operand):
            yield ast.unparse(operand)
        case ast.BinOp(left, op, right):
            yield from (but(op=other()) for other in others(type(op), OPERATORS))
            yield from (but(left=right, right=left), ast.unparse(left), ast.unparse(right))
        case ast.BoolOp(op, values):
            yield from (but(op=other()) for other in others(type(op), OPERATORS))
            yield from map(ast.unparse, values)
        case ast.Compare(ops=[op]):
            yield from (but(ops=[other()]) for other in others(type(op), OPERATORS))
        case ast.Subscript(value):
            yield ast.unparse(value)
        case ast.Tuple(entries):
            for at in range(len(entries)):
                yield but(elts=entries[:at] + entries[at + 1 :])
                yield but(elts=entries[at:] + entries[:at])
        case ast.Call(func, args):
            yield from map(ast.unparse, args)
            yield from (but(args=args[::-1]), but(args=args[:1]), but(keywords=[]))
            owner, _, name = ast.unparse(func).rpartition(".")
            if owner not in ("", "np", "np.linalg"):
                owner, args = "np", [func.value]
            for other in others(name, FUNCTIONS if owner else FUNCTIONS[:1]):
                yield but(func=ast.Name(f"np.{other}" if owner else other), args=args)
