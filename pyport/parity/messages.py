"""The message with which a comparison fails."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import hypothesis

from pyport.parity.case import Case
from pyport.parity.compare import causes
from pyport.parity.compare.differences import Difference
from pyport.parity.compare.elements import Rules
from pyport.parity.errors import (
    ConversionError,
    RError,
    RUnavailableError,
    RWorkerError,
    TraceError,
)
from pyport.parity.snippets import python_snippet, r_snippet
from pyport.parity.trace.functions import find_divergence

_LISTED = 40
_AS_POSITIONS = "mark positions with Positions or positions="
_ADVICE = {
    causes.NA_AGAINST_NAN: "return that, or pass nan_is_na=True",
    causes.ONE_LOWER: _AS_POSITIONS,
    causes.OFF_BY_ONE: _AS_POSITIONS,
    causes.ROUNDING: "use it, or allow for the error with rtol",
    causes.LEFT_OUT: "only= and ignore= compare some of R's result",
}


@dataclass
class _Tracing:
    """Says where the two functions first diverge. Nothing is traced until it is printed."""

    case: Case
    port: Callable[..., Any]
    rules: Rules

    def __str__(self) -> str:
        try:
            divergence = find_divergence(self.case, self.port, self.rules)
        except (TraceError, RError, RUnavailableError, RWorkerError, ConversionError) as error:
            return f"No diverging variable can be named. {error}"
        if divergence is None:
            return (
                "All variables of like name agree, so look at what each side does with them last."
            )
        return str(divergence)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def failure_message(
    case: Case, port: Callable[..., Any], differences: list[Difference], rules: Rules
) -> str:
    name = getattr(port, "__name__", repr(port))
    lines = [f"Python's {name} differs from R's {textwrap.shorten(case.call.target.text, 60)}:"]
    lines += [f"  {difference}" for difference in differences[:_LISTED]]
    if len(differences) > _LISTED:
        lines.append(f"  and {len(differences) - _LISTED} more")
    lines += [f"Likely cause: {cause}." for cause in _causes(case, differences)]
    lines += [f"R warned: {warning}" for warning in dict.fromkeys(case.answer.warnings)]
    tracing = _Tracing(case, port, rules)
    if hypothesis.currently_in_test_context():
        # Hypothesis prints a note only for the example that it has shrunk.
        hypothesis.note(tracing)
    else:
        lines.append(str(tracing))
    return "\n".join([*lines, reproduction(case, port)])


def _causes(case: Case, differences: list[Difference]) -> list[str]:
    answer = case.answer
    if answer.drew and case.seed is None:
        return ["R drew random numbers; pass seed= to give both sides the same ones"]
    if answer.drew and answer.kinds and answer.kinds[-1] != case.sample_kind:
        return [f"the R code has chosen RNGkind{answer.kinds}; give Python the same kinds"]
    found = dict.fromkeys(each.cause for each in differences if each.cause)
    return [f"{cause}; {_ADVICE[cause]}" if cause in _ADVICE else cause for cause in found]


def reproduction(case: Case, port: Callable[..., Any]) -> str:
    snippets = {"R": r_snippet(case), "Python": python_snippet(case, port)}
    parts = [f"Reproduce in {x}:\n{textwrap.indent(code, '  ')}" for x, code in snippets.items()]
    if case.call.seed is not None and case.call.seed.state:
        parts.append("Both sides started from the .Random.seed that was captured with the call.")
    return "\n".join(parts)
