"""A call with an Arrow dictionary is still found in the recording that 0.2.0 made of it."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

from pyport.parity import RSession
from pyport.parity.recording.file import Recording

RECORDING = Path(__file__).with_name("dictionaries_format_2.jsonl")
COLUMNS = [["b", None, "a"], [7, 5, None], [0.5, 1.5, 0.5]]


def as_frame(values):
    return pd.DataFrame({"x": pd.arrays.ArrowExtensionArray(pa.array(values).dictionary_encode())})


@pytest.mark.parametrize("values", COLUMNS)
def test_the_call_is_found(values):
    session = RSession(live=False)
    session.recording = Recording(RECORDING, "")
    assert session.function("nrow")(as_frame(values)) == 3
