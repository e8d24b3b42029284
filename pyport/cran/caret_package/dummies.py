"""`caret::dummyVars`."""

import dataclasses
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyport.base.factors import factor
from pyport.base.models import contrasts
from pyport.base.models.coding import Categorical
from pyport.base.models.design import Design, ModelArguments, Table, learn
from pyport.base.models.formula.evaluation import Columns
from pyport.base.models.formula.expressions import names_in
from pyport.base.models.formula.terms import Part, read_formula
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import is_factor
from pyport.validation.frames import as_frame, labelled_matrix
from pyport.validation.scalars import as_flag


def dummy_vars(
    formula: str,
    data: Table,
    sep: str | None = ".",
    levels_only: bool = False,
    full_rank: bool = False,
) -> "DummyVars":
    """Learn how to make a column of each level of each factor, as `caret::dummyVars` does.

    Parameters
    ----------
    formula : str
        R's formula, such as "~ .". A response is left out of the columns.
    data : DataFrame or dict
        The variables.
    sep : str or None, default "."
        What stands between a factor's name and its level. As in R, text, logicals and
        interactions get none.
    levels_only : bool, default False
        Whether a factor's columns are named by its levels alone.
    full_rank : bool, default False
        Whether to leave out the first level, as `lm` does.

    Returns
    -------
    DummyVars
        Its `predict` makes the columns of these rows or any others.

    Notes
    -----
    Unlike R's, it learns the levels of text from `data`, so that all new rows get the same columns.

    Examples
    --------
    >>> iris = datasets.iris()
    >>> cran.dummy_vars("~ Species", iris).predict(iris.iloc[[0, 50]])
        Species.setosa  Species.versicolor  Species.virginica
    0              1.0                 0.0                0.0
    50             0.0                 1.0                0.0
    """
    frame = as_frame("data", data).rename(columns=str)
    terms = read_formula(formula, frame)
    named = [name for variable in terms.variables for name in names_in(variable)]
    variables = [name for name in dict.fromkeys(named) if name in frame]
    # Otherwise a level would be lost if all its rows had a gap elsewhere.
    texts = [name for name in variables if pd.api.types.infer_dtype(frame[name]) == "string"]
    coded = frame.assign(**{name: factor(frame[name]) for name in texts})
    design = learn(ModelArguments(formula), coded, drops_unused=False).design
    if not as_flag("full_rank", full_rank):
        design = _with_all_levels(design)
    factors = [name for name in variables if is_factor(frame[name])]
    lvls = {name: [as_text(level) for level in frame[name].cat.categories] for name in factors}
    if as_flag("levels_only", levels_only):
        levels = pd.Index([level for each in lvls.values() for level in each])
        if levels.has_duplicates:
            shared = levels[levels.duplicated()][0]
            raise ValueError(f"levels_only needs distinct levels, but two factors have {shared!r}.")
    return DummyVars(variables, factors, lvls, sep, levels_only, full_rank, design)


def _with_all_levels(design: Design) -> Design:
    """An ordered factor keeps its polynomials."""

    def recoded(part: Part) -> Part:
        coding = design.codings[part.variable]
        is_unordered = isinstance(coding, Categorical) and coding.contrast is contrasts.treatment
        return part._replace(has_contrasts=False) if is_unordered else part

    terms = tuple(tuple(map(recoded, term)) for term in design.terms.terms)
    return dataclasses.replace(design, terms=dataclasses.replace(design.terms, terms=terms))


def _column_names(design: Design, prefixes: dict[str, str]) -> list[str]:
    """Name the columns, with these prefixes in place of the names of some factors."""
    codings = {}
    row = {}
    for place, coding in design.codings.items():
        codings[place] = coding._replace(label=prefixes.get(coding.label, coding.label))
        if isinstance(coding, Categorical):
            row[place] = np.zeros(1, np.int64)
        else:
            row[place] = np.zeros((len(coding.suffixes), 1), np.int64)
    return list(dataclasses.replace(design, codings=codings).assemble(row, 1).names)


@dataclass(frozen=True, eq=False, repr=False)
class DummyVars:
    """The result of `dummy_vars`. It prints as R's does.

    Attributes
    ----------
    vars, fac_vars : list of str
        The variables of the formula, and those of them that are factors.
    lvls : dict
        The levels of each factor.
    sep, levels_only, full_rank
        As they were given.
    """

    vars: list[str]
    fac_vars: list[str]
    lvls: dict[str, list[str]]
    sep: str | None
    levels_only: bool
    full_rank: bool
    _design: Design

    def predict(self, newdata: Table) -> pd.DataFrame:
        """Make the columns, as R's `predict` does for the result of `dummyVars`.

        Parameters
        ----------
        newdata : DataFrame or dict
            The rows. Unlike in R, they need not have the response.

        Returns
        -------
        DataFrame
            The columns, without an intercept. A missing value stays missing.

        Examples
        --------
        >>> dummies = cran.dummy_vars("~ g", {"g": ["a", "b", "c"]}, full_rank=True)
        >>> dummies.predict({"g": ["c"]})
            gb   gc
        0  0.0  1.0
        """
        rows = self._design.rows_of(Columns("newdata", newdata))
        prefixes = {name: "" if self.levels_only else name + (self.sep or "") for name in self.lvls}
        single = {name + level for name, levels in self.lvls.items() for level in levels}
        plain = _column_names(self._design, {})
        parted = _column_names(self._design, prefixes)
        names = [new if old in single else old for old, new in zip(plain, parted, strict=True)]
        first = int(self._design.terms.has_intercept)
        return labelled_matrix(rows.X[:, first:], rows.labels, names[first:])

    def __repr__(self) -> str:
        lines = [
            "Dummy Variable Object\n",
            f"Formula: {self._design.terms.formula}",
            f"{len(self.vars)} variables, {len(self.fac_vars)} factors",
        ]
        if self.levels_only:
            lines.append("Factor variable names will be removed")
        elif self.sep is not None:
            lines.append(f"Variables and levels will be separated by '{self.sep}'")
        rank = "full rank" if self.full_rank else "less than full rank"
        return "\n".join([*lines, f"A {rank} encoding is used"])
