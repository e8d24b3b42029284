"""How much each row moves a statistic, as R's `empinf` estimates it for the BCa interval."""

import numpy as np

from pyport.base import lm_coef, mean
from pyport.cran.boot_package.arrays import row_counts
from pyport.cran.boot_package.bootstrap import Boot
from pyport.cran.boot_package.plan import Sim
from pyport.engines.resampling.replicates import BLOCK_CELLS
from pyport.runtime.progress import progress
from pyport.runtime.threads import serial_blas, slices
from pyport.semantics.types import Floats


def influence_values(b: Boot, element: int) -> Floats:
    """Return each row's influence on one element of the statistic."""
    plan = b._plan
    stratum_sizes = np.empty(plan.n)
    for rows in plan.strata:
        stratum_sizes[rows] = len(rows)
    # A regression needs counts that vary, and a replicate for each of its coefficients.
    if plan.sim is Sim.ORDINARY and plan.n <= plan.R:
        return _by_regression(b, element, stratum_sizes)
    original = float(np.asarray(b.t0)[element])
    return (stratum_sizes - 1) * (original - _jackknife(b, element))


def _by_regression(b: Boot, element: int, stratum_sizes: Floats) -> Floats:
    """Regress the replicates on the share that each row has of its stratum."""
    strata = b._plan.strata
    is_finite = np.isfinite(b.t[:, element])
    # Within a stratum the shares add up to 1, so its first row is left out.
    free = np.concatenate([rows[1:] for rows in strata])
    design = np.ones((np.count_nonzero(is_finite), len(free) + 1))
    design[:, 1:] = row_counts(b)[is_finite][:, free] / stratum_sizes[free]
    influence = np.zeros(b._plan.n)
    with serial_blas():
        influence[free] = lm_coef(design, b.t[is_finite, element])[1:]
    for rows in strata:
        influence[rows] -= mean(influence[rows])
    return influence


def _jackknife(b: Boot, element: int) -> Floats:
    """Return the element without each row in turn."""
    n = b._plan.n
    places = np.arange(n - 1)
    values = np.empty(n)
    with progress("jackknife", n) as advance:
        for block in slices(0, n, max(BLOCK_CELLS // n, 1)):
            left_out = np.arange(block.start, block.stop)[:, None]
            others = places + (places >= left_out)
            replicates = b._statistic.on_block(others).reshape(len(others), -1, order="F")
            values[block] = replicates[:, element]
            advance(len(others))
    return values
