"""The array types that pyport passes around."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
# Lists, arrays, and the series and data frames of pandas, polars and their like.
Data: TypeAlias = ArrayLike
# pandas' arrays hold what NumPy's cannot: levels, time zones, and NA among integers.
Vector: TypeAlias = Array | pd.api.extensions.ExtensionArray
Factor: TypeAlias = pd.Categorical
# A bootstrap statistic, of the data and the 0-based positions of one resample.
StatisticFunction: TypeAlias = Callable[..., Any]
