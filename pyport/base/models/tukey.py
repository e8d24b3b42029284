"""R's `TukeyHSD`."""

import itertools
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pyport.base.models import printing
from pyport.base.models.aov_fit import Aov
from pyport.base.models.coding import Categorical
from pyport.base.models.design import as_r_matrix
from pyport.base.models.fits import as_level
from pyport.base.models.studentized_range import ptukey, qtukey
from pyport.base.models.submodels import INTERCEPT, column_terms, effects, labels_of
from pyport.semantics.coercion import as_text
from pyport.semantics.missing import NA
from pyport.semantics.numbers import number_as_text
from pyport.semantics.printing import format_matrix
from pyport.semantics.quoting import quote_name
from pyport.validation.scalars import as_flag, check_choice


class TukeyHSD(dict[str, pd.DataFrame]):
    """The result of `tukey_hsd`: a dict with a table for each term. It prints as R's does.

    A table has a row for each pair of levels, and the columns "diff", "lwr", "upr" and "p adj".

    Attributes
    ----------
    call : str
        The formula and the options of the fit.
    conf_level, ordered : float, bool
        The arguments of those names.

    Examples
    --------
    >>> list(base.tukey_hsd(base.aov("Sepal.Width ~ Species", datasets.iris())))
    ['Species']
    """

    call: str
    conf_level: float
    ordered: bool

    def __repr__(self) -> str:
        lines = [
            "  Tukey multiple comparisons of means",
            f"    {number_as_text(100 * self.conf_level, 2)}% family-wise confidence level",
        ]
        if self.ordered:
            lines.append("    factor levels have been ordered")
        lines += ["", f"Fit: {self.call}"]
        for label, table in self.items():
            shown = table.round({"p adj": 7})
            lines += ["", f"${quote_name(label)}", format_matrix(shown)]
        return "\n".join(lines)


def tukey_hsd(
    x: Aov,
    which: str | Sequence[str] | None = None,
    ordered: bool = False,
    conf_level: float = 0.95,
) -> TukeyHSD:
    """Compare each pair of a factor's means, as R's `TukeyHSD` does.

    Parameters
    ----------
    x : Aov
        A fit from `aov`.
    which : str or list of str, optional
        The terms to compare. The default is all, and those that are not of factors are skipped.
    ordered : bool, default False
        Whether to sort the levels by their means, so that each difference is positive.
    conf_level : float, default 0.95
        The chance that all of a term's intervals cover their differences.

    Returns
    -------
    TukeyHSD
        A dict of data frames. A pair with an empty cell is NA.

    Notes
    -----
    It refuses a weighted fit, for which R ignores the weights in the standard errors.

    Examples
    --------
    >>> base.tukey_hsd(base.aov("Sepal.Width ~ Species", datasets.iris()))["Species"].round(3)
                           diff    lwr    upr  p adj
    versicolor-setosa    -0.658 -0.819 -0.497  0.000
    virginica-setosa     -0.454 -0.615 -0.293  0.000
    virginica-versicolor  0.204  0.043  0.365  0.009
    """
    if not isinstance(x, Aov):
        raise TypeError(f"x must be a fit from aov, not a {type(x).__name__}.")
    if x._training.frame.weights is not None:
        raise ValueError("x must not be a fit with weights, which Tukey's intervals ignore.")
    result = TukeyHSD()
    result.call = printing.call("aov", x._recipe)
    result.conf_level = as_level("conf_level", conf_level)
    result.ordered = as_flag("ordered", ordered)
    labels = list(labels_of(x).values())
    for place in _factor_terms(x, which):
        cells = _cell_means(x, place)
        if result.ordered:
            cells = cells.sort_values("mean", kind="stable")
        result[labels[place]] = _compare_pairs(x, cells, result.conf_level)
    return result


def _factor_terms(fit: Aov, which: str | Sequence[str] | None) -> list[int]:
    design = fit._training.design
    owners = column_terms(design)[fit._solution.kept]
    places = {label: i for i, label in enumerate(labels_of(fit).values()) if i in owners}
    if which is None:
        which = list(places)
    wanted = [which] if isinstance(which, str) else which
    factors = []
    for label in wanted:
        check_choice("which", label, places)
        parts = design.terms.terms[places[label]]
        if all(isinstance(design.codings[part.variable], Categorical) for part in parts):
            factors.append(places[label])
    if not factors:
        raise ValueError("tukey_hsd needs a term of factors, but it was given none.")
    if len(factors) < len(wanted):
        warnings.warn("The terms that are not of factors are skipped.", stacklevel=3)
    return factors


def _cell_means(fit: Aov, place: int) -> pd.DataFrame:
    """Average over each cell what the term and those within it add to the fit, in their turn."""
    training = fit._training
    design = training.design
    keys = list(labels_of(fit))
    within = [INTERCEPT, *(i for i, key in enumerate(keys) if key <= keys[place])]
    kept = fit._solution.kept
    chosen = effects(fit) * np.isin(column_terms(design)[kept], within)
    projection = training.X[:, kept] @ (fit._solution.inverse_triangle() @ chosen)
    codes = []
    levels = []
    # The first factor varies fastest.
    for part in reversed(design.terms.terms[place]):
        coding = design.codings[part.variable]
        assert isinstance(coding, Categorical)
        codes.append(coding.read(training.frame.variables[part.variable]))
        levels.append([as_text(level) for level in coding.levels])
    names = [":".join(reversed(cell)) for cell in itertools.product(*levels)]
    cell_of = np.ravel_multi_index(codes, [len(each) for each in levels])
    counts = np.bincount(cell_of, minlength=len(names))
    sums = np.bincount(cell_of, projection, len(names))
    return pd.DataFrame({"mean": sums / np.where(counts, counts, NA), "n": counts}, names)


@np.errstate(divide="ignore", invalid="ignore")
def _compare_pairs(fit: Aov, cells: pd.DataFrame, level: float) -> pd.DataFrame:
    first, second = np.triu_indices(len(cells), 1)
    means = cells["mean"].to_numpy()
    counts = cells["n"].to_numpy()
    differences = means[second] - means[first]
    errors = np.sqrt(fit._dispersion / 2 * (1 / counts[first] + 1 / counts[second]))
    reach = qtukey(level, len(cells), fit.df_residual) * errors
    p = [1 - ptukey(q, len(cells), fit.df_residual) for q in np.abs(differences) / errors]
    table = np.column_stack([differences, differences - reach, differences + reach, p])
    table[(counts[first] == 0) | (counts[second] == 0)] = NA
    pairs = cells.index[second] + "-" + cells.index[first]
    return as_r_matrix(table, pairs, ["diff", "lwr", "upr", "p adj"])
