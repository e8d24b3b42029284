"""`assert_parity`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pyport.base.random.rng import SampleKind
from pyport.parity.case import Case
from pyport.parity.compare.differences import Difference, Kind
from pyport.parity.compare.elements import Rules
from pyport.parity.compare.paths import GivenPath, is_within, parse, render
from pyport.parity.messages import failure_message, reproduction
from pyport.parity.session import RFunction
from pyport.parity.verdict import Criteria, Raises, judge


def assert_parity(
    r_function: RFunction,
    python_function: Callable[..., Any],
    /,
    *args: Any,
    seed: int | None = None,
    rtol: float = 0,
    atol: float = 0,
    sample_kind: SampleKind | None = None,
    nan_is_na: bool = False,
    raises: Raises = (),
    positions: bool | Sequence[GivenPath] = False,
    only: Sequence[GivenPath] | None = None,
    ignore: Sequence[GivenPath] = (),
    known: str | Mapping[GivenPath, str] | None = None,
    kwargs: Mapping[str, Any] | None = None,
    **named: Any,
) -> None:
    """Call an R function and a Python one with the same arguments, and check that they agree.

    Parameters
    ----------
    r_function : RFunction
        The R function, such as `r.source("stats.R")["trimmed.mean"]`.
    python_function : callable
        Its port.
    *args, **named
        The arguments for both. A name such as `na_rm` finds R's `na.rm`.
    seed : int, optional
        It seeds R and pyport's default stream alike. Both must then end at the same draw.
    rtol, atol : float, default 0
        Each number must be within `atol + rtol * abs(r)` of R's number `r`.
    sample_kind : {"Rejection", "Rounding"}, optional
        The sampler for both sides. By default R keeps its script's, and Python uses "Rejection".
    nan_is_na : bool, default False
        Whether a NaN may stand for R's NA.
    raises : exception type or tuple of them, optional
        Where R stops with an error, Python may raise one of these. Otherwise any error fails.
    positions : bool or list of paths, default False
        The parts of the result that count from 0 in Python and from 1 in R, or True for all of it.
    only, ignore : list of paths, optional
        The only parts of R's result that count, or the parts that do not. A path is a name, such
        as "p.value", or R's way to a deeper part, such as "fit$coefficients". The path
        "printed" stands for what the functions print.
    known : str or dict, optional
        Why the two values must differ, or `{path: why}` for the only places where they must.
    kwargs : dict, optional
        Further named arguments, for names that this function takes itself.

    Raises
    ------
    AssertionError
        If the two differ. The message says where, and how to reproduce it.

    Examples
    --------
    >>> assert_parity(r.package("stats")["median"], np.median, [3.0, 1.0, 2.0])
    """
    __tracebackhide__ = True
    criteria = Criteria(Rules(rtol, atol, nan_is_na), raises, only, ignore, positions)
    case = Case(r_function, args, {**named, **(kwargs or {})}, seed, sample_kind)
    assert_case(case, python_function, criteria, known)


def assert_case(
    case: Case,
    python_function: Callable[..., Any],
    criteria: Criteria,
    known: str | Mapping[GivenPath, str] | None,
) -> None:
    __tracebackhide__ = True
    verdict = judge(case, python_function, criteria)
    declared: Mapping[GivenPath, str] = {(): known} if isinstance(known, str) else known or {}
    undeclared = [
        difference
        for difference in verdict.differences
        if not any(_is_excused(difference, path) for path in declared)
    ]
    if undeclared:
        message = failure_message(case, python_function, undeclared, criteria.rules)
        raise AssertionError(message) from verdict.python_error
    for path, why in declared.items():
        if not any(_is_excused(difference, path) for difference in verdict.differences):
            where = f" at {path}" if path else ""
            heading = f"R and Python now agree{where}, despite the known difference: {why}"
            raise AssertionError(f"{heading}\n{reproduction(case, python_function)}")
    case.r_function.source.session.tally["errors" if verdict.both_raised else "values"] += 1


def _is_excused(difference: Difference, given: GivenPath) -> bool:
    if difference.kind is Kind.STREAM:
        return given == "stream"
    if not difference.kind.is_of_values:
        return False
    path = parse(given, [])
    return given == render(difference.path) or (
        path is not None and is_within(difference.path, path)
    )
