"""R and Python code that reproduces a case when pasted."""

import inspect
import re
import sys
from collections.abc import Callable
from typing import Any

from pyport.parity.case import Case, python_form
from pyport.parity.errors import ConversionError
from pyport.parity.values.python_code import MODULES, as_source, encode
from pyport.parity.values.r_code import r_code
from pyport.parity.values.rvalue import RType, RValue
from pyport.semantics.quoting import quote_name, quote_string

_MOST_ELEMENTS = 2500
_TOO_LONG = "# The inputs are too large to print."


def _elements(value: RValue) -> int:
    return sum(map(_elements, value.data)) if value.type is RType.LIST else value.size


def _is_too_long(case: Case) -> bool:
    return sum(_elements(value) for _, value in case.call.arguments or ()) > _MOST_ELEMENTS


def r_snippet(case: Case) -> str:
    if _is_too_long(case):
        return _TOO_LONG
    call = case.call
    lines = []
    for origin in call.origins():
        if origin.folder:
            lines.append(f"pkgload::load_all({quote_string(str(origin.folder))})")
        elif origin.package:
            lines.append(f"library({quote_name(origin.package)})")
        lines += [f"source({quote_string(str(script))})" for script in origin.scripts]
    if case.seed is not None:
        kind = f', sample.kind = "{case.sample_kind}"' if case.sample_kind else ""
        lines.append(f"set.seed({case.seed}{kind})")
    arguments = call.arguments or ()
    keywords = case.answer.keywords or [keyword for keyword, _ in arguments]
    written = [
        f"{quote_name(keyword)} = {r_code(value)}" if keyword else r_code(value)
        for keyword, (_, value) in zip(keywords, arguments, strict=True)
    ]
    return "\n".join([*lines, f"{call.target.as_code()}({', '.join(written)})"])


def imports_for(source: str) -> list[str]:
    """Return the imports that an expression from `as_source` needs."""
    lines = []
    for alias, module in MODULES.items():
        if re.search(rf"\b{alias}\.", source):
            lines.append(f"import {module}" if alias == module else f"import {module} as {alias}")
    names = [name for name in ("NA", "Attributed") if re.search(rf"(?<![\w.]){name}\b", source)]
    if names:
        lines.append(f"from pyport.parity import {', '.join(names)}")
    return lines


def python_snippet(case: Case, port: Callable[..., Any]) -> str:
    if _is_too_long(case):
        return _TOO_LONG
    imports: list[str] = []
    function = _written(port, imports)
    written = [_written(python_form(x), imports) for x in case.args]
    written += [f"{name}={_written(python_form(x), imports)}" for name, x in case.kwargs.items()]
    call = f"{function}({', '.join(written)})"
    lines = imports_for(call) + imports
    if case.seed is not None:
        kind = f', sample_kind="{case.sample_kind}"' if case.sample_kind else ""
        lines += ["from pyport.base import set_seed", f"set_seed({case.seed}{kind})"]
    return "\n".join([*dict.fromkeys(lines), call])


def _written(value: Any, imports: list[str]) -> str:
    """Write an expression for `value`, adding to `imports` what it needs."""
    if not callable(value):
        try:
            return as_source(encode(value))
        except ConversionError:
            return repr(value)
    name = getattr(value, "__name__", "port")
    module = getattr(value, "__module__", None) or ""
    if getattr(sys.modules.get(module), name, None) is value:
        if module != "__main__":
            imports.append(f"from {module} import {name}")
        return name
    if not name.isidentifier():
        name = "port"
    code = getattr(inspect.unwrap(value), "__code__", None)
    where = f"{code.co_filename}, line {code.co_firstlineno}" if code else repr(value)
    imports.append(f"# First define {name}, which cannot be imported: {where}")
    return name
