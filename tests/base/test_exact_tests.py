"""The tests of ranks, distributions and counts: their print, large cases and limits."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pyport import base
from pyport.parity.capture.calls import python_name

X = np.array([1.83, 0.5, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, 1.3])
Y = np.array([0.878, 0.647, 0.598, 2.05, 1.06, 1.29, 1.07, 3.14, 1.28])
FRAME = pd.DataFrame({"v": np.append(X, Y), "g": ["treated", "control"] * 9})
TEA = np.array([[3, 1], [1, 3]])
JOB = np.array([[1, 3, 10, 6], [2, 3, 10, 7], [1, 6, 14, 12], [0, 1, 9, 11]])
CALLS = [
    ("wilcox.test", [X, Y], {"paired": True, "alternative": "greater", "conf_int": True}),
    ("wilcox.test", ["v ~ g", FRAME], {"exact": False, "conf_int": True}),
    # Each of these lowers the confidence level in its own way.
    ("wilcox.test", [X[:4]], {"conf_int": True}),
    ("wilcox.test", [X[:3], Y[:4]], {"conf_int": True, "conf_level": 0.99}),
    ("wilcox.test", [X[:4]], {"conf_int": True, "exact": False}),
    ("wilcox.test", [X[:4]], {"conf_int": True, "exact": False, "alternative": "less"}),
    ("wilcox.test", [X[:2]], {"conf_int": True, "exact": False}),
    ("wilcox.test", [np.ones(3)], {"conf_int": True}),
    ("ks.test", [X, "pgamma", 3, 2], {"alternative": "less"}),
    ("ks.test", ["v ~ g", FRAME], {"alternative": "greater"}),
    ("ks.test", [X.round(), Y.round()], {"simulate_p_value": True}),
    ("chisq.test", [TEA * 4], {}),
    ("chisq.test", [JOB], {"simulate_p_value": True, "B": 100.0}),
    ("chisq.test", [JOB[0]], {}),
    ("fisher.test", [TEA], {}),
    ("fisher.test", [TEA], {"alternative": "greater", "conf_int": False}),
    ("fisher.test", [JOB[:2]], {}),
    ("fisher.test", [JOB], {"simulate_p_value": True, "B": 100.0}),
]
PRINT = """function(name, x, ...) {
  if (is.character(x)) x <- as.formula(x)
  set.seed(1)
  capture.output(suppressWarnings(match.fun(name)(x, ...)))
}"""


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("name", "args", "options"), CALLS)
def test_it_prints_as_r_does(r, name, args, options):
    r_options = {key.replace("_", "."): value for key, value in options.items()}
    r_lines = [line.rstrip() for line in r.function(PRINT)(name, *args, **r_options)]
    base.set_seed(1)
    lines = repr(getattr(base, python_name(name))(*args, **options)).split("\n")
    if not isinstance(args[0], str):
        r_lines = [line for line in r_lines if not line.startswith("data:")]
        lines = [line for line in lines if not line.startswith("data:")]
    assert lines == r_lines


@pytest.mark.parametrize("name", ["chisq.test", "fisher.test"])
def test_a_long_simulation_has_rs_draws(r, either_path, name):
    in_r = r.function("""function(name, x) {
      set.seed(3)
      c(match.fun(name)(x, simulate.p.value = TRUE, B = 5000)$p.value, runif(1))
    }""")
    rng = base.RNG(3)
    result = getattr(base, python_name(name))(JOB * 3, simulate_p_value=True, B=5000, rng=rng)
    assert [result.p_value, *base.runif(1, rng=rng)] == list(in_r(name, JOB * 3))


def test_a_tiny_p_value_of_a_larger_table_keeps_its_digits():
    # Only the six ways to put the three groups in separate columns are this unlikely.
    one_way = stats.multivariate_hypergeom.pmf([20, 0, 0], [20] * 3, 20)
    one_way *= stats.hypergeom.pmf(20, 40, 20, 20)
    assert base.fisher_test(20 * np.eye(3)).p_value == pytest.approx(6 * one_way, rel=1e-10, abs=0)


def test_ks_test_takes_a_function():
    by_function = base.ks_test(X, stats.norm.cdf, 1, scale=2)
    assert by_function.p_value == pytest.approx(stats.kstest(X, stats.norm(1, 2).cdf).pvalue)
    assert base.ks_test("v ~ 1", "pexp", data=FRAME).data_name == "v"


def test_a_dict_of_probabilities_goes_by_label(r):
    result = base.chisq_test(pd.Series({"a": 10, "b": 20}), p={"b": 0.6, "a": 0.4})
    assert result.p_value == pytest.approx(r.eval("chisq.test(c(10, 20), p = c(0.4, 0.6))$p.value"))


def test_a_dict_of_counts_holds_columns(r):
    result = base.prop_test({"cured": [15, 25], "ill": [35, 20]})
    in_r = r.eval("unname(prop.test(cbind(c(15, 25), c(35, 20)))$estimate)")
    assert result.estimate.tolist() == pytest.approx(in_r)


def test_the_cells_keep_their_labels():
    result = base.chisq_test(FRAME["g"].tolist() * 3, pd.Series([0, 0, 1] * 18, name="cured"))
    assert result.expected.loc["treated", 1] == 9
    assert result.residuals.columns.name == "cured"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.wilcox_test([1, 1, 2]), "ties"),
        (lambda: base.wilcox_test([0, 1, 2]), "zeroes"),
        (lambda: base.wilcox_test([1, 2, 3], conf_int=True), "cannot be reached"),
        (lambda: base.ks_test([1, 1, 2], "pnorm"), "ties"),
        (lambda: base.chisq_test(TEA), "below 5"),
        (lambda: base.fisher_test(TEA + 0.2), "rounded"),
    ],
)
def test_it_warns_where_r_does(call, message):
    with pytest.warns(UserWarning, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.wilcox_test("v ~ g", FRAME, paired=True), "with a formula"),
        (lambda: base.wilcox_test(X, [np.nan]), "y must have a value"),
        (lambda: base.wilcox_test(np.arange(1, 2000), exact=True), "at most 1000 values"),
        (lambda: base.wilcox_test(np.arange(400), np.arange(400) + 0.5, exact=True), "pairs"),
        (lambda: base.wilcox_test([1, np.inf], exact=False, conf_int=True), "must be finite"),
        (lambda: base.ks_test(X), "a second sample or a distribution"),
        (lambda: base.ks_test(X, "norm"), "'pnorm'"),
        (lambda: base.ks_test(X, "pnorm", loc=1), "do not suit pnorm"),
        (lambda: base.ks_test(X, "pnorm", sd=-1), "must give a probability"),
        (lambda: base.ks_test(X, Y, "less"), "take no parameters"),
        (lambda: base.chisq_test([3, -1]), "no negative counts"),
        (lambda: base.chisq_test([3, 1], p=[1, 1]), "add up to 1"),
        (lambda: base.chisq_test(["a", "a"], [1, 2]), "x must have at least 2 levels"),
        (lambda: base.fisher_test([1, 2]), "y must be given"),
        (lambda: base.fisher_test(JOB, hybrid=True), "hybrid=True"),
        (lambda: base.fisher_test(np.full((5, 5), 300)), "use simulate_p_value"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises((ValueError, TypeError, NotImplementedError), match=message):
        call()
