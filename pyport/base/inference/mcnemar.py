"""McNemar's test of symmetry in a square table."""

from typing import Any

import numpy as np
from scipy import special

from pyport.base.inference.contingency import as_counts, cross_table
from pyport.base.inference.result import HTest
from pyport.base.inference.samples import name_of
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_matrix
from pyport.validation.scalars import as_flag


def mcnemar_test(x: Data, y: Data | None = None, correct: bool = True) -> HTest:
    """Test whether a table of paired outcomes is symmetric, as R's `mcnemar.test` does.

    Parameters
    ----------
    x, y : array_like
        A square table of counts, or two vectors with equally many levels.
    correct : bool
        Whether to correct a 2 by 2 table for continuity.

    Returns
    -------
    HTest

    Examples
    --------
    >>> from pyport import base
    >>> base.mcnemar_test([[30, 12], [4, 20]]).statistic
    3.0625
    """
    counts = _read_table(x, y)
    upper = np.triu_indices(len(counts), 1)
    gaps = np.abs(counts - counts.T)[upper]
    method = "McNemar's Chi-squared test"
    if as_flag("correct", correct) and len(counts) == 2 and gaps.any():
        gaps -= 1
        method += " with continuity correction"
    with np.errstate(invalid="ignore"):
        statistic = np.sum(gaps**2 / (counts + counts.T)[upper])
    return HTest.of(
        statistic={"McNemar's chi-squared": statistic},
        parameter={"df": len(gaps)},
        p_value=special.chdtrc(len(gaps), statistic),
        method=method,
        data_name=name_of(x=x, y=y),
    )


def _read_table(x: Any, y: Any) -> Floats:
    if y is not None:
        x = cross_table(x, y, drops_unused=False)
    counts = as_counts(as_matrix("x", x))
    rows, columns = counts.shape
    if rows != columns or rows < 2:
        raise ValueError(f"The table must be square and at least 2 by 2, not {rows} by {columns}.")
    return counts
