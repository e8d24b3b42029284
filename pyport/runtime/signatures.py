"""The types that a kernel's arguments may have, and how to read them from its annotations."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray


class ArgumentLayout(NamedTuple):
    """An array whose rows lie one after another in memory."""

    dtype: np.dtype[Any]
    ndim: int


FloatVector: TypeAlias = Annotated[NDArray[np.float64], ArgumentLayout(np.dtype(np.float64), 1)]
FloatMatrix: TypeAlias = Annotated[NDArray[np.float64], ArgumentLayout(np.dtype(np.float64), 2)]
SingleVector: TypeAlias = Annotated[NDArray[np.float32], ArgumentLayout(np.dtype(np.float32), 1)]
SingleMatrix: TypeAlias = Annotated[NDArray[np.float32], ArgumentLayout(np.dtype(np.float32), 2)]
IntVector: TypeAlias = Annotated[NDArray[np.int64], ArgumentLayout(np.dtype(np.int64), 1)]
IntMatrix: TypeAlias = Annotated[NDArray[np.int64], ArgumentLayout(np.dtype(np.int64), 2)]
ByteVector: TypeAlias = Annotated[NDArray[np.uint8], ArgumentLayout(np.dtype(np.uint8), 1)]
Words: TypeAlias = Annotated[NDArray[np.uint32], ArgumentLayout(np.dtype(np.uint32), 1)]


class Signature(NamedTuple):
    """Each parameter is an `ArgumentLayout`, int, float or bool. So is the result, or None."""

    parameters: list[Any]
    result: Any


def signature_of(loop: Callable[..., Any]) -> Signature:
    annotations = dict(loop.__annotations__)
    result = annotations.pop("return")
    parameters = [getattr(each, "__metadata__", [each])[0] for each in annotations.values()]
    return Signature(parameters, result)
