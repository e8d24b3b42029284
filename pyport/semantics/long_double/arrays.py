"""Arrays of the long double that R has on this processor.

That is NumPy's own type, except on an x86 whose NumPy has no 80 bits, as on Windows. There they
are arrays of `Float80` objects. Code that serves both makes its arrays with `as_long_double`, keeps
a long double on the left of each operator, and ends with `as_double`.
"""

import sysconfig
from typing import Any, TypeAlias

import numpy as np

from pyport.semantics.long_double.float80 import as_float80

# An array or a scalar, of either type.
LongDoubles: TypeAlias = Any

# x86's long double has 63 bits after the point.
_NUMPY_FLOAT80 = np.longdouble if np.finfo(np.longdouble).nmant == 63 else None
IS_X86 = _NUMPY_FLOAT80 is not None or sysconfig.get_platform().endswith(("x86_64", "amd64"))

_as_objects = np.frompyfunc(as_float80, 1, 1)


def is_emulated() -> bool:
    return IS_X86 and np.longdouble is not _NUMPY_FLOAT80


def as_long_double(x: Any) -> LongDoubles:
    """Return a copy in long double, or a scalar for a scalar."""
    return _as_objects(x) if is_emulated() else np.array(x, np.longdouble)[()]


def as_double(x: LongDoubles) -> Any:
    return np.asarray(x).astype(np.float64)[()]
