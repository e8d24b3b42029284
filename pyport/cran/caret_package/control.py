"""`caret::trainControl`, and the resamples that it stands for."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.base.random.rng import RNG
from pyport.cran.caret_package.partitions import (
    Resamples,
    create_data_partition,
    create_folds,
    create_multi_folds,
    create_resample,
    numbered,
)
from pyport.semantics.types import Data, Ints
from pyport.validation.arrays import as_vector
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_count, as_number, check_choice

_METHODS = ["boot", "cv", "repeatedcv", "LOOCV", "LGOCV", "none"]
_UNSUPPORTED_METHODS = [
    "boot632", "optimism_boot", "boot_all", "oob", "timeslice", "apparent",
    "adaptive_cv", "adaptive_boot", "adaptive_LGOCV",
]  # fmt: skip
_UNSUPPORTED = {
    "search": "grid", "initial_window": None, "horizon": 1, "fixed_window": True, "skip": 0,
    "return_data": True, "return_resamp": "final", "summary_function": None,
    "selection_function": "best", "pre_proc_options": None, "sampling": None, "index_out": None,
    "index_final": None, "timing_samps": 0, "prediction_bounds": None, "seeds": None,
    "adaptive": None, "trim": False,
}  # fmt: skip
# These change no number.
_IGNORED = "verbose_iter", "save_predictions", "class_probs", "allow_parallel"


@dataclass(frozen=True, eq=False)
class TrainControl:
    """The result of `train_control`, which says how `train` is to resample.

    Attributes
    ----------
    method, number, repeats, p, index
        As for `train_control`, with the defaults filled in.
    """

    method: str
    number: int
    repeats: int | None
    p: float
    index: dict[str, Ints] | None


def train_control(
    method: str = "boot",
    number: int | None = None,
    repeats: int | None = None,
    p: float = 0.75,
    *,
    index: Mapping[str, Data] | Iterable[Data] | None = None,
    **options: object,
) -> TrainControl:
    """Say how `train` is to resample, as `caret::trainControl` does.

    Parameters
    ----------
    method : {"boot", "cv", "repeatedcv", "LOOCV", "LGOCV", "none"}
        The bootstrap, cross-validation, repeated cross-validation, leaving one row out, repeated
        splits, or no resampling.
    number : int, optional
        How many folds, by default 10; or how many resamples or splits, by default 25.
    repeats : int, optional
        How many times "repeatedcv" deals the folds, by default once.
    p : float, default 0.75
        The share of the rows on which "LGOCV" trains.
    index : dict or list of array_like, optional
        The 0-based rows to train on in each resample, in place of those that `method` would draw.
        The other rows are held out.
    **options
        `verbose_iter`, `save_predictions`, `class_probs` and `allow_parallel` change no number and
        are ignored. R's other options are refused by name, unless at R's defaults.

    Returns
    -------
    TrainControl
        For `train`'s `tr_control`.

    Examples
    --------
    >>> cran.train_control("repeatedcv", repeats=3)
    TrainControl(method='repeatedcv', number=10, repeats=3, p=0.75, index=None)
    """
    refuse_unsupported("train_control", options, _UNSUPPORTED)
    for name in options:
        if name not in _IGNORED:
            raise TypeError(f"train_control has no option {name!r}.")
    if method in _UNSUPPORTED_METHODS:
        raise NotImplementedError(f"train_control does not support R's method={method!r}.")
    # R takes these too, but "CV" has 25 folds by default, and "loocv" scores each row apart.
    if method not in ("CV", "repeatedCV", "loocv", "lgocv"):
        check_choice("method", method, _METHODS)
    if number is None:
        number = 10 if "cv" in method else 25
    if method.lower() == "repeatedcv":
        repeats = as_count("repeats", 1 if repeats is None else repeats, 1)
    elif repeats is not None:
        warnings.warn(f"repeats has no meaning for method={method!r}.", stacklevel=2)
    number = as_count("number", number, 1)
    return TrainControl(method, number, repeats, as_number("p", p), _as_index(index))


def _as_index(index: Any) -> dict[str, Ints] | None:
    if index is None:
        return None
    named = index if isinstance(index, Mapping) else numbered("Resample", list(index))
    if not named:
        raise ValueError("index must have at least 1 resample, not 0.")
    checked = {}
    for name, listed in named.items():
        rows = np.array(as_vector("index", listed))
        if np.ndim(listed) == 0 or rows.dtype.kind not in "iu":
            raise ValueError(f"index must hold vectors of positions, but {name} is {listed!r}.")
        checked[str(name)] = rows.astype(np.int64)
    return checked


def draw_resamples(control: TrainControl, y: Any, rng: RNG) -> Resamples:
    if control.index is not None:
        _check_positions(control.index, len(y))
        return Resamples(control.index, len(y), lists_training=True)
    match control.method.lower():
        case "cv":
            return create_folds(y, control.number, rng=rng)
        case "repeatedcv":
            return create_multi_folds(y, control.number, control.repeats or 1, rng=rng)
        case "loocv":
            return create_folds(y, len(y), rng=rng)
        case "lgocv":
            return create_data_partition(y, control.number, control.p, rng=rng)
        case _:
            return create_resample(y, control.number, rng=rng)


def _check_positions(index: dict[str, Ints], n: int) -> None:
    for name, rows in index.items():
        outside = rows[(rows < 0) | (rows >= n)]
        if len(outside):
            raise ValueError(
                f"index must hold positions from 0 to {n - 1}, but {name} has {outside[0]}."
            )


def describe(control: TrainControl) -> str:
    match control.method.lower():
        case "cv":
            return f"Cross-Validated ({control.number} fold)"
        case "repeatedcv":
            return f"Cross-Validated ({control.number} fold, repeated {control.repeats} times)"
        case "loocv":
            return "Leave-One-Out Cross-Validation"
        case "lgocv":
            return f"Repeated Train/Test Splits Estimated ({control.number} reps, {control.p:.0%})"
        case "boot":
            return f"Bootstrapped ({control.number} reps)"
        case _:
            return "None"
