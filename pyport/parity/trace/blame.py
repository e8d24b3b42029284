"""Which statement to blame for a step that differs, when the step has several."""

from typing import NamedTuple

from pyport.parity.compare.differences import Difference
from pyport.parity.trace.events import Assignment, Role, Trace
from pyport.parity.trace.histories import Step
from pyport.parity.trace.matching import Matcher
from pyport.parity.values.rvalue import NUMBERS, plain_name

# How far back in the trace the variables that a statement reads are looked for.
_LOOK_BACK = 200


class Blame(NamedTuple):
    """With no `differences`, they are those at the end of the step."""

    r: Assignment
    python: Assignment
    others: tuple[Assignment, ...] = ()
    differences: list[Difference] | None = None


def blame(theirs: Step, ours: Step, python: Trace, paired: set[str], matcher: Matcher) -> Blame:
    """`paired` holds the Python variables that R has too, and which have therefore been checked."""
    theirs, ours = _after_last_agreement(theirs, ours, matcher)
    argument = _wrong_argument(theirs[0], ours[0], python, matcher)
    if argument is not None:
        return argument
    differences = None
    if len(theirs) == len(ours):
        theirs = theirs[:1]
        ours = ours[:1]
        differences = matcher.differences(theirs[0], ours[0])
    suspects = [*_temporaries(ours, python, paired), *ours]
    suspects.sort(key=lambda event: event.order)
    known = [each for event in theirs for each in (*event.operands, event)]
    unmatched = [
        event
        for event in known
        if not any(matcher.are_equal(event.value, x.value) for x in suspects)
    ]
    # A part of a split statement is innocent if R computes the same on its way.
    guilty = ours[-1]
    for suspect in suspects:
        is_known = any(matcher.are_equal(event.value, suspect.value) for event in known)
        has_rival = any(_could_be(event, suspect) for event in unmatched if event is not theirs[-1])
        if has_rival and not is_known:
            guilty = suspect
            break
    others = tuple(suspect for suspect in suspects if suspect is not guilty)
    return Blame(theirs[-1], guilty, others[-3:], differences)


def _could_be(r: Assignment, python: Assignment) -> bool:
    is_computed = not r.name.replace(".", "_").isidentifier() or r.site.role is not Role.OPERAND
    are_numbers = {r.value.type, python.value.type} <= NUMBERS
    return is_computed and are_numbers and r.value.size == python.value.size


def _after_last_agreement(theirs: Step, ours: Step, matcher: Matcher) -> tuple[Step, Step]:
    for i in reversed(range(len(theirs) - 1)):
        for j in reversed(range(len(ours) - 1)):
            if matcher.agree(theirs[i], ours[j]):
                return theirs[i + 1 :], ours[j + 1 :]
    return theirs, ours


def _latest(name: str, before: Assignment, python: Trace) -> Assignment | None:
    """Return the event that gave `name` the value that a statement read."""
    earlier = python.assignments[max(before.order - _LOOK_BACK, 0) : before.order]
    for event in earlier[::-1]:
        if event.name == name and event.site.function == before.site.function:
            return event
    return None


def _temporaries(ours: Step, python: Trace, paired: set[str]) -> list[Assignment]:
    """Return the statements that feed `ours` through variables that R does not have."""
    found: dict[int, Assignment] = {}
    readers = list(ours)
    while readers:
        reader = readers.pop()
        for name in reader.site.reads - paired:
            event = _latest(name, reader, python)
            if event is not None and event.site.role is Role.WHOLE and event.order not in found:
                found[event.order] = event
                readers.append(event)
    return list(found.values())


def _wrong_argument(
    r: Assignment, ours: Assignment, python: Trace, matcher: Matcher
) -> Blame | None:
    """A helper that was given another argument is innocent, and its caller is not."""
    if plain_name(r.site.function) != plain_name(ours.site.function):
        return None
    operands = {plain_name(operand.name): operand for operand in r.operands}
    for name in sorted(ours.site.reads):
        operand = operands.get(plain_name(name))
        source = _latest(name, ours, python)
        if operand is not None and source is not None and source.site.role is Role.PARAMETER:
            differences = matcher.differences(operand, source)
            if differences:
                return Blame(operand, source, differences=differences)
    return None
