"""Loads cached machine code with llvmlite, and makes it callable. numba is never imported."""

import ctypes
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm

from pyport.runtime.cache import MachineCode
from pyport.runtime.signatures import ArgumentLayout, signature_of

_C_TYPES = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool, None: None}
# Machine code lives as long as its engine does.
_engines: list[Any] = []


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
        opt=3,
        codemodel="jitdefault",
        jit=True,
    )


def symbol_of(loop: Callable[..., Any]) -> str:
    return f"pyport_{loop.__name__}"


def load(code: MachineCode, loops: list[Callable[..., Any]]) -> list[Callable[..., Any]]:
    """Return the compiled form of each loop."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    # LLVM would end the whole process for a function that it cannot find.
    for name in code.imports:
        if not llvm.address_of_symbol(name):
            raise OSError(f"the C library has no {name}.")
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_code))
    engine.finalize_object()
    _engines.append(engine)
    return [_checked(loop, engine.get_function_address(symbol_of(loop))) for loop in loops]


def _checked(loop: Callable[..., Any], address: int) -> Callable[..., Any]:
    """Machine code trusts its arrays, so their layout is checked here. It runs without the GIL."""
    if not address:
        raise OSError(f"the machine code has no {loop.__name__}.")
    parameters, result = signature_of(loop)
    c_types = [
        ctypes.py_object if isinstance(x, ArgumentLayout) else _C_TYPES[x] for x in parameters
    ]
    function = ctypes.CFUNCTYPE(_C_TYPES[result], *c_types)(address)  # type: ignore[arg-type]
    arrays = [(i, *each) for i, each in enumerate(parameters) if isinstance(each, ArgumentLayout)]

    def call(*arguments: Any) -> Any:
        for i, dtype, ndim in arrays:
            array = arguments[i]
            if array.dtype != dtype or array.ndim != ndim or not array.flags.c_contiguous:
                wanted = f"a contiguous {ndim}-d array of {dtype}"
                raise TypeError(f"Argument {i} of {loop.__name__} must be {wanted}.")
        return function(*arguments)

    return call
