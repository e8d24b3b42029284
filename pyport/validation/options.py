"""R's options that these ports do not offer."""

from typing import Any

import numpy as np


def refuse_unsupported(function: str, given: dict[str, Any], defaults: dict[str, Any]) -> None:
    """Remove R's options from `given`, refusing by name any that is not at its default."""
    for name in given.keys() & defaults.keys():
        value = given.pop(name)
        default = defaults[name]
        if type(value) is not type(default) or value != default:
            shown = f"{name}={value!r}" if np.isscalar(value) else name
            raise NotImplementedError(f"{function} does not support R's option {shown}.")


def refuse_options(function: str, given: dict[str, Any], defaults: dict[str, Any]) -> None:
    """Do as `refuse_unsupported`, and then refuse any name that is not an option of R's."""
    refuse_unsupported(function, given, defaults)
    for name in given:
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
