"""`MASS::lda`."""

import warnings
from dataclasses import dataclass
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from pyport import base
from pyport.base.models.frame import Column
from pyport.base.random.rng import RNG
from pyport.cran.mass_package.discriminants import (
    Classification,
    Discriminant,
    classify,
    is_unbiased,
    shared_parts,
)
from pyport.cran.mass_package.groups import Groups, as_groups
from pyport.semantics.printing import format_named_vector, format_r_matrix
from pyport.semantics.types import Data, Floats
from pyport.validation.frames import labelled_matrix
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_count, as_flag, as_number


@overload
def lda(
    x: str | Data, grouping: Data | None = ..., prior: Data | None = ..., tol: float = ...,
    method: str = ...,
    cv: Literal[False] = ..., **options: Any,
) -> "Lda": ...  # fmt: skip
@overload
def lda(
    x: str | Data, grouping: Data | None = ..., prior: Data | None = ..., tol: float = ...,
    method: str = ...,
    *, cv: Literal[True], **options: Any,
) -> Classification: ...  # fmt: skip
def lda(
    x: str | Data,
    grouping: Data | None = None,
    prior: Data | None = None,
    tol: float = 1e-4,
    method: str = "moment",
    cv: bool = False,
    *,
    data: Data | None = None,
    subset: Column = None,
    rng: RNG | None = None,
    **options: Any,
) -> "Lda | Classification":
    """Find the linear discriminants of some groups, as R's `MASS::lda` does.

    Parameters
    ----------
    x : str, or DataFrame or array_like of shape (n, p)
        R's formula, or the predictors.
    grouping : array_like of shape (n,), or DataFrame
        The group of each row, or after a formula its data.
    prior : array_like or dict, optional
        The probability of each group, in the order of the levels. The default is their shares.
    tol : float, default 1e-4
        A variable or a combination counts as constant if its standard deviation is below this.
    method : {"moment", "mle"}
        Whether the covariances are unbiased or of maximum likelihood.
    cv : bool, default False
        R's `CV`: whether to classify each row by a fit to the others, and return only that.
    data : DataFrame, optional
        The formula's data, by name. Rows with a missing value are dropped.
    subset : array_like or str, optional
        The rows to use, as for `base.lm`.
    rng : RNG, optional
        The stream that settles ties for `cv`, in place of the default one.
    **options
        R's other options, which are refused unless they are at their defaults.

    Returns
    -------
    Lda, or Classification with `cv`
        The fit, or the `class_` and `posterior` of each row.

    Notes
    -----
    The method is that of Ripley (1996), Pattern Recognition and Neural Networks, chapter 3.

    Examples
    --------
    >>> cran.lda("Direction ~ Lag1 + Lag2", datasets.smarket(), subset="Year < 2005").scaling
               LD1
    Lag1 -0.642019
    Lag2 -0.513529
    """
    unbiased = is_unbiased("lda", method, options)
    tol = as_number("tol", tol)
    groups = as_groups(x, grouping, data, subset)
    shares = groups.prior(prior)
    means = groups.means()
    n = len(groups.codes)
    freedom = n - unbiased * len(means)
    sphering = _sphering(groups, means, freedom, tol)
    if as_flag("cv", cv):
        deviances = _left_out(groups, means, sphering, freedom)
        return classify(deviances, shares, groups, groups.x.labels, rng)

    weights = np.sqrt(n * shares / (len(means) - unbiased))
    between = (weights[:, None] * (means - shares @ means)) @ sphering
    _, ratios, axes = np.linalg.svd(between, full_matrices=False)
    rank = np.count_nonzero(ratios > tol * ratios[0])
    if not rank:
        raise ValueError("The groups must differ in their means, but all have the same.")
    names = [f"LD{place + 1}" for place in range(rank)]
    scaling = labelled_matrix(sphering @ axes[:rank].T, groups.names, names)
    return Lda(**shared_parts(groups, shares, means), scaling=scaling, svd=ratios[:rank])


def _sphering(groups: Groups, means: Floats, freedom: int, tol: float) -> Floats:
    """Return the matrix that makes the covariances within groups the identity."""
    within = groups.x.values - means[groups.codes]
    spreads = base.sd(within.T, axis=-1)
    is_constant = (spreads < tol) | (spreads == 0)
    if is_constant.any():
        raise ValueError(
            f"Each variable must vary within groups by at least tol, "
            f"but {groups.column_names[is_constant.argmax()]!r} does not."
        )
    standard = np.sqrt(1 / freedom) * within * (1 / spreads)
    _, sizes, axes = np.linalg.svd(standard, full_matrices=False)
    rank = np.count_nonzero(sizes > tol)
    if not rank:
        raise ValueError(f"tol must be below {sizes[0]:g} for these variables, not {tol:g}.")
    if rank < len(spreads):
        warnings.warn("The variables are collinear.", stacklevel=3)
    sphering: Floats = axes[:rank].T / spreads[:, None] / sizes[:rank]
    return sphering


@np.errstate(divide="ignore", invalid="ignore")
def _left_out(groups: Groups, means: Floats, sphering: Floats, freedom: int) -> Floats:
    """Return each row's squared distance to each mean, had the fit lacked that row.

    Leaving a row out changes the covariances by rank one, so Sherman and Morrison's formula serves.
    """
    points = groups.x.values @ sphering
    centres = means @ sphering
    residuals = points - centres[groups.codes]
    sizes = groups.counts[groups.codes]
    stretch = sizes / (sizes - 1)
    gain = stretch / (freedom - stretch * np.square(residuals).sum(axis=1))
    distances = np.empty((len(points), len(centres)))
    for code, centre in enumerate(centres):
        gaps = points - centre
        # A row's own mean moves away from it.
        gaps *= np.where(groups.codes == code, stretch, 1)[:, None]
        along = (gaps * residuals).sum(axis=1)
        distances[:, code] = np.square(gaps).sum(axis=1) + gain * along**2
    return distances * (freedom - 1) / freedom


@dataclass(frozen=True, eq=False, repr=False)
class LdaPrediction(Classification):
    """The result of `Lda.predict`.

    Attributes
    ----------
    class_, posterior
        As for `Classification`.
    x : DataFrame
        The score of each row on each discriminant.
    """

    x: pd.DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Lda(Discriminant):
    """The result of `lda`. It prints as R's does.

    Attributes
    ----------
    prior, counts : Series
        The prior probability of each group, and its number of rows.
    means : DataFrame
        The mean of each variable, with a row for each group.
    scaling : DataFrame
        The coefficients of the discriminants, with a row for each variable.
    svd : ndarray
        For each discriminant, the ratio of the standard deviations between and within groups.
    lev : list of str
        The levels of the grouping.
    n : int
        The number of rows.
    """

    scaling: pd.DataFrame
    svd: Floats

    def predict(
        self,
        newdata: Data | None = None,
        prior: Data | None = None,
        dimen: int | None = None,
        method: str = "plug-in",
        *,
        rng: RNG | None = None,
    ) -> LdaPrediction:
        """Classify rows, as R's `predict` does for the result of `lda`.

        Parameters
        ----------
        newdata : DataFrame or array_like, optional
            The rows. By default, those of the fit.
        prior : array_like or dict, optional
            The probability of each group, in place of the fit's.
        dimen : int, optional
            How many of the discriminants to use. By default, all.
        method : {"plug-in"}
            R's other methods are refused.
        rng : RNG, optional
            The stream that settles ties, in place of the default one.

        Returns
        -------
        LdaPrediction
            With `class_`, `posterior` and `x`. They are missing for a row with a missing value.

        Examples
        --------
        >>> iris = datasets.iris()
        >>> cran.lda("Species ~ .", iris).predict(iris.iloc[[70]]).posterior.round(3)
            setosa  versicolor  virginica
        70     0.0       0.253      0.747
        """
        refuse_unsupported("predict", {"method": method}, {"method": "plug-in"})
        shares = self._prior(prior)
        rows = self._groups.read(newdata)
        used = self.scaling.iloc[:, : None if dimen is None else as_count("dimen", dimen, 1)]
        means = self.means.to_numpy()
        origin = shares @ means
        centres = (means - origin) @ used.to_numpy()
        with np.errstate(invalid="ignore"):
            scores = (rows.values - origin) @ used.to_numpy()
            deviances = np.square(centres).sum(axis=1) - 2 * scores @ centres.T
        found = classify(deviances, shares, self._groups, rows.labels, rng)
        x = labelled_matrix(scores, rows.labels, used.columns)
        return LdaPrediction(found.class_, found.posterior, x)

    def coef(self) -> pd.DataFrame:
        """Return `scaling`, as R's `coef` does."""
        return self.scaling

    def __repr__(self) -> str:
        table = format_r_matrix(self.scaling)
        paragraphs = [*self._paragraphs("lda"), f"Coefficients of linear discriminants:\n{table}"]
        if len(self.svd) > 1:
            shares = np.round(self.svd**2 / np.sum(self.svd**2), 4)
            trace = format_named_vector(self.scaling.columns, shares, digits=7, gap=1)
            paragraphs.append(f"Proportion of trace:\n{trace}")
        return "\n\n".join(paragraphs)
