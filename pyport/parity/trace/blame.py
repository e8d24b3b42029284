"""Which statement to blame for a step that differs, when the step has several."""

from typing import NamedTuple

from pyport.parity.compare.differences import Difference
from pyport.parity.trace.events import Assignment, EventRole, Trace
from pyport.parity.trace.histories import Step
from pyport.parity.trace.matcher import TraceMatcher
from pyport.parity.values.rvalue import NUMBERS, plain_name

# How far back in the trace the variables that a statement reads are looked for.
_LOOK_BACK = 200


class Blame(NamedTuple):
    """With no `differences`, they are those at the end of the step."""

    r: Assignment
    python: Assignment
    others: tuple[Assignment, ...] = ()
    differences: list[Difference] | None = None


def blame(
    in_r: Step, in_python: Step, python: Trace, paired: set[str], matcher: TraceMatcher
) -> Blame:
    """`paired` holds the Python variables that R has too, and which have therefore been checked."""
    in_r, in_python = _after_last_agreement(in_r, in_python, matcher)
    argument = _wrong_argument(in_r[0], in_python[0], python, matcher)
    if argument is not None:
        return argument
    differences = None
    if len(in_r) == len(in_python):
        in_r = in_r[:1]
        in_python = in_python[:1]
        differences = matcher.differences(in_r[0], in_python[0])
    suspects = [*_temporaries(in_python, python, paired), *in_python]
    suspects.sort(key=lambda event: event.order)
    known = [each for event in in_r for each in (*event.operands, event)]
    unmatched = [
        event
        for event in known
        if not any(matcher.are_equal(event.value, x.value) for x in suspects)
    ]
    # A part of a split statement is innocent if R computes the same on its way.
    guilty = in_python[-1]
    for suspect in suspects:
        is_known = any(matcher.are_equal(event.value, suspect.value) for event in known)
        has_rival = any(_could_be(event, suspect) for event in unmatched if event is not in_r[-1])
        if has_rival and not is_known:
            guilty = suspect
            break
    others = tuple(suspect for suspect in suspects if suspect is not guilty)
    return Blame(in_r[-1], guilty, others[-3:], differences)


def _could_be(r: Assignment, python: Assignment) -> bool:
    is_computed = (
        not r.name.replace(".", "_").isidentifier() or r.site.role is not EventRole.OPERAND
    )
    are_numbers = {r.value.type, python.value.type} <= NUMBERS
    return is_computed and are_numbers and r.value.size == python.value.size


def _after_last_agreement(in_r: Step, in_python: Step, matcher: TraceMatcher) -> tuple[Step, Step]:
    for i in reversed(range(len(in_r) - 1)):
        for j in reversed(range(len(in_python) - 1)):
            if matcher.agree(in_r[i], in_python[j]):
                return in_r[i + 1 :], in_python[j + 1 :]
    return in_r, in_python


def _latest(name: str, before: Assignment, python: Trace) -> Assignment | None:
    """Return the event that gave `name` the value that a statement read."""
    earlier = python.assignments[max(before.order - _LOOK_BACK, 0) : before.order]
    for event in earlier[::-1]:
        if event.name == name and event.site.function == before.site.function:
            return event
    return None


def _temporaries(in_python: Step, python: Trace, paired: set[str]) -> list[Assignment]:
    """Return the statements that feed `in_python` through variables that R does not have."""
    found: dict[int, Assignment] = {}
    readers = list(in_python)
    while readers:
        reader = readers.pop()
        for name in reader.site.reads - paired:
            event = _latest(name, reader, python)
            if (
                event is not None
                and event.site.role is EventRole.WHOLE
                and event.order not in found
            ):
                found[event.order] = event
                readers.append(event)
    return list(found.values())


def _wrong_argument(
    r: Assignment, in_python: Assignment, python: Trace, matcher: TraceMatcher
) -> Blame | None:
    """A helper that was given another argument is innocent, and its caller is not."""
    if plain_name(r.site.function) != plain_name(in_python.site.function):
        return None
    operands = {plain_name(operand.name): operand for operand in r.operands}
    for name in sorted(in_python.site.reads):
        operand = operands.get(plain_name(name))
        source = _latest(name, in_python, python)
        if operand is not None and source is not None and source.site.role is EventRole.PARAMETER:
            differences = matcher.differences(operand, source)
            if differences:
                return Blame(operand, source, differences=differences)
    return None
