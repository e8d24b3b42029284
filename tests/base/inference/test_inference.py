"""What R's tests print, and what pyport refuses."""

import numpy as np
import pandas as pd
import pytest

from pyport import base
from pyport.parity.capture.calls import python_name

X = np.array([1.83, 0.5, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, 1.3])
Y = np.array([0.878, 0.647, 0.598, 2.05, 1.06, 1.29, 1.07, 3.14, 1.28])
FRAME = pd.DataFrame({"y": np.append(X, Y), "g": ["treated for a long while", "control"] * 9})
CALLS = [
    ("t.test", [X, Y], {}),
    ("t.test", [X, Y], {"paired": True, "alternative": "less", "mu": 1 / 3}),
    ("t.test", [X + 1e4], {"conf_level": 0.975}),
    ("t.test", [np.zeros(3)], {}),
    ("t.test", ["log(y) ~ g", FRAME], {"var_equal": True}),
    ("var.test", [X, np.append(X, Y)], {"alternative": "greater"}),
    ("var.test", ["y ~ g", FRAME], {}),
    ("cor.test", [X, Y], {}),
    ("cor.test", [X[:3], Y[:3]], {}),
    ("cor.test", [X, Y], {"method": "kendall"}),
    ("cor.test", [X, Y], {"method": "spearman"}),
    ("cor.test", ["~ y + I(1 / y)", FRAME], {}),
    ("shapiro.test", [X], {}),
    ("kruskal.test", ["y ~ g", FRAME], {}),
    ("binom.test", [50_400, 100_000.0], {}),
    ("prop.test", [30, 50], {}),
    ("prop.test", [np.array([15, 25]), np.array([50, 50])], {"correct": False}),
    ("prop.test", [np.array([15, 25]), np.array([50, 50]), np.array([0.4, 0.45])], {}),
    ("mcnemar.test", [np.array([[794, 150], [86, 570]])], {}),
]
PRINT = """function(name, x, ...) {
  if (is.character(x)) x <- as.formula(x)
  capture.output(match.fun(name)(x, ...))
}"""


@pytest.mark.parametrize(("name", "args", "options"), CALLS)
def test_it_prints_as_r_does(r, name, args, options):
    r_options = {key.replace("_", "."): value for key, value in options.items()}
    r_lines = [line.rstrip() for line in r.function(PRINT)(name, *args, **r_options)]
    lines = repr(getattr(base, python_name(name))(*args, **options)).split("\n")
    if not isinstance(args[0], str):
        r_lines = [line for line in r_lines if not line.startswith("data:")]
        lines = [line for line in lines if not line.startswith("data:")]
    assert lines == r_lines


@pytest.mark.parametrize("n", [9, 10, 170, 1290, 1291])
def test_spearman_changes_method_where_r_does(r, n):
    x, noise = np.random.default_rng(n).normal(size=(2, n))
    y = x / np.sqrt(n) + noise
    expected = r.function("function(x, y) cor.test(x, y, method = 'spearman')$p.value")(x, y)
    assert base.cor_test(x, y, method="spearman").p_value == pytest.approx(expected, rel=1e-11)


def test_the_interval_of_two_large_variances_has_its_level_where_rs_has_not(r):
    x = np.arange(400_002.0)
    coverage = r.function("function(ends) diff(pf(ends, 400001, 400001))")
    r_ends = r.function("function(x) c(var.test(x, x)$conf.int)")(x)
    assert coverage(base.var_test(x, x).conf_int) == pytest.approx(0.95)
    assert coverage(r_ends) < 0.85


def test_a_series_lends_its_name():
    assert base.t_test(pd.Series(X, name="before"), Y).data_name == "before and y"


def test_a_formula_takes_a_subset(r):
    expected = r.function("function(d) t.test(y ~ g, d, subset = y > 1)$p.value")(FRAME)
    found = base.t_test("y ~ g", data=FRAME, subset="y > 1")
    assert found.p_value == pytest.approx(expected, rel=1e-12)


def test_it_warns_where_r_does():
    with pytest.warns(UserWarning, match="ties"):
        base.cor_test([1, 1, 2, 3], [1, 2, 3, 4], method="kendall")
    with pytest.warns(UserWarning, match="approximation"):
        base.prop_test(1, 4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.t_test("y ~ g", FRAME, paired=True), "paired must be False"),
        (lambda: base.t_test(FRAME[["y", "y"]]), "not a data frame"),
        (lambda: base.wilcox_test(X, FRAME[["y", "y"]]), "not a data frame"),
        (lambda: base.t_test(X, data=FRAME), "must be a formula"),
        (lambda: base.t_test("y ~ round(y)", FRAME), "must have 2 levels"),
        (lambda: base.t_test(X, Y[1:], paired=True), "one value for each"),
        (lambda: base.t_test(X, conf_level=95), "between 0 and 1"),
        (lambda: base.t_test(pd.Categorical([1, 2, 3])), "not a factor"),
        (lambda: base.cor_test("y ~ g", FRAME), "of the form '~ u"),
        (lambda: base.var_test(*[base.lm("y ~ 1", FRAME)] * 2), "two fits"),
        (lambda: base.kruskal_test(X), "g must be given"),
        (lambda: base.binom_test(2.5, 10), "x must be"),
        (lambda: base.prop_test([3, 12], [10, 10]), "row 1 has 12 out of 10"),
        (lambda: base.mcnemar_test(np.ones((2, 3))), "must be square"),
        (lambda: base.p_adjust([0.1, 0.2], n=1), "at least 2"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_formula_needs_its_data_once():
    with pytest.raises(TypeError, match="needs one data frame"):
        base.t_test("y ~ g")
    with pytest.raises(TypeError, match="needs one data frame"):
        base.t_test("y ~ g", FRAME, data=FRAME)
