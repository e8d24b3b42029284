"""A measure of agreement, from the package irr."""

from pyport.parity.adapters.adapter import Adapter, pick

IRRLIST = Adapter(
    classes=("irrlist",),
    printed=pick("subjects", "raters", "value", "statistic", "p.value"),
    further=pick("method"),
    essential=("value",),
)
