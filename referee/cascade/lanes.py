"""Lanes: a number for each of several neighbouring windows, held in one of the processor's vector registers.

Numba has no such type, and by itself makes no vectors of the windows that are left in a cascade. All this
works only in compiled code, and checks no index. A plain float stands for itself in every lane.
"""

import operator
from collections.abc import Callable, Iterable
from inspect import Signature, signature
from typing import Any

from llvmlite import ir
from numba import njit, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 8

Lanes = Any
Code = Any  # LLVM's builder, or a value in it

# For functions that only compiled code calls. They count no references, so must not make or return an array.
_INNER: Any = {"_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
inner, inlined = njit(**_INNER), njit(**_INNER, forceinline=True)

_INT = ir.IntType(32)
_FLOATS, _INTS, _FLAGS = (ir.VectorType(kind, LANES) for kind in (ir.FloatType(), _INT, ir.IntType(1)))


class _Vector(types.Type):
    pass


_NUMBERS, _MASK = _Vector("lanes"), _Vector("mask")
register_model(_Vector)(
    lambda owner, kind: models.PrimitiveModel(owner, kind, _FLAGS if kind == _MASK else _FLOATS)
)


def _teach(function: Any, emit: Callable[..., Code], *kinds: Any) -> None:
    """`emit` is given the builder and the arguments, with each plain float spread over the lanes."""

    def lower(context: Any, code: Code, called: Any, arguments: list[Code]) -> Code:
        values = list(arguments)
        for index, kind in enumerate(called.args):
            if isinstance(kind, types.Array):
                values[index] = context.make_array(kind)(context, code, values[index]).data
            elif isinstance(kind, types.Float):
                one = context.cast(code, values[index], kind, types.float32)
                values[index] = _picked(code, code.insert_element(_FLOATS(None), one, _INT(0)), [0] * LANES)
        return emit(code, *values)

    lower_builtin(function, *kinds)(lower)


def _instruction(result: Any) -> Callable[[Callable[..., Code]], Any]:
    """Compiled code calls the decorated function without its first argument, the builder."""

    def define(emit: Callable[..., Code]) -> Any:
        def typer(*_: Any) -> Any:
            return result

        typer.__dict__["__signature__"] = Signature(list(signature(emit).parameters.values())[1:])
        type_callable(emit)(lambda _: typer)
        _teach(emit, emit, types.VarArg(types.Any))
        return emit

    return define


def _operator(function: Any, result: Any, emit: Callable[..., Code]) -> None:
    type_callable(function)(lambda _: lambda a, b: result if _NUMBERS in (a, b) else None)
    for kinds in ((_NUMBERS, _NUMBERS), (_NUMBERS, types.Float), (types.Float, _NUMBERS)):
        _teach(function, emit, *kinds)


_operator(operator.add, _NUMBERS, ir.IRBuilder.fadd)
_operator(operator.sub, _NUMBERS, ir.IRBuilder.fsub)
_operator(operator.mul, _NUMBERS, ir.IRBuilder.fmul)
_operator(operator.truediv, _NUMBERS, ir.IRBuilder.fdiv)
_operator(operator.ge, _MASK, lambda code, a, b: code.fcmp_ordered(">=", a, b))
_operator(operator.gt, _MASK, lambda code, a, b: code.fcmp_ordered(">", a, b))
_operator(operator.eq, _MASK, lambda code, a, b: code.fcmp_ordered("==", a, b))


@_instruction(_NUMBERS)
def spread(code: Code, number: Code) -> Code:
    return number


@_instruction(_NUMBERS)
def where(code: Code, mask: Code, chosen: Code, otherwise: Code) -> Code:
    return code.select(mask, chosen, otherwise)


@_instruction(_NUMBERS)
def root(code: Code, lanes: Code) -> Code:
    kind = ir.FunctionType(_FLOATS, [_FLOATS])
    return code.call(get_or_insert_function(code.module, kind, f"llvm.sqrt.v{LANES}f32"), [lanes])


@_instruction(types.int64)
def to_bits(code: Code, mask: Code) -> Code:
    """The first lane is the lowest bit."""
    return code.zext(code.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


@_instruction(_MASK)
def from_bits(code: Code, bits: Code) -> Code:
    return code.bitcast(code.trunc(bits, ir.IntType(LANES)), _FLAGS)


@_instruction(_NUMBERS)
def load(code: Code, table: Code, row: Code) -> Code:
    """From a float32 table of LANES columns."""
    return code.load(code.gep(code.bitcast(table, _FLOATS.as_pointer()), [row]), align=4)


@_instruction(types.none)
def store(code: Code, table: Code, row: Code, lanes: Code) -> Code:
    code.store(lanes, code.gep(code.bitcast(table, _FLOATS.as_pointer()), [row]), align=4)
    return ir.IntType(8).as_pointer()(None)


@_instruction(_NUMBERS)
def look_up(code: Code, table: Code, places: Code, stride: Code) -> Code:
    """Entries of a float32 table, which lie `stride` apart. Places are rounded down."""
    places, lanes = code.fptosi(places, _INTS), _FLOATS(None)
    stride = code.trunc(stride, _INT)
    for which in map(_INT, range(LANES)):
        entry = code.load(code.gep(table, [code.mul(code.extract_element(places, which), stride)]))
        lanes = code.insert_element(lanes, entry, which)
    return lanes


@_instruction(_NUMBERS)
def box_sums(code: Code, sums: Code, start: Code, down: Code, across: Code, step: Code) -> Code:
    """From a box's four corners in wrapping integer sums. Each lane's box lies `step`, 1 or 2, further on."""
    above = code.gep(sums, [start])
    below = code.gep(above, [down])
    corners = (above, code.gep(above, [across]), below, code.gep(below, [across]))
    ends = []
    with code.if_else(code.icmp_signed("==", step, step.type(1))) as arms:
        for known, arm in enumerate(arms, 1):
            with arm:
                run = ir.VectorType(sums.type.pointee, known * LANES).as_pointer()
                a, b, c, d = (code.load(code.bitcast(corner, run), align=1) for corner in corners)
                boxes = _picked(
                    code, code.sub(code.add(a, d), code.add(b, c)), range(0, known * LANES, known)
                )
                ends.append((code.sitofp(boxes, _FLOATS), code.block))
    joined = code.phi(_FLOATS)
    for end in ends:
        joined.add_incoming(*end)
    return joined


def _picked(code: Code, vector: Code, places: Iterable[int]) -> Code:
    return code.shuffle_vector(vector, vector, _INTS(list(places)))
