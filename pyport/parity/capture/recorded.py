"""`captured_calls` and `assert_captured`."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pyport.parity.assertion import assert_case
from pyport.parity.capture.calls import CapturedCall, CapturedCase
from pyport.parity.capture.file import RecordedCalls
from pyport.parity.compare.elements import Rules
from pyport.parity.compare.paths import GivenPath
from pyport.parity.errors import RecordingError
from pyport.parity.verdict import Criteria, Raises


def captured_calls(path: str | os.PathLike[str]) -> list[CapturedCall]:
    """Read the calls that `pyport capture --out` has saved for one R function.

    Parameters
    ----------
    path : str or path
        The file, which is in the folder `captured`.

    Returns
    -------
    list of CapturedCall
        The calls, of which there is at least one.

    Examples
    --------
    >>> from pyport.cli import main
    >>> _ = Path("driver.R").write_text("x <- boot::logit(0.25)")
    >>> _ = main(["capture", "driver.R", "--function", "boot::logit", "--out", "tests"])
    Function ...
    >>> captured_calls("tests/captured/logit.jsonl")
    [boot::logit(0.25)]
    """
    return RecordedCalls(Path(path))


def assert_captured(
    call: CapturedCall,
    python_function: Callable[..., Any],
    /,
    *,
    rtol: float = 0,
    atol: float = 0,
    nan_is_na: bool = False,
    raises: Raises = (),
    positions: bool | Sequence[GivenPath] = False,
    only: Sequence[GivenPath] | None = None,
    ignore: Sequence[GivenPath] = (),
    known: str | Mapping[GivenPath, str] | None = None,
) -> None:
    """Make a call that R made on a Python function, and check that it gives R's answer.

    Parameters
    ----------
    call : CapturedCall
        One of the calls from `captured_calls`. If R drew random numbers, pyport's default stream
        starts where R's did, and must end there too.
    python_function : callable
        The port.
    rtol, atol, nan_is_na, raises, positions, only, ignore, known
        As for `assert_parity`.

    Raises
    ------
    AssertionError
        If the two differ.
    RecordingError
        If the R source has changed since the call was recorded.

    Examples
    --------
    >>> from pyport.cli import main
    >>> _ = Path("driver.R").write_text("x <- rev(1:3)")
    >>> _ = main(["capture", "driver.R", "--function", "rev", "--direct", "--out", "tests"])
    Function ...
    >>> for call in captured_calls("tests/captured/rev.jsonl"):
    ...     assert_captured(call, np.flip)
    """
    __tracebackhide__ = True
    if call.problem:
        raise RecordingError(call.problem)
    criteria = Criteria(Rules(rtol, atol, nan_is_na), raises, only, ignore, positions)
    assert_case(CapturedCase.of(call, python_function), python_function, criteria, known)
