"""The table of coefficients, which fits and their summaries share."""

from typing import Any

import numpy as np
import pandas as pd

from pyport.parity.adapters.adapter import Parts, doubles, numbers
from pyport.parity.values.rvalue import RValue, fields, integers
from pyport.semantics.missing import NA
from pyport.semantics.types import Bools, Floats

COLUMNS = ("coefficients", "std.errors", "statistics", "p.values")


def _columns(table: Any, is_aliased: Bools) -> dict[str, Floats]:
    """R's table leaves out aliased coefficients, which count as NA here."""
    full = np.full((len(is_aliased), len(COLUMNS)), NA)
    full[~is_aliased] = table
    return dict(zip(COLUMNS, full.T, strict=True))


def of_r_summary(summary: RValue) -> Parts:
    own = fields(summary)
    aliased = own["aliased"]
    columns = _columns(numbers(own["coefficients"]), aliased.elements.astype(bool))
    return {name: doubles(column, aliased.attribute("names")) for name, column in columns.items()}


def of_r_fit(fit: RValue, dispersion: float | None) -> Parts:
    """Work out the table as `summary` does. A `dispersion` of None is known to be 1."""
    from scipy import linalg, stats

    own = fields(fit)
    if "qr" not in own or not own["rank"].elements[0]:
        return {}
    qr = fields(own["qr"])
    rank = own["rank"].elements[0]
    kept = qr["pivot"].elements[:rank] - 1
    triangle = qr["qr"].elements.reshape(qr["qr"].attribute("dim"), order="F")[:rank, :rank]
    inverse = linalg.solve_triangular(triangle, np.eye(rank), check_finite=False)
    estimates = numbers(own["coefficients"])
    errors = np.sqrt(np.square(inverse).sum(axis=1) * (1 if dispersion is None else dispersion))
    statistics = estimates[kept] / errors
    if dispersion is None:
        tails = stats.norm.sf(np.abs(statistics))
    else:
        tails = stats.t.sf(np.abs(statistics), own["df.residual"].elements[0])
    table = np.column_stack([estimates[kept], errors, statistics, 2 * tails])
    columns = _columns(table, ~np.isin(np.arange(len(estimates)), kept))
    terms = own["coefficients"].attribute("names")
    return {name: doubles(column, terms) for name, column in columns.items()}


def estimated_dispersion(fit: RValue) -> float:
    """Return the weighted sum of the squared residuals, over their degrees of freedom."""
    own = fields(fit)
    squares = np.square(numbers(own["residuals"]))
    if "weights" in own and own["weights"].size:
        weights = numbers(own["weights"])
        squares = (weights * squares)[weights > 0]
    df = own["df.residual"].elements[0]
    return float(squares.sum() / df) if df else np.nan


def omitted_rows(r: RValue) -> Parts:
    """Count the rows that were dropped for a missing value, which R mentions if there are any."""
    dropped = fields(r).get("na.action")
    return {"omitted": integers([dropped.size])} if dropped is not None and dropped.size else {}


def of_pyport_summary(summary: Any) -> dict[str, Any]:
    columns = _columns(summary.coefficients, summary.aliased.to_numpy())
    parts: dict[str, Any] = {
        name: pd.Series(column, summary.aliased.index) for name, column in columns.items()
    }
    _, df_residual, _ = summary.df
    return parts | {"df.residual": df_residual}


def of_statsmodels(fit: Any) -> dict[str, Any]:
    columns = fit.params, fit.bse, fit.tvalues, fit.pvalues
    return dict(zip(COLUMNS, columns, strict=True)) | {"df.residual": fit.df_resid}
