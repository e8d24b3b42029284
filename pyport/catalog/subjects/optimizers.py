"""`pyport.base` against R's `uniroot`, `optimize` and `optim`, to the last bit and count."""

import itertools
import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyport import base
from pyport.base.optimizers.problem import ordered_sum
from pyport.catalog import inputs
from pyport.catalog.entries import Declared, Example, Port, example, oracle, refused
from pyport.catalog.inputs import Generator, pick
from pyport.semantics.types import Floats


def _banana(x: Floats, a: float) -> float:
    total = 0.0
    for earlier, later in itertools.pairwise(x):
        gap = later - earlier * earlier
        total = total + 100 * gap * gap + (a - earlier) * (a - earlier)
    return total


def _bowl(x: Floats, a: float) -> float:
    return float(ordered_sum(np.asarray((x - a) * (x - a) * np.arange(1, len(x) + 1))))


_OF_ONE: dict[str, Callable[..., Any]] = {
    "cubic": lambda x, a: (x - a) * (x * x + 0.1),
    "flat": lambda x, a: (x - a) * (x - a) * (x - a),
    "kink": lambda x, a: abs(x - a),
    "stairs": lambda x, a: math.floor(4 * (x - a)) + 0.5,
    "wells": lambda x, a: (x * x - 1) * (x * x - 1) + a * x,
    "holed": lambda x, a: base.NA if x > 3 else (x - a) * abs(x - a),
    "constant": lambda x, a: 0.0,
}
_OF_SEVERAL: dict[str, Callable[..., Any]] = {
    "banana": _banana,
    "cone": lambda x, a: np.abs(x - a).max(),
    "terraces": lambda x, a: np.floor(4 * np.abs(x - a).max()),
    "bowl": _bowl,
    "fenced": lambda x, a: math.inf if max(x) > 4 else _bowl(x, a),
    "constant": _OF_ONE["constant"],
}


def _bowl_gradient(x: Floats, a: float) -> Floats:
    return 2 * (x - a) * np.arange(1, len(x) + 1)


def _on_objective(search: Callable[..., Any]) -> Callable[..., Any]:
    def searched(name: str, *args: Any, **options: Any) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return search(_OF_ONE[name], *args, **options)

    return searched


def _optim(name: str, par: Any, gradient: bool, **options: Any) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return base.optim(par, _OF_SEVERAL[name], _bowl_gradient if gradient else None, **options)


def _some(draw: Generator, options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if draw.random() < 0.25}


def _roots(draw: Generator) -> Example:
    name = pick(draw, "cubic", "cubic", "flat", "stairs", "holed", "constant")
    a = round(draw.uniform(-1, 1), pick(draw, 0, 9))
    options = _some(draw, {"tol": 10.0 ** -draw.integers(1, 14), "maxiter": draw.integers(9, 14)})
    interval = [-draw.uniform(1, 3), pick(draw, 1.0, draw.uniform(1, 3))]
    if name != "constant" and draw.random() < 0.4:
        interval = (a + pick(draw, -1, 1) * draw.uniform(0.5, 1.5, 2)).tolist()
        options["extend_int"] = "yes" if name == "holed" else pick(draw, "yes", "upX")
        options.pop("maxiter", None)
    return example(name, interval, a=a, **options)


def _extrema(draw: Generator) -> Example:
    interval = draw.uniform(-5, 5, 2) + pick(draw, 0, 0, 0, 1e6)
    options = _some(draw, {"tol": 10.0 ** -draw.integers(0, 12), "maximum": True})
    return example(pick(draw, *_OF_ONE), interval, a=draw.uniform(-1, 1), **options)


def _optima(draw: Generator) -> Example:
    name = pick(draw, *_OF_SEVERAL, "banana", "bowl")
    size = pick(draw, 1, 2, 2, 2, 3, 4)
    par = draw.uniform(-2, 2, size).round(pick(draw, 0, 1, 9))
    settings = {
        "maxit": int(draw.integers(1, 40)),
        "reltol": 10.0 ** -draw.integers(2, 17),
        "abstol": 0.01,
        "fnscale": draw.uniform(0.5, 20),
        "parscale": draw.uniform(0.5, 2, size),
        "ndeps": 10.0 ** -draw.integers(3, 7, size),
        "alpha": 1.1,
        "beta": 0.4,
        "gamma": 2.5,
    }
    # An empty dict would reach R as a list without names.
    control = {"trace": 0} | _some(draw, settings)
    options = _some(draw, {"hessian": True})
    if draw.random() < 0.1:
        par = pd.Series(par, list("pqrs")[:size])
    gradient = name == "bowl" and draw.random() < 0.5
    method = pick(draw, "Nelder-Mead", "BFGS")
    return example(name, par, gradient, a=draw.uniform(), method=method, control=control, **options)


def _rosenbrock() -> list[Example]:
    return [
        example("banana", [-1.2, 1], False, a=1.0, method=method, hessian=True)
        for method in ("Nelder-Mead", "BFGS")
    ]


def _port(name: str, layer: Callable[..., Any], make: Callable[..., Example], **more: Any) -> Port:
    return Port(
        name,
        f"{name}_of",
        {"base": layer},
        inputs.generators.map(make),
        scripts=[oracle(__file__)],
        covers=[getattr(base, name)],
        **more,
    )


PORTS = [
    _port("uniroot", _on_objective(base.uniroot), _roots),
    _port("optimize", _on_objective(base.optimize), _extrema),
    _port("optim", _optim, _optima, real=_rosenbrock),
]

DECLARED = [
    Declared(
        "`optim` with a misspelt name in `control`",
        "It warns, and uses the default",
        "It refuses",
        [
            refused(
                "optim",
                lambda: example("bowl", [1, 2], False, a=0, control={"maxiter": 5}),
                "not 'maxiter'",
            )
        ],
    ),
]
