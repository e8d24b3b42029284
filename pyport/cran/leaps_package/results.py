"""The result of `regsubsets`, and its summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np
import pandas as pd

from pyport.base.linalg import LeastSquaresFit, least_squares
from pyport.cran.leaps_package.search import Subset
from pyport.semantics.printing import format_matrix
from pyport.semantics.types import Bools, Floats
from pyport.validation.frames import labelled_matrix
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_flag, as_integer


@dataclass(frozen=True, eq=False, repr=False)
class Regsubsets:
    """The result of `regsubsets`. It prints as R's does.

    Attributes
    ----------
    xnames : list of str
        The intercept, the predictors that were forced in, and then the others.
    force_in : ndarray of bool
        Which of those are in every model.
    nbest, nvmax : int
        The number of models of each size, and the largest size. As in R, that counts the intercept.
    method : str
        The search.
    nn : int
        The number of rows.
    nullrss, sserr : float
        The residual sums of squares with no predictor and with all.
    """

    xnames: list[str]
    force_in: Bools
    nbest: int
    nvmax: int
    method: str
    nn: int
    nullrss: float
    sserr: float
    # By size and then from the best. Their columns are places in `xnames`.
    _models: list[Subset]
    # The R of the columns of `xnames` and the response.
    _triangle: Floats

    def summary(
        self, all_best: bool = True, matrix: bool = True, matrix_logical: bool = False
    ) -> "RegsubsetsSummary":
        """Tabulate the models, as R's `summary` does for the result of `regsubsets`.

        Parameters
        ----------
        all_best : bool, default True
            Whether to list all `nbest` models of each size, or only the best.
        matrix : {True}
            R's other choice is refused.
        matrix_logical : bool, default False
            Whether `outmat` holds logicals in place of stars.

        Returns
        -------
        RegsubsetsSummary
            The predictors and the statistics of each model.

        Examples
        --------
        >>> cran.regsubsets("Murder ~ .", datasets.us_arrests()).summary().bic.round(2)
        array([-43.69, -42.96, -40.09])
        """
        refuse_unsupported("summary", {"matrix": matrix}, {"matrix": True})
        sizes = np.array([len(model.columns) for model in self._models])
        ranks = np.arange(len(sizes)) - np.searchsorted(sizes, sizes) + 1
        shown = np.flatnonzero(as_flag("all_best", all_best) | (ranks == 1))
        models = [self._models[place] for place in shown]
        sizes = sizes[shown]
        which = np.array([np.isin(range(len(self.xnames)), model.columns) for model in models])
        marks = which if as_flag("matrix_logical", matrix_logical) else np.where(which, "*", " ")
        titles = [f"{size - 1}  ( {rank} )" for size, rank in zip(sizes, ranks[shown], strict=True)]
        rss = np.array([model.rss for model in models])
        unexplained = rss / self.nullrss
        variance = self.sserr / (self.nn - len(self.xnames))
        with np.errstate(divide="ignore", invalid="ignore"):
            return RegsubsetsSummary(
                which=labelled_matrix(which, (sizes - 1).astype(str), self.xnames),
                rsq=1 - unexplained,
                rss=rss,
                adjr2=1 - unexplained * (self.nn - 1) / (self.nn - sizes),
                cp=rss / variance - self.nn + 2 * sizes,
                bic=self.nn * np.log(unexplained) + sizes * np.log(self.nn),
                outmat=labelled_matrix(marks[:, 1:], titles, self.xnames[1:]),
                obj=self,
            )

    @overload
    def coef(self, id: int | np.integer) -> "pd.Series[float]": ...
    @overload
    def coef(self, id: Sequence[int]) -> "list[pd.Series[float]]": ...
    def coef(
        self, id: int | np.integer | Sequence[int]
    ) -> "pd.Series[float] | list[pd.Series[float]]":
        """Return the coefficients of a model, as R's `coef` does for the result of `regsubsets`.

        Parameters
        ----------
        id : int or list of int
            The model's number in the summary. It is R's number, from 1, so that by default it is
            the model's size. The model with the least BIC is `summary.bic.argmin() + 1`.

        Returns
        -------
        Series, or list of Series
            The coefficients under their names.

        Examples
        --------
        >>> cran.regsubsets("Murder ~ .", datasets.us_arrests()).coef(1).round(4)
        (Intercept)    0.6317
        Assault        0.0419
        dtype: float64
        """
        if not isinstance(id, (int, float, np.number)):
            return [self.coef(each) for each in id]
        model = self._model(id)
        return pd.Series(self._fit(model).coefficients, self._names(model))

    def vcov(self, id: int) -> pd.DataFrame:
        """Return the covariances of the coefficients that `coef(id)` gives, as R's `vcov` does."""
        model = self._model(id)
        inverse = self._fit(model).inverse_triangle()
        variance = model.rss / (self.nn - len(model.columns))
        names = self._names(model)
        return labelled_matrix(variance * inverse @ inverse.T, names, names)

    def _model(self, id: object) -> Subset:
        return self._models[as_integer("id", id, 1, len(self._models), "the number of models") - 1]

    def _names(self, model: Subset) -> list[str]:
        return [self.xnames[column] for column in model.columns]

    def _fit(self, model: Subset) -> LeastSquaresFit:
        return least_squares(self._triangle[:, model.columns], self._triangle[:, -1])

    def __repr__(self) -> str:
        forced = pd.DataFrame({"Forced in": self.force_in, "Forced out": False}, self.xnames)
        lines = [
            "Subset selection object",
            f"{len(self.xnames) - 1} Variables  (and intercept)",
            format_matrix(forced.iloc[1:]),
            f"{self.nbest} subsets of each size up to {self.nvmax - 1}",
            f"Selection Algorithm: {self.method}",
        ]
        return "\n".join(lines)


@dataclass(frozen=True, eq=False, repr=False)
class RegsubsetsSummary:
    """The summary of `regsubsets`, with a row or a value for each model. It prints as R's does.

    Attributes
    ----------
    which : DataFrame of bool
        The coefficients that each model has.
    rsq, rss, adjr2, cp, bic : ndarray
        R squared, the residual sum of squares, adjusted R squared, Mallows' Cp, and the BIC less
        a constant.
    outmat : DataFrame
        The table of stars that is printed.
    obj : Regsubsets
        What was summarised.
    """

    which: pd.DataFrame
    rsq: Floats
    rss: Floats
    adjr2: Floats
    cp: Floats
    bic: Floats
    outmat: pd.DataFrame
    obj: Regsubsets

    def __repr__(self) -> str:
        table = self.outmat
        if table.to_numpy().dtype != bool:
            # R quotes text, and sets it and its heading to the left.
            table = table.rename(columns=lambda name: name.ljust(len('"*"')))
            table = table.apply(lambda stars: ('"' + stars + '"').str.ljust(len(stars.name)))
        return f"{self.obj}\n{format_matrix(table)}"
