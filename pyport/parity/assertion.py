"""`assert_parity`, and the message that it fails with."""

import contextlib
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pyport.base.random.rng import SampleKind
from pyport.parity.case import Case, Outcome
from pyport.parity.compare import Comparison, Difference
from pyport.parity.divergence import find_divergence
from pyport.parity.errors import ConversionError, RecordingError, RWorkerError
from pyport.parity.session import RFunction
from pyport.parity.snippets import python_snippet, r_snippet
from pyport.parity.values import RValue

_LISTED = 40


def assert_parity(
    r_function: RFunction,
    python_function: Callable[..., Any],
    /,
    *args: Any,
    seed: int | None = None,
    rtol: float = 0,
    atol: float = 0,
    sample_kind: SampleKind = "Rejection",
    positions: bool = False,
    nan_is_na: bool = False,
    only: Sequence[str] | None = None,
    known: str | Mapping[str, str] | None = None,
    kwargs: Mapping[str, Any] | None = None,
    **named: Any,
) -> None:
    """Call both functions with the same arguments; raise AssertionError unless they agree.

    They agree when both raise, or when every element has |python - r| <= atol + rtol * |r|.

    seed: seeds R and pyport's default stream alike; both must then end at the same place.
    positions: Python's result is 0-based positions where R's is 1-based.
    nan_is_na: a NaN may stand for R's NA.
    only: R's names for the elements of its list to compare; the others do not count.
    known: why the two must differ, or {path: why} for the only places where they must.
    named, kwargs: named arguments; `na_rm` is R's `na.rm`. `kwargs` is for names taken here.
    """
    __tracebackhide__ = True
    case = Case(r_function, args, {**named, **(kwargs or {})}, seed, sample_kind)
    outcome = case.judge(python_function, Comparison(rtol, atol, nan_is_na), positions)
    differences = outcome.comparison.differences
    if only is not None and case.answer.outcome == "value":
        differences = _among(differences, only, case.answer.value)
    declared = {"": known} if isinstance(known, str) else dict(known or {})
    if undeclared := [x for x in differences if not any(_is_at(x, path) for path in declared)]:
        message = failure_message(case, python_function, outcome, undeclared)
        raise AssertionError(message) from outcome.python_error
    for path, why in declared.items():
        if not any(_is_at(difference, path) for difference in differences):
            where = path and f" at {path}"
            heading = f"R and Python now agree{where}, despite the known difference: {why}"
            raise AssertionError("\n".join([heading, *_snippets(case, python_function)]))
    r_function.source.session.tally["errors" if outcome.both_raised else "values"] += 1


def _among(differences: list[Difference], only: Sequence[str], result: RValue) -> list[Difference]:
    """The differences in these elements of the result, and those in no element at all."""
    names = result.attribute("names") if result.type == "list" else []
    if isinstance(only, str) or not only or not set(only) <= set(names):
        raise ValueError(f"only must be a list of names from R's list, {names}, not {only!r}.")
    return [
        x
        for x in differences
        if "result$" not in x.path or any(_is_at(x, f"result${name}") for name in only)
    ]


def _is_at(difference: Difference, path: str) -> bool:
    if not path:  # No declaration excuses a port that changes its input.
        return difference.python != "changed it"
    return bool(re.search(rf"(^|\(){re.escape(path)}($|[$\[),])", difference.path))


def failure_message(
    case: Case, port: Callable[..., Any], outcome: Outcome, differences: list[Difference]
) -> str:
    name = getattr(port, "__name__", repr(port))
    lines = [f"Python's {name} differs from R's {textwrap.shorten(case.call.text, 60)}:"]
    lines += [f"  {difference}" for difference in differences[:_LISTED]]
    lines += [f"  and {len(differences) - _LISTED} more"] * (len(differences) > _LISTED)
    causes = [difference.cause for difference in differences if difference.cause]
    if case.answer.drew and case.seed is None:
        causes = ["R drew random numbers; pass seed= to give both sides the same ones"]
    lines += [f"Likely cause: {cause}." for cause in dict.fromkeys(causes)]
    lines += [f"R warned: {warning}" for warning in dict.fromkeys(case.answer.warnings)]
    # Tracing is a courtesy: a recording has no trace, and its failure must not hide the mismatch.
    with contextlib.suppress(RecordingError, RWorkerError, ConversionError):
        if divergence := find_divergence(case, port, outcome.comparison):
            lines.append(str(divergence))
    return "\n".join([*lines, *_snippets(case, port)])


def _snippets(case: Case, port: Callable[..., Any]) -> list[str]:
    snippets = {"R": r_snippet(case), "Python": python_snippet(case, port)}
    return [
        f"Reproduce in {side}:\n{textwrap.indent(code, '  ')}" for side, code in snippets.items()
    ]
