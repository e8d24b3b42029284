"""R's matching of arguments: the named ones first, and then the others to what is left."""

import functools
import inspect
from collections.abc import Collection
from typing import Any

from pyport.semantics.types import StatisticFunction

_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def matching_names_first(
    function: StatisticFunction, named: Collection[str], unnamed: int
) -> StatisticFunction:
    """Let `function` be called with `unnamed` arguments by position, and the `named` ones.

    In R, `f(d, i, formula = y ~ x)` suits `function(formula, data, indices)`. Python would give
    `d` to `formula`.
    """
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return function
    names = [each.name for each in parameters if each.kind in _POSITIONAL]
    free = [name for name in names if name not in named][:unnamed]
    if free == names[:unnamed] or len(free) < unnamed:
        return function
    return functools.partial(_call_by_name, function, free)


def _call_by_name(
    function: StatisticFunction, names: list[str], /, *values: Any, **arguments: Any
) -> Any:
    return function(**dict(zip(names, values, strict=True)), **arguments)
