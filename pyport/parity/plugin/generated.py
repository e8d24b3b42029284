"""Runs a `@given` test: noting its examples while recording, and feeding them back on replay."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import hypothesis
import pytest
from hypothesis import strategies as st

from pyport.parity.errors import ConversionError, RecordingError
from pyport.parity.plugin.generators import describe_generator
from pyport.parity.recording.file import Recording
from pyport.parity.values.python_code import encode


def is_generated(test: Any) -> bool:
    return hasattr(getattr(test, "hypothesis", None), "inner_test")


class _Draws:
    """Stands in for `st.data()`, noting its draws or, without it, handing them back."""

    def __init__(self, draws: list[Any], data: st.DataObject | None = None) -> None:
        self._draws = draws
        self._data = data

    def draw(self, strategy: Any, label: Any = None) -> Any:
        if self._data is not None:
            value = self._data.draw(strategy, label=label)
            self._draws.append(encode(value))
            return value
        if not self._draws:
            raise RecordingError("The test draws more than its recording holds; record it again.")
        return self._draws.pop(0)


@contextmanager
def _with_settings(test: Any, **changes: Any) -> Iterator[None]:
    """Hypothesis refuses a second `@settings`, and has no other public way to change a test's."""
    own = test._hypothesis_internal_use_settings
    # It would explain a mismatch by pointing at the harness's own lines.
    phases = set(own.phases) - {hypothesis.Phase.explain}
    test._hypothesis_internal_use_settings = hypothesis.settings(own, phases=phases, **changes)
    try:
        yield
    finally:
        test._hypothesis_internal_use_settings = own


@contextmanager
def generating(item: pytest.Function, recording: Recording | None) -> Iterator[None]:
    test = getattr(item.obj, "__func__", item.obj)
    inner = test.hypothesis.inner_test
    # R has its own timeout, and loading a package would miss hypothesis's deadline.
    changes: dict[str, Any] = {"deadline": None}
    if recording is not None:
        changes |= {"derandomize": True, "database": None}
        recording.generator = describe_generator(test)
        test.hypothesis.inner_test = _noting_examples(inner, recording, {"self", *item.funcargs})
    try:
        with _with_settings(test, **changes):
            yield
    finally:
        test.hypothesis.inner_test = inner


def _noting_examples(
    inner: Callable[..., Any], recording: Recording, fixtures: set[str]
) -> Callable[..., Any]:
    @functools.wraps(inner)
    def noted(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        example = recording.begin_example()
        has_passed = False
        try:
            for name in [name for name in kwargs if name not in fixtures]:
                if isinstance(kwargs[name], st.DataObject):
                    kwargs[name] = _Draws(example.setdefault(f"{name}()", []), kwargs[name])
                else:
                    example[name] = _encoded(name, kwargs[name])
            result = inner(*args, **kwargs)
            has_passed = True
            return result
        finally:
            recording.end_example(keep=has_passed)

    return noted


def _encoded(name: str, value: Any) -> Any:
    try:
        return encode(value)
    except ConversionError as error:
        raise RecordingError(
            f"{name} cannot be recorded: {error} Generate its parts instead."
        ) from None


@contextmanager
def replaying(item: pytest.Function, recording: Recording) -> Iterator[None]:
    """Feed in the recorded examples: another hypothesis, or other code, would draw others."""
    test = item.obj
    recording.generator = describe_generator(test)
    instance = [] if item.instance is None else [item.instance]

    def replay(**fixtures: Any) -> None:
        __tracebackhide__ = True
        for example in recording.examples():
            inputs = {
                name.removesuffix("()"): _Draws(value) if name.endswith("()") else value
                for name, value in example.items()
            }
            _as_example(
                functools.partial(test.hypothesis.inner_test, *instance, **fixtures), inputs
            )

    item.obj = replay
    try:
        yield
    finally:
        item.obj = test


def _as_example(test: Callable[..., Any], inputs: dict[str, Any]) -> None:
    """The test may call `assume` or `note`, which work only inside `given`."""
    __tracebackhide__ = True

    @hypothesis.settings(database=None, deadline=None, phases=[hypothesis.Phase.explicit])
    @hypothesis.given(inputs=st.none())
    @hypothesis.example(inputs=inputs)
    def recorded_example(inputs: dict[str, Any]) -> None:
        test(**inputs)

    recorded_example()
