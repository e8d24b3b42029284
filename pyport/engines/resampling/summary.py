"""The bias and the standard error of replicates."""

from typing import Any, NamedTuple

import numpy as np

from pyport.base import mean, sd
from pyport.engines.resampling.layout import Layout
from pyport.semantics.types import Floats


class Summary(NamedTuple):
    original: Any
    bias: Any
    stderr: Any


def summarise(original: Floats, replicates: Floats, layout: Layout) -> Summary:
    """Summarise each element of the statistic. `replicates` has a row for each resample."""
    by_element = np.moveaxis(replicates, 0, -1)
    with np.errstate(invalid="ignore"):
        bias = mean(by_element, axis=-1) - original
        stderr = sd(by_element, axis=-1)
    return Summary(*map(layout.labelled, (original, bias, stderr)))
