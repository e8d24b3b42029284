"""The coefficients of least squares on each of a block of resamples.

A resample only weights each row by its count. In an orthonormal basis of X its normal equations
are well conditioned, and one matrix product gives those of a whole block of resamples.
"""

import functools

import numpy as np

from pyport.base import lm_coef
from pyport.base.linalg import LM_TOLERANCE
from pyport.runtime.threads import slices
from pyport.semantics.types import Floats, Ints

_PRODUCT_CELLS = 2**16
# A resample with less than this weight on some direction is left to `lm_coef`.
_LEAST_WEIGHT = 1e-3
# Any other resample cannot bring so small a new part of a column up to `LM_TOLERANCE`.
_ROUNDING = 1e-12
# Without a row of more leverage than this, a resample may have too little weight on its direction.
_HIGH_LEVERAGE = 0.99


class ResampledFits:
    def __init__(self, X: Floats, y: Floats, may_drop_rows: bool = True) -> None:
        self._may_drop_rows = may_drop_rows
        self._X = X
        self._y = y
        self.coefficients = lm_coef(X, y)
        self._kept = np.flatnonzero(~np.isnan(self.coefficients))
        self._has_basis = len(self._kept) == X.shape[1] or self._drops_the_same_always()
        if self._has_basis:
            if len(self._kept) < X.shape[1]:
                X = X[:, self._kept]
            triangle = np.asarray(np.linalg.qr(X, mode="r"))
            new_share = np.abs(triangle.diagonal()) / np.hypot.reduce(triangle, axis=0)
            # How much shorter a column's new part could get before `lm` would drop the column.
            margin = float(new_share.min() / LM_TOLERANCE)
            self._least_ratio = max(_LEAST_WEIGHT, 2 / margin**2)
            self._to_basis = np.linalg.inv(triangle)
            # The basis and the residuals, one in each row.
            self._columns = np.empty((X.shape[1] + 1, len(X)))
            np.matmul(self._to_basis.T, X.T, out=self._columns[:-1])
            self._columns[-1] = y - X @ self.coefficients[self._kept]

    def _drops_the_same_always(self) -> bool:
        """A column that is redundant but for rounding, as a last dummy is, stays so."""
        strictly = lm_coef(self._X, self._y, tolerance=_ROUNDING)
        strictly_kept = np.flatnonzero(~np.isnan(strictly))
        return len(self._kept) > 0 and np.array_equal(strictly_kept, self._kept)

    def solve(self, resamples: Ints) -> Floats:
        """Return a row of coefficients for each row of `resamples`."""
        coefficients = np.empty((len(resamples), len(self.coefficients)))
        is_safe = np.zeros(len(resamples), bool)
        if self._has_basis:
            products = self._weighted_products(resamples)
            spectrum = np.linalg.eigvalsh(products[:, :-1, :-1])
            is_safe = spectrum[:, 0] > np.maximum(
                spectrum[:, -1] * self._least_ratio, _LEAST_WEIGHT
            )
            shifts = np.linalg.solve(products[is_safe, :-1, :-1], products[is_safe, :-1, -1:])
            coefficients[:] = self.coefficients
            safe = np.flatnonzero(is_safe)[:, np.newaxis]
            coefficients[safe, self._kept] += (self._to_basis @ shifts)[..., 0]
        if not is_safe.all():
            coefficients[~is_safe] = self._solve_unsafe(resamples[~is_safe])
        return coefficients

    def _solve_unsafe(self, resamples: Ints) -> Floats:
        """Those that lack every outlier are resamples of the other rows, in their own basis."""
        coefficients = np.empty((len(resamples), len(self.coefficients)))
        is_solved = np.zeros(len(resamples), bool)
        if self._without_outliers:
            fits, positions = self._without_outliers
            renumbered = positions.take(resamples)
            is_solved = renumbered.min(axis=1) >= 0
            if is_solved.any():
                coefficients[is_solved] = fits.solve(renumbered[is_solved])
        for i in np.flatnonzero(~is_solved):
            coefficients[i] = lm_coef(self._X[resamples[i]], self._y[resamples[i]])
        return coefficients

    @functools.cached_property
    def _without_outliers(self) -> "tuple[ResampledFits, Ints] | None":
        """The fits to the rows of ordinary leverage, and each row's position among them, or -1."""
        if not (self._has_basis and self._may_drop_rows):
            return None
        basis = self._columns[:-1]
        is_ordinary = np.einsum("ij,ij->j", basis, basis) < _HIGH_LEVERAGE
        if is_ordinary.all() or np.count_nonzero(is_ordinary) <= len(basis):
            return None
        fits = ResampledFits(self._X[is_ordinary], self._y[is_ordinary], may_drop_rows=False)
        return fits, np.where(is_ordinary, is_ordinary.cumsum() - 1, -1)

    def _weighted_products(self, resamples: Ints) -> Floats:
        """Return each resample's cross-products of the basis and the residuals."""
        width, n = self._columns.shape
        counts = np.empty((len(resamples), n))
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
        products[:, left, right] = packed
        products[:, right, left] = packed
        return products
