"""R's `optim`. SciPy has methods of the same names, which take other steps and stop elsewhere."""

import math
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pyport.base.optimizers.bfgs import bfgs
from pyport.base.optimizers.nelder_mead import nelder_mead
from pyport.base.optimizers.problem import Problem, as_control
from pyport.base.optimizers.univariate import one_number
from pyport.semantics.lists import format_list
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_finite_vector
from pyport.validation.frames import labelled_matrix
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_flag, check_function, match_choice

_R_METHODS = ("Nelder-Mead", "BFGS", "CG", "L-BFGS-B", "SANN", "Brent")
_METHODS = {"Nelder-Mead": nelder_mead, "BFGS": bfgs}
_MAXIT = {"Nelder-Mead": 500, "BFGS": 100}


@dataclass(frozen=True, eq=False, repr=False)
class Optimum:
    """What `optim` found. `par` and `hessian` have labels if the starting `par` had."""

    par: "Floats | pd.Series[float]"
    value: float
    counts: "pd.Series[int]"
    convergence: int
    message: None
    hessian: Floats | pd.DataFrame | None

    def __repr__(self) -> str:
        parts = dict(vars(self))
        if self.hessian is None:
            del parts["hessian"]
        return format_list(parts)


def optim(
    par: Data | Mapping[str, float],
    fn: Callable[..., float],
    gr: Callable[..., Data] | None = None,
    *,
    method: str = "Nelder-Mead",
    control: Mapping[str, Any] | None = None,
    hessian: bool = False,
    **arguments: Any,
) -> Optimum:
    """Minimise a function of several parameters, as R's `optim` does.

    Both methods are from Nash (1990), Compact Numerical Methods for Computers.

    Parameters
    ----------
    par : array_like or dict
        Where to start. With a dict or a Series, `fn` and `gr` get a Series with its labels.
    fn : callable
        It takes the parameters and returns one number.
    gr : callable, optional
        It returns the gradient. Central differences are the default.
    method : {"Nelder-Mead", "BFGS"}, default "Nelder-Mead"
        R's other methods, and its bounds `lower` and `upper`, are refused.
    control : dict, optional
        Any of R's `maxit`, `reltol`, `abstol`, `fnscale`, `parscale`, `ndeps`, `alpha`, `beta` and
        `gamma`. A negative `fnscale` maximises.
    hessian : bool, default False
        Whether to estimate the second derivatives at the result.
    **arguments
        Further arguments of `fn` and `gr`.

    Returns
    -------
    Optimum
        It has R's parts `par`, `value`, `counts`, `convergence`, `message` and `hessian`.
        `convergence` is 0 on success, 1 at `maxit`, and 10 if the simplex degenerated.

    Examples
    --------
    >>> def banana(x):
    ...     return 100 * (x[1] - x[0] * x[0]) ** 2 + (1 - x[0]) ** 2
    >>> print(base.optim([-1.2, 1], banana).par.round(6))
    [1.00026  1.000506]
    """
    refuse_unsupported("optim", arguments, {"lower": -math.inf, "upper": math.inf})
    method = match_choice("method", method, _R_METHODS)
    if method not in _METHODS:
        raise NotImplementedError(f"optim does not support R's option method={method!r}.")
    hessian = as_flag("hessian", hessian)
    given = pd.Series(par) if isinstance(par, Mapping) else par
    labels = given.index if isinstance(given, pd.Series) else None
    start = as_finite_vector("par", given)
    if not len(start):
        raise ValueError("par must hold at least one number.")
    if len(start) == 1 and method == "Nelder-Mead":
        warnings.warn("Nelder-Mead is unreliable for one parameter; use optimize.", stacklevel=2)

    def labelled(values: Floats) -> "Floats | pd.Series[float]":
        return values if labels is None else pd.Series(values, labels)

    def bound(name: str, function: Callable[..., Any]) -> Callable[[Floats], Any]:
        check_function(name, function)
        return lambda values: function(labelled(values), **arguments)

    settings = as_control({} if control is None else control, len(start), _MAXIT[method])
    gradient = None if gr is None else bound("gr", gr)
    problem = Problem(one_number("fn", bound("fn", fn)), gradient, settings)
    stop = _METHODS[method](problem, start / settings.parscale)
    found = stop.par * settings.parscale
    curvatures: Floats | pd.DataFrame | None = problem.hessian(found) if hessian else None
    if hessian and labels is not None:
        curvatures = labelled_matrix(curvatures, labels, labels)
    counts = {"function": stop.function_count, "gradient": stop.gradient_count}
    return Optimum(
        par=labelled(found),
        value=stop.value * settings.fnscale,
        counts=pd.Series(counts, dtype="Int64"),
        convergence=int(stop.convergence),
        message=None,
        hessian=curvatures,
    )
