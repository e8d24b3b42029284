"""The parts that the printed forms of models share."""

import numpy as np
import pandas as pd

from pyport.base.models.design import ModelArguments
from pyport.base.models.families import Family
from pyport.semantics.missing import NA
from pyport.semantics.printing import format_coefmat, format_named_vector

_DIGITS = 4


def call(function: str, recipe: ModelArguments, family: Family | None = None) -> str:
    arguments = [f"formula = {' '.join(recipe.formula.split())}"]
    if family is not None:
        arguments.append(f"family = {family}")
    for name in ("subset", "weights", "offset"):
        given = getattr(recipe, name)
        if given is not None:
            arguments.append(f"{name} = {given if isinstance(given, str) else '...'}")
    return f"{function}({', '.join(arguments)})"


def omissions(count: int) -> list[str]:
    if not count:
        return []
    noun = "observation" if count == 1 else "observations"
    return [f"  ({count} {noun} deleted due to missingness)"]


def coefficients(estimates: "pd.Series[float]") -> str:
    if estimates.empty:
        return "No coefficients"
    row = format_named_vector(estimates.index, estimates, _DIGITS, gap=2)
    return f"Coefficients:\n{row}"


def coefficient_table(table: pd.DataFrame, aliased: "pd.Series[bool]") -> str:
    """Lay out a summary's table, with a row of NA for each aliased coefficient."""
    if aliased.empty:
        return "No Coefficients"
    title = "Coefficients:"
    if aliased.any():
        title += f" ({aliased.sum()} not defined because of singularities)"
    cells = np.full((len(aliased), 4), NA)
    cells[~aliased.to_numpy()] = table.to_numpy()
    complete = pd.DataFrame(cells, aliased.index, table.columns)
    return f"{title}\n{format_coefmat(complete, _DIGITS)}"
