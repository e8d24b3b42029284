"""Pairs the variables of two traces, and cuts each one's history into comparable steps."""

import collections
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pyport.parity.trace.events import Assignment, EventRole, Trace
from pyport.parity.values.rvalue import RType, plain_name

# The assignments that take a variable to its next value, in one pass of its loops. One side may
# write in two statements what the other writes in one, so only the last of them must agree.
Step = list[Assignment]


@dataclass
class History:
    steps: list[Step] = field(default_factory=list)
    pieces: list[Assignment] = field(default_factory=list)

    def add(self, event: Assignment) -> None:
        if event.site.role is EventRole.PIECE:
            self.pieces.append(event)
        elif self.steps and _continues(self.steps[-1][-1], event):
            self.steps[-1].append(event)
        else:
            self.steps.append([event])


def _continues(last: Assignment, event: Assignment) -> bool:
    if last.site.role is not EventRole.WHOLE or event.site.role is not EventRole.WHOLE:
        return False
    is_further_down = event.site.function == last.site.function and event.line > last.line
    return is_further_down and event.passes == last.passes


class PairedHistories(NamedTuple):
    r: History
    python: History


class _Key(NamedTuple):
    """`function` is empty unless both sides have a function of that name."""

    function: str
    name: str


def _histories(trace: Trace, shared_functions: set[str]) -> dict[_Key, History]:
    histories: dict[_Key, History] = collections.defaultdict(History)
    keys = {}
    for event in trace.assignments:
        site = event.site
        if site.role is EventRole.PARAMETER or event.value.type is RType.OPAQUE:
            continue
        if site not in keys:
            function = plain_name(site.function)
            keys[site] = _Key(function if function in shared_functions else "", site.name)
        histories[keys[site]].add(event)
    return histories


def paired_variables(r: Trace, python: Trace) -> Iterator[PairedHistories]:
    """Pair by name, and failing that by a like name: `D.vec` with `d_vec`."""
    their_functions, our_functions = (
        set(map(plain_name, {event.site.function for event in trace.assignments}))
        for trace in (r, python)
    )
    in_r = _histories(r, their_functions & our_functions)
    in_python = _histories(python, their_functions & our_functions)
    unclaimed = {(key.function, plain_name(key.name)): key for key in in_python if key not in in_r}
    for key, history in in_r.items():
        partner = (
            key if key in in_python else unclaimed.pop((key.function, plain_name(key.name)), None)
        )
        if partner is not None:
            yield PairedHistories(history, in_python[partner])
