"""The results of `density` and `hist`, and the summary of a data frame."""

from pyport.parity.adapters.adapter import Adapter, Parts, has, pick
from pyport.parity.values.rvalue import RType, RValue, strings


def _is_frame_summary(r: RValue) -> bool:
    """Any other table holds numbers."""
    return r.type is RType.CHARACTER and len(r.attribute("dim")) == 2


def _cells_and_headings(r: RValue) -> Parts:
    _, headings = r.attributes["dimnames"].data
    cells = strings(r.data).with_attributes({"dim": r.attributes["dim"]})
    return {"cells": cells, "headings": headings}


FRAME_SUMMARY = Adapter(("table",), None, _cells_and_headings, _is_frame_summary)
DENSITY = Adapter(("density",), pick("n", "bw", "x", "y"), accepts=has("x", "y"))
HISTOGRAM = Adapter(("histogram",), None, pick("breaks", "counts", "density", "mids", "equidist"))
