"""The steps of `caret::preProcess` that treat each column alone, which `train` repeats too."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyport import base
from pyport.cran.caret_package.predictors import Predictors
from pyport.semantics.types import Bools, Floats

FILTERS = ("zv", "nzv")
STEPS = (*FILTERS, "center", "scale", "range")


class Settings(NamedTuple):
    """caret's `freqCut`, `uniqueCut` and `rangeBounds`."""

    freq_cut: float = 95 / 5
    unique_cut: float = 10
    lower: float = 0
    upper: float = 1


_DEFAULTS = Settings()


def as_steps(
    name: str, given: str | Sequence[str] | None, offered: Sequence[str] = STEPS
) -> tuple[str, ...]:
    """Return the steps in the order in which they are taken, whatever the order given."""
    if given is None:
        return ()
    listed = [given] if isinstance(given, str) else list(given)
    for step in listed:
        if step not in offered:
            raise NotImplementedError(f"{name} supports only {list(offered)}, not {step!r}.")
    if "range" in listed and ("center" in listed or "scale" in listed):
        raise ValueError(f"{name} must not have 'range' with 'center' or 'scale', as {listed} has.")
    return tuple(step for step in offered if step in listed)


class Scaling(NamedTuple):
    """Which columns to keep, what to subtract from each, to divide it by, and then to add."""

    centres: Floats | None = None
    spreads: Floats | None = None
    floors: Floats | None = None
    is_kept: Bools | None = None

    def apply(self, x: Predictors) -> Predictors:
        if self.is_kept is not None:
            x = x.select(self.is_kept)
        values = x.values
        if self.centres is not None:
            values = values - self.centres
        if self.spreads is not None:
            values = values / self.spreads
        if self.floors is not None:
            values = values + self.floors
        return x._replace(values=values)


def learn_scaling(x: Predictors, steps: tuple[str, ...], settings: Settings = _DEFAULTS) -> Scaling:
    """Factors and logicals are left as they are, and missing values are passed over."""
    is_kept = None
    if any(step in FILTERS for step in steps):
        is_idle = [_is_idle(column, "nzv" in steps, settings) for column in x.values.T]
        is_kept = ~(x.is_number & is_idle)
        if not is_kept.any():
            raise ValueError(f"At least 1 predictor must vary enough to be kept, of {x.names}.")
        x = x.select(is_kept)
    scaling = _to_range(x, settings) if "range" in steps else _to_standard(x, steps)
    return scaling._replace(is_kept=is_kept)


def _is_idle(column: Floats, nearly: bool, settings: Settings) -> bool:
    """Say whether a column is constant, or `nearly` so: with few values, and mostly one of them."""
    counts = np.sort(np.unique_counts(column[~np.isnan(column)]).counts)
    if len(counts) < 2:
        return True
    is_lopsided = counts[-1] / counts[-2] > settings.freq_cut
    return bool(nearly and is_lopsided and 100 * len(counts) / len(column) <= settings.unique_cut)


def _to_standard(x: Predictors, steps: tuple[str, ...]) -> Scaling:
    if "center" not in steps and "scale" not in steps:
        return Scaling()
    is_number = x.is_number
    columns = np.ascontiguousarray(x.values.T[is_number])
    has_gaps = bool(np.isnan(columns).any())
    centres = None
    spreads = None
    if "center" in steps:
        centres = np.zeros(len(is_number))
        # R averages a matrix of integers in another way, which can change the last bit.
        are_whole = np.dtype(np.float64) not in x.dtypes and not has_gaps
        averaged = columns.astype(np.int64) if are_whole else columns
        centres[is_number] = base.mean(averaged, na_rm=has_gaps, axis=-1)
        columns -= centres[is_number, None]
    if "scale" in steps:
        spreads = np.ones(len(is_number))
        spreads[is_number] = base.sd(columns, na_rm=has_gaps, axis=-1)
        is_constant = ~(spreads > 0)
        _warn_of_constants(x, is_constant)
        spreads[is_constant] = 1
    return Scaling(centres, spreads)


def extremes(x: Predictors) -> Floats:
    """Return the least of each column in one row, and the greatest in another."""
    return np.array([np.fmin.reduce(x.values), np.fmax.reduce(x.values)])


def _to_range(x: Predictors, settings: Settings) -> Scaling:
    least, greatest = extremes(x)
    is_ranged = x.is_number & (least < greatest)
    _warn_of_constants(x, x.is_number & ~is_ranged)
    return Scaling(
        centres=np.where(is_ranged, least, 0),
        spreads=np.where(is_ranged, (greatest - least) / (settings.upper - settings.lower), 1),
        floors=np.where(is_ranged, settings.lower, 0),
    )


def _warn_of_constants(x: Predictors, is_constant: Bools) -> None:
    if is_constant.any():
        names = np.array(x.names)[is_constant].tolist()
        warnings.warn(f"These predictors do not vary, so are not scaled: {names}.", stacklevel=2)
