"""What `optim` hands to a method, and what it gets back."""

import dataclasses
import enum
import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pyport.semantics.types import Floats
from pyport.validation.arrays import as_finite_vector, as_floats, check_length
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_count, as_number


class Convergence(enum.IntEnum):
    """R's codes for why a method stopped."""

    CONVERGED = 0
    REACHED_MAXIT = 1
    DEGENERATE_SIMPLEX = 10


class Stop(NamedTuple):
    """Where a method stopped, and the evaluations that it counted on the way."""

    par: Floats
    value: float
    function_count: int
    gradient_count: int | None
    convergence: Convergence


@dataclass(frozen=True)
class Control:
    """R's `control` list, with its defaults."""

    maxit: int
    parscale: Floats
    ndeps: Floats
    fnscale: float = 1.0
    abstol: float = -math.inf
    reltol: float = math.sqrt(sys.float_info.epsilon)
    alpha: float = 1.0
    beta: float = 0.5
    gamma: float = 2.0


def as_control(control: Mapping[str, Any], size: int, maxit: int) -> Control:
    if not isinstance(control, Mapping):
        raise ValueError(f"control must be a dict, not {control!r}.")
    given = dict(control)
    refuse_unsupported("optim", given, {"trace": 0})
    known = [field.name for field in dataclasses.fields(Control)]
    settings: dict[str, Any] = {"parscale": np.ones(size), "ndeps": np.full(size, 1e-3)}
    settings["maxit"] = as_count("maxit", given.pop("maxit", maxit))
    for name, value in given.items():
        if name not in known:
            raise ValueError(f"control takes only {', '.join(known)}, not {name!r}.")
        if name in ("parscale", "ndeps"):
            settings[name] = as_finite_vector(name, value)
            check_length(name, settings[name], size, "par")
        elif name != "abstol" or value != -math.inf:
            settings[name] = as_number(name, value)
    for name in ("fnscale", "parscale", "ndeps"):
        if not np.all(settings.get(name, 1)):
            raise ValueError(f"{name} must not be 0.")
    return Control(**settings)


@dataclass(frozen=True)
class Problem:
    """The function to minimise, in units of `parscale` and `fnscale`."""

    fn: Callable[[Floats], float]
    gr: Callable[[Floats], Any] | None
    control: Control

    def value(self, par: Floats) -> float:
        return self.fn(par * self.control.parscale) / self.control.fnscale

    def first_value(self, par: Floats) -> float:
        value = self.value(par)
        if not math.isfinite(value):
            raise ValueError(f"fn must be finite at the starting par, not {value}.")
        return value

    def gradient(self, par: Floats) -> Floats:
        if self.gr is None:
            return np.array([self._central_difference(par, i) for i in range(len(par))])
        slopes = as_floats("The value of gr", self.gr(par * self.control.parscale)).ravel()
        check_length("The value of gr", slopes, len(par), "par")
        if not np.isfinite(slopes).all():
            raise ValueError(
                f"gr must be finite, but is {slopes} at {par * self.control.parscale}."
            )
        return slopes * self.control.parscale / self.control.fnscale

    def _central_difference(self, par: Floats, i: int) -> float:
        step = float(self.control.ndeps[i])
        above, below = par.copy(), par.copy()
        above[i] += step
        below[i] -= step
        slope = (self.value(above) - self.value(below)) / (2 * step)
        if not math.isfinite(slope):
            raise ValueError(
                f"fn is not finite within ndeps={step:g} of par[{i}], so has no slope."
            )
        return slope

    def hessian(self, unscaled: Floats) -> Floats:
        """Take central differences of the gradient, in the user's own units."""
        scale = self.control.parscale
        par = unscaled / scale
        rows = []
        for i, step in enumerate(self.control.ndeps / scale):
            # Stepping there and back leaves a rounding error in `par`, as it does in R.
            par[i] += step
            above = self.gradient(par)
            par[i] -= 2 * step
            below = self.gradient(par)
            par[i] += step
            rows.append(self.control.fnscale * (above - below) / (2 * step * scale[i] * scale))
        matrix = np.array(rows)
        return np.asarray((matrix + matrix.T) / 2)


def ordered_sum(terms: Floats) -> Any:
    """Add along the last axis from the left. Another order would round otherwise than R."""
    return terms.cumsum(axis=-1)[..., -1]
