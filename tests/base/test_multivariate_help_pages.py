"""The calls that R's help pages make of prcomp, dist, hclust, cutree and kmeans."""

import pandas as pd

from pyport import base
from pyport.base.multivariate.distances import Dist
from pyport.base.multivariate.hierarchical import Hclust
from pyport.parity.capture.calls import CapturedCase, python_name
from pyport.parity.capture.r_side import capture
from pyport.parity.compare.elements import Rules
from pyport.parity.verdict import Criteria, judge

FUNCTIONS = ["prcomp", "dist", "as.dist", "hclust", "cutree", "kmeans"]


def index_or_none(labels):
    return None if labels is None else pd.Index(labels)


def hclust(d, method="complete", members=None):
    """A captured call brings R's object, where a port would have called `dist`."""
    labels = index_or_none(d.attributes.get("Labels"))
    distances = Dist(d.value, int(d.attributes["Size"]), labels, d.attributes.get("method"))
    return base.hclust(distances, method, members)


def cutree(tree, k=None, h=None):
    parts = tree.value
    labels = index_or_none(parts["labels"])
    own = Hclust(parts["merge"], parts["height"], parts["order"], labels, parts["method"], None)
    return base.cutree(own, k, h)


def test_every_call_gets_rs_answer():
    differences = {}
    for function in capture(None, ["stats"], FUNCTIONS, direct=True).functions:
        for call in function.calls:
            name = python_name(call.function)
            port = {"hclust": hclust, "cutree": cutree}.get(name, getattr(base, name))
            # R's own components differ between BLAS kernels. The others are exact.
            rules = Rules(1e-10, 1e-11) if name == "prcomp" else Rules()
            verdict = judge(CapturedCase.of(call, port), port, Criteria(rules, raises=ValueError))
            differences[len(differences), name] = verdict.differences
    assert len(differences) > 35
    assert {call: found for call, found in differences.items() if found} == {}
