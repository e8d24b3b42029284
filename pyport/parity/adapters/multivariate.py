"""Principal components, distances, trees of clusters and k-means."""

from pyport.parity.adapters.adapter import Adapter, Parts, doubles, has, numbers, pick
from pyport.parity.values.rvalue import RValue


def _distances(r: RValue) -> Parts:
    return {"values": doubles(numbers(r))}


PRCOMP = Adapter(
    classes=("prcomp",),
    printed=pick("sdev", "rotation"),
    further=pick("center", "scale", "x"),
    accepts=has("sdev", "rotation"),
)
SUMMARY_PRCOMP = Adapter(
    classes=("summary.prcomp",),
    printed=pick("importance"),
    further=pick("sdev", "rotation", "center", "scale", "x"),
    essential=("importance",),
)
DIST = Adapter(classes=("dist",), printed=_distances, essential=("values",))
# R prints little of a tree but its methods, and those alone would prove nothing.
HCLUST = Adapter(
    classes=("hclust",),
    printed=pick("merge", "height", "order"),
    further=pick("method", "dist.method"),
    essential=("merge", "height"),
)
KMEANS = Adapter(
    classes=("kmeans",),
    printed=pick("size", "centers", "cluster", "withinss", "betweenss", "totss"),
    further=pick("tot.withinss", "iter", "ifault"),
    essential=("cluster",),
)
