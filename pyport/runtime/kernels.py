"""Loops that run as plain Python at first, and as machine code once they have enough to do.

docs/architecture.md says how to write one.
"""

import functools
import importlib
import math
import os
import subprocess
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from pyport.runtime import cache
from pyport.runtime.threads import run

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# A kernel takes about this long in plain Python for each step of its work.
_SECONDS_A_STEP = 1e-6
# The one rule. Once plain Python would have spent this long in a module's kernels,
# their machine code is loaded if the cache has it;
_WORTH_LOADING = 0.004
# if not, it is compiled in another process, while this one carries on in plain Python;
_WORTH_COMPILING = 0.2
# and only a call that would take this long by itself waits for that.
_WORTH_WAITING = 2.0
# A fork waits for this, or its child would inherit the locks of a half-finished load or import.
_loading = threading.RLock()


class KernelModule:
    """The kernels of one module, which are compiled, cached and loaded together."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.kernels: list[Kernel[..., Any]] = []
        self.is_loaded = False
        self.stays_plain = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")
        self._spent = 0.0
        self.forget_threads()

    def forget_threads(self) -> None:
        self._has_searched_cache = False
        self._compiling: threading.Thread | None = None

    def load_for(self, seconds: float) -> bool:
        """Count a job that takes this long without machine code, and say whether it can have it."""
        if self.is_loaded or self.stays_plain:
            return self.is_loaded
        self._spent += seconds
        if self._spent < _WORTH_LOADING:
            return False
        with _loading, self._falling_back():
            if not self._has_searched_cache:
                self._has_searched_cache = True
                self._load(cache.read(self.name))
            if not self.is_loaded and self._compiling is None and self._spent >= _WORTH_COMPILING:
                compiler = cache.start_compiler(self.name)
                self._compiling = threading.Thread(target=self._await, args=[compiler], daemon=True)
                self._compiling.start()
        if seconds >= _WORTH_WAITING:
            self.wait()
        return self.is_loaded

    def wait(self) -> None:
        """Wait for any compilation that is under way."""
        if self._compiling is not None:
            self._compiling.join()

    @contextmanager
    def _falling_back(self) -> Iterator[None]:
        """A numba or llvmlite that does not suit can raise anything, and plain Python will do."""
        try:
            yield
        except Exception as error:
            self.stays_plain = True
            warnings.warn(f"{self.name} stays slow: {error}", RuntimeWarning, stacklevel=1)

    def _await(self, compiler: subprocess.Popen[bytes]) -> None:
        entry, errors = compiler.communicate()
        with _loading, self._falling_back():
            self._load(cache.from_entry(entry))
            if not self.is_loaded:
                raise OSError(f"compiling it failed.\n{errors.decode(errors='replace')[-3000:]}")

    def _load(self, code: cache.MachineCode | None) -> None:
        if code is not None:
            from pyport.runtime.loader import load

            functions = load(code, [each.loop for each in self.kernels])
            for each, function in zip(self.kernels, functions, strict=True):
                each.machine_code = function
            self.is_loaded = True


MODULES: dict[str, KernelModule] = {}


class Kernel(Generic[Parameters, Result]):
    machine_code: Callable[..., Any]

    def __init__(self, loop: Callable[Parameters, Result], steps: Callable[..., float]) -> None:
        functools.update_wrapper(self, loop)
        self.loop = loop
        self._steps = steps
        self.module = MODULES.setdefault(loop.__module__, KernelModule(loop.__module__))
        self.module.kernels.append(self)

    def __call__(self, *arguments: Parameters.args, **_: Parameters.kwargs) -> Result:
        module = self.module
        if module.is_loaded or module.load_for(self._steps(*arguments) * _SECONDS_A_STEP):
            return self.machine_code(*arguments)  # type: ignore[no-any-return]
        # Machine code does not warn of an overflow or a division by zero.
        with np.errstate(all="ignore"):
            return self.loop(*arguments, **_)


def kernel_with(
    steps: Callable[..., float],
) -> Callable[[Callable[Parameters, Result]], Kernel[Parameters, Result]]:
    """Declare a loop whose `steps` are a function of its arguments."""
    return lambda loop: Kernel(loop, steps)


# Most loops take a step for each element of their first argument.
kernel = kernel_with(steps=lambda first, *_: first.size)


def declare_all() -> None:
    """Import every module of pyport's that has a kernel, so that `MODULES` is complete."""
    package = Path(__file__).parents[1]
    for file in package.rglob("*.py"):
        if "\n@kernel" in file.read_text("utf-8"):
            importlib.import_module(
                ".".join(file.relative_to(package.parent).with_suffix("").parts)
            )


def compile_all() -> None:
    """Fill the cache, as when an image is built."""
    declare_all()
    run(lambda module: module.load_for(math.inf), MODULES.values(), "compiling", uses_blas=False)


def _after_fork() -> None:
    for module in MODULES.values():
        module.forget_threads()
    _loading.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_after_fork
    )
