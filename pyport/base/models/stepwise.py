"""R's `step`."""

import copy
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyport.base.models.anova_table import format_anova
from pyport.base.models.fits import Fit, check_fit
from pyport.base.models.formula.terms import Terms
from pyport.base.models.formula_edits import TermKey, deparse, term_codes, term_labels, updated
from pyport.base.models.single_terms import (
    Criterion,
    check_same_rows,
    compare_neighbours,
    outermost,
    scope_terms,
    with_each_term,
    without_each_term,
)
from pyport.base.models.submodels import labels_of
from pyport.base.models.updates import AnyFit, check_data_unchanged
from pyport.semantics.missing import NA
from pyport.semantics.numbers import number_as_text
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_integer, as_number, check_choice, match_choice

# A step may raise the score by less than this, as dropping an aliased term can through rounding.
_SLACK = 1e-7


class _Scope(NamedTuple):
    """The terms that may not go, or None if none may; and the largest model, if any may come."""

    lower: set[TermKey] | None
    upper: Terms | None


class _Move(NamedTuple):
    """A term with its sign, as R shows it and as code."""

    label: str
    code: str


class _Visit(NamedTuple):
    change: str
    df_residual: int
    deviance: float
    score: float


def step(
    object: AnyFit,
    scope: str | Mapping[str, str | Fit] | None = None,
    scale: float = 0,
    direction: str | None = None,
    trace: int = 1,
    keep: None = None,
    steps: int = 1000,
    k: float = 2,
    *,
    test: str = "none",
) -> AnyFit:
    """Choose a model by AIC, one term at a time, as R's `step` does.

    Parameters
    ----------
    object : Lm or Glm
        The fit to start from.
    scope : str or dict, optional
        The formula of the largest model, or formulas or fits under "lower" and "upper". A `.` is
        the starting model, which is also the largest by default.
    scale, k, test : optional
        As for `drop1`.
    direction : {"both", "backward", "forward"}, optional
        The default is "both" with a `scope`, and "backward" without one.
    trace : int, default 1
        With 0, nothing is printed.
    keep : None
        R's option, which is refused.
    steps : int, default 1000
        The most steps to take.

    Returns
    -------
    Lm or Glm
        The chosen fit. Its attribute `anova` is a data frame of the steps that were taken.

    Notes
    -----
    It refuses at once a scope whose missing values would change the rows, where R warns and
    compares fits to different rows. Where some weights are 0, the path has the fits' own residual
    degrees of freedom, which R understates.

    Examples
    --------
    >>> fit = base.lm("mpg ~ weight + year + horsepower", datasets.auto())
    >>> base.step(fit, trace=0).formula
    'mpg ~ weight + year'
    """
    check_fit(object)
    refuse_unsupported("step", {"keep": keep}, {"keep": None})
    criterion = Criterion.of("step", scale, k, test)
    bounds = _read_scope(object, scope, direction)
    is_traced = as_number("trace", trace) != 0
    check_data_unchanged(object)
    fit = copy.copy(object)
    path = [_Visit("", fit.df_residual, fit.deviance, criterion.score(fit))]
    if not math.isfinite(path[0].score):
        raise ValueError(f"step needs a finite AIC, but that of the fit is {path[0].score}.")
    if is_traced:
        _announce("Start", fit, path[0].score)
    for _ in range(as_integer("steps", steps, 0)):
        move = _best_move(fit, bounds, criterion, is_traced)
        if move is None:
            break
        fit = fit._refit(formula=updated(fit.formula, f"~ . {move.code}"))
        check_same_rows(len(object._training.X), len(fit._training.X))
        score = criterion.score(fit)
        if is_traced:
            _announce("\nStep", fit, score)
        if score >= path[-1].score + _SLACK:
            break
        path.append(_Visit(move.label, fit.df_residual, fit.deviance, score))
    fit.anova = _path_table(path, criterion.name(fit))
    return fit


def _read_scope(
    fit: Fit, scope: str | Mapping[str, str | Fit] | None, direction: str | None
) -> _Scope:
    if direction is None:
        direction = "backward" if scope is None else "both"
    direction = match_choice("direction", direction, ["both", "backward", "forward"])
    if scope is None or isinstance(scope, str):
        scope = {"upper": scope or "~ ."}
    if not isinstance(scope, Mapping):
        raise TypeError(f"scope must be a formula or a dict, not a {type(scope).__name__}.")
    for name in scope:
        check_choice("A key of scope", name, ["lower", "upper"])
    present = labels_of(fit)
    formulas = {name: x.formula if isinstance(x, Fit) else x for name, x in scope.items()}
    lower = term_labels(scope_terms(fit, formulas.get("lower", "~ 1")))
    upper = scope_terms(fit, formulas["upper"]) if "upper" in scope else None
    _check_within(lower, present, "The model must have each term of the lower scope")
    if upper is not None:
        _check_within(present, term_labels(upper), "The upper scope must have each of the terms")
    return _Scope(
        None if direction == "forward" else set(lower), None if direction == "backward" else upper
    )


def _check_within(inner: dict[TermKey, str], outer: dict[TermKey, str], rule: str) -> None:
    for key, label in inner.items():
        if key not in outer:
            raise ValueError(f"{rule}, but it lacks {label!r}.")


def _best_move(fit: Fit, scope: _Scope, criterion: Criterion, is_traced: bool) -> _Move | None:
    present = labels_of(fit)
    models = {}
    if scope.lower is not None:
        codes = term_codes(fit._training.design.terms)
        droppable = outermost([key for key in present if key not in scope.lower])
        for key, model in without_each_term(fit, droppable).items():
            models[_Move(f"- {present[key]}", f"- {codes[key]}")] = model
    # A term that adds nothing goes first, whatever the scores.
    aliased = [move for move, model in models.items() if model.rank == fit.rank]
    if aliased:
        return aliased[-1]
    if scope.upper is not None:
        labels = term_labels(scope.upper)
        absent = {key: code for key, code in term_codes(scope.upper).items() if key not in present}
        ready = {key: absent[key] for key in absent if not any(other < key for other in absent)}
        for key, model in with_each_term(fit, ready).items():
            models[_Move(f"+ {labels[key]}", f"+ {ready[key]}")] = model
    if not models:
        return None
    useful = {move.label: model for move, model in models.items() if model.rank != fit.rank}
    table = compare_neighbours(fit, useful, criterion)
    ranked = table.sort_values(criterion.name(fit), kind="stable")
    if is_traced:
        print(format_anova(ranked))
    return next((move for move in models if move.label == ranked.index[0]), None)


def _announce(title: str, fit: Fit, score: float) -> None:
    print(f"{title}:  AIC={number_as_text(round(score, 2), 7)}\n{deparse(fit.formula)}\n")


def _path_table(path: list[_Visit], criterion: str) -> pd.DataFrame:
    df = np.array([visit.df_residual for visit in path], float)
    deviances = np.array([visit.deviance for visit in path])
    columns = {
        "Step": [visit.change for visit in path],
        "Df": np.append(NA, np.diff(df)),
        "Deviance": np.append(NA, np.abs(np.diff(deviances))),
        "Resid. Df": df,
        "Resid. Dev": deviances,
        criterion: [visit.score for visit in path],
    }
    return pd.DataFrame(columns)
