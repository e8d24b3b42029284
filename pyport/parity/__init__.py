"""Prove that a Python function gives the answers of an R function."""

from pyport.base import NA
from pyport.parity import strategies
from pyport.parity.assertion import assert_parity
from pyport.parity.divergence import Divergence, first_divergence
from pyport.parity.errors import (
    ConversionError,
    RecordingError,
    RError,
    RUnavailableError,
    RWorkerError,
)
from pyport.parity.session import RFunction, RSession, RSource
from pyport.parity.values import Attributed, Pair, Positions

__all__ = [
    "NA", "Attributed", "ConversionError", "Divergence", "Pair", "Positions", "RError",
    "RFunction", "RSession", "RSource", "RUnavailableError", "RWorkerError", "RecordingError",
    "assert_parity", "first_divergence", "strategies",
]  # fmt: skip
