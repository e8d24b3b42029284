"""R and Python code that reproduces a case when pasted."""

import contextlib
import inspect
import sys
from collections.abc import Callable
from typing import Any

from pyport.parity.case import Case, python_form
from pyport.parity.codec import as_source, encode
from pyport.parity.errors import ConversionError
from pyport.parity.r_code import r_code, r_function, r_name, r_string

_LONGEST = 20_000
_TOO_LONG = "# The inputs are too large to print."


def _is_too_long(case: Case) -> bool:
    def size(value: Any) -> int:
        return sum(map(size, value.data)) if value.type == "list" else len(value.data)

    return sum(map(size, case.call.arguments or ())) > _LONGEST


def r_snippet(case: Case) -> str:
    if _is_too_long(case):
        return _TOO_LONG
    call = case.call
    arguments = call.arguments or ()
    lines = []
    for origin in dict.fromkeys(
        [call.origin, *(x.data[0] for x in arguments if x.type == "function")]
    ):
        lines += [f"library({r_name(origin.package)})"] if origin.package else []
        lines += [f"source({r_string(str(script))})" for script in origin.scripts]
    if case.seed is not None:
        kind = ', sample.kind = "Rounding"' * (case.sample_kind == "Rounding")
        lines.append(f"set.seed({case.seed}{kind})")
    written = [
        f"{r_name(keyword)} = {r_code(value)}" if keyword else r_code(value)
        for keyword, value in zip(case.answer.keywords or call.keywords, arguments, strict=True)
    ]
    return "\n".join([*lines, f"{r_function(call.text, call.is_code)}({', '.join(written)})"])


def python_snippet(case: Case, port: Callable[..., Any]) -> str:
    if _is_too_long(case):
        return _TOO_LONG
    imports: list[str] = []
    function = _written(port, imports)
    written = [_written(python_form(x), imports) for x in case.args]
    written += [f"{name}={_written(python_form(x), imports)}" for name, x in case.kwargs.items()]
    call = f"{function}({', '.join(written)})"
    needed = {
        "np.": "import numpy as np",
        "pd.": "import pandas as pd",
        "NA": "from pyport.parity import NA",
        "Attributed(": "from pyport.parity import Attributed",
    }
    lines = [line for mark, line in needed.items() if mark in call] + imports
    if case.seed is not None:
        kind = ', sample_kind="Rounding"' * (case.sample_kind == "Rounding")
        lines += ["from pyport.base import set_seed", f"set_seed({case.seed}{kind})"]
    return "\n".join([*dict.fromkeys(lines), call])


def _written(value: Any, imports: list[str]) -> str:
    """An expression for `value`, adding to `imports` what it needs."""
    if not callable(value):
        with contextlib.suppress(ConversionError):
            return as_source(encode(value))
        return repr(value)
    name, module = getattr(value, "__name__", "port"), getattr(value, "__module__", None)
    if getattr(sys.modules.get(module or ""), name, None) is value:
        imports += [f"from {module} import {name}"] * (module != "__main__")
        return name
    name = name if name.isidentifier() else "port"
    code = getattr(inspect.unwrap(value), "__code__", None)
    where = f"{code.co_filename}, line {code.co_firstlineno}" if code else repr(value)
    imports.append(f"# First define {name}, which cannot be imported: {where}")
    return name
