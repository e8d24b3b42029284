"""Refuses a statistic in which pandas undoes a permutation.

`d.y.iloc[index].corr(d.x)` aligns the shuffled column with the other by label. That puts every row
back, so each replicate would be the original value.
"""

from typing import Any

import numpy as np
import pandas as pd

from pyport.engines.resampling.label_uses import LabelUse, Purpose
from pyport.engines.resampling.other_labels import rehearsed_uses
from pyport.engines.resampling.rehearsals import Call
from pyport.semantics.types import Ints
from pyport.validation.frames import has_row_labels


def check_stays_shuffled(name: str, call: Call, data: Any) -> None:
    shuffle = np.random.default_rng(0).permutation(data.shape[0])
    uses = rehearsed_uses(call, data, shuffle)
    if has_row_labels(data):
        # The data may yet be renumbered.
        uses += rehearsed_uses(call, data.reset_index(drop=True), shuffle)
    if any(_undoes(use, shuffle) for use in uses):
        raise ValueError(
            f"{name} has pandas align shuffled rows with unshuffled ones, which undoes the "
            f"permutation; take the shuffled values with .iloc[index].to_numpy()."
        )


def _undoes(use: LabelUse, shuffle: Ints) -> bool:
    if use.purpose is not Purpose.ALIGN or not isinstance(use.keys, pd.Index):
        return False
    if not len(use.labels) == len(use.keys) == len(shuffle) or use.labels.equals(use.keys):
        return False
    return use.labels[shuffle].equals(use.keys) or use.keys[shuffle].equals(use.labels)
