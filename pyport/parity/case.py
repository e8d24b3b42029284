"""One call, made on both sides with the same inputs and the same seed."""

import copy
import functools
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pyport.base.random.rng import RNG, SampleKind, resolve_rng
from pyport.base.random.stream import Stream
from pyport.parity.calls import Answer, Call
from pyport.parity.compare import Comparison, Difference, summary
from pyport.parity.errors import ConversionError
from pyport.parity.session import RFunction
from pyport.parity.to_r import shifted, to_r
from pyport.parity.values import Pair, Positions, RValue
from pyport.validation.scalars import as_integer

_SEARCHED_DRAWS = 1_000_000


def python_form(argument: Any) -> Any:
    """What Python gets for an argument."""
    if isinstance(argument, Pair):
        return argument.python
    if type(argument) in (list, tuple):
        return type(argument)(map(python_form, argument))
    if type(argument) is dict:
        return {name: python_form(each) for name, each in argument.items()}
    return argument.value if isinstance(argument, Positions) else argument


def _fingerprint(argument: Any) -> RValue | None:
    try:
        return to_r(argument)
    except ConversionError:  # A callback, say.
        return None


@dataclass
class Outcome:
    """How a Python function fared against R's answer."""

    comparison: Comparison
    both_raised: bool = False
    python_error: Exception | None = None


@dataclass
class Case:
    r_function: RFunction
    args: tuple[Any, ...]
    kwargs: dict[str, Any] = field(default_factory=dict)
    seed: int | None = None
    sample_kind: SampleKind = "Rejection"

    def __post_init__(self) -> None:
        if not isinstance(self.r_function, RFunction):
            raise TypeError(
                f"The first argument must be an R function, such as "
                f'r.source("stats.R")["name"], not {self.r_function!r}.'
            )
        if self.seed is not None:
            RNG(self.seed, sample_kind=self.sample_kind)  # Refuses what R would refuse.
            self.seed = as_integer("seed", self.seed, -(2**31))

    @functools.cached_property
    def call(self) -> Call:
        call = self.r_function.call(self.args, self.kwargs)
        return call._replace(seed=self.seed, sample_kind=self.sample_kind)

    @functools.cached_property
    def answer(self) -> Answer:
        """R's value or error. A fault of R's is no answer, so it is raised."""
        answer = self.r_function.source.session.answer(self.call)
        if answer.outcome != "error":
            answer.unwrap()
        return answer

    def python_arguments(self) -> tuple[list[Any], dict[str, Any]]:
        """Copies, so that Python cannot spoil the inputs for R or for a second try."""

        def own(argument: Any) -> Any:
            value = python_form(argument)
            return value if callable(value) else copy.deepcopy(value)

        return list(map(own, self.args)), {name: own(x) for name, x in self.kwargs.items()}

    @contextmanager
    def seeded(self) -> Iterator[RNG]:
        """pyport's default stream, seeded as R's is and put back afterwards."""
        default = resolve_rng(None)
        before = vars(default).copy()
        if self.seed is not None:
            vars(default).update(RNG(self.seed, sample_kind=self.sample_kind).__getstate__())
        try:
            yield default
        finally:
            if self.seed is not None:
                vars(default).update(before)

    def judge(
        self, port: Callable[..., Any], comparison: Comparison, positions: bool = False
    ) -> Outcome:
        """Call `port` and note in `comparison` how it differs from R."""
        answer, outcome = self.answer, Outcome(comparison)
        args, kwargs = self.python_arguments()
        inputs = {f"argument {i + 1}": x for i, x in enumerate(args)} | kwargs
        before = {name: _fingerprint(x) for name, x in inputs.items() if not np.isscalar(x)}
        with self.seeded() as rng:
            try:
                result = port(*args, **kwargs)
            except Exception as error:
                outcome.python_error = error
            stream = rng.stream
        if outcome.python_error is None and answer.outcome == "value":
            ours = to_r(result, "Python's result")
            comparison.add(answer.value, shifted(ours) if positions else ours, "result")
            if self.seed is not None:
                comparison.differences += self._stream_difference(stream)
        elif outcome.python_error is not None and answer.outcome == "error":
            outcome.both_raised = True
        else:
            sides = (
                (f"raised {answer.value.data[0]!r}", "returned")
                if answer.outcome == "error"
                else (f"returned {summary(answer.value)}", f"raised {outcome.python_error!r}")
            )
            comparison.differences.append(Difference("result", *sides))
        cause = "the port changed its input, as R never would; work on a copy"
        comparison.differences += [
            Difference(name, "left it alone", "changed it", cause)
            for name, original in before.items()
            if _fingerprint(inputs[name]) != original
        ]
        return outcome

    def _stream_difference(self, stream: Stream) -> list[Difference]:
        following = self.answer.next_uniforms
        if tuple(stream.peek_uniform(2)) == following:
            return []
        uniforms = Stream(self.seed or 0).uniform(stream.position + _SEARCHED_DRAWS)
        found = np.flatnonzero((uniforms[:-1] == following[0]) & (uniforms[1:] == following[1]))
        theirs = next(itertools.chain(found, ["many other"]))
        cause = "stream out of step: draw what R draws, in its order, with pyport.base"
        return [Difference("stream", f"took {theirs} draws", f"took {stream.position}", cause)]
