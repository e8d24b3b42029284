"""A numba type of sixteen doubles that live in vector registers.

numba vectorises only simple loops by itself. These few operations are emitted as LLVM vector
code, which LLVM fits to whatever registers the processor has.
"""

# mypy: disable-error-code="no-untyped-def, no-untyped-call, untyped-decorator, misc"

import operator

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_BITS = ir.VectorType(ir.IntType(64), LANES)


class _LanesType(types.Type):
    def __init__(self):
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager, numba_type):
        super().__init__(manager, numba_type, _DOUBLES)


_lanes = _LanesType()


def _repeated(builder, value, vector):
    lone = builder.insert_element(vector(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(lone, lone, ir.VectorType(ir.IntType(32), LANES)(None))


def _address(context, builder, array_type, array, row):
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, _DOUBLES.as_pointer()), [row])


@intrinsic
def load(typing, array, row):
    """Row `row` of a contiguous array of LANES columns."""

    def emit(context, builder, signature, args):
        return builder.load(_address(context, builder, array, *args), align=8)

    return _lanes(array, types.intp), emit


@intrinsic
def store(typing, array, row, lanes):
    def emit(context, builder, signature, args):
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=8)

    return types.void(array, types.intp, _lanes), emit


@intrinsic
def spread(typing, value):
    """`value` in every lane."""
    return _lanes(types.float64), lambda _, builder, __, args: _repeated(builder, args[0], _DOUBLES)


@intrinsic
def tagged(typing, lanes, mask, tag):
    """`lanes` with the bits under `mask` replaced by `tag`."""

    def emit(context, builder, signature, args):
        bits = builder.bitcast(args[0], _BITS)
        bits = builder.and_(bits, _repeated(builder, builder.not_(args[1]), _BITS))
        return builder.bitcast(builder.or_(bits, _repeated(builder, args[2], _BITS)), _DOUBLES)

    return _lanes(_lanes, types.int64, types.int64), emit


def _binary(result, operation):
    @intrinsic
    def apply(typing, a, b):
        return result(_lanes, _lanes), lambda _, builder, __, args: operation(builder, *args)

    return apply


def _any_below(builder, a, b):
    flags = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", flags, flags.type(0))


def _extreme(name):
    def call(builder, a, b):
        signature = ir.FunctionType(_DOUBLES, [_DOUBLES, _DOUBLES])
        function = cgutils.get_or_insert_function(builder.module, signature, f"{name}.v{LANES}f64")
        return builder.call(function, [a, b], fastmath=["nnan", "nsz"])

    return _binary(_lanes, call)


any_below = _binary(types.boolean, _any_below)
lesser, greater = _extreme("llvm.minnum"), _extreme("llvm.maxnum")


def _define(symbol, instruction):
    apply = _binary(
        _lanes, lambda builder, *ab: getattr(builder, instruction)(*ab, flags=["contract"])
    )
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _lanes else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
