"""The first variable whose value differs between two traces."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pyport.parity.compare.differences import Difference
from pyport.parity.compare.elements import Rules
from pyport.parity.errors import TraceError
from pyport.parity.trace.blame import Blame, blame
from pyport.parity.trace.events import Assignment, EventRole, Trace
from pyport.parity.trace.histories import PairedHistories, Step, paired_variables
from pyport.parity.trace.matcher import ForgivingMatcher, TraceMatcher
from pyport.parity.values.rvalue import NUMBERS


@dataclass(frozen=True)
class Divergence:
    """The statement on each side after which one variable first differs.

    Attributes
    ----------
    r, python : Assignment
        The statements. Each has the variable's `.name`, and a `.file`, `.line`, `.code` and the
        `.passes` of the loops around it.
    differences : list
        How the variable differs.
    others : tuple of Assignment
        The other Python statements that do the work of R's one, if it has been split.
    earlier : Assignment or None
        An earlier Python statement whose value differs only in rounding, order or NA against NaN.
    """

    r: Assignment
    python: Assignment
    differences: list[Difference]
    others: tuple[Assignment, ...] = ()
    earlier: Assignment | None = None

    def __str__(self) -> str:
        heading = f"First diverging variable: {self.r.name}"
        if self.python.name != self.r.name:
            heading += f" (Python's {self.python.name})"
        lines = [heading, f"R       {self.r}", f"Python  {self.python}"]
        lines += [f"  with  {other}" for other in self.others]
        lines += map(str, self.differences[:3])
        if self.earlier is not None:
            lines.append(f"Before that, only rounding, order or NaN differs, at {self.earlier}")
        return "\n  ".join(lines)


class _Mismatch(NamedTuple):
    r: Step
    python: Step


def find_in_traces(r: Trace, python: Trace, rules: Rules, about: str = "") -> Divergence | None:
    """Return None if all variables of like name agree, and raise `TraceError` if that is unknown.

    If the trace sets the R variable `about`, only what that is computed from counts.
    """
    first = _first_divergence(r, python, TraceMatcher(r, python, rules), about)
    if first is None:
        return None
    # A slight difference is often harmless, and must not hide a gross one further on.
    try:
        gross = _first_divergence(r, python, ForgivingMatcher(r, python, rules), about)
    except TraceError:
        return first
    if gross is None or gross.r.order <= first.r.order:
        return first
    return replace(gross, earlier=first.python)


def _first_divergence(
    r: Trace, python: Trace, matcher: TraceMatcher, about: str
) -> Divergence | None:
    is_complete = r.is_complete and python.is_complete
    variables = list(paired_variables(r, python))
    found = [_first_mismatch(variable, matcher, is_complete) for variable in variables]
    mismatches = sorted(filter(None, found), key=lambda mismatch: mismatch.r[0].order)
    feeding = _feeding(about, r)
    mismatches = [
        x for x in mismatches if x.r[0].site.function or not feeding or x.r[0].name in feeding
    ]
    if not mismatches and not is_complete:
        count = min(len(trace.assignments) for trace in (r, python) if not trace.is_complete)
        raise TraceError(f"The trace was full after {count:,} assignments, all of which agree.")
    if not variables:
        raise TraceError("The two sides have no variables of like name.")
    if not mismatches:
        return None
    paired = {step[0].name for variable in variables for step in variable.r.steps}
    wrong = {mismatch.r[-1].name for mismatch in mismatches}
    harmful = (each for each in mismatches if not _is_harmless(each, r, paired, wrong))
    first = next(harmful, mismatches[0])
    partners = {step[0].name for variable in variables for step in variable.python.steps}
    blamed: Blame = blame(first.r, first.python, python, partners, matcher)
    differences = blamed.differences or matcher.differences(first.r[-1], first.python[-1])
    return Divergence(blamed.r, blamed.python, differences, blamed.others)


def _feeding(name: str, r: Trace) -> set[str]:
    """Return a variable that a script's statement sets, and those that it is computed from."""
    sites = {event.site for event in r.assignments if not event.site.function}
    found = {site.name for site in sites if site.name == name}
    while True:
        reached = found.union(*(site.reads for site in sites if site.name in found))
        if reached == found:
            return found
        found = reached


def _is_harmless(mismatch: _Mismatch, r: Trace, paired: set[str], wrong: set[str]) -> bool:
    """Say whether all that R computes from the variable agrees, as when a name has two meanings."""
    event = mismatch.r[-1]
    readers = {x.name for x in r.assignments[event.order + 1 :] if event.name in x.site.reads}
    readers.discard(event.name)
    return bool(readers) and readers <= paired - wrong


def _first_mismatch(
    variable: PairedHistories, matcher: TraceMatcher, is_complete: bool
) -> _Mismatch | None:
    in_r = _without_allocation(variable.r.steps, variable)
    in_python = _without_allocation(variable.python.steps, variable)
    mismatch = _in_steps(in_r, in_python, matcher, is_complete)
    if mismatch is None and is_complete:
        return None
    # Each side may fill a vector in its own order, so pieces count only if the whole differs.
    is_of_filling = mismatch is None or EventRole.FILLED in (x[-1].site.role for x in mismatch)
    is_parallel = len(variable.r.pieces) == len(variable.python.pieces) or not is_complete
    if is_of_filling and is_parallel:
        for pair in zip(variable.r.pieces, variable.python.pieces, strict=False):
            if pair[0].value.size == pair[1].value.size and not matcher.agree(*pair):
                return _Mismatch([pair[0]], [pair[1]])
    return mismatch


def _without_allocation(steps: list[Step], variable: PairedHistories) -> list[Step]:
    """Drop the steps that only make room, which each language fills with something else."""
    is_filled = bool(variable.r.pieces or variable.python.pieces)
    kept = []
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        value = step[-1].value
        precedes_filling = following is not None and following[0].site.role is EventRole.FILLED
        is_last_traced = following is None and is_filled and step[-1].site.role is EventRole.WHOLE
        is_blank = not value.size or bool(value.missing.all())
        if is_last_traced and value.type in NUMBERS:
            is_blank = is_blank or not np.any(value.elements) or "empty" in step[-1].code
        if not (precedes_filling or (is_blank and (following or is_last_traced))):
            kept.append(step)
    return kept


def _in_steps(
    in_r: list[Step], in_python: list[Step], matcher: TraceMatcher, is_complete: bool
) -> _Mismatch | None:
    if not (in_r and in_python):
        return None
    pairs = map(_Mismatch, in_r, in_python)
    first = next((pair for pair in pairs if not matcher.agree(pair.r[-1], pair.python[-1])), None)
    if len(in_r) == len(in_python):
        return first
    both_repeat = _repeats(in_r) and _repeats(in_python)
    if not is_complete:
        return first if both_repeat else None
    last = _Mismatch(in_r[-1], in_python[-1])
    if matcher.agree(last.r[-1], last.python[-1]):
        return None
    if both_repeat:
        return first or last
    # One side does in a vector what the other does one element at a time.
    differ_in_size = last.r[-1].value.size != last.python[-1].value.size
    is_vectorised = differ_in_size and (_repeats(in_r) or _repeats(in_python))
    is_grown = any(step[-1].name in step[-1].site.reads for step in (last.r, last.python))
    return None if is_vectorised and not is_grown else last


def _repeats(steps: list[Step]) -> bool:
    return len({step[-1].site for step in steps}) < len(steps) or bool(steps[-1][-1].passes)
