"""Copies that a statistic may assign to, as it may to its arguments in R."""

import copy
from typing import Any

import numpy as np
import pandas as pd

from pyport.validation.frames import COPIES_ON_WRITE


def snapshot(value: Any) -> Any:
    """Copy data in full, so that later edits of either leave the other alone."""
    if isinstance(value, (pd.DataFrame, pd.Series)):
        return value.copy()
    return disposable(value)


def disposable(value: Any) -> Any:
    """Copy data as cheaply as will keep it from assignments. What is not data is not copied."""
    if isinstance(value, np.ndarray):
        return value.copy("K")
    if isinstance(value, (pd.DataFrame, pd.Series)):
        return value.copy(deep=not COPIES_ON_WRITE)
    if type(value) is list:
        return [disposable(item) for item in value]
    if type(value) is dict:
        return {key: disposable(item) for key, item in value.items()}
    if hasattr(value, "shape") and not callable(value):
        return copy.deepcopy(value)
    return value
