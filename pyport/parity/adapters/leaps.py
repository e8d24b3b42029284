"""The searches for subsets of the package leaps."""

from typing import Any

import numpy as np

from pyport.parity.adapters.adapter import Adapter, Parts, as_model, doubles, has, numbers, pick
from pyport.parity.values.rvalue import RValue, fields
from pyport.parity.values.wrappers import Noted

# leaps has this sum of squares where it found no model.
_NO_MODEL = 1e35


def _further_search(r: RValue) -> Parts:
    """The sums of squares stand for the models, which R holds in a packed form."""
    own = fields(r)
    first, nvmax = (int(own[name].data[0]) for name in ("first", "nvmax"))
    sums = numbers(own["ress"])[first - 1 : nvmax].ravel()
    return pick("nn", "nullrss", "sserr")(r) | {"ress": doubles(sums[sums < _NO_MODEL])}


def _read_search(fit: Any) -> Noted:
    names = ["xnames", "nbest", "nvmax", "method", "nn", "nullrss", "sserr"]
    sums = np.array([model.rss for model in fit._models])
    return as_model({name: getattr(fit, name) for name in names} | {"ress": sums})


REGSUBSETS = Adapter(
    classes=("regsubsets",),
    printed=pick("xnames", "nbest", "nvmax", "method"),
    further=_further_search,
    accepts=has("xnames", "ress", "first", "nvmax"),
    essential=("ress",),
    readers={"pyport.cran.leaps_package.results.Regsubsets": _read_search},
)
SUMMARY_REGSUBSETS = Adapter(
    classes=("summary.regsubsets",),
    printed=pick("outmat"),
    further=pick("which", "rsq", "rss", "adjr2", "cp", "bic", "obj"),
    accepts=has("which", "rss"),
    essential=("which",),
)
