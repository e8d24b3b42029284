"""`MASS::qda`."""

from dataclasses import dataclass
from typing import Any, Literal, overload

import numpy as np

from pyport.base.linalg import LM_TOLERANCE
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
from pyport.semantics.coercion import as_text
from pyport.semantics.types import Data, Floats
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_flag

# Leaving a row out is taken to leave at least this share of its group's determinant.
_LEAST_SHARE = 1e-10


@overload
def qda(
    x: str | Data, grouping: Data | None = ..., prior: Data | None = ..., method: str = ...,
    cv: Literal[False] = ..., **options: Any,
) -> "Qda": ...  # fmt: skip
@overload
def qda(
    x: str | Data, grouping: Data | None = ..., prior: Data | None = ..., method: str = ...,
    *, cv: Literal[True], **options: Any,
) -> Classification: ...  # fmt: skip
def qda(
    x: str | Data,
    grouping: Data | None = None,
    prior: Data | None = None,
    method: str = "moment",
    cv: bool = False,
    *,
    data: Data | None = None,
    subset: Column = None,
    rng: RNG | None = None,
    **options: Any,
) -> "Qda | Classification":
    """Fit a normal distribution with its own covariances to each group, as R's `MASS::qda` does.

    Parameters
    ----------
    x, grouping, prior, method, cv, data, subset, rng, **options
        As for `lda`.

    Returns
    -------
    Qda, or Classification with `cv`
        The fit, or the `class_` and `posterior` of each row.

    Examples
    --------
    >>> iris = datasets.iris()
    >>> left_out = cran.qda("Species ~ .", iris, cv=True)
    >>> int((left_out.class_ != iris.Species).sum())
    4
    """
    unbiased = is_unbiased("qda", method, options)
    groups = as_groups(x, grouping, data, subset)
    _check_sizes(groups)
    shares = groups.prior(prior)
    means = groups.means()
    triangles = [
        _triangle((rows - mean) / np.sqrt(len(rows) - unbiased), level)
        for rows, mean, level in zip(groups.members(), means, groups.present, strict=True)
    ]
    scaling = np.stack([np.linalg.inv(each) for each in triangles], axis=-1)
    ldet = 2 * np.log(np.abs([each.diagonal() for each in triangles])).sum(axis=1)
    fit = Qda(**shared_parts(groups, shares, means), scaling=scaling, ldet=ldet)
    if not as_flag("cv", cv):
        return fit
    deviances = _left_out(groups, fit._distances(groups.x.values), unbiased) + ldet
    return classify(deviances, shares, groups, groups.x.labels, rng)


def _check_sizes(groups: Groups) -> None:
    counts = dict(zip(groups.present, groups.counts, strict=True))
    least = groups.x.values.shape[1] + 1
    for level in groups.levels:
        if counts.get(level, 0) < least:
            raise ValueError(
                f"Each group must have at least {least} rows for qda, "
                f"but {as_text(level)!r} has {counts.get(level, 0)}."
            )


def _triangle(deviations: Floats, level: object) -> Floats:
    """Return the root of a group's covariances, with the signs of Householder's method."""
    triangle: Floats = np.linalg.qr(deviations, mode="r")
    if (np.abs(triangle.diagonal()) <= LM_TOLERANCE * np.linalg.norm(triangle, axis=0)).any():
        raise ValueError(
            f"The variables must not be constant or collinear in a group, "
            f"but are in {as_text(level)!r}."
        )
    return triangle


@np.errstate(divide="ignore", invalid="ignore")
def _left_out(groups: Groups, distances: Floats, unbiased: bool) -> Floats:
    """Adjust each row's distance to its own group, and its log determinant, for its absence."""
    own = np.arange(len(distances)), groups.codes
    sizes = groups.counts[groups.codes]
    freedom = sizes - unbiased
    stretch = sizes / (sizes - 1)
    inflation = freedom / (freedom - 1)
    share = np.maximum(1 - stretch * distances[own] / freedom, _LEAST_SHARE)
    log_ratio = np.log(share) + groups.x.values.shape[1] * np.log(inflation)
    adjusted = distances.copy()
    adjusted[own] = distances[own] * stretch**2 / (inflation * share) + log_ratio
    return adjusted


@dataclass(frozen=True, eq=False, repr=False)
class Qda(Discriminant):
    """The result of `qda`. It prints as R's does.

    Attributes
    ----------
    prior, counts, means, lev, n
        As for `Lda`.
    scaling : ndarray of shape (p, p, groups)
        For each group, the matrix that makes its covariances the identity.
    ldet : ndarray
        The log determinant of each group's covariances.
    """

    scaling: Floats
    ldet: Floats

    def predict(
        self,
        newdata: Data | None = None,
        prior: Data | None = None,
        method: str = "plug-in",
        *,
        rng: RNG | None = None,
    ) -> Classification:
        """Classify rows, as R's `predict` does for the result of `qda`.

        Parameters
        ----------
        newdata, prior, method, rng
            As for `Lda.predict`.

        Returns
        -------
        Classification
            With `class_` and `posterior`. They are missing for a row with a missing value.

        Examples
        --------
        >>> iris = datasets.iris()
        >>> cran.qda("Species ~ .", iris).predict(iris.iloc[[70]]).posterior.round(3)
            setosa  versicolor  virginica
        70     0.0       0.336      0.664
        """
        refuse_unsupported("predict", {"method": method}, {"method": "plug-in"})
        rows = self._groups.read(newdata)
        deviances = self._distances(rows.values) + self.ldet
        return classify(deviances, self._prior(prior), self._groups, rows.labels, rng)

    @np.errstate(invalid="ignore")
    def _distances(self, x: Floats) -> Floats:
        """Return the squared Mahalanobis distance of each row to each group."""
        means = self.means.to_numpy()
        sphered = ((x - mean) @ self.scaling[:, :, code] for code, mean in enumerate(means))
        return np.column_stack([np.square(each).sum(axis=1) for each in sphered])

    def __repr__(self) -> str:
        return "\n\n".join(self._paragraphs("qda"))
