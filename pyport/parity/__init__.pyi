from . import strategies
from .assertion import assert_parity
from .capture.calls import CapturedCall
from .capture.recorded import assert_captured, captured_calls
from .errors import (
    ConversionError,
    RecordingError,
    RError,
    RUnavailableError,
    RWorkerError,
    TraceError,
)
from .scripts.assertion import assert_scripts
from .session import RCode, RFunction, RSession, RSource
from .trace.divergence import Divergence
from .trace.functions import first_divergence
from .values.converters import register_converter
from .values.rvalue import Opaque
from .values.wrappers import NA, Attributed, Pair, Positions

__all__ = [
    "NA", "Attributed", "CapturedCall", "ConversionError", "Divergence", "Opaque", "Pair", "Positions", "RCode",
    "RError", "RFunction", "RSession", "RSource", "RUnavailableError", "RWorkerError",
    "RecordingError", "TraceError",
    "assert_captured", "assert_parity", "assert_scripts", "captured_calls", "first_divergence",
    "register_converter",
    "strategies",
]  # fmt: skip
