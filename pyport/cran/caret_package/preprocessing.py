"""`caret::preProcess`."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyport import base
from pyport.cran.caret_package.predictors import Predictors, as_table, of_frame, refuse_values
from pyport.cran.caret_package.scaling import (
    FILTERS,
    STEPS,
    Scaling,
    Settings,
    as_steps,
    extremes,
    learn_scaling,
)
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_finite_vector
from pyport.validation.frames import labelled_matrix
from pyport.validation.options import refuse_options
from pyport.validation.scalars import as_count, as_number

_UNSUPPORTED = {
    "na_remove": True, "k": 5, "knn_summary": None, "outcome": None, "fudge": 0.2, "num_unique": 3,
    "verbose": False, "cutoff": 0.9,
}  # fmt: skip
_TITLES = {
    "center": "centered",
    "ignore": "ignored",
    "medianImpute": "median imputation",
    "pca": "principal component signal extraction",
    "range": "re-scaling to [{:g}, {:g}]",
    "remove": "removed",
    "scale": "scaled",
}


def pre_process(
    x: Data,
    method: str | Sequence[str] = ("center", "scale"),
    thresh: float = 0.95,
    pca_comp: int | None = None,
    *,
    freq_cut: float = 95 / 5,
    unique_cut: float = 10,
    range_bounds: Sequence[float] = (0, 1),
    **options: object,
) -> "PreProcess":
    """Learn how to filter, scale and fill in some predictors, as `caret::preProcess` does.

    Parameters
    ----------
    x : DataFrame or array_like of shape (n, p)
        The training rows. Columns that are not numbers are left as they are.
    method : str or list of str
        Any of "zv", "nzv", "center", "scale", "range", "medianImpute" and "pca", which are taken
        in that order. "pca" also centres and scales.
    thresh : float, default 0.95
        The share of the variance that the principal components must hold.
    pca_comp : int, optional
        The number of components, in place of `thresh`.
    freq_cut, unique_cut : float
        "nzv" removes a column whose commonest value is over `freq_cut` times as common as the
        next, if its distinct values are at most `unique_cut` percent of its rows.
    range_bounds : pair of float, default (0, 1)
        The range for "range".
    **options
        R's other options, which are refused unless they are at their defaults.

    Returns
    -------
    PreProcess
        Its `predict` transforms these rows or any others.

    Examples
    --------
    >>> arrests = datasets.us_arrests()
    >>> cran.pre_process(arrests, "range").predict(arrests.iloc[:1]).round(2)
             Murder  Assault  UrbanPop  Rape
    Alabama    0.75     0.65      0.44  0.36
    """
    refuse_options("pre_process", options, _UNSUPPORTED)
    steps = as_steps("method", method, (*STEPS, "medianImpute", "pca"))
    if "pca" in steps:
        if "range" in steps:
            raise NotImplementedError("pre_process does not support 'pca' with 'range'.")
        steps += ("center", "scale")
    bounds = as_finite_vector("range_bounds", range_bounds).tolist()
    if len(bounds) != 2 or bounds[0] >= bounds[1]:
        raise ValueError(f"range_bounds must be 2 numbers that rise, not {bounds}.")
    cuts = as_number("freq_cut", freq_cut), as_number("unique_cut", unique_cut)

    frame = as_table("x", x)
    numbers = frame.select_dtypes("number", exclude="timedelta")
    if numbers.empty:
        raise ValueError(f"x must have a row and a numeric column, not {numbers.shape} of them.")
    given = of_frame("x", numbers)
    refuse_values("x", given, np.isinf(given.values))
    scaling = learn_scaling(given, steps, Settings(*cuts, *bounds))
    scaled = scaling.apply(given)
    names = scaled.names

    columns = {step: names for step in steps if step not in FILTERS}
    columns["ignore"] = [name for name in frame.columns if name not in given.names]
    removed = [name for name in given.names if name not in names]
    if removed:
        columns["remove"] = removed
    ranges = None
    if "range" in steps:
        ranges = labelled_matrix(extremes(given), None, given.names)[names]
        ranges = ranges.loc[:, ranges.iloc[0] < ranges.iloc[1]]
        columns["range"] = list(ranges.columns)
    complete = np.flatnonzero(frame.drop(columns=removed).notna().all(axis=1))
    rotation = None
    if "pca" in steps:
        rotation = _rotation(scaled.take(complete), as_number("thresh", thresh), pca_comp)
    return PreProcess(
        dim=np.array([len(complete), len(set().union(*columns.values()))]),
        method=columns,
        mean=pd.Series(scaling.centres, names) if "center" in steps else None,
        std=pd.Series(scaling.spreads, names) if "scale" in steps else None,
        ranges=ranges,
        median=_medians(scaled) if "medianImpute" in steps else None,
        rotation=rotation,
        num_comp=None if rotation is None else rotation.shape[1],
        thresh=thresh,
        pca_comp=pca_comp,
        range_bounds=np.array(bounds),
        _names=given.names,
        _scaling=scaling,
    )


def _medians(x: Predictors) -> "pd.Series[float]":
    medians = pd.Series([base.median(column, na_rm=True) for column in x.values.T], x.names)
    if medians.hasnans:
        empty = medians.index[medians.isna()].tolist()
        warnings.warn(
            f"These predictors have no value, so are filled with 0: {empty}.", stacklevel=3
        )
    return medians.fillna(0)


def _rotation(x: Predictors, thresh: float, count: int | None) -> pd.DataFrame:
    if min(x.values.shape) < 2 or not np.ptp(x.values, axis=0).all():
        raise ValueError("'pca' needs 2 or more predictors, which all vary in the complete rows.")
    components = base.prcomp(x.to_frame(), retx=False, scale_=True)
    if count is None:
        held = np.cumsum(components.sdev**2 / np.sum(components.sdev**2))
        count = max(2, 1 + int(np.count_nonzero(held < thresh)))
    return components.rotation.iloc[:, : as_count("pca_comp", count, 1)]


@dataclass(frozen=True, eq=False, repr=False)
class PreProcess:
    """The result of `pre_process`. It prints as R's does.

    Attributes
    ----------
    dim : ndarray
        The numbers of complete rows and of variables.
    method : dict
        The columns that each step treats, and those under "ignore" and "remove".
    mean, std, median : Series or None
        What is subtracted, what then divides, and what then fills a gap.
    ranges : DataFrame or None
        The least and the greatest of each column that is put in a range.
    rotation : DataFrame or None
        The loadings of the principal components.
    num_comp : int or None
        Their number.
    thresh, pca_comp, range_bounds
        As they were given.
    """

    dim: Floats
    method: dict[str, list[str]]
    mean: "pd.Series[float] | None"
    std: "pd.Series[float] | None"
    ranges: pd.DataFrame | None
    median: "pd.Series[float] | None"
    rotation: pd.DataFrame | None
    num_comp: int | None
    thresh: float
    pca_comp: int | None
    range_bounds: Floats
    _names: list[str]
    _scaling: Scaling

    def predict(self, newdata: Data) -> pd.DataFrame:
        """Transform rows, as R's `predict` does for the result of `preProcess`.

        Parameters
        ----------
        newdata : DataFrame or array_like
            Rows with the numeric columns that were kept. Its other columns are passed on.

        Returns
        -------
        DataFrame
            The rows under their labels. Any principal components come last.

        Examples
        --------
        >>> cran.pre_process({"x": [1, 3, 8]}, "medianImpute").predict({"x": [np.nan]})
             x
        0  3.0
        """
        removed = self.method.get("remove", [])
        frame = as_table("newdata", newdata, self._names).drop(columns=removed, errors="ignore")
        names = [name for name in self._names if name not in removed]
        given = of_frame("newdata", frame, names)
        values = self._scaling._replace(is_kept=None).apply(given).values
        if self.median is not None:
            values = np.where(np.isnan(values), self.median.to_numpy(), values)
        if self.rotation is not None:
            frame = frame.drop(columns=names)
            names = list(self.rotation.columns)
            values = values @ self.rotation.to_numpy()
        frame[names] = values
        return frame

    def __repr__(self) -> str:
        rows, variables = self.dim
        lines = [f"Created from {rows} samples and {variables} variables", "", "Pre-processing:"]
        for step, names in sorted(self.method.items()):
            lines.append(f"  - {_TITLES[step].format(*self.range_bounds)} ({len(names)})")
        if self.pca_comp is not None and self.rotation is not None:
            noun = "component" if self.pca_comp == 1 else "components"
            lines += ["", f"PCA used {self.pca_comp} {noun} as specified"]
        elif self.rotation is not None:
            share = f"{round(100 * self.thresh, 2):g} percent of the variance"
            lines += ["", f"PCA needed {self.num_comp} components to capture {share}"]
        return "\n".join(lines)
