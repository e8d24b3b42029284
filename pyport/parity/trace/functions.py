"""Traces an R function and its port."""

import contextlib
import functools
import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any

from pyport.base.random.rng import SampleKind
from pyport.parity.case import Case
from pyport.parity.compare.elements import Rules
from pyport.parity.errors import TraceError
from pyport.parity.session import RFunction
from pyport.parity.trace.divergence import Divergence, find_in_traces
from pyport.parity.trace.events import EventRole, Limits, Trace
from pyport.parity.trace.in_python import TraceFull, Tracer, is_users_file
from pyport.parity.trace.in_r import read_trace
from pyport.parity.values.rvalue import RType, RValue

LIMITS = Limits(events=250_000, bytes=256_000_000)


def first_divergence(
    r_function: RFunction,
    python_function: Callable[..., Any],
    /,
    *args: Any,
    seed: int | None = None,
    rtol: float = 0,
    atol: float = 0,
    sample_kind: SampleKind | None = None,
    nan_is_na: bool = False,
    kwargs: Mapping[str, Any] | None = None,
    **named: Any,
) -> Divergence | None:
    """Run an R function and its port, and find the first variable in which they differ.

    Both are followed into your own helper functions. `D.vec` pairs with `d_vec`, and a position may
    be one lower in Python.

    Parameters
    ----------
    r_function, python_function, *args, **named
        The two functions and their arguments, as for `assert_parity`.
    seed, rtol, atol, sample_kind, nan_is_na, kwargs
        As for `assert_parity`.

    Returns
    -------
    Divergence or None
        The statement on each side, or None if all variables of like name agree.

    Raises
    ------
    TraceError
        If the traces cannot tell, for example because the two sides share no variable.

    Examples
    --------
    >>> def spread(x):
    ...     width = np.std(x)
    ...     return 2 * width
    >>> in_r = r.function("function(x) { width <- sd(x); 2 * width }")
    >>> first_divergence(in_r, spread, [1.0, 3.0]).python.code
    'width = np.std(x)'
    """
    case = Case(r_function, args, {**named, **(kwargs or {})}, seed, sample_kind)
    return find_divergence(case, python_function, Rules(rtol, atol, nan_is_na))


def find_divergence(case: Case, port: Callable[..., Any], rules: Rules) -> Divergence | None:
    if any(_holds_opaque(argument.value) for argument in case.call.arguments or ()):
        raise TraceError("A trace repeats the call, and R cannot be given its Opaque part again.")
    if not case.r_function.source.session.live:
        raise TraceError(
            "A trace needs live R, and these answers are recorded. For a captured call, "
            "`pyport capture --port` gives one."
        )
    python = trace_python(case, port)
    if not python.assignments:
        raise TraceError("The port sets no variables in Python code of your own.")
    return find_in_traces(trace_r(case), python, rules)


def _holds_opaque(value: RValue) -> bool:
    parts = [*(value.data if value.type is RType.LIST else ()), *value.attributes.values()]
    return value.type is RType.OPAQUE or any(map(_holds_opaque, parts))


def _without_own_result(trace: Trace) -> Trace:
    """The function's own result is for `assert_parity` to judge, with its options."""
    if (
        trace.is_complete
        and trace.assignments
        and trace.assignments[-1].site.role is EventRole.RESULT
    ):
        trace.assignments.pop()
    return trace


def trace_r(case: Case) -> Trace:
    limits = RValue.of(RType.DOUBLE, LIMITS)
    return _without_own_result(read_trace(case.r_function.source.session.trace(case.call, limits)))


def trace_python(case: Case, port: Callable[..., Any]) -> Trace:
    home = _home_of(port)

    def follows(file: str) -> bool:
        return is_users_file(file) or file.startswith(home)

    tracer = Tracer(LIMITS, follows, ends_when_full=True)
    arguments = case.python_arguments()
    # Whatever ran before an error is still worth comparing.
    with case.seeded(), contextlib.suppress(Exception, TraceFull), tracer.active():
        port(*arguments.args, **arguments.kwargs)
    return _without_own_result(tracer.trace)


def _home_of(port: Callable[..., Any]) -> tuple[str, ...]:
    """Return the port's own file, and its folder if it is in another installed package."""
    target = inspect.unwrap(port)
    while isinstance(target, functools.partial):
        target = inspect.unwrap(target.func)
    code = getattr(target, "__code__", None)
    if code is None:
        return ()
    package = getattr(target, "__globals__", {}).get("__package__") or "pyport"
    if package.partition(".")[0] == "pyport":
        return (code.co_filename,)
    return (os.path.dirname(code.co_filename) + os.sep,)
