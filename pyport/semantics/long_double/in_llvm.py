"""Teaches numba x86's 80-bit long double: from a double and back, the four operations and roots.

Only the compiler imports this.
"""

# mypy: disable-error-code="no-untyped-def, no-untyped-call, untyped-decorator, misc"

import operator
from collections.abc import Callable

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

_INSTRUCTIONS = {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}
# The bits of the processor's control word that select a significand of 64 bits.
_FULL_PRECISION = 0x0300
_WORD = ir.IntType(16)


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


def _assembly(builder, text, constraints, operand):
    """LLVM keeps such statements in their order, and moves no use of memory across one."""
    signature = ir.FunctionType(ir.VoidType(), [operand.type])
    builder.asm(signature, text, constraints + ",~{memory},~{fpcr}", [operand], side_effect=True)


def _load_control_word(builder, word):
    _assembly(builder, "fldcw ($0)", "r", cgutils.alloca_once_value(builder, word))


def _define_conversions(constructor):
    type_callable(constructor)(lambda _: lambda value: _LONG if value == types.float64 else None)
    type_callable(float)(lambda _: lambda value: types.float64 if value == _LONG else None)

    @lower_builtin(constructor, types.float64)
    def extend(context, builder, signature, args):
        return builder.fpext(args[0], _Float80())

    @lower_builtin(float, _LONG)
    def truncate(context, builder, signature, args):
        double = builder.fptrunc(args[0], ir.DoubleType())
        # Otherwise LLVM may put off the arithmetic until the precision has been restored.
        _assembly(builder, "", "x", double)
        return double


def _define_root(sqrt):
    type_callable(sqrt)(lambda _: lambda value: _LONG if value == _LONG else None)

    @lower_builtin(sqrt, _LONG)
    def emit(context, builder, signature, args):
        function_type = ir.FunctionType(_Float80(), [_Float80()])
        root = cgutils.get_or_insert_function(builder.module, function_type, "llvm.sqrt.f80")
        return builder.call(root, args)


def _define_arithmetic(symbol, instruction):
    type_callable(symbol)(lambda _: lambda a, b: _LONG if a == b == _LONG else None)

    @lower_builtin(symbol, _LONG, _LONG)
    def emit(context, builder, signature, args):
        return getattr(builder, instruction)(*args)


def define_precision(widen: Callable[..., object], restore: Callable[..., object]) -> None:
    """Have `widen()` select all 64 bits, and return the setting that `restore` puts back."""
    binding.initialize_native_asmparser()
    type_callable(widen)(lambda _: lambda: types.uint16)
    type_callable(restore)(lambda _: lambda word: types.void)

    @lower_builtin(widen)
    def emit_widen(context, builder, signature, args):
        slot = cgutils.alloca_once(builder, _WORD)
        _assembly(builder, "fnstcw ($0)", "r", slot)
        word = builder.load(slot)
        _load_control_word(builder, builder.or_(word, _WORD(_FULL_PRECISION)))
        return word

    @lower_builtin(restore, types.uint16)
    def emit_restore(context, builder, signature, args):
        _load_control_word(builder, args[0])
        return context.get_dummy_value()


def define_long_double(constructor: Callable[..., object], sqrt: Callable[..., object]) -> None:
    """Have `constructor` make a long double of a double in a kernel, and `float` round it back."""
    _define_conversions(constructor)
    _define_root(sqrt)
    for symbol, instruction in _INSTRUCTIONS.items():
        _define_arithmetic(symbol, instruction)
