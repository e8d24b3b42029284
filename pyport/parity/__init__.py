"""Prove that a Python function gives the answers of an R function."""

from pyport.base import NA
from pyport.parity import strategies
from pyport.parity.assertion import assert_parity
from pyport.parity.errors import (
    ConversionError,
    RecordingError,
    RError,
    RUnavailableError,
    RWorkerError,
    TraceError,
)
from pyport.parity.scripts.assertion import assert_scripts
from pyport.parity.session import RCode, RFunction, RSession, RSource
from pyport.parity.trace.divergence import Divergence
from pyport.parity.trace.functions import first_divergence
from pyport.parity.values.converters import register_converter
from pyport.parity.values.rvalue import Opaque
from pyport.parity.values.wrappers import Attributed, Pair, Positions

__all__ = [
    "NA", "Attributed", "ConversionError", "Divergence", "Opaque", "Pair", "Positions", "RCode",
    "RError", "RFunction", "RSession", "RSource", "RUnavailableError", "RWorkerError",
    "RecordingError", "TraceError", "assert_parity", "assert_scripts", "first_divergence", "register_converter",
    "strategies",
]  # fmt: skip
