"""The summary of a numeric vector."""

from pyport.parity.adapters.adapter import Adapter, Parts, doubles, numbers
from pyport.parity.values.rvalue import NUMBERS, RValue

# The names in pandas' `describe`.
_DESCRIBED = {
    "Min.": "min", "1st Qu.": "25%", "Median": "50%", "Mean": "mean",
    "3rd Qu.": "75%", "Max.": "max",
}  # fmt: skip


def _accepts(r: RValue) -> bool:
    """The summary of dates is no table, and that of text or of logicals holds text."""
    return r.type in NUMBERS and r.inherits("table") and "names" in r.attributes


def _printed(r: RValue) -> Parts:
    return {name: doubles([x]) for name, x in zip(r.attribute("names"), numbers(r), strict=True)}


def _python_parts(r: RValue, python: RValue) -> Parts | None:
    if len(python.notes.axes) != 1 or python.type not in NUMBERS:
        return None
    described = dict(zip(python.notes.axes[0], numbers(python), strict=True))
    if not described.keys() >= set(_DESCRIBED.values()):
        return None
    return {name: doubles([described[label]]) for name, label in _DESCRIBED.items()}


SUMMARY_DEFAULT = Adapter(
    classes=("summaryDefault",), printed=_printed, accepts=_accepts, python_parts=_python_parts
)
