"""Intervals from the profile of a likelihood, on R's grid and with R's interpolation."""

import math

import numpy as np
import pandas as pd

from pyport.base.models.design import as_r_matrix
from pyport.base.models.fits import Fit, as_level
from pyport.base.models.irls import fit_glm
from pyport.semantics.missing import NA
from pyport.semantics.types import Floats

# A quadratic profile reaches its end in the first number of steps. None takes more than the second.
_USUAL_STEPS = 5
_MOST_STEPS = 9
# A scaled deviance may fall this far below the fit's own through rounding alone.
_SLACK = 1e-3


def profile_intervals(fit: Fit, places: list[int], level: float) -> pd.DataFrame:
    from scipy.special import ndtri

    tail = (1 - as_level("level", level)) / 2
    shares = np.array([tail, 1 - tail])
    reach = _reach(fit, tail / 2)
    estimates = fit.coefficients
    strides = reach / _USUAL_STEPS * np.sqrt(np.diagonal(fit.vcov()))
    ends = np.full((len(places), 2), NA)
    for row, place in enumerate(places):
        if place not in fit._solution.kept:
            continue
        if not strides[place] > 0:
            raise ValueError("A fit must leave some residual variation for it to be profiled.")
        below = _walk(fit, place, -strides[place], reach)
        above = _walk(fit, place, strides[place], reach)
        steps = np.arange(-len(below), len(above) + 1.0)
        roots = np.concatenate([-below[::-1], [0], above])
        ends[row] = estimates.iloc[place] + strides[place] * _invert(steps, roots, ndtri(shares))
    headings = [f"{share:g} %" for share in np.round(100 * shares, 1)]
    return as_r_matrix(ends, estimates.index[places], headings)


def _reach(fit: Fit, alpha: float) -> float:
    """Return the root of the scaled deviance at which a profile ends."""
    from scipy.special import ndtri, stdtrit

    model = fit._specification()
    rows, columns = model.problem.X.shape
    if model.family.has_dispersion:
        return -float(stdtrit(rows - columns, alpha / 2))
    return -float(ndtri(alpha / 2))


def _walk(fit: Fit, place: int, stride: float, reach: float) -> Floats:
    """Move one coefficient stride by stride, refit the others, and give the deviance's roots."""
    model = fit._specification()
    control = model.control._replace(start=None)
    X = model.problem.X
    others = X[:, [each for each in fit._solution.kept if each != place]]
    means = model.family.link.mean(fit._linear_predictor(fit._rows(None)))
    roots = []
    for step in range(1, _MOST_STEPS + 1):
        held = fit._solution.coefficients[place] + step * stride
        problem = model.problem._replace(X=others, offset=model.problem.offset + held * X[:, place])
        estimate = fit_glm(problem, model.family, control, means).estimate
        means = estimate.mu
        rise = (estimate.deviance - fit.deviance) / fit._dispersion
        if rise <= -_SLACK:
            raise ValueError("Profiling found a better fit, so the given one had not converged.")
        roots.append(math.sqrt(max(rise, 0)))
        if roots[-1] >= reach:
            break
    return np.array(roots)


def _invert(steps: Floats, roots: Floats, targets: Floats) -> Floats:
    """Sample a spline through the profile, and read it backwards along straight lines."""
    from scipy.interpolate import make_interp_spline

    # Forsythe, Malcolm and Moler's ends have the third derivative of the last four points' cubic.
    thirds = np.diff(roots, 3) if len(roots) > 3 else np.zeros(1)
    spline = make_interp_spline(steps, roots, bc_type=([(3, thirds[0])], [(3, thirds[-1])]))
    grid = np.linspace(steps[0], steps[-1], 3 * len(steps))
    heights = spline(grid)
    order = np.argsort(heights)
    return np.asarray(np.interp(targets, heights[order], grid[order], left=NA, right=NA))
