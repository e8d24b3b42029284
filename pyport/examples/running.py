"""Runs an example's script, and gets R's values for it."""

import contextlib
import inspect
import io
import runpy
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import matplotlib.pyplot as plt

from pyport import datasets
from pyport.base import set_seed
from pyport.catalog.entries import linear_algebra
from pyport.examples.manifest import Example
from pyport.parity import RSession
from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.elements import Rules
from pyport.parity.recording.file import Recording
from pyport.parity.values.to_r import to_r
from pyport.resources import R_REFERENCE

_RECORDINGS = Path(__file__).with_name("recordings")


@dataclass
class Run:
    example: Example
    title: str
    description: str
    values: dict[str, Any]
    output: str
    figures: list[bytes]


def run_script(example: Example, crime: Path | None = None) -> Run:
    arguments = [str(path) for path in (example.script, crime) if path]
    set_seed(None, sample_kind="Rejection")
    figures = []
    try:
        with (
            contextlib.redirect_stdout(io.StringIO()) as output,
            mock.patch.object(sys, "argv", arguments),
        ):
            names = runpy.run_path(str(example.script))
        for number in plt.get_fignums():
            plt.figure(number).savefig(png := io.BytesIO(), format="png", dpi=110)
            figures.append(png.getvalue())
    finally:
        plt.close("all")
    title, description = inspect.cleandoc(names["__doc__"]).split("\n\n", 1)
    return Run(example, title, description, names["values"], output.getvalue().strip(), figures)


def r_values(
    example: Example, session: RSession, crime: Path | None = None, record: bool = False
) -> dict[str, Any]:
    """What the example's R driver returns: live, or from its recording when `session` is not."""
    data = [datasets.crime(crime)] if crime and example.name == "44" else []
    path = _RECORDINGS / f"{example.stem}{'_crime' if data else ''}.jsonl"
    recording = Recording(path, f"pyport examples {example.name} --record")
    recording.begin_example()  # Keeps the user's data out of the file.
    with mock.patch.object(session, "recording", recording):
        values = session.source(R_REFERENCE, example.driver)["example"](*data)
    if record:
        recording.save()
    return values  # type: ignore[no-any-return]


def agrees(example: Example, r: Any, python: Any) -> bool:
    # No design here has a condition number above this, and bias is a small difference of values.
    comparison = Comparison(Rules(*linear_algebra(300) if example.uses_linear_algebra else ()))
    comparison.add(to_r(r), to_r(python), ("value",))
    return not comparison.differences
