"""Principal components, distances, trees of clusters and k-means."""

from typing import Any

import pandas as pd

from pyport.parity.adapters.adapter import Adapter, Parts, doubles, has, numbers, pick
from pyport.parity.values.rvalue import NULL, RValue, fields
from pyport.parity.values.wrappers import Noted


def _distances(r: RValue) -> Parts:
    return {"values": doubles(numbers(r))}


def _observations(labels: RValue) -> Parts:
    """Labels are the names of a vector here, so that they are compared as row labels are."""
    if not labels.size:
        return {}
    return {"labels": doubles(range(labels.size)).with_attributes({"names": labels})}


def _further_distances(r: RValue) -> Parts:
    return _observations(r.attributes.get("Labels", NULL))


def _further_tree(r: RValue) -> Parts:
    return pick("method", "dist.method")(r) | _observations(fields(r).get("labels", NULL))


def _read_labelled(result: Any) -> Noted:
    parts = dict(vars(result))
    labels = parts.pop("labels")
    if labels is not None:
        parts["labels"] = pd.Series(range(len(labels)), labels)
    return Noted(parts, {"is_object": True, "is_own": True})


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
DIST = Adapter(
    classes=("dist",),
    printed=_distances,
    further=_further_distances,
    essential=("values",),
    readers={"pyport.base.multivariate.distances.Dist": _read_labelled},
)
# R prints little of a tree but its methods, and those alone would prove nothing.
HCLUST = Adapter(
    classes=("hclust",),
    printed=pick("merge", "height", "order"),
    further=_further_tree,
    essential=("merge", "height"),
    readers={"pyport.base.multivariate.hierarchical.Hclust": _read_labelled},
)
KMEANS = Adapter(
    classes=("kmeans",),
    printed=pick("size", "centers", "cluster", "withinss", "betweenss", "totss"),
    further=pick("tot.withinss", "iter", "ifault"),
    essential=("cluster",),
)
