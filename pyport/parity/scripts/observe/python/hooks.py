"""What rewritten code calls. In a worker process of the script's, nobody is listening."""

import sys
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pyport.parity.scripts.observe.python.steps import Steps

Value = TypeVar("Value")

steps: "Steps | None" = None


def mark(number: int) -> None:
    if steps is not None:
        steps.mark(number, sys._getframe(1))


def begin_print(number: int) -> int:
    return 0 if steps is None else steps.output.begin_print(number)


def begin_value(number: int) -> int:
    return 0 if steps is None else steps.output.begin(number)


def end_print(depth: int, result: Value) -> Value:
    if steps is not None:
        steps.output.end_print(depth)
    return result


def catch(depth: int, value: Value) -> Value:
    if steps is not None:
        steps.output.catch(depth, value)
    return value


def note_unrounded(value: Any) -> Any:
    if steps is not None:
        steps.output.owners[-1].unrounded = value
    return value


def note_tabulated(value: Any) -> Any:
    # The summary of one of pyport's own results is a value, as in R, and not the result's text.
    if type(value).__module__.startswith("pyport.") and hasattr(type(value), "summary"):
        return value
    # In `fit.summary().as_text()`, the fit comes first.
    if steps is not None and steps.output.owners[-1].tabulated is None:
        steps.output.owners[-1].tabulated = value
    return value


def show_saved(number: int, table: Value) -> Value:
    depth = begin_print(number)
    catch(begin_value(number), table)
    print("The table is saved.")
    return end_print(depth, table)
