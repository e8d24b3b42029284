"""The table that `anova`, `drop1` and the summary of an `aov` give, and its tests."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.models.fits import Fit
from pyport.semantics.missing import NA, is_na
from pyport.semantics.numbers import format_numbers, format_pval, zapsmall
from pyport.semantics.printing import format_matrix, format_starred
from pyport.semantics.types import Floats
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import match_choice

_STATISTICS = ("F", "F value", "Cp")


class AnovaTable(pd.DataFrame):
    """A data frame with R's column names, which prints as R's analysis of variance does.

    A cell that R leaves blank is NA. Whatever is selected or computed from the table is a plain
    data frame or Series.

    Attributes
    ----------
    heading, footing : str
        The text above the table and below it.
    digits, margin : int
        The significant digits that are printed, and the least width of the row labels.

    Examples
    --------
    >>> table = base.anova(base.lm("mpg ~ weight + year", datasets.auto()))
    >>> table["Df"].tolist()
    [1.0, 1.0, 389.0]
    """

    _metadata = ["heading", "footing", "digits", "margin"]  # noqa: RUF012 (pandas asks for a list)
    heading = ""
    footing = ""
    digits = 5
    margin = 0

    def __repr__(self) -> str:
        if self.empty or any(dtype.kind != "f" for dtype in self.dtypes):
            return super().__repr__()
        body = format_anova(self, self.digits, self.margin)
        return "\n".join(text for text in (self.heading, body, self.footing) if text)

    def _repr_html_(self) -> None:
        """Have notebooks show R's text, with its heading."""


def anova_table(columns: Mapping[Any, Any], rows: Sequence[object], heading: str) -> AnovaTable:
    table = AnovaTable({name: np.asarray(cells, float) for name, cells in columns.items()})
    table.index = pd.Index(rows)
    table.heading = heading
    return table


def format_anova(table: pd.DataFrame, digits: int = 5, margin: int = 0) -> str:
    cells = {name: _format_column(str(name), x.to_numpy(), digits) for name, x in table.items()}
    texts = pd.DataFrame(cells, [str(label).ljust(margin) for label in table.index])
    last = table.iloc[:, -1]
    if str(last.name).startswith("Pr("):
        return format_starred(texts, last.to_numpy())
    return format_matrix(texts)


def _format_column(name: str, numbers: Floats, digits: int) -> list[str]:
    if name.startswith("Pr("):
        texts = format_pval(numbers, digits - 1)
    elif name in _STATISTICS:
        texts = format_numbers(numbers.round(digits - 1), digits)
    elif name.endswith("Df"):
        texts = format_numbers(numbers, digits)
    else:
        texts = format_numbers(zapsmall(numbers, digits), digits)
    gaps = np.where(is_na(numbers), "", "NaN")
    return list(np.where(np.isnan(numbers), gaps, texts))


def match_test(function: str, test: str, choices: Sequence[str]) -> str:
    """Return the test's name, with "Chisq" for its synonym "LRT"."""
    if test == "Rao":
        refuse_unsupported(function, {"test": test}, {"test": None})
    chosen = match_choice("test", test, choices)
    return "Chisq" if chosen == "LRT" else chosen


def warn_if_dispersion_is_fixed(fit: Fit) -> None:
    family = fit._specification().family
    if not family.has_dispersion:
        warnings.warn(f"An F test does not suit the {family.name} family.", stacklevel=4)


def chisq_tail(statistics: Floats, df: Floats) -> Floats:
    from scipy.special import chdtrc

    return np.where((df > 0) & (statistics >= 0), chdtrc(df, statistics), NA)


@np.errstate(divide="ignore", invalid="ignore")
def f_test(
    changes: Floats, df: Floats, scale: Floats | float, df_scale: Floats | float
) -> tuple[Floats, Floats]:
    """Return F and its p-value for each change in deviance. They are NA where there is no test."""
    from scipy.special import chdtrc, fdtrc

    statistics = changes / df / scale
    sizes = np.abs(df)
    limits = chdtrc(sizes, sizes * statistics)
    p = np.where(np.isinf(df_scale), limits, fdtrc(sizes, df_scale, statistics))
    is_tested = (sizes > 0) & ~(statistics < 0)
    return np.where(is_tested, statistics, NA), np.where(is_tested, p, NA)
