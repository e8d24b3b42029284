"""A fit of pyport's own `lm` or `glm`, as the model that `cv_glm` refits."""

import functools

import numpy as np
import pandas as pd

from pyport.base.models.design import ModelArguments, learn
from pyport.base.models.families import Family
from pyport.base.models.fits import Fit
from pyport.base.models.formula.evaluation import Columns
from pyport.base.models.formula.parser import parse
from pyport.base.models.formula.reach import is_fixed, is_row_by_row
from pyport.base.models.frame import Column
from pyport.base.models.irls import Problem
from pyport.base.models.problems import glm_problem
from pyport.cran.boot_package.refits import (
    FoldDesign,
    RefittableModel,
    Rows,
    check_row_counts,
    check_same_columns,
)
from pyport.semantics.types import Bools, Floats
from pyport.validation.arrays import as_vector


def from_fit(fit: Fit, data: pd.DataFrame) -> RefittableModel:
    """An `lm` counts as a Gaussian `glm`."""
    recipe, names, fitted_to, family, control = fit._specification()
    if recipe.subset is not None:
        # R applies the subset again to each fold's rows, where it picks others.
        raise ValueError("glmfit must be fitted without subset; pass it those rows as its data.")
    training = learn(recipe, data)
    check_row_counts(len(data), len(training.X), len(fitted_to.X))
    problem = glm_problem(training, family)
    check_same_columns(
        _columns(problem),
        _columns(fitted_to),
        [training.design.terms.variables[0].text, "weights", "offset", *names],
    )
    codes = [each for each in (recipe.weights, recipe.offset) if isinstance(each, str)]
    are_codes_fixed = all(is_row_by_row(parse("glmfit", code)) for code in codes)
    # A start is given in the basis that each fold learns.
    if is_fixed(training.design.terms) and are_codes_fixed and control.start is None:
        return RefittableModel(problem, family, None, control)
    return RefittableModel(
        problem, family, functools.partial(_relearn, recipe, family, data), control
    )


def _columns(problem: Problem) -> Floats:
    return np.column_stack([problem.y, problem.weights, problem.offset, problem.X])


def _on_rows(column: Column, rows: Bools) -> Column:
    if column is None or isinstance(column, str):
        return column
    return np.asarray(as_vector("glmfit", column)[rows])


def _relearn(
    recipe: ModelArguments, family: Family, data: pd.DataFrame, left_out: Bools
) -> FoldDesign:
    kept = ~left_out
    on_kept = recipe._replace(
        weights=_on_rows(recipe.weights, kept), offset=_on_rows(recipe.offset, kept)
    )
    training = learn(on_kept, data[kept])
    held_out = training.design.rows_of(
        Columns("data", data[left_out]), _on_rows(recipe.offset, left_out)
    )
    everywhere = training.design.rows_of(Columns("data", data), recipe.offset)
    if training.omitted or np.isnan(held_out.X).any():
        raise ValueError("The formula must give no missing values on a fold, but it does.")
    return FoldDesign(
        glm_problem(training, family),
        Rows(held_out.X, 0 if held_out.offset is None else held_out.offset),
        Rows(everywhere.X, 0 if everywhere.offset is None else everywhere.offset),
    )
