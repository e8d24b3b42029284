"""pyport's public functions, and the R functions that their docstrings say they match."""

import functools
import inspect
import re
import typing
from collections.abc import Callable
from typing import Any, NamedTuple

import pyport
from pyport.parity.values.rvalue import plain_name


class Ported(NamedTuple):
    # What to write after `import pyport`, less that name.
    name: str
    function: Callable[..., Any]

    @property
    def docstring(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def summary(self) -> str:
        return " ".join(self.docstring.partition("\n\n")[0].split())

    def section(self, title: str) -> str:
        found = re.search(rf"(?s)\n{title}\n-+\n(.*?)(?=\n\n\w[\w ]*\n-+\n|\Z)", self.docstring)
        return found[1] if found else ""

    @property
    def call(self) -> str:
        """Its signature without the types."""
        parameters = inspect.signature(self.function).parameters.values()
        bare = [each.replace(annotation=each.empty) for each in parameters if each.name[0] != "_"]
        return re.sub(r"<function (\w+) at \w+>", r"\1", f"{self.name}{inspect.Signature(bare)}")

    @property
    def r_titles(self) -> list[str]:
        """The R functions that its summary mentions with their package, or that have its name."""
        own = plain_name(self.name.partition(".")[2])
        found = re.findall(r"`(\w+::)?([\w.]+)(?:\(.*?\))?`", self.summary)
        return [package + name for package, name in found if package or plain_name(name) == own]

    @property
    def parameters(self) -> list[str]:
        """Their names, with those that `**options` is typed to take."""
        parameters = inspect.signature(self.function).parameters
        options = parameters.get("options")
        unpacked = typing.get_args(options.annotation) if options else ()
        return [*parameters, *(name for each in unpacked for name in typing.get_type_hints(each))]

    @property
    def has_free_names(self) -> bool:
        """Whether it passes on arguments of any name. `**options` only refuses R's by name."""
        parameters = inspect.signature(self.function).parameters.values()
        return any(x.kind is x.VAR_KEYWORD and x.name != "options" for x in parameters)


@functools.cache
def public_functions() -> list[Ported]:
    modules = {"cran": pyport.cran, "base": pyport.base, "pyport": pyport}
    return [
        Ported(f"{prefix}.{name}", getattr(module, name))
        for prefix, module in modules.items()
        for name in module.__all__
        if inspect.isfunction(getattr(module, name))
    ]
