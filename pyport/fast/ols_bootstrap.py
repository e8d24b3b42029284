"""The bootstrap of all regression coefficients at once."""

import functools
import warnings
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import NA
from pyport.base.random.rng import RNG, resolve_rng
from pyport.engines.least_squares.resampled import ResampledFits
from pyport.engines.resampling.layout import Layout
from pyport.engines.resampling.replicates import draw_in_turn
from pyport.engines.resampling.summary import summarise
from pyport.engines.results import BtResult
from pyport.runtime.threads import run, serial_blas, slices
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.arrays import as_regression
from pyport.validation.frames import to_pandas
from pyport.validation.points import column_names
from pyport.validation.scalars import as_integer

BLOCK_CELLS = 2**19


@dataclass(frozen=True, eq=False, repr=False)
class BtOlsResult(BtResult):
    """The result of `bt_ols`: a `BtResult` with statsmodels' standard errors beside its own.

    Attributes
    ----------
    rank_deficient : ndarray of int
        The positions of the resamples in which some coefficient is NA.
    names : list
        The name of each coefficient's column.
    """

    rank_deficient: Ints
    names: list[Hashable]
    _X: Floats = field(repr=False)
    _y: Floats = field(repr=False)

    @functools.cached_property
    def _fit(self) -> Any:
        from statsmodels.regression.linear_model import OLS

        return OLS(self._y, self._X[:, ~np.isnan(self.original)]).fit(method="qr")

    def _by_coefficient(self, estimated: Floats) -> Floats:
        values = np.full(len(self.names), NA)
        values[~np.isnan(self.original)] = estimated
        return values

    @property
    def classical_stderr(self) -> Floats:
        """statsmodels' usual standard errors, which assume constant variance."""
        return self._by_coefficient(self._fit.bse)

    @property
    def robust_stderr(self) -> Floats:
        """statsmodels' HC0 standard errors, which the bootstrap's approach as n grows."""
        return self._by_coefficient(self._fit.HC0_se)

    def summary(self) -> pd.DataFrame:
        """Return a row for each coefficient, with all three standard errors."""
        columns = ["original", "bias", "stderr", "classical_stderr", "robust_stderr"]
        return pd.DataFrame({name: getattr(self, name) for name in columns}, self.names)

    def __repr__(self) -> str:
        share = f"{len(self.rank_deficient)} of {len(self.replicates)}"
        return f"{self.summary()}\n{share} resamples lack full rank"


def bt_ols(X: Data, y: Data, r: int, *, rng: RNG | None = None) -> BtOlsResult:
    """Bootstrap every coefficient of a regression, as the book's `bt` of `lm` does in R.

    Parameters
    ----------
    X : array_like of shape (n, p)
        The design matrix, with a column of ones if there is to be an intercept.
    y : array_like of shape (n,)
        The response. Its values go with the rows of `X` by position.
    r : int
        The number of resamples.
    rng : RNG, optional
        The stream to draw from, in place of the one that `set_seed` seeds.

    Returns
    -------
    BtOlsResult
        The coefficients in `.original`, with their `.bias`, `.stderr` and `.summary()`.

    Notes
    -----
    As with `lm`, a coefficient that a resample cannot estimate is NA there, and so are its bias and
    standard error. A warning reports such resamples.

    Examples
    --------
    >>> auto = datasets.auto()
    >>> X = auto[["horsepower"]].assign(intercept=1)
    >>> pyport.bt_ols(X, auto.mpg, 1000, rng=base.RNG(1)).stderr.round(4)
    array([0.0074, 0.8583])
    """
    X = to_pandas(X)
    design, response = as_regression(X, y)
    n, p = design.shape
    r = as_integer("r", r, 1)
    blocks = slices(0, r, max(BLOCK_CELLS // max(n, p * p), 1))
    resamples = map(functools.partial(draw_in_turn, n, resolve_rng(rng)), blocks)
    with serial_blas():
        fits = ResampledFits(design, response)
        replicates = np.vstack(run(fits.solve, resamples, "resamples", len(blocks)))
    deficient = np.flatnonzero(np.isnan(replicates).any(axis=1))
    if deficient.size:
        warnings.warn(
            f"{deficient.size} of {r} resamples lack full rank, so some coefficients are NA; "
            f".rank_deficient lists those resamples.",
            RuntimeWarning,
            stacklevel=2,
        )
    summary = summarise(fits.coefficients, replicates, Layout("coefficients", (p,)))
    names = column_names(X) or list(range(p))
    return BtOlsResult(*summary, replicates, deficient, names, design.copy(), response.copy())
