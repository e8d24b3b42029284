"""The bootstrap of all regression coefficients at once.

A resample only weights each row by its count. In an orthonormal basis of X its normal equations
are well conditioned, and one matrix product gives those of a whole block of resamples.
"""

import functools
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import NA, lm_coef
from pyport.base.arguments import Data, Floats, Ints, whole
from pyport.base.linalg import LM_TOLERANCE
from pyport.base.random.draws import RNG, chosen
from pyport.engines.results import BtResult
from pyport.fast.bootstrap import resampler, summarised
from pyport.runtime.threads import run, serial_blas, slices
from pyport.shared import inputs

BLOCK_CELLS = 2**19
_PRODUCT_CELLS = 2**16
# A resample with less than this weight on some direction is left to `lm_coef`.
_LEAST_WEIGHT = 1e-3


@dataclass(frozen=True, eq=False, repr=False)
class BtOlsResult(BtResult):
    """`rank_deficient` holds the positions of the resamples in which a coefficient is NA."""

    rank_deficient: Ints
    names: list[Any]
    _data: tuple[Floats, Floats] = field(repr=False)

    @functools.cached_property
    def _fit(self) -> Any:
        from statsmodels.regression.linear_model import OLS

        X, y = self._data
        return OLS(y, X[:, ~np.isnan(self.original)]).fit(method="qr")

    def _by_coefficient(self, estimated: Floats) -> Floats:
        values = np.full(len(self.original), NA)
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
        columns = ["original", "bias", "stderr", "classical_stderr", "robust_stderr"]
        return pd.DataFrame({name: getattr(self, name) for name in columns}, self.names)

    def __repr__(self) -> str:
        share = f"{len(self.rank_deficient)} of {len(self.replicates)}"
        return f"{self.summary()}\n{share} resamples lack full rank"


def bt_ols(X: Data, y: Data, r: int, *, rng: RNG | None = None) -> BtOlsResult:
    """`bt` for every coefficient of y on X, on the same resamples. X holds any intercept.

    As with `lm`, a coefficient that a resample cannot estimate is NA there, and so are its bias
    and standard error. A warning reports such resamples.
    """
    design, response = inputs.regression(X, y)
    (n, p), r = design.shape, whole("r", r, 1)
    draw = resampler(chosen(rng), n, r)
    blocks = slices(0, r, max(BLOCK_CELLS // max(n, p * p), 1))
    with serial_blas():
        solver = _Solver(design, response)
        replicates = np.vstack(run(solver.solve, map(draw, blocks), "resamples", len(blocks)))
    deficient = np.flatnonzero(np.isnan(replicates).any(axis=1))
    if deficient.size:
        warnings.warn(
            f"{deficient.size} of {r} resamples lack full rank, so some coefficients are NA; "
            f".rank_deficient lists those resamples.",
            RuntimeWarning,
            stacklevel=2,
        )
    names = list(X.columns if isinstance(X, pd.DataFrame) else range(p))
    original, bias, stderr = summarised(solver.coefficients, replicates)
    data = design.copy(), response.copy()
    return BtOlsResult(original, bias, stderr, replicates, deficient, names, data)


class _Solver:
    def __init__(self, X: Floats, y: Floats) -> None:
        self._X, self._y = X, y
        self.coefficients = lm_coef(X, y)
        # How much shorter a column's new part could get before `lm` would drop the column.
        self._margin = 0.0
        if not np.isnan(self.coefficients).any():
            triangle = np.asarray(np.linalg.qr(X, mode="r"))
            new_share = np.abs(triangle.diagonal()) / np.hypot.reduce(triangle, axis=0)
            self._margin = float(new_share.min() / LM_TOLERANCE)
            self._to_basis = np.linalg.inv(triangle)
            self._columns = np.empty((X.shape[1] + 1, len(X)))
            np.matmul(self._to_basis.T, X.T, out=self._columns[:-1])
            self._columns[-1] = y - X @ self.coefficients

    def solve(self, resamples: Ints) -> Floats:
        coefficients = np.empty((len(resamples), len(self.coefficients)))
        is_safe = np.zeros(len(resamples), bool)
        if self._margin:
            products = self._weighted_products(resamples)
            spectrum = np.linalg.eigvalsh(products[:, :-1, :-1])
            is_safe = spectrum[:, 0] > spectrum[:, -1] * max(_LEAST_WEIGHT, 2 / self._margin**2)
            is_safe &= spectrum[:, 0] > _LEAST_WEIGHT
            shifts = np.linalg.solve(products[is_safe, :-1, :-1], products[is_safe, :-1, -1:])
            coefficients[is_safe] = self.coefficients + (self._to_basis @ shifts)[..., 0]
        for i in np.flatnonzero(~is_safe):
            coefficients[i] = lm_coef(self._X[resamples[i]], self._y[resamples[i]])
        return coefficients

    def _weighted_products(self, resamples: Ints) -> Floats:
        """For each resample, the cross-products of the basis and the residuals."""
        width, n = self._columns.shape
        counts = np.empty(resamples.shape)
        for row, index in zip(counts, resamples, strict=True):
            row[:] = np.bincount(index, minlength=n)
        products = np.zeros((len(counts), width, width))
        if len(counts) < width:
            # Too few resamples to repay multiplying out the pairs of columns.
            for rows in slices(0, n, max(_PRODUCT_CELLS // width, width)):
                part = self._columns[:, rows]
                products += (part * counts[:, None, rows]) @ part.T
            return products
        left, right = np.triu_indices(width)
        packed = np.zeros((len(counts), len(left)))
        for rows in slices(0, n, max(_PRODUCT_CELLS // len(left), 64)):
            part = self._columns[:, rows]
            packed += counts[:, rows] @ (part[left] * part[right]).T
        products[:, left, right] = products[:, right, left] = packed
        return products
