"""Teaches numba x86's 80-bit `np.longdouble`: from a double and back, and the four operations.

Only the compiler imports this.
"""

# mypy: disable-error-code="no-untyped-def, no-untyped-call, untyped-decorator, misc"

import operator
from collections.abc import Callable

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

_INSTRUCTIONS = {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}


class _Float80(ir.Type):
    """llvmlite has no class for this type of LLVM's."""

    null = "0xK00000000000000000000"

    def _to_string(self):
        return "x86_fp80"

    def __eq__(self, other):
        return isinstance(other, _Float80)

    def __hash__(self):
        return hash(_Float80)


class _LongDoubleType(types.Type):
    pass


_LONG = _LongDoubleType("long double")


@register_model(_LongDoubleType)
class _LongDoubleModel(models.PrimitiveModel):
    def __init__(self, manager, numba_type):
        super().__init__(manager, numba_type, _Float80())


def _define_conversion(function, source, target, instruction):
    type_callable(function)(lambda _: lambda value: target if value == source else None)

    @lower_builtin(function, source)
    def emit(context, builder, signature, args):
        return getattr(builder, instruction)(args[0], context.get_value_type(target))


def _define_arithmetic(symbol, instruction):
    type_callable(symbol)(lambda _: lambda a, b: _LONG if a == b == _LONG else None)

    @lower_builtin(symbol, _LONG, _LONG)
    def emit(context, builder, signature, args):
        return getattr(builder, instruction)(*args)


def define_long_double(constructor: Callable[..., object]) -> None:
    """Have `constructor` make a long double of a double in a kernel, and `float` round it back."""
    _define_conversion(constructor, types.float64, _LONG, "fpext")
    _define_conversion(float, _LONG, types.float64, "fptrunc")
    for symbol, instruction in _INSTRUCTIONS.items():
        _define_arithmetic(symbol, instruction)
