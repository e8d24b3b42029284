"""R's `aov`: a linear model that reports by term, and not by coefficient."""

import math
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.models import printing
from pyport.base.models.anova_table import AnovaTable, anova_table
from pyport.base.models.anovas import of_linear_terms
from pyport.base.models.design import ModelArguments, Table, learn
from pyport.base.models.formula.evaluation import Columns
from pyport.base.models.formula.expressions import FunctionCall
from pyport.base.models.formula.terms import read_formula
from pyport.base.models.frame import Column
from pyport.base.models.linear import Lm
from pyport.base.models.options import check_options
from pyport.base.models.submodels import TermSquares, sequential_squares
from pyport.semantics.numbers import format_numbers, number_as_text, zapsmall
from pyport.semantics.printing import format_matrix
from pyport.validation.options import refuse_unsupported

# Columns count as orthogonal if their overlaps are below this share of their lengths.
_BALANCED = math.sqrt(sys.float_info.epsilon)


def aov(
    formula: str,
    data: Table,
    *,
    contrasts: Mapping[str, str] | None = None,
    subset: Column = None,
    weights: Column = None,
    offset: Column = None,
    **options: object,
) -> "Aov":
    """Fit an analysis of variance, as R's `aov` does.

    Parameters
    ----------
    formula : str
        R's formula. An `Error()` term is refused.
    data, contrasts, subset, weights, offset
        As for `lm`.
    **options
        R's other options, which are refused unless they are at their defaults.

    Returns
    -------
    Aov
        The fit.

    Examples
    --------
    >>> base.aov("Sepal.Width ~ Species", datasets.iris()).summary()["F value"].round(2).tolist()
    [49.16, nan]
    """
    refuse_unsupported("aov", options, {"projections": False})
    check_options("lm", options)
    for variable in read_formula(formula, Columns("data", data).data).variables:
        if isinstance(variable, FunctionCall) and variable.function == "Error":
            raise NotImplementedError(f"aov does not support R's strata, such as {variable.text}.")
    recipe = ModelArguments(formula, subset, weights, offset, contrasts)
    return Aov(recipe, data, learn(recipe, data))


class Aov(Lm):
    """The result of `aov`. It has all that an `Lm` has, but prints and summarises by term.

    Examples
    --------
    >>> base.aov("Sepal.Width ~ Species", datasets.iris()).df_residual
    147
    """

    def _refit(self, **changes: Any) -> "Aov":
        return aov(**self._arguments() | changes)

    def summary(self) -> AnovaTable:  # type: ignore[override]
        """Test each term after those before it, as R's `summary` does."""
        table = of_linear_terms(self)
        if not self.df_residual:
            untested = table.iloc[:-1][["Df", "Sum Sq", "Mean Sq"]]
            table = anova_table(untested.to_dict("list"), list(untested.index), "")
        table.heading = ""
        table.footing = "".join(self._omissions())
        table.digits = 4
        # R pads the labels before it takes the intercept's row away.
        table.margin = len("(Intercept)") if self._training.design.terms.has_intercept else 0
        return table

    def _printed_terms(self) -> list[TermSquares]:
        residuals = TermSquares("Residuals", self.df_residual, self.deviance)
        return [term for term in (*sequential_squares(self), residuals) if term.df]

    def __repr__(self) -> str:
        terms = self._printed_terms()
        cells = [
            format_numbers(zapsmall(np.array([term.sum_sq for term in terms]))),
            format_numbers([term.df for term in terms]),
        ]
        labels = [term.label for term in terms]
        table = format_matrix(pd.DataFrame(cells, ["Sum of Squares", "Deg. of Freedom"], labels))
        lines = ["Call:", f"   {printing.call('aov', self._recipe)}", "", "Terms:", table, ""]
        if self.df_residual:
            lines.append(f"Residual standard error: {number_as_text(self.sigma, 7)}")
        if sequential_squares(self):
            lines += self._remarks()
        return "\n".join(lines)

    def _remarks(self) -> list[str]:
        columns = len(self._training.names)
        lines = []
        if self.rank < columns:
            lines.append(f"{columns - self.rank} out of {columns} effects not estimable")
        sizes = np.abs(self._solution.triangle)
        is_balanced = np.triu(sizes, 1).sum() <= _BALANCED * np.trace(sizes)
        lines.append(f"Estimated effects {'are balanced' if is_balanced else 'may be unbalanced'}")
        return [*lines, *self._omissions()]

    def _omissions(self) -> list[str]:
        return [line.strip(" ()") for line in printing.omissions(self._training.omitted)]
