"""Normal draws, through the quantiles of Wichura (1988), AS 241, Applied Statistics 37."""

import math

import numpy as np

from pyport.base.random.maths import exp
from pyport.base.random.source import Source, fill, first_two, uniform
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatMatrix, FloatVector, IntVector, Words
from pyport.semantics.types import Data, Floats

_FIRST_BITS = 2.0**27
# The paper's rational approximations, as (numerator, denominator) from the highest power down.
_CENTRE = (
    (2.5090809287301226727e3, 5.2264952788528545610e3),
    (3.3430575583588128105e4, 2.8729085735721942674e4),
    (6.7265770927008700853e4, 3.9307895800092710610e4),
    (4.5921953931549871457e4, 2.1213794301586595867e4),
    (1.3731693765509461125e4, 5.3941960214247511077e3),
    (1.9715909503065514427e3, 6.8718700749205790830e2),
    (1.3314166789178437745e2, 4.2313330701600911252e1),
    (3.3871328727963666080, 1.0),
)
_TAIL = (
    (7.7454501427834140764e-4, 1.05075007164441684324e-9),
    (2.27238449892691845833e-2, 5.4759380849953449460e-4),
    (2.4178072517745061177e-1, 1.51986665636164571966e-2),
    (1.27045825245236838258, 1.4810397642748007459e-1),
    (3.64784832476320460504, 6.8976733498510000455e-1),
    (5.7694972214606914055, 1.6763848301838038494),
    (4.6303378461565452959, 2.05319162663775882187),
    (1.42343711074968357734, 1.0),
)
_FAR_TAIL = (
    (2.01033439929228813265e-7, 2.04426310338993978564e-15),
    (2.71155556874348757815e-5, 1.4215117583164458887e-7),
    (1.2426609473880784386e-3, 1.8463183175100546818e-5),
    (2.6532189526576123093e-2, 7.868691311456132591e-4),
    (2.9656057182850489123e-1, 1.48753612908506148525e-2),
    (1.7848265399172913358, 1.3692988092273580531e-1),
    (5.4637849111641143699, 5.9983220655588793769e-1),
    (6.6579046435011037772, 1.0),
)


def _ratio(r: float, coefficients: tuple[tuple[float, float], ...]) -> tuple[float, float]:
    numerator = 0.0
    denominator = 0.0
    for above, below in coefficients:
        numerator = numerator * r + above
        denominator = denominator * r + below
    return numerator, denominator


def normal_quantile(p: float) -> float:
    """Give R's `qnorm` bit for bit. SciPy's `ndtri` and NumPy's vectorised `log` are ulps away."""
    q = p - 0.5
    if abs(q) <= 0.425:
        numerator, denominator = _ratio(0.180625 - q * q, _CENTRE)
        return q * numerator / denominator
    if p == 1.0:
        return math.inf
    r = math.sqrt(-math.log(min(p, 1.0 - p)))
    if r <= 5.0:
        numerator, denominator = _ratio(r - 1.6, _TAIL)
    else:
        numerator, denominator = _ratio(r - 5.0, _FAR_TAIL)
    return math.copysign(numerator / denominator, q)


def qnorm(p: Data) -> Floats:
    """Return the standard normal quantiles of a few probabilities."""
    return np.array([normal_quantile(each) for each in np.array(p, float).tolist()])


def normal(source: Source) -> float:
    """Draw a standard normal by inversion. One uniform has too few bits, so two are joined."""
    coarse = math.floor(_FIRST_BITS * uniform(source))
    return normal_quantile((coarse + uniform(source)) / _FIRST_BITS)


def _shifted_normal(source: Source, setup: tuple[float, float]) -> float:
    mean, sd = setup
    if sd == 0 or math.isinf(mean):
        return mean
    return mean + sd * normal(source)


def _log_normal(source: Source, setup: tuple[float, float]) -> float:
    return exp(_shifted_normal(source, setup))


@kernel
def normals(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, rows, Source(words, scale, used), first_two, _shifted_normal)


@kernel
def log_normals(
    out: FloatVector, rows: FloatMatrix, words: Words, scale: float, used: IntVector
) -> int:
    return fill(out, rows, Source(words, scale, used), first_two, _log_normal)
