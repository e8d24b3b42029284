"""The operations of lanes.py as LLVM's vector code, which LLVM fits to the processor's registers.

Only the compiler imports this.
"""

# mypy: disable-error-code="no-untyped-def, no-untyped-call, untyped-decorator, misc"

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from pyport.runtime import lanes
from pyport.runtime.lanes import LANES

_BITS = ir.VectorType(ir.IntType(64), LANES)
# The functions of lanes.py, which numba must not compile as they are written.
OVERLOADED: list[Any] = []


class _LanesType(types.Type):
    def __init__(self, dtype):
        self.dtype = dtype
        element = ir.DoubleType() if dtype == types.float64 else ir.FloatType()
        self.vector = ir.VectorType(element, LANES)
        super().__init__(f"Lanes({dtype})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager, numba_type):
        super().__init__(manager, numba_type, numba_type.vector)


def _code_for(function):
    """Have numba use the decorated intrinsic wherever a kernel calls `function`."""

    def register(typed):
        code = intrinsic(typed)
        OVERLOADED.append(function)
        # numba wants an implementation with as many named parameters as the call has arguments.
        by_count = [lambda a: code(a), lambda a, b: code(a, b), lambda a, b, c: code(a, b, c)]
        implementation = by_count[typed.__code__.co_argcount - 2]
        overload(function, strict=False, jit_options={"forceinline": True})(
            lambda *given: implementation if _are_for_lanes(function, given) else None
        )

    return register


def _are_for_lanes(function, given):
    return function.__module__ == lanes.__name__ or isinstance(given[0], _LanesType)


def _repeated(builder, value, vector):
    lone = builder.insert_element(vector(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(lone, lone, ir.VectorType(ir.IntType(32), LANES)(None))


def _address(context, builder, array_type, array, row):
    data = context.make_array(array_type)(context, builder, array).data
    vector = _LanesType(array_type.dtype).vector
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


@_code_for(lanes.load)
def _load(typing, array, row):
    def emit(context, builder, signature, args):
        return builder.load(_address(context, builder, array, *args), align=4)

    return _LanesType(array.dtype)(array, types.intp), emit


@_code_for(lanes.store)
def _store(typing, array, row, values):
    def emit(context, builder, signature, args):
        builder.store(args[2], _address(context, builder, array, args[0], args[1]), align=4)

    return types.void(array, types.intp, _LanesType(array.dtype)), emit


@_code_for(lanes.spread)
def _spread(typing, value):
    result = _LanesType(types.unliteral(value))

    def emit(context, builder, signature, args):
        return _repeated(builder, args[0], result.vector)

    return result(result.dtype), emit


@_code_for(lanes.as_doubles)
def _as_doubles(typing, values):
    result = _LanesType(types.float64)

    def emit(context, builder, signature, args):
        return builder.fpext(args[0], result.vector)

    return result(values), emit


@_code_for(lanes.tagged)
def _tagged(typing, values, mask, tag):
    def emit(context, builder, signature, args):
        bits = builder.bitcast(args[0], _BITS)
        bits = builder.and_(bits, _repeated(builder, builder.not_(args[1]), _BITS))
        bits = builder.or_(bits, _repeated(builder, args[2], _BITS))
        return builder.bitcast(bits, values.vector)

    return values(values, types.int64, types.int64), emit


@_code_for(lanes.any_below)
def _any_below(typing, a, b):
    def emit(context, builder, signature, args):
        flags = builder.bitcast(builder.fcmp_ordered("<", *args), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", flags, flags.type(0))

    return types.boolean(a, a), emit


def _define_extreme(function, name):
    @_code_for(function)
    def extreme(typing, a, b):
        def emit(context, builder, signature, args):
            kind = ir.FunctionType(a.vector, [a.vector, a.vector])
            full_name = f"{name}.v{LANES}f{a.dtype.bitwidth}"
            declared = cgutils.get_or_insert_function(builder.module, kind, full_name)
            return builder.call(declared, args, fastmath=["nnan", "nsz"])

        return a(a, a), emit


def _define_arithmetic(symbol, instruction):
    @_code_for(symbol)
    def arithmetic(typing, a, b):
        def emit(context, builder, signature, args):
            # A product and a sum may fuse, which only makes the result more accurate.
            return getattr(builder, instruction)(*args, flags=["contract"])

        return a(a, a), emit


_define_extreme(lanes.lesser, "llvm.minnum")
_define_extreme(lanes.greater, "llvm.maxnum")
_define_arithmetic(operator.add, "fadd")
_define_arithmetic(operator.sub, "fsub")
_define_arithmetic(operator.mul, "fmul")
