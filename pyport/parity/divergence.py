"""The first variable whose value differs between an R function and its port."""

import collections
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyport.base.random.rng import SampleKind
from pyport.parity.case import Case
from pyport.parity.compare import Comparison, Difference
from pyport.parity.session import RFunction
from pyport.parity.to_r import shifted
from pyport.parity.tracing import Assignment, Trace, trace_python, trace_r
from pyport.parity.values import plain_name
from pyport.validation.types import Array

# R functions whose results are positions.
_FINDERS = {
    "which",
    "which.max",
    "which.min",
    "order",
    "match",
    "sample",
    "findInterval",
    "sample.int",
}


@dataclass(frozen=True)
class Divergence:
    """The statement on each side after which one variable first differs."""

    r: Assignment
    python: Assignment
    differences: list[Difference]

    def __str__(self) -> str:
        alias = f" (Python's {self.python.name})" * (self.python.name != self.r.name)
        return "\n  ".join(
            [
                f"First diverging variable: {self.r.name}{alias}",
                f"R       {self.r}",
                f"Python  {self.python}",
                *map(str, self.differences[:3]),
            ]
        )


def first_divergence(
    r_function: RFunction,
    python_function: Callable[..., Any],
    /,
    *args: Any,
    seed: int | None = None,
    rtol: float = 0,
    atol: float = 0,
    sample_kind: SampleKind = "Rejection",
    nan_is_na: bool = False,
    kwargs: Mapping[str, Any] | None = None,
    **named: Any,
) -> Divergence | None:
    """Run both with their assignments traced; None when all variables of like name agree.

    `D.vec` pairs with `d_vec`, and positions may be one lower in Python. The other arguments are
    those of `assert_parity`.
    """
    case = Case(r_function, args, {**named, **(kwargs or {})}, seed, sample_kind)
    return find_divergence(case, python_function, Comparison(rtol, atol, nan_is_na))


def find_divergence(case: Case, port: Callable[..., Any], rules: Comparison) -> Divergence | None:
    if not (python := trace_python(case, port)).assignments:
        return None
    r = trace_r(case)
    pairing = _Pairing(r, python, rules)
    found = [divergence for name in pairing.theirs for divergence in pairing.divergences(name)]
    order = {id(assignment): i for i, assignment in enumerate(r.assignments)}
    return min(found, key=lambda divergence: order[id(divergence.r)], default=None)


def _by_name(trace: Trace) -> dict[str, list[Assignment]]:
    histories = collections.defaultdict(list)
    for assignment in trace.assignments:
        histories[assignment.name].append(assignment)
    return histories


class _Pairing:
    def __init__(self, r: Trace, python: Trace, rules: Comparison) -> None:
        self.theirs, self.ours = _by_name(r), _by_name(python)
        self._rules = rules
        self._is_complete = r.is_complete and python.is_complete
        self._positions = {plain_name(name) for name in r.subscripts | python.subscripts | _FINDERS}

    def _partner(self, name: str) -> list[Assignment]:
        similar = [
            x for x in self.ours if plain_name(x) == plain_name(name) and x not in self.theirs
        ]
        return self.ours.get(name if name in self.ours or not similar else similar[0], [])

    def divergences(self, name: str) -> Iterator[Divergence]:
        """The first place, if any, at which R's variable `name` and its partner differ."""
        theirs, ours = self.theirs[name], self._partner(name)
        if not ours:
            return
        last = self._compare(theirs, theirs[-1], ours[-1]) if self._is_complete else None
        # Histories line up only when the port sets the variable in as many places as R does.
        is_parallel = len({x.line for x in theirs}) == len({x.line for x in ours})
        if is_parallel and (last or len(theirs) == len(ours) or not self._is_complete):
            for pair in zip(theirs, ours, strict=False):
                # Outside loops, a port may take other steps to the same value.
                if (last or pair[0].passes) and (divergence := self._compare(theirs, *pair)):
                    yield divergence
                    return
        if last:
            yield last

    def _compare(
        self, history: list[Assignment], r: Assignment, python: Assignment
    ) -> Divergence | None:
        if r.value is None or python.value is None:
            return None
        size, other_size = len(r.value.elements), len(python.value.elements)
        is_filling = history[-1].is_indexed and r is not history[-1]
        if (size != other_size and is_filling) or size == other_size == 0:
            return None
        unfilled = _unfilled(history[0], r) if is_filling else None
        comparison = replace(self._rules, differences=[])
        comparison.add(r.value, python.value, r.name, unfilled)
        if (
            comparison.differences
            and python.value.type == "integer"
            and self._may_be_position(r, size)
        ):
            as_positions = replace(self._rules, differences=[])
            as_positions.add(r.value, shifted(python.value), r.name, unfilled)
            if not as_positions.differences:
                self._positions.add(plain_name(r.name))
                return None
        return Divergence(r, python, comparison.differences) if comparison.differences else None

    def _may_be_position(self, r: Assignment, size: int) -> bool:
        """A lone count that is one too low is a mistake, so a scalar needs evidence."""
        outside_brackets = re.sub(r"\[.*?\]|(length|nrow|ncol)\(.*?\)", "", r.code)
        words = set(map(plain_name, re.findall(r"[\w.]+", outside_brackets)))
        return size > 1 or bool(words & self._positions)


def _unfilled(first: Assignment, current: Assignment) -> Array | None:
    """The elements that still hold the filler, NA or 0, with which R allocated the vector."""
    if first.value is None or current.value is None or current.value.type == "list":
        return None
    if first.value.missing.all():
        return current.value.missing
    if not first.value.elements.any():
        return np.asarray(~current.value.elements.astype(bool))
    return None
