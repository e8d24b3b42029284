"""An analysis of variance, which prints sums of squares, and Tukey's comparisons of its means."""

from typing import Any

import numpy as np

from pyport.parity.adapters import lm
from pyport.parity.adapters.adapter import Adapter, Parts, as_model, doubles, has, numbers, pick
from pyport.parity.values.rvalue import RValue, fields
from pyport.parity.values.wrappers import Noted


def _accepts(r: RValue) -> bool:
    return lm.LM.accepts(r) and has("effects", "assign")(r)


def _printed(r: RValue) -> Parts:
    own = fields(r)
    owners = numbers(own["assign"])[~own["coefficients"].missing]
    squares = np.square(numbers(own["effects"]))
    terms = np.unique(owners[owners > 0])
    sums = [squares[: len(owners)][owners == term].sum() for term in terms]
    df = [np.sum(owners == term) for term in terms]
    [df_residual] = numbers(own["df.residual"])
    if df_residual:
        sums.append(squares[len(owners) :].sum())
        df.append(df_residual)
    return {"Sum of Squares": doubles(sums), "Deg. of Freedom": doubles(np.array(df, float))}


def _further(r: RValue) -> Parts:
    return pick("coefficients")(r) | lm.LM.further(r)


def _read_pyport(fit: Any) -> Noted:
    terms = fit._printed_terms()
    printed = {
        "Sum of Squares": np.array([term.sum_sq for term in terms]),
        "Deg. of Freedom": np.array([term.df for term in terms], float),
    }
    return as_model(lm.of_pyport(fit) | printed)


def _adjusted_p_values(r: RValue) -> list[float]:
    return [p for table in r.data for p in numbers(table)[:, -1]]


AOV = Adapter(
    classes=("aov",),
    printed=_printed,
    further=_further,
    accepts=_accepts,
    essential=("coefficients",),
    readers={"pyport.base.models.aov_fit.Aov": _read_pyport},
)
TUKEY_HSD = Adapter(
    classes=("TukeyHSD",),
    printed=fields,
    readers={"pyport.base.models.tukey.TukeyHSD": lambda tables: as_model(dict(tables))},
    complements=_adjusted_p_values,
)
