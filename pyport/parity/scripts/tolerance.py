"""The default tolerance for scripts: that of R's `all.equal`, but for each element."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pyport.parity.compare.elements import Rules
from pyport.parity.compare.paths import Path, render
from pyport.parity.values.rvalue import RType, RValue
from pyport.validation.types import Array

ALL_EQUAL = 1.5e-8
# Rounding leaves about this share of the numbers that went in, where zero should come out.
_NOISE = 1e-11
# What is smaller than this share is no rounding error, but a number that really is tiny.
_BELOW_NOISE = 1e-21
_LEAST_RESIDUALS = 20
# A small probability is computed to full precision, and twice it is a mistake.
_PROBABILITY = re.compile(
    r"(?i)\bp[._]?val|\bp\b|Pr\(|\b[pd](norm|t|chisq|f|binom|pois)\(|prob|lik"
)


@dataclass(frozen=True)
class ScriptRules(Rules):
    """`scale` is the size of the numbers from which the value was computed."""

    allows_noise: bool = False
    scale: float = 0

    def at(self, path: Path) -> Self:
        if self.allows_noise and is_probability(render(path)):
            return replace(self, allows_noise=False)
        return self

    def allowed_gaps(self, theirs: Array, ours: Array) -> Array:
        allowed = super().allowed_gaps(theirs, ours)
        if not self.allows_noise:
            return allowed
        own_scale = float(np.abs(theirs[np.isfinite(theirs)]).max(initial=0))
        scale = max(own_scale, self.scale)
        larger = np.maximum(np.abs(theirs), np.abs(ours))
        is_zero = larger <= min(_NOISE * scale, ALL_EQUAL)
        is_zero &= (larger >= _BELOW_NOISE * scale) | (theirs == 0) | (ours == 0)
        # Among many residuals, some are so near zero that the others' rounding swamps them.
        are_residuals = (
            len(theirs) >= _LEAST_RESIDUALS and theirs.real.min() < 0 < theirs.real.max()
        )
        floor = min(_NOISE / 100 * scale, ALL_EQUAL) if are_residuals else 0
        return np.where(is_zero, np.inf, np.maximum(allowed, floor))


def is_probability(code: str) -> bool:
    return bool(_PROBABILITY.search(code))


def script_rules(rtol: float | None, atol: float | None) -> ScriptRules:
    """A tolerance that is given holds alone, as it does in `assert_parity`."""
    return ScriptRules(
        ALL_EQUAL if rtol is None else rtol,
        atol or 0,
        nan_is_na=True,
        is_lenient=True,
        allows_noise=rtol is None and atol is None,
    )


def magnitude_of(value: RValue) -> float:
    if value.type is RType.LIST:
        return max(map(magnitude_of, value.data), default=0)
    if value.type is not RType.DOUBLE or "class" in value.attributes:
        return 1.0 if value.type is RType.INTEGER else 0
    return float(np.abs(value.elements[np.isfinite(value.elements)]).max(initial=0))
