"""What can go wrong between Python and R."""


class RError(Exception):
    """R code signalled an error. `classes` are the condition's R classes."""

    def __init__(self, message: str, classes: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.classes = classes


class RWorkerError(RuntimeError):
    """R gave no answer: it quit, crashed, timed out or ran out of memory."""


class RUnavailableError(RuntimeError):
    """R could not be started."""


class ConversionError(TypeError):
    """A value has no counterpart on the other side, or is past the limits."""


class RecordingError(Exception):
    """A recording is missing, damaged or stale."""


class TraceError(RuntimeError):
    """The traces of two functions do not show whether their variables agree."""
