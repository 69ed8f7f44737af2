"""`Lanes`: eight floats that a kernel treats as one number.

The integrator needs the force at eight moments of a step at once. Written on `Lanes`, an equation
reads as it would for one moment, and compiles to whatever vector instructions the CPU has.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

intrinsic: Any = extending.intrinsic  # its type hints count the typing context as an argument

WIDTH = 8
Lanes = Any  # it exists only inside kernels

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_INT = ir.IntType(32)


def rows(*shape: int) -> np.ndarray:
    """Zeros of shape (*shape, 8), each row on a cache line of its own."""
    size = math.prod(shape) * WIDTH
    block = np.zeros(size + WIDTH)
    start = -block.ctypes.data % 64 // 8
    return block[start : start + size].reshape(*shape, WIDTH)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _pick(builder: Any, vector: Any, order: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, WIDTH)(list(order)))


def _vectors(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """The arguments as vectors: a plain number stands for eight copies of itself."""

    def widened(value: Any, kind: Any) -> Any:
        number = context.cast(builder, value, kind, types.float64)
        return _pick(builder, builder.insert_element(_VECTOR(None), number, _INT(0)), [0] * WIDTH)

    pairs = zip(values, signature.args, strict=True)
    return [value if kind == _LANES else widened(value, kind) for value, kind in pairs]


def _lowered(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, *call: emit(builder, *_vectors(context, builder, *call))


def _define_operator(functions: list[Any], instruction: str) -> None:
    lower = _lowered(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))
    for function in functions:
        type_callable(function)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
        for kinds in (
            (_LanesType, _LanesType),
            (_LanesType, types.Number),
            (types.Number, _LanesType),
        ):
            lower_builtin(function, *kinds)(lower)


_define_operator([operator.add, operator.iadd], "fadd")
_define_operator([operator.sub, operator.isub], "fsub")
_define_operator([operator.mul, operator.imul], "fmul")
_define_operator([operator.truediv], "fdiv")


def _unary(emit: Callable[..., Any], result: Any = _LANES) -> Any:
    return intrinsic(lambda _, x: (result(x), _lowered(emit)))


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *vectors: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * len(vectors))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v8f64")
        return builder.call(function, vectors)

    return emit


def _emit_total(builder: Any, x: Any) -> Any:
    for distance in 4, 2, 1:
        x = builder.fadd(x, _pick(builder, x, [k ^ distance for k in range(WIDTH)]))
    return builder.extract_element(x, _INT(0))


def _emit_power_of_two(builder: Any, x: Any) -> Any:
    whole = ir.VectorType(ir.IntType(64), WIDTH)
    biased = builder.fadd(x, _VECTOR([2.0**52 + 1023] * WIDTH))  # now in the lowest bits
    return builder.bitcast(
        builder.shl(builder.bitcast(biased, whole), whole([52] * WIDTH)), _VECTOR
    )


spread = _unary(lambda builder, x: x)
total = _unary(_emit_total, types.float64)
last = _unary(lambda builder, x: builder.extract_element(x, _INT(WIDTH - 1)), types.float64)
evens = _unary(lambda builder, x: _pick(builder, x, [k & ~1 for k in range(WIDTH)]))
odds = _unary(lambda builder, x: _pick(builder, x, [k | 1 for k in range(WIDTH)]))
swapped = _unary(lambda builder, x: _pick(builder, x, [k ^ 1 for k in range(WIDTH)]))
power_of_two = _unary(_emit_power_of_two)
sqrt, log = _unary(_llvm("sqrt")), _unary(_llvm("log"))
c_exp, c_sin, c_cos = _unary(_llvm("exp")), _unary(_llvm("sin")), _unary(_llvm("cos"))


@intrinsic
def power(_: Any, base: Any, exponent: Any) -> Any:
    return _LANES(base, exponent), _lowered(_llvm("pow"))


@intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then if a < b else otherwise`, lane by lane."""

    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)

    return _LANES(a, b, then, otherwise), _lowered(emit)


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """`array[row]`, for a contiguous float array of eight columns."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=8)

    return _LANES(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    """`array[row] = value`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=8)

    return types.none(array, types.intp, _LANES), emit


@intrinsic
def dot(_: Any, x: Any, matrix: Any) -> Any:
    """`x @ matrix`, for a contiguous 8 × 8 matrix."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        terms = []
        for k in range(WIDTH):
            address = _address(context, builder, matrix, values[1], _INT(k))
            factors = _pick(builder, values[0], [k] * WIDTH), builder.load(address, align=8)
            terms.append(builder.fmul(*factors, flags=["contract"]))
        while len(terms) > 1:  # in pairs, so that the additions overlap
            terms.append(builder.fadd(terms.pop(0), terms.pop(0), flags=["contract"]))
        return terms[0]

    return _LANES(_LANES, matrix), emit
