"""Judges one example of a port against R."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from pyport.catalog.entries import Example, Port, Tolerance
from pyport.catalog.machines import ALLOWANCE, nudged, unlike
from pyport.parity import RSession, RSource
from pyport.parity.case import Case
from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.elements import Rules
from pyport.parity.compare.paths import RESULT
from pyport.parity.values.rvalue import RType, RValue
from pyport.parity.values.to_r import for_comparison
from pyport.parity.verdict import Criteria, Verdict, judge
from pyport.resources import R_REFERENCE

_NUDGES = 40


def r_side(session: RSession, port: Port, reference: Path | None = None) -> RSource:
    """Load a port's R, with a user's own functions in place of the published ones."""
    published = [script for script in port.scripts if script.parent == R_REFERENCE]
    oracles = [script for script in port.scripts if script not in published]
    if published and reference:
        published.append(reference)
    return session.source(*published, *oracles)


@dataclass
class Judge:
    """`unlike` names the arithmetic in which R's machine and this one differ, for this port."""

    port: Port
    source: RSource
    unlike: list[str]

    @classmethod
    def of(cls, port: Port, session: RSession, reference: Path | None = None) -> "Judge":
        return cls(port, r_side(session, port, reference), unlike(session, port.rests_on))

    def case(self, example: Example, code: str = "") -> Case:
        """Make the call of the port's R, or of other `code`, that an example describes."""
        code = code or self.port.r
        is_name = re.fullmatch(r"[\w.]+", code)
        function = self.source[code] if is_name else self.source.function(code)
        case = Case(function, **example)
        if self.port.prepare:
            return replace(case, args=self.port.prepare(self.source, case.args))
        return case

    def tolerance(self, example: Example, case: Case) -> Tolerance:
        own = Tolerance()
        if self.port.tolerance:
            own = self.port.tolerance(*example["args"], **example["kwargs"])
        if not self.unlike:
            return own
        largest = _largest_double(case.answer.value)
        return Tolerance(max(own.rtol, ALLOWANCE), max(own.atol, ALLOWANCE * largest))

    def verdict(self, python: Callable[..., Any], case: Case, tolerance: Tolerance) -> Verdict:
        criteria = Criteria(Rules(*tolerance), raises=ValueError, positions=self.port.positions)
        with warnings.catch_warnings(action="ignore"):
            return judge(case, python, criteria)

    def hinges_on_last_bits(
        self, python: Callable[..., Any], case: Case, tolerance: Tolerance
    ) -> bool:
        """Say whether moving the input by a few ulps moves Python's answer past the tolerance."""

        def answer(to: Case) -> RValue:
            with warnings.catch_warnings(action="ignore"):
                run = to.run(python)
            return for_comparison(run.result if run.error is None else str(run.error))

        own = answer(case)
        generator = np.random.default_rng(0)
        comparison = Comparison(Rules(*tolerance))
        for _ in range(_NUDGES):
            comparison.add(own, answer(replace(case, args=nudged(case.args, generator))), RESULT)
            if comparison.differences:
                return True
        return False


def _largest_double(value: RValue) -> float:
    if value.type is RType.LIST:
        return max(map(_largest_double, value.data), default=0)
    if value.type is not RType.DOUBLE:
        return 0
    return float(np.abs(value.elements[np.isfinite(value.elements)]).max(initial=0))
