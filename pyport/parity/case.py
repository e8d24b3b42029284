"""One call, made on both sides with the same inputs and the same seed."""

import copy
import functools
import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.base.random.rng import RNG, SampleKind, resolve_rng
from pyport.parity.bridge.requests import Answer, Call, Outcome, Seed
from pyport.parity.errors import ConversionError
from pyport.parity.session import RCode, RFunction
from pyport.parity.values.rvalue import RValue
from pyport.parity.values.to_r import to_r
from pyport.parity.values.wrappers import Pair, Positions


def python_form(argument: Any) -> Any:
    """Return what Python gets for an argument."""
    if isinstance(argument, Pair):
        return argument.python
    if isinstance(argument, Positions):
        return argument.value
    if isinstance(argument, RCode):
        return argument.reference.text
    if type(argument) in (list, tuple):
        return type(argument)(map(python_form, argument))
    if type(argument) is dict:
        return {name: python_form(each) for name, each in argument.items()}
    return argument


def _own_copy(argument: Any) -> Any:
    value = python_form(argument)
    return value if callable(value) else copy.deepcopy(value)


def _fingerprint(argument: Any) -> RValue | None:
    try:
        return to_r(argument)
    except ConversionError:  # A callback, say.
        return None


class Arguments(NamedTuple):
    args: list[Any]
    kwargs: dict[str, Any]

    def by_name(self) -> dict[str, Any]:
        return {f"argument {i}": value for i, value in enumerate(self.args, 1)} | self.kwargs

    def lengths(self) -> set[int]:
        """Return the extents of the arguments that are data, with and without missing values."""
        lengths = set()
        for value in self.by_name().values():
            if isinstance(value, (Sequence, np.ndarray, pd.Series, pd.DataFrame)):
                lengths.add(len(value) if np.iterable(value) else 1)
                lengths.update(getattr(value, "shape", ()))
            if isinstance(value, (np.ndarray, pd.Series)):
                lengths.add(int(np.count_nonzero(pd.notna(value))))
        return lengths


class PortRun(NamedTuple):
    """What a Python function did."""

    result: Any
    error: Exception | None
    # The default stream as the function left it, if it was seeded.
    rng: RNG | None
    # The names of the arguments that it changed.
    changed: list[str]
    printed: str


class _Tee(io.StringIO):
    """Keeps what is printed and still shows it, so that a port can be debugged."""

    def __init__(self) -> None:
        super().__init__()
        self._stdout = sys.stdout

    def write(self, text: str) -> int:
        self._stdout.write(text)
        return super().write(text)

    def flush(self) -> None:
        self._stdout.flush()


@dataclass
class Case:
    r_function: RFunction
    args: tuple[Any, ...]
    kwargs: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    sample_kind: SampleKind | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.r_function, RFunction):
            raise TypeError(
                f"The first argument must be an R function, such as "
                f'r.source("stats.R")["name"], not {self.r_function!r}.'
            )
        if self.seed is not None:
            self.new_rng()  # It refuses what R would refuse.

    def new_rng(self) -> RNG:
        return RNG(self.seed, sample_kind=self.sample_kind or "Rejection")

    @functools.cached_property
    def call(self) -> Call:
        call = self.r_function.call(self.args, self.kwargs)
        if self.seed is None:
            return call
        return call._replace(seed=Seed(int(self.seed), self.sample_kind))

    @functools.cached_property
    def answer(self) -> Answer:
        """R's value or error. A fault of R's is no answer, so it is raised."""
        answer = self.r_function.source.session.answer(self.call)
        if answer.outcome is not Outcome.ERROR:
            answer.unwrap()
        return answer

    def python_arguments(self) -> Arguments:
        """Return copies, so that Python cannot spoil the inputs for R or for a second try."""
        kwargs = {name: _own_copy(value) for name, value in self.kwargs.items()}
        return Arguments(list(map(_own_copy, self.args)), kwargs)

    @contextmanager
    def seeded(self) -> Iterator[RNG | None]:
        """Seed pyport's default stream as R's is, and put it back afterwards."""
        if self.seed is None:
            yield None
            return
        default = resolve_rng(None)
        before = vars(default).copy()
        default.reseed(self.seed, self.sample_kind or "Rejection", "Mersenne-Twister")
        try:
            yield default
        finally:
            vars(default).update(before)

    def run(self, port: Callable[..., Any]) -> PortRun:
        arguments = self.python_arguments()
        inputs = {name: x for name, x in arguments.by_name().items() if not np.isscalar(x)}
        before = {name: _fingerprint(value) for name, value in inputs.items()}
        result = None
        error = None
        with self.seeded() as rng, redirect_stdout(_Tee()) as output:
            try:
                result = port(*arguments.args, **arguments.kwargs)
            except Exception as raised:
                error = raised
            rng = copy.copy(rng)
        changed = [name for name, value in inputs.items() if _fingerprint(value) != before[name]]
        return PortRun(result, error, rng, changed, output.getvalue())
