"""R's objects against the results of pyport, statsmodels and SciPy, and against plain values."""

import dataclasses
import pickle
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from pyport import base, cran, datasets
from pyport.parity import assert_parity
from pyport.parity.adapters import printed_parts
from pyport.parity.case import Case
from pyport.parity.compare import causes
from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.differences import Kind
from pyport.parity.compare.elements import Rules
from pyport.parity.compare.selection import Selection
from pyport.parity.values.rvalue import ESTIMATES, NUMBERS, RType, fields, named_list
from pyport.parity.values.to_r import for_comparison

D = datasets.iris().set_axis([*"abce", "g"], axis=1)
D = D.assign(long=(D.a > 6).astype(int), n=(D.c // 1).astype(int), gap=D.b.where(D.a < 7.5))
X = D.a.to_numpy()[:20]
Y = D.a.to_numpy()[20:40]
COUNTS = [[12, 7], [5, 9]]
SETUP = "x <- d$a[1:20]; y <- d$a[21:40]; counts <- matrix(c(12, 5, 7, 9), 2); set.seed(1);"
LOGISTIC = "glm(long ~ b, binomial, d, epsilon = 1e-14)"
BOOT = "boot::boot(x, function(x, i) mean(x[i]), 200)"
CONTROL = "caret::trainControl('cv', 3)"


def ols(formula, **options):
    return smf.ols(formula, D).fit(**options)


def glm(formula, family, **options):
    return smf.glm(formula, D, family=family).fit(tol=1e-13, **options)


def boot():
    return cran.boot(X, "mean", 200, rng=base.RNG(1))


def train(formula, method):
    control = cran.train_control("cv", 3)
    return cran.train(formula, D, method, tr_control=control, rng=base.RNG(1))


def in_r(r, code):
    function = r.function(f"function(d) {{ {SETUP} {code} }}")
    return Case(function, (D,), {}, None, "Rejection").answer.value


def compared(r, code, python, **selection):
    comparison = Comparison(Rules(1e-6, 1e-300), Selection(**selection))
    # A script's values come from another process.
    python_value = pickle.loads(pickle.dumps(for_comparison(python)))
    comparison.add(in_r(r, code), python_value, ("x",))
    return comparison


def differing(comparison, kind=None):
    return {each.path[1] for each in comparison.differences if kind in (None, each.kind)}


# R's code, a right port, and the parts that it cannot give.
AGREEING = [
    ("lm(a ~ 0 + g, d)", lambda: ols("a ~ 0 + g"), ""),
    ("lm(a ~ b + I(2 * b) + c, d)", lambda: base.lm("a ~ b + I(2 * b) + c", D), ""),
    ("lm(a ~ b, d, weights = c)", lambda: smf.wls("a ~ b", D, weights=D.c).fit(), ""),
    ("aov(a ~ g, d)", lambda: ols("a ~ g"), "Sum of Squares Deg. of Freedom"),
    ("summary(lm(a ~ b * g, d))", lambda: ols("a ~ b * g"), ""),
    ("summary(lm(a ~ 1, d))", lambda: ols("a ~ 1"), ""),
    ("summary(lm(a ~ b, d, weights = c))", lambda: smf.wls("a ~ b", D, weights=D.c).fit(), ""),
    ("summary(lm(a ~ gap, d))", lambda: ols("a ~ gap"), "omitted"),
    ("summary(lm(a ~ gap, d))", lambda: base.lm("a ~ gap", D).summary(), ""),
    ("summary(lm(a ~ b, d[1:5, ]))", lambda: base.lm("a ~ b", D[:5]), ""),
    (LOGISTIC, lambda: smf.logit("long ~ b", D).fit(disp=0), ""),
    ("glm(a ~ b, Gamma, d)", lambda: base.glm("a ~ b", "Gamma", D), ""),
    ("glm(a ~ b, data = d)", lambda: ols("a ~ b"), "aic"),
    (f"summary({LOGISTIC})", lambda: glm("long ~ b", sm.families.Binomial()), "iter"),
    (
        "summary(glm(n ~ 0 + b, poisson, d, epsilon = 1e-14))",
        lambda: smf.poisson("n ~ 0 + b", D).fit(disp=0),
        "null.deviance df.null iter",
    ),
    (
        "summary(glm(n ~ b, quasipoisson, d))",
        lambda: base.glm("n ~ b", "quasipoisson", D).summary(),
        "",
    ),
    ("anova(lm(a ~ g + b, d))", lambda: sm.stats.anova_lm(ols("a ~ C(g) + b")), ""),
    ("summary(aov(a ~ g, d))", lambda: sm.stats.anova_lm(ols("a ~ g"), typ=2), "Mean Sq"),
    (
        "summary(aov(a ~ g, d))",
        lambda: stats.f_oneway(D.a[:50], D.a[50:100], D.a[100:]),
        "Df Sum Sq Mean Sq",
    ),
    (
        "anova(lm(a ~ b, d), lm(a ~ b + c, d))",
        lambda: sm.stats.anova_lm(ols("a ~ b"), ols("a ~ b + c")),
        "",
    ),
    ("t.test(x, mu = 5, conf.level = 0.99)", lambda: stats.ttest_1samp(X, 5), ""),
    (
        "t.test(x, y, 'less', paired = TRUE, conf.level = 0.8)",
        lambda: stats.ttest_rel(X, Y, alternative="less"),
        "",
    ),
    ("t.test(x, y)", lambda: stats.ttest_ind(X, Y, equal_var=False), "estimate"),
    ("cor.test(x, y, conf.level = 0.9)", lambda: stats.pearsonr(X, Y), "statistic parameter"),
    ("binom.test(3, 10, conf.level = 0.9)", lambda: stats.binomtest(3, 10), ""),
    ("chisq.test(counts)", lambda: stats.chi2_contingency(COUNTS), ""),
    ("wilcox.test(c(-1, 2, 3, 4, 5))", lambda: stats.wilcoxon([-1, 2, 3, 4, 5]), "statistic"),
    ("summary(d$gap)", D.gap.describe, "NA's"),
    (BOOT, boot, ""),
    (f"boot::boot.ci({BOOT}, c(0.8, 0.9))", lambda: cran.boot_ci(boot(), [0.8, 0.9]), ""),
    (CONTROL, lambda: cran.train_control("cv", 3), ""),
    (f"caret::train(a ~ b, d, 'lm', trControl = {CONTROL})", lambda: train("a ~ b", "lm"), ""),
    (f"caret::train(a ~ b, d, 'knn', trControl = {CONTROL})", lambda: train("a ~ b", "knn"), ""),
    (
        "caret::confusionMatrix(d$g, rev(d$g))",
        lambda: cran.confusion_matrix(D.g, D.g[::-1].array),
        "",
    ),
    ("irr::kappa2(cbind(d$long, d$n))", lambda: cran.kappa2(D[["long", "n"]]), ""),
]


@pytest.mark.parametrize(("code", "port", "absent"), AGREEING, ids=[x for x, _, _ in AGREEING])
def test_a_right_port_agrees_and_its_absent_parts_are_named(r, code, port, absent):
    comparison = compared(r, code, port())
    assert comparison.differences == []
    assert " ".join(name for _, name in comparison.absent) == absent


# R's code, a wrong port, and some parts that must differ.
DIFFERING = [
    ("summary(lm(a ~ 0 + g, d))", lambda: ols("a ~ 0 + g"), "r.squared adj.r.squared fstatistic"),
    ("lm(a ~ b, d)", lambda: ols("a ~ b", cov_type="HC3"), "std.errors p.values"),
    ("summary(lm(a ~ b, d))", lambda: ols("a ~ c"), "residual.quantiles sigma f.p.value"),
    (
        "summary(glm(n ~ b, quasipoisson, d))",
        lambda: glm("n ~ b", sm.families.Poisson()),
        "dispersion",
    ),
    (LOGISTIC, lambda: smf.probit("long ~ b", D).fit(disp=0), "deviance aic"),
    ("anova(lm(a ~ b + g, d))", lambda: sm.stats.anova_lm(ols("a ~ b + g")), "Sum Sq"),
    ("anova(lm(a ~ b, d))", lambda: sm.stats.anova_lm(ols("a ~ b + g")), "Df"),
    ("t.test(x, mu = 5)", lambda: stats.ttest_1samp(X - 5, 0), "conf.int estimate"),
    ("t.test(x, alternative = 'greater')", lambda: stats.ttest_1samp(X, 0), "conf.int"),
    ("t.test(d$gap)", lambda: stats.ttest_1samp(D.gap, 0), "p.value conf.int"),
    ("t.test(x)", lambda: ols("a ~ 1"), "p.value"),
    ("lm(a ~ b, d)", lambda: stats.linregress(D.b, D.a), "coefficients"),
    ("summary(x)", pd.Series(Y).describe, "Mean"),
    (f"boot::boot.ci({BOOT})", lambda: cran.boot_ci(boot(), type="perc"), "normal basic bca"),
    (f"boot::boot.ci({BOOT})", boot, "percent"),
    (BOOT, lambda: cran.boot_ci(boot()), "t"),
]


@pytest.mark.parametrize(("code", "port", "parts"), DIFFERING, ids=[x for x, _, _ in DIFFERING])
def test_a_wrong_port_differs(r, code, port, parts):
    assert differing(compared(r, code, port())) >= set(re.split(" (?!Sq)", parts))


@pytest.mark.parametrize("python", [np.array([6.5, -0.2]), 148, {}, {"other": 1}])
def test_a_plain_value_lacks_every_printed_part(r, python):
    comparison = compared(r, "summary(lm(a ~ b, d))", python)
    assert differing(comparison, Kind.MISSING) == {
        "residual.quantiles", "coefficients", "sigma", "df.residual", "r.squared",
        "adj.r.squared", "fstatistic", "f.p.value",
    }  # fmt: skip
    assert comparison.absent == []


def test_a_plain_value_that_holds_every_printed_part_agrees(r):
    statistic, p_value, df, expected = stats.chi2_contingency(COUNTS)
    parts = {"statistic": statistic, "parameter": df, "p_value": p_value}
    code = "chisq.test(counts)"
    assert not differing(compared(r, code, parts))
    assert not differing(compared(r, code, (statistic, df, p_value)))
    assert not differing(compared(r, "lm(a ~ b, d)", ols("a ~ b").params))
    assert differing(compared(r, code, parts | {"expected": expected + 1})) == {"expected"}
    assert differing(compared(r, code, {"p_value": p_value})) == {"statistic", "parameter"}


def test_a_dict_of_rs_own_fields_agrees(r):
    code = "summary(lm(a ~ b, d))"
    own = fields(in_r(r, code))
    del own["call"], own["terms"]
    assert compared(r, code, own).differences == []


def test_a_fit_from_an_older_recording_is_compared_on_its_fields(r):
    fit = in_r(r, "summary(lm(a ~ 0 + g, d))").with_attributes({ESTIMATES: named_list({})})
    comparison = Comparison(Rules(1e-6))
    comparison.add(fit, for_comparison(ols("a ~ 0 + g")), ("x",))
    assert differing(comparison) == {"r.squared", "adj.r.squared", "fstatistic", "f.p.value"}


def test_code_needs_no_partner_but_proves_nothing(r):
    code = "list(n = 1, call = quote(f(x)), form = y ~ x, f = sum, hooks = list(globalenv()))"
    assert compared(r, code, {"n": 1}).differences == []
    assert compared(r, code, {"n": 1, "call": "f(x)", "g": lambda: 0}).differences == []
    assert compared(r, code, {"n": 1}, only=(("x", "call"),)).differences
    assert compared(r, "list(f = sum)", {}).differences
    assert compared(r, "sum", 1).differences
    assert not compared(r, "list(y ~ x)", ("y ~ x",)).differences
    assert compared(r, "list(y ~ x)", ("y ~ z",)).differences


def test_selections_take_the_names_of_parts_at_any_depth(r):
    code = "list(tt = t.test(x, mu = 5), two = t.test(x, y, var.equal = TRUE))"
    python = {"tt": stats.ttest_1samp(X - 5, 0), "two": stats.ttest_ind(X, Y)}
    assert compared(r, code, python).absent == [("x", "two", "estimate")]
    ignore = ("x", "tt", "conf.int"), ("x", "tt", "estimate"), ("x", "two", "estimate")
    comparison = compared(r, code, python, ignore=ignore)
    assert comparison.differences == comparison.absent == []


def test_a_part_that_is_asked_for_may_not_be_absent(r):
    fisher = r.function("function() fisher.test(matrix(c(12, 5, 7, 9), 2))")
    assert_parity(fisher, lambda: stats.fisher_exact(COUNTS), only=["p.value"], rtol=1e-9)
    for part in ("conf.int", "data.name"):
        with pytest.raises(AssertionError, match=rf"{part}: R .*, Python absent"):
            assert_parity(fisher, lambda: stats.fisher_exact(COUNTS), only=[part])


@pytest.mark.parametrize(
    ("code", "ignore"),
    [
        ("fisher.test(diag(2))", ["p.value", "estimate"]),
        ("list(p.value = 1, call = quote(f()))", ["p.value"]),
    ],
)
def test_ignore_must_leave_a_part_that_is_compared(r, code, ignore):
    with pytest.raises(ValueError, match="ignore must leave"):
        assert_parity(
            r.function(f"function() {code}"), lambda: stats.fisher_exact(COUNTS), ignore=ignore
        )


def test_a_new_result_of_pyports_needs_no_adapter(r):
    def result(**parts):
        return dataclasses.make_dataclass("Result", parts, module="pyport.base")(**parts)

    code = "structure(list(tot.ss = 1, size = 2, iter = 3, call = quote(f())), class = 'new')"
    comparison = compared(r, code, result(tot_ss=1, size=2, extra=0))
    assert (comparison.differences, comparison.absent) == ([], [("x", "iter")])
    assert differing(compared(r, code, result(tot_ss=1, size=5))) == {"size"}
    assert differing(compared(r, code, result(size=2, extra=0))) == {"tot.ss", "iter"}


def flattened(value):
    if value.type in NUMBERS:
        return value.elements.reshape(value.attribute("dim") or -1, order="F").ravel().tolist()
    if value.is_frame:
        return np.transpose([flattened(column) for column in value.data]).ravel().tolist()
    return [x for item in value.data for x in flattened(item)] if value.type is RType.LIST else []


PRINTED = [
    "lm(a ~ b, d)",
    "summary(lm(a ~ gap, d))",
    LOGISTIC,
    f"summary({LOGISTIC})",
    "anova(lm(a ~ b, d))",
    "t.test(x, y)",
    "summary(d$gap)",
    BOOT,
    f"boot::boot.ci({BOOT}, type = c('norm', 'perc'))",
    f"caret::train(a ~ b, d, 'knn', trControl = {CONTROL})",
    "caret::confusionMatrix(factor(d$long), factor(+(d$b > 3)))",
    "caret::confusionMatrix(d$g, sample(d$g), mode = 'prec_recall')",
]


@pytest.mark.parametrize("code", PRINTED)
def test_printed_parts_are_in_rs_text_in_its_order(r, code):
    text = " ".join(in_r(r, f"capture.output(print({code}))").data)
    shown = (float(x) for x in re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", text))
    cells = [x for x in flattened(printed_parts(in_r(r, code))) if not np.isnan(x)]
    assert cells
    # R prints some numbers with only three digits.
    for cell in cells:
        assert any(np.isclose(x, cell, rtol=5e-3, atol=1e-4) for x in shown), cell


@pytest.mark.parametrize(
    "code",
    [
        "list(a = 1)",
        "structure(lm(a ~ g, d), class = c('other', 'lm'))",
        "summary(letters)",
        "structure(1, class = 'lm')",
    ],
)
def test_what_prints_in_an_unknown_way_has_no_printed_parts(r, code):
    assert printed_parts(in_r(r, code)) is None


def test_a_cause_names_no_option(r):
    [difference] = compared(r, "c(2L)", 1).differences
    assert difference.cause == causes.ONE_LOWER
    with pytest.raises(AssertionError, match=r"one lower.*positions="):
        assert_parity(r.function("function() 2L"), lambda: 1)
