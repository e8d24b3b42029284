"""Decides whether what Python did agrees with what R did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from pyport.base.random.rng import RNG
from pyport.parity.adapters import adapt, all_parts
from pyport.parity.bridge.requests import Answer, Outcome
from pyport.parity.case import Case
from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.differences import Difference, Kind, show
from pyport.parity.compare.elements import Rules
from pyport.parity.compare.paths import RESULT, GivenPath, part_names
from pyport.parity.compare.selection import check_leaves_some, check_paths, select
from pyport.parity.values.to_r import for_comparison

Raises = type[BaseException] | tuple[type[BaseException], ...]

# The path by which the options name what a function prints, besides any part of that name.
PRINTED = "printed"
_SEARCHED_DRAWS = 1_000_000
# These mean that the port is broken, whatever its input.
_BROKEN = NameError, AttributeError, ImportError, SyntaxError


@dataclass(frozen=True)
class Criteria:
    """The options of `assert_parity` that say what counts as agreement."""

    rules: Rules = field(default_factory=Rules)
    raises: Raises = ()
    only: Sequence[GivenPath] | None = None
    ignore: Sequence[GivenPath] = ()
    positions: bool | Sequence[GivenPath] = False

    def __post_init__(self) -> None:
        check_paths("only", self.only or ())
        check_paths("ignore", self.ignore)
        if not isinstance(self.positions, bool):
            check_paths("positions", self.positions)
        kinds = self.raises if isinstance(self.raises, tuple) else (self.raises,)
        if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds):
            raise TypeError(f"raises must be an exception's type, or several, not {self.raises!r}.")

    @property
    def counts_printed(self) -> bool:
        return PRINTED not in self.ignore and (self.only is None or PRINTED in self.only)


class Verdict(NamedTuple):
    differences: list[Difference]
    python_error: Exception | None = None
    # The largest difference between finite numbers, on the scale of `rtol`.
    largest: float = 0

    @property
    def both_raised(self) -> bool:
        return self.python_error is not None and not self.differences


def judge(case: Case, port: Callable[..., Any], criteria: Criteria) -> Verdict:
    answer = case.answer
    run = case.run(port)
    if run.error is None and answer.outcome is Outcome.VALUE:
        comparison = _compare_values(case, run.result, criteria)
        differences = comparison.differences + _swallowed(answer)
        differences += _printed_differences(answer, run.printed, criteria)
        if run.rng is not None:
            differences += _stream_differences(case, run.rng)
        verdict = Verdict(differences, largest=comparison.largest)
    else:
        verdict = Verdict(_error_differences(answer, run.error, criteria.raises), run.error)
    cause = "the port changed its input, as R never would; work on a copy"
    for name in run.changed:
        changed = Difference(Kind.INPUT_CHANGED, (name,), "left it alone", "changed it", cause)
        verdict.differences.append(changed)
    return verdict


def _compare_values(case: Case, result: Any, criteria: Criteria) -> Comparison:
    r_value = case.answer.value
    parts = all_parts(r_value)
    only = criteria.only
    ignore = criteria.ignore
    if PRINTED not in part_names(parts):
        ignore = [path for path in ignore if path != PRINTED]
        only = only and [path for path in only if path != PRINTED]
    if criteria.only and not only:
        if case.answer.printed is None or not criteria.counts_printed:
            raise ValueError('only names just "printed", which is ignored or was not recorded.')
        return Comparison(criteria.rules)
    selection = select(parts, only, ignore, criteria.positions)
    python_value = for_comparison(result)
    if selection.ignore:
        check_leaves_some(selection, adapt(r_value, python_value).r)
    comparison = Comparison(criteria.rules, selection, lambda: case.python_arguments().lengths())
    comparison.add(r_value, python_value, RESULT)
    return comparison


def _printed_differences(answer: Answer, printed: str, criteria: Criteria) -> list[Difference]:
    if answer.printed is None or not (answer.printed or printed) or not criteria.counts_printed:
        return []
    # Most functions print nothing, and need none of this loaded.
    from pyport.parity.printed import printed_differences

    return printed_differences(answer.printed, printed, criteria.rules, (PRINTED,))


def _swallowed(answer: Answer) -> list[Difference]:
    cause = "R's ... swallowed an argument; spell it as the R code does, or leave it out"
    return [
        Difference(Kind.ARGUMENT_SWALLOWED, (name,), "never used it", "was given it", cause)
        for name in answer.swallowed
    ]


def _error_differences(answer: Answer, error: Exception | None, raises: Raises) -> list[Difference]:
    r_raised = answer.outcome is Outcome.ERROR
    cause = ""
    if answer.is_broken:
        cause = "the R code cannot run here, and that never counts as agreement"
    elif isinstance(error, _BROKEN):
        cause = f"the port itself is broken; a {type(error).__name__} never counts as agreement"
    elif r_raised and error is not None:
        if isinstance(error, raises):
            return []
        cause = f"both sides raised; if they should, pass raises={type(error).__name__}"
    in_r = f"raised {answer.message!r}" if r_raised else f"returned {show(answer.value)}"
    in_python = "returned" if error is None else f"raised {error!r}"
    return [Difference(Kind.RAISED, RESULT, in_r, in_python, cause)]


def _stream_differences(case: Case, rng: RNG) -> list[Difference]:
    answer = case.answer
    if tuple(rng.stream.peek_uniform(2)) == answer.next_uniforms:
        return []
    if answer.kinds and not answer.drew and not rng.stream.position:
        return []
    first, second = answer.next_uniforms
    uniforms = case.new_rng().stream.uniform(rng.stream.position + _SEARCHED_DRAWS)
    found = np.flatnonzero((uniforms[:-1] == first) & (uniforms[1:] == second))
    in_r = f"took {found[0]} draws" if found.size else "stands somewhere else"
    cause = "stream out of step: draw what R draws, in its order, with pyport.base"
    return [Difference(Kind.STREAM, ("stream",), in_r, f"took {rng.stream.position}", cause)]
