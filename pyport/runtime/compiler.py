"""Compiles one module's kernels with numba: `python -m pyport.runtime.compiler MODULE`.

It runs in a process of its own, caches the object code, and writes the cache's entry to its output.
"""

import functools
import importlib
import inspect
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import llvmlite.binding as llvm
import numba
from numba import types
from numba.extending import intrinsic, register_jitable

from pyport.runtime import cache, lanes_in_llvm, loader
from pyport.runtime.kernels import MODULES
from pyport.runtime.signatures import ArgumentLayout, signature_of

# Without numba's runtime, a kernel counts no references and cannot allocate.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
_NUMBA_TYPES = {int: types.int64, float: types.float64, bool: types.boolean, None: types.void}
# numba's wrapper calls these to report an exception, which a kernel cannot raise.
_ERROR_PATH = "Py", "_Py", "numba_gil", "numba_unpickle", "numba_do_raise", "numba_runtime", "NRT_"
_VERSIONS = "numba._version", "llvmlite._version", "numpy.version"


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _admit_helpers(function: Callable[..., Any], admitted: set[Any]) -> None:
    """Let numba compile, and inline, every function of pyport's that `function` calls."""
    for name in _names_in(function.__code__):
        helper = function.__globals__.get(name)
        is_ours = inspect.isfunction(helper) and helper.__module__.startswith("pyport.")
        if is_ours and helper not in admitted:
            admitted.add(helper)
            register_jitable(forceinline=True, **_OPTIONS)(helper)
            _admit_helpers(helper, admitted)  # type: ignore[arg-type]


@functools.cache
def _viewer(layout: ArgumentLayout) -> Any:
    """Make a function that sees an array, given the address of NumPy's object."""
    array_type = types.Array(numba.from_dtype(layout.dtype), layout.ndim, "C")
    # After Python's header, NumPy's C interface fixes these fields: data, ndim and shape.
    data_field = object.__basicsize__ // 8
    shape_field = data_field + 2

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word = context.get_value_type(types.intp)

        def field(address: Any, number: int) -> Any:
            start = builder.inttoptr(address, word.as_pointer())
            return builder.load(builder.gep(start, [word(number)]))

        address = builder.ptrtoint(args[0], word)
        extents = field(address, shape_field)
        shape = [field(extents, axis) for axis in range(layout.ndim)]
        item = word(layout.dtype.itemsize)
        strides = [item] if layout.ndim == 1 else [builder.mul(shape[1], item), item]
        array = context.make_array(array_type)(context, builder)
        data = builder.inttoptr(field(address, data_field), array.data.type)
        context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=item, meminfo=None
        )
        return array._getvalue()

    def view(typing: Any, address: Any) -> Any:
        return array_type(types.voidptr), emit

    return intrinsic(view)


def _c_function(loop: Callable[..., Any]) -> Any:
    """Compile `loop` as a C function that takes each array as the address of NumPy's object."""
    parameters, result = signature_of(loop)
    names: dict[str, Any] = {"loop": register_jitable(**_OPTIONS)(loop)}
    passed = []
    for i, parameter in enumerate(parameters):
        if isinstance(parameter, ArgumentLayout):
            names[f"view{i}"] = _viewer(parameter)
        passed.append(f"view{i}(x{i})" if isinstance(parameter, ArgumentLayout) else f"x{i}")
    taken = ", ".join(f"x{i}" for i in range(len(parameters)))
    entry = eval(f"lambda {taken}: loop({', '.join(passed)})", names)
    c_types = [
        types.voidptr if isinstance(x, ArgumentLayout) else _NUMBA_TYPES[x] for x in parameters
    ]
    return numba.cfunc(_NUMBA_TYPES[result](*c_types), **_OPTIONS)(entry)


def _as_llvm(loop: Callable[..., Any]) -> Any:
    compiled = _c_function(loop)
    module = llvm.parse_assembly(compiled.inspect_llvm())
    for value in [*module.functions, *module.global_variables]:
        if value.name == compiled.native_name:
            value.name = loader.symbol_of(loop)
        elif not value.is_declaration:
            value.linkage = "internal"
    return module


def _define_error_path(module: Any) -> None:
    """Give what only the error path uses a definition, so that nothing need supply it."""
    definitions = ["declare void @llvm.trap()"]
    for value in _declarations(module):
        if value.name.startswith(_ERROR_PATH):
            trap = f"define void @{value.name}() {{ call void @llvm.trap() unreachable }}"
            definitions.append(trap if value.is_function else f"@{value.name} = global i8 0")
    module.link_in(llvm.parse_assembly("\n".join(definitions)))


def _declarations(module: Any) -> list[Any]:
    return [x for x in [*module.functions, *module.global_variables] if x.is_declaration]


def _imports(module: Any, object_code: bytes) -> list[str]:
    """List the C functions called. An intrinsic such as llvm.exp.f64 may have become one."""
    names = {x.name.removeprefix("llvm.").partition(".")[0] for x in _declarations(module)}
    return sorted(name for name in names if f"{name}\0".encode() in object_code)


def _sources() -> dict[str, str]:
    """This process has imported nothing of pyport's but the kernels, what they use, and this."""
    modules: list[ModuleType] = [importlib.import_module(name) for name in _VERSIONS]
    modules += [x for name, x in sys.modules.items() if name.startswith(("pyport.", "__main__"))]
    files = [str(module.__file__) for module in modules]
    return {file: cache.digest(Path(file).read_bytes()) for file in files}


def compile_module(name: str) -> cache.MachineCode:
    importlib.import_module(name)
    sources = _sources()
    admitted = set(lanes_in_llvm.OVERLOADED)
    whole = llvm.parse_assembly("")
    for each in MODULES[name].kernels:
        _admit_helpers(each.loop, admitted)
        whole.link_in(_as_llvm(each.loop))
    _define_error_path(whole)
    object_code = loader.target_machine().emit_object(whole)
    return cache.MachineCode(object_code, _imports(whole, object_code), sources)


if __name__ == "__main__":
    machine_code = compile_module(sys.argv[1])
    cache.write(sys.argv[1], machine_code)
    sys.stdout.buffer.write(cache.as_entry(machine_code))
