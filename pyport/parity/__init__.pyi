from . import strategies as strategies
from .assertion import assert_parity as assert_parity
from .capture.calls import CapturedCall as CapturedCall
from .capture.recorded import assert_captured as assert_captured, captured_calls as captured_calls
from .errors import (
    ConversionError as ConversionError,
    RecordingError as RecordingError,
    RError as RError,
    RUnavailableError as RUnavailableError,
    RWorkerError as RWorkerError,
    TraceError as TraceError,
)
from .scripts.assertion import assert_scripts as assert_scripts
from .session import (
    RCode as RCode,
    RFunction as RFunction,
    RSession as RSession,
    RSource as RSource,
)
from .trace.divergence import Divergence as Divergence
from .trace.functions import first_divergence as first_divergence
from .values.converters import register_converter as register_converter
from .values.rvalue import Opaque as Opaque
from .values.wrappers import (
    NA as NA,
    Attributed as Attributed,
    Pair as Pair,
    Positions as Positions,
)
