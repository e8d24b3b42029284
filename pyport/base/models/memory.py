"""Lets a function in a formula remember what it learnt from the training data, as in R."""

import functools
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

Transform = TypeVar("Transform", bound=Callable[..., Any])


def remembering(function: Transform) -> Transform:
    """Have patsy and formulaic, statsmodels' two formula engines, keep a `_state` dict for it."""

    @functools.wraps(function)
    def transform(*args: Any, **kwargs: Any) -> Any:
        for unused in ("_metadata", "_spec", "_context"):
            kwargs.pop(unused, None)
        if "_state" not in kwargs:
            kwargs["_state"] = _state_in_patsy(function.__name__, sys._getframe(1))
        return function(*args, **kwargs)

    vars(transform).update(
        __patsy_stateful_transform__=functools.partial(_PatsyTransform, transform),
        __is_stateful_transform__=True,
        get_required_variables=lambda *args, **kwargs: (),
    )
    return transform  # type: ignore[return-value]


class _PatsyTransform:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.transform = functools.partial(function, _state={})

    def memorize_chunk(self, *args: Any, **kwargs: Any) -> None:
        self.transform(*args, **kwargs)

    def memorize_finish(self) -> None:
        """The first call of `transform` has filled the state."""


def _state_in_patsy(name: str, caller: FrameType) -> dict[str, Any] | None:
    """Return the state of a call that is written in a patsy formula, or None for any other call.

    patsy keeps a state only for a bare name, and has no hook for one such as `base.poly`. So this
    finds the dict that patsy keeps for the term, which is first evaluated on the training data.
    """
    frame = caller.f_back
    if frame is None or frame.f_code.co_qualname != "EvalEnvironment.eval":
        return None
    # One term may hold several calls.
    place = (frame.f_locals.get("expr"), caller.f_lasti)
    while frame is not None and frame.f_globals["__name__"].startswith("patsy."):
        if "memorize_state" in frame.f_locals:
            states = frame.f_locals["memorize_state"].setdefault("pyport", {})
            return states.setdefault(place, {})  # type: ignore[no-any-return]
        frame = frame.f_back
    raise NotImplementedError(
        f"With this version of patsy, a formula must call {name} by its bare name, or the fit "
        f"is not remembered."
    )
