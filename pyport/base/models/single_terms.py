"""R's `drop1`, and the additions that `step` weighs beside its deletions."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from pyport.base.models.anova_table import (
    AnovaTable,
    anova_table,
    chisq_tail,
    f_test,
    match_test,
    warn_if_dispersion_is_fixed,
)
from pyport.base.models.design import learn
from pyport.base.models.fits import Fit, check_fit
from pyport.base.models.formula.terms import Terms, read_formula
from pyport.base.models.formula_edits import TermKey, deparse, term_labels, updated
from pyport.base.models.generalized import Glm
from pyport.base.models.submodels import INTERCEPT, Submodel, column_terms, fit_columns, labels_of
from pyport.semantics.missing import NA
from pyport.semantics.numbers import number_as_text
from pyport.semantics.types import Floats
from pyport.validation.scalars import as_number


class Criterion(NamedTuple):
    """How models are scored and tested. A `scale` of 0 is estimated."""

    scale: float
    k: float
    test: str

    @classmethod
    def of(cls, function: str, scale: float, k: float, test: str) -> "Criterion":
        if as_number("scale", scale) < 0:
            raise ValueError(f"scale must be at least 0, not {scale}.")
        chosen = match_test(function, test, ["none", "Chisq", "LRT", "F"])
        return cls(scale, as_number("k", k), chosen)

    def name(self, fit: Fit) -> str:
        return "Cp" if self.scale and not isinstance(fit, Glm) else "AIC"

    @np.errstate(divide="ignore", invalid="ignore")
    def misfit(self, fit: Fit, deviances: Floats) -> Floats:
        """Return -2 times the log likelihood of models like `fit`, up to a constant."""
        n = len(fit._training.X)
        if fit._specification().family.name != "gaussian":
            return deviances / (self.scale or fit._dispersion)
        return deviances / self.scale - n if self.scale else n * np.log(deviances / n)

    def score(self, fit: Fit) -> float:
        """Do as R's `extractAIC`, which counts each row of weight 0 as a parameter."""
        used = len(fit._training.X) - fit.df_residual
        if isinstance(fit, Glm):
            return fit.aic + (self.k - 2) * used
        return float(self.misfit(fit, np.array(fit.deviance))) + self.k * used


def drop1(
    object: Fit,
    scope: str | Sequence[str] | None = None,
    scale: float = 0,
    *,
    test: str = "none",
    k: float = 2,
) -> AnovaTable:
    """Fit a model without each of its terms, as R's `drop1` does.

    Parameters
    ----------
    object : Lm or Glm
        The fit.
    scope : str or list of str, optional
        The terms to drop, as a formula or by name. The default is those that are in no interaction.
    scale : float, default 0
        The variance of the noise, if it is known. An `lm` is then scored by Mallows's Cp.
    test : {"none", "Chisq", "LRT", "F"}
        The test of each deletion. R's "Rao" is refused.
    k : float, default 2
        The penalty for each parameter. With the log of the number of rows, the score is the BIC.

    Returns
    -------
    AnovaTable
        A data frame with R's columns, the row "<none>", and a row for each term.

    Examples
    --------
    >>> base.drop1(base.lm("mpg ~ weight + year", datasets.auto()))["AIC"].round(1).tolist()
    [968.7, 1452.8, 1151.5]
    """
    check_fit(object)
    criterion = Criterion.of("drop1", scale, k, test)
    labels = labels_of(object)
    keys = outermost(labels) if scope is None else _named_terms(object, scope)
    models = {labels[key]: model for key, model in without_each_term(object, keys).items()}
    table = compare_neighbours(object, models, criterion)
    table.heading = f"Single term deletions\n\nModel:\n{deparse(object.formula)}"
    if scale:
        table.heading += f"\n\nscale:  {number_as_text(scale, 7)}\n"
    return table


def scope_terms(fit: Fit, scope: str) -> Terms:
    return read_formula(updated(fit.formula, scope), ())


def _named_terms(fit: Fit, scope: str | Sequence[str]) -> list[TermKey]:
    if isinstance(scope, str) and "~" in scope:
        wanted = term_labels(scope_terms(fit, scope))
    else:
        wanted = {}
        for name in [scope] if isinstance(scope, str) else scope:
            wanted |= term_labels(read_formula(f"~ {name}", ()))
    for key, label in wanted.items():
        if key not in labels_of(fit):
            raise ValueError(f"scope must have only terms of the model, unlike {label!r}.")
    return list(wanted)


def outermost(keys: Collection[TermKey]) -> list[TermKey]:
    """Return the terms that are not part of another of them."""
    return [key for key in keys if not any(key < other for other in keys)]


def without_each_term(fit: Fit, keys: list[TermKey]) -> dict[TermKey, Submodel]:
    present = list(labels_of(fit))
    owners = column_terms(fit._training.design)
    models = fit_columns(fit, fit._training.X, [owners != present.index(key) for key in keys])
    return dict(zip(keys, models, strict=True))


def with_each_term(fit: Fit, codes: dict[TermKey, str]) -> dict[TermKey, Submodel]:
    """Add the terms one at a time, coded as they are in the model that has them all."""
    formula = updated(fit.formula, " + ".join(["~ .", *codes.values()]))
    training = learn(fit._recipe._replace(formula=formula), fit._data)
    check_same_rows(len(fit._training.X), len(training.X))
    places = {key: place for place, key in enumerate(term_labels(training.design.terms))}
    owners = column_terms(training.design)
    is_present = np.isin(owners, [INTERCEPT, *(places[key] for key in labels_of(fit))])
    models = fit_columns(fit, training.X, [is_present | (owners == places[key]) for key in codes])
    return dict(zip(codes, models, strict=True))


def check_same_rows(before: int, after: int) -> None:
    if before != after:
        raise ValueError(
            f"The models must use the same rows, not {before} and {after}; "
            f"drop the rows with missing values first."
        )


@np.errstate(divide="ignore", invalid="ignore")
def compare_neighbours(fit: Fit, models: dict[str, Submodel], criterion: Criterion) -> AnovaTable:
    """Tabulate a fit, as "<none>", and models that each have one term more or one less."""
    ranks = np.array([fit.rank, *(model.rank for model in models.values())], float)
    deviances = np.array([fit.deviance, *(model.deviance for model in models.values())])
    misfits = criterion.misfit(fit, deviances)
    scores = misfits + criterion.k * ranks
    # A change counts from the smaller model of a pair to the larger.
    signs = np.where(ranks > fit.rank, -1, 1)
    df = np.append(NA, np.abs(ranks - fit.rank)[1:])
    changes = np.append(NA, (signs * (deviances - fit.deviance))[1:])
    ratios = np.append(NA, np.maximum(signs * (misfits - misfits[0]), 0)[1:])
    if isinstance(fit, Glm):
        columns = {"Df": df, "Deviance": deviances}
        if not math.isnan(fit.aic):
            columns["AIC"] = scores + (criterion.score(fit) - scores[0])
        if criterion.test == "Chisq":
            columns["LRT" if (criterion.scale or fit._dispersion) == 1 else "scaled dev."] = ratios
    else:
        columns = {"Df": df, "Sum of Sq": changes, "RSS": deviances, criterion.name(fit): scores}
    if criterion.test == "Chisq":
        columns["Pr(>Chi)"] = chisq_tail(ratios, df)
    if criterion.test == "F":
        warn_if_dispersion_is_fixed(fit)
        df_larger = fit.nobs - np.maximum(ranks, fit.rank)
        scales = np.where(signs < 0, deviances, fit.deviance) / df_larger
        columns["F value"], columns["Pr(>F)"] = f_test(changes.clip(0), df, scales, df_larger)
    return anova_table(columns, ["<none>", *models], "")
