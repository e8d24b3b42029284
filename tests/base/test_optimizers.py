"""What the catalog does not show of the optimisers: their printing, warnings and refusals."""

import math

import pytest

from pyport import base


def banana(x):
    first, second = x
    gap = second - first * first
    return 100 * (gap * gap) + (1 - first) * (1 - first)


BANANA = "function(x) 100 * (x[[2]] - x[[1]]^2)^2 + (1 - x[[1]])^2"
# Callbacks cannot be captured, so the examples of R's help pages are restated here.
CALLS = {
    f"optim(c(-1.2, 1), {BANANA})": lambda: base.optim([-1.2, 1], banana),
    f"optim(c(-1.2, 1), {BANANA}, method = 'BFGS', hessian = TRUE)": lambda: base.optim(
        [-1.2, 1], banana, method="BFGS", hessian=True
    ),
    f"optim(c(a = -1.2, b = 1), {BANANA}, hessian = TRUE)": lambda: base.optim(
        {"a": -1.2, "b": 1}, banana, hessian=True
    ),
    "optim(c(1, 1), function(x) -(x[1] - 3)^2 - x[2]^2, control = list(fnscale = -1))": lambda: (
        base.optim([1, 1], lambda x: -((x[0] - 3) ** 2) - x[1] ** 2, control={"fnscale": -1})
    ),
    "optimize(function(x) if (x > -1 && x < 4) exp(-1 / abs(x - 1)) else 10, c(-7, 20))": lambda: (
        base.optimize(lambda x: math.exp(-1 / abs(x - 1)) if -1 < x < 4 else 10, [-7, 20])
    ),
    "optimize(sin, lower = 0, upper = 3, maximum = TRUE)": lambda: base.optimize(
        math.sin, lower=0, upper=3, maximum=True
    ),
    "uniroot(function(x) exp(x) - 2, c(0, 2))": lambda: base.uniroot(
        lambda x: math.exp(x) - 2, [0, 2]
    ),
    "uniroot(function(x) exp(x) - 2, c(0, 0.2), extendInt = 'yes')": lambda: base.uniroot(
        lambda x: math.exp(x) - 2, [0, 0.2], extend_int="yes"
    ),
    "uniroot(cos, c(0, 0.2), extendInt = 'downX')": lambda: base.uniroot(
        math.cos, [0, 0.2], extend_int="downX"
    ),
    "uniroot(sin, c(-1, 2), extendInt = 'upX')": lambda: base.uniroot(
        math.sin, [-1, 2], extend_int="upX"
    ),
}


@pytest.mark.parametrize("code", CALLS)
def test_a_result_prints_as_in_r(r, code):
    expected = r.eval(f"trimws(capture.output(print({code})), 'right')")
    assert repr(CALLS[code]()).split("\n") == list(expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.uniroot(math.exp, [0, 1]), "opposite signs"),
        (lambda: base.uniroot(math.sin, [1, 1]), "less than upper"),
        (lambda: base.uniroot(lambda x: 1, [0, 1], extend_int="yes"), "did not change sign"),
        (lambda: base.uniroot(math.sin, [-1, 2], maxiter=1, check_conv=True), "not converge"),
        (lambda: base.optimize(math.sin), "Give interval"),
        (lambda: base.optimize(math.sin, [0, 1], tol=0), "tol must be positive"),
        (lambda: base.optimize(lambda x: [x, x], [0, 1]), "one number, not 2"),
        (lambda: base.optim([1, 2], lambda x: math.nan), "finite at the starting par"),
        (lambda: base.optim([1, 2], banana, lambda x: [1], method="BFGS"), "value of gr"),
        (lambda: base.optim([1, 2], banana, control={"fnscale": 0}), "must not be 0"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("options", [{"method": "L-BFGS-B"}, {"lower": 0}, {"upper": [1, 1]}])
def test_an_option_that_is_left_out_is_named(options):
    with pytest.raises(NotImplementedError, match=next(iter(options))):
        base.optim([1, 2], banana, **options)


def test_running_out_of_iterations_warns():
    with pytest.warns(UserWarning, match="did not converge"):
        assert base.uniroot(math.sin, [-1, 2], maxiter=1).iter == 1
