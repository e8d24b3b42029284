"""The centring and scaling of `caret::preProcess`, which `train` repeats in every resample."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyport import base
from pyport.cran.caret_package.predictors import Predictors
from pyport.semantics.types import Floats

_STEPS = ("center", "scale")


def as_steps(pre_process: str | Sequence[str] | None) -> tuple[str, ...]:
    if pre_process is None:
        return ()
    given = [pre_process] if isinstance(pre_process, str) else list(pre_process)
    for step in given:
        if step not in _STEPS:
            raise NotImplementedError(
                f"train supports only 'center' and 'scale' in pre_process, not {step!r}."
            )
    return tuple(step for step in _STEPS if step in given)


class Scaling(NamedTuple):
    """What to subtract from each column, and what then to divide it by."""

    centres: Floats | None
    spreads: Floats | None

    def apply(self, x: Predictors) -> Predictors:
        values = x.values
        if self.centres is not None:
            values = values - self.centres
        if self.spreads is not None:
            values = values / self.spreads
        return x._replace(values=values)


def learn_scaling(x: Predictors, steps: tuple[str, ...]) -> Scaling:
    """Factors and logicals are left as they are."""
    if not steps:
        return Scaling(None, None)
    is_number = x.is_number
    columns = np.ascontiguousarray(x.values.T[is_number])
    centres = None
    spreads = None
    if "center" in steps:
        centres = np.zeros(len(is_number))
        # R averages a matrix of integers in another way, which can change the last bit.
        are_whole = np.dtype(np.float64) not in x.dtypes
        centres[is_number] = base.mean(columns.astype(np.int64) if are_whole else columns, axis=-1)
        columns -= centres[is_number, None]
    if "scale" in steps:
        spreads = np.ones(len(is_number))
        spreads[is_number] = base.sd(columns, axis=-1)
        is_constant = ~(spreads > 0)
        if is_constant.any():
            names = np.array(x.names)[is_constant].tolist()
            warnings.warn(
                f"These predictors do not vary, so are not scaled: {names}.", stacklevel=2
            )
        spreads[is_constant] = 1
    return Scaling(centres, spreads)
