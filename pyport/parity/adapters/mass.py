"""The discriminant analyses of the package MASS."""

from pyport.parity.adapters.adapter import Adapter, Parts, doubles, has, numbers, pick
from pyport.parity.values.rvalue import RValue, fields

_TRACE = "Proportion of trace"


def _printed_lda(r: RValue) -> Parts:
    parts = pick("prior", "means", "scaling")(r)
    squares = numbers(fields(r)["svd"]) ** 2
    if len(squares) > 1:
        parts[_TRACE] = doubles(squares / squares.sum())
    return parts


LDA = Adapter(
    classes=("lda",),
    printed=_printed_lda,
    further=pick("counts", "svd", "lev", "N"),
    accepts=has("prior", "means", "scaling", "svd"),
    sources={_TRACE: ("svd",)},
    essential=("scaling",),
)
QDA = Adapter(
    classes=("qda",),
    printed=pick("prior", "means"),
    further=pick("counts", "scaling", "ldet", "lev", "N"),
    accepts=has("prior", "means", "scaling", "ldet"),
    essential=("ldet",),
)
