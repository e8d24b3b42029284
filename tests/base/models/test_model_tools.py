"""What the catalog does not show of `anova`, `step` and their kin: the printed text, and errors."""

import re

import pandas as pd
import pytest

from pyport import base, datasets
from pyport.parity import NA, assert_parity, assert_scripts

AUTO = datasets.auto().drop(columns="name")[::4].reset_index(drop=True)
AUTO = AUTO.assign(mpg=[NA, *AUTO.mpg[1:]], origin=pd.Categorical(AUTO.origin.astype(str)))
AUTO["era"] = pd.Categorical(AUTO.year.gt(75).map({False: "early", True: "late"}))
FULL = base.lm("mpg ~ .", AUTO)
LINE = base.lm("mpg ~ weight", AUTO)
LOGIT = base.glm("mpg > 25 ~ horsepower + origin", "binomial", AUTO)
GAMMA = base.glm("mpg ~ weight + era", "Gamma", AUTO)
LAYOUT = base.aov("mpg ~ origin * era", AUTO)
FITS = """
full <- lm(mpg ~ ., d)
line <- lm(mpg ~ weight, d)
logit <- glm(mpg > 25 ~ horsepower + origin, binomial, d)
gamma <- glm(mpg ~ weight + era, Gamma, d)
layout <- aov(mpg ~ origin * era, d)
"""
RESULTS = {
    "anova(full)": lambda: base.anova(FULL),
    "anova(line, full)": lambda: base.anova(LINE, FULL),
    "anova(full, line, test = 'Cp')": lambda: base.anova(FULL, LINE, test="Cp"),
    "anova(line, full, scale = 9, test = 'Chisq')": lambda: base.anova(
        LINE, FULL, scale=9, test="Chisq"
    ),
    "anova(logit)": lambda: base.anova(LOGIT),
    "anova(gamma)": lambda: base.anova(GAMMA),
    "anova(gamma, dispersion = 0.5)": lambda: base.anova(GAMMA, dispersion=0.5),
    "anova(update(logit, ~ 1), logit, test = FALSE)": lambda: base.anova(
        base.update(LOGIT, "~ 1"), LOGIT, test=False
    ),
    "drop1(full, test = 'F')": lambda: base.drop1(FULL, test="F"),
    "drop1(full, ~ year + era, 9)": lambda: base.drop1(FULL, "~ year + era", 9),
    "drop1(gamma, 'era', test = 'LRT')": lambda: base.drop1(GAMMA, "era", test="LRT"),
    "layout": lambda: LAYOUT,
    "summary(layout)": LAYOUT.summary,
    "TukeyHSD(layout)": lambda: base.tukey_hsd(LAYOUT),
    "TukeyHSD(layout, 'origin', TRUE, 0.9)": lambda: base.tukey_hsd(LAYOUT, "origin", True, 0.9),
}
SEARCHES = {
    "step(full)": lambda: base.step(FULL),
    "step(full, scale = 9, steps = 2)": lambda: base.step(FULL, scale=9, steps=2),
    "step(line, ~ (. + year + origin)^2, k = 4, test = 'F')": lambda: base.step(
        LINE, "~ (. + year + origin)^2", k=4, test="F"
    ),
    "step(logit, list(lower = ~ origin, upper = ~ . + era + acceleration))": lambda: base.step(
        LOGIT, {"lower": "~ origin", "upper": "~ . + era + acceleration"}
    ),
}


def lines(text):
    """Leave out the data's name, R's curly quotes, and the spaces that end lines."""
    plain = re.sub("[\u2018\u2019]", "'", text).replace(", data = d", "")
    return [line.rstrip() for line in plain.strip("\n").splitlines()]


def printed_by_r(r, code):
    capture = f"paste(capture.output({code}), collapse = '\\n')"
    return lines(r.function(f"function(d) {{ {FITS}\n{capture} }}")(AUTO))


@pytest.mark.parametrize("code", RESULTS)
def test_a_result_compares_and_prints_as_rs(r, code):
    in_r = r.function(f"function(d) {{ {FITS}\n{code} }}")
    assert_parity(in_r, lambda _: RESULTS[code](), AUTO, rtol=1e-9, atol=1e-12)
    assert lines(repr(RESULTS[code]())) == printed_by_r(r, code)


@pytest.mark.parametrize("code", SEARCHES)
def test_a_search_prints_rs_trace(r, code, capsys):
    SEARCHES[code]()
    assert lines(capsys.readouterr().out) == printed_by_r(r, f"invisible({code})")


def test_a_wide_summary_wraps_as_rs(r):
    formula = "mpg ~ I(acceleration * horsepower / (weight + displacement))"
    ours = lines(repr(base.lm(formula, AUTO).summary()))
    theirs = printed_by_r(r, f"summary(lm({formula}, d))")
    assert ours[ours.index("Coefficients:") :][:7] == theirs[theirs.index("Coefficients:") :][:7]


@pytest.mark.parametrize(
    ("code", "other"),
    [
        ("anova(line)", lambda d: base.anova(base.lm("mpg ~ weight", d[2:]))),
        ("layout", lambda d: base.aov("mpg ~ era * origin", d)),
        ("TukeyHSD(layout)", lambda _: base.tukey_hsd(LAYOUT, conf_level=0.9)),
    ],
)
def test_a_changed_part_fails(r, code, other):
    with pytest.raises(AssertionError):
        assert_parity(r.function(f"function(d) {{ {FITS}\n{code} }}"), other, AUTO, rtol=1e-9)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("y ~ a * b + offset(w) - 1", "log(.) ~ . - a + c"),
        ("y ~ a + b", "~ .:c"),
        ("y ~ a", ". ~ . - a - 1"),
        ("y + z ~ `a b`", "./2 ~ (. + x)^2"),
        ("~ a", "y ~ . + b"),
    ],
)
def test_a_formula_is_updated_as_in_r(r, old, new):
    assert [base.update(old, new)] == printed_by_r(r, f"cat(deparse(update({old}, {new})))")


def test_update_changes_other_arguments_and_step_leaves_its_fit_alone():
    fit = base.update(LOGIT, family=base.binomial("cauchit"), subset="year > 72")
    direct = base.glm(LOGIT.formula, base.binomial("cauchit"), AUTO, subset="year > 72")
    assert fit.coefficients.equals(direct.coefficients)
    assert base.update(fit, subset=None).nobs == LOGIT.nobs
    assert len(base.step(LINE, trace=0).anova) == 1
    assert LINE.anova is None


@pytest.mark.parametrize("scope", [FULL.formula, {"upper": FULL}])
def test_the_scope_may_come_from_a_fit_with_a_dot(r, scope):
    search = "function(d) coef(step(lm(mpg ~ 1, d), formula(lm(mpg ~ ., d)), trace = 0))"

    def port(d):
        return base.step(base.lm("mpg ~ 1", d), scope, trace=0).coefficients

    assert_parity(r.function(search), port, AUTO, rtol=1e-9)


def test_update_does_not_lay_old_weights_on_new_rows():
    weighted = base.lm("mpg ~ weight", AUTO, weights=AUTO.year)
    with pytest.raises(ValueError, match="weights must be given again"):
        base.update(weighted, data=AUTO[::-1])


def test_a_row_that_fits_itself_has_no_standardized_residual():
    fit = base.lm("y ~ g", {"y": [1, 2, 4, 9], "g": list("aaab")})
    assert base.hatvalues(fit)[3] == 1
    for measure in (base.rstandard, base.rstudent, base.cooks_distance):
        assert measure(fit).isna().tolist() == [False, False, False, True]


def test_scripts_compare(r, tmp_path):
    (tmp_path / "a.R").write_text("""
fit <- lm(Sepal.Length ~ ., iris)
anova(update(fit, . ~ . - Species), fit)
chosen <- step(lm(Sepal.Length ~ 1, iris), ~ Petal.Length + Species, trace = 0)
chosen$anova
rstudent(fit)
layout <- aov(Sepal.Width ~ Species, iris)
layout
summary(layout)
TukeyHSD(layout)
logistic <- glm(Species == "virginica" ~ Sepal.Length, binomial, iris)
confint(logistic)
confint(logistic, "Sepal.Length")
""")
    (tmp_path / "a.py").write_text("""
from pyport import base, datasets
iris = datasets.iris()
fit = base.lm("Sepal.Length ~ .", iris)
print(base.anova(base.update(fit, ". ~ . - Species"), fit))
chosen = base.step(base.lm("Sepal.Length ~ 1", iris), "~ Petal.Length + Species", trace=0)
print(chosen.anova)
print(base.rstudent(fit))
layout = base.aov("Sepal.Width ~ Species", iris)
print(layout)
print(layout.summary())
print(base.tukey_hsd(layout))
logistic = base.glm("Species == 'virginica' ~ Sepal.Length", "binomial", iris)
print(base.confint(logistic))
print(base.confint(logistic, "Sepal.Length"))
""")
    assert_scripts(r, tmp_path / "a.R", tmp_path / "a.py")


def test_a_contrast_outlasts_the_absence_of_its_factor():
    fit = base.lm("mpg ~ weight + origin", AUTO, contrasts={"origin": "contr.sum"})
    with pytest.warns(UserWarning, match="lacks 'origin'"):
        smaller = base.update(fit, ". ~ . - origin")
    assert smaller.coefficients.equals(LINE.coefficients)
    assert base.update(smaller, ". ~ . + origin").coefficients.equals(fit.coefficients)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: base.aov("mpg ~ era + Error(origin)", AUTO), NotImplementedError, "Error"),
        (lambda: base.anova(LOGIT, test="Rao"), NotImplementedError, "Rao"),
        (lambda: base.anova(LINE, GAMMA), ValueError, "same kind"),
        (lambda: base.anova(LINE, base.update(LINE, data=AUTO[:50])), ValueError, "number of rows"),
        (lambda: base.hatvalues(AUTO), TypeError, "must come from lm"),
        (lambda: base.drop1(LINE, "year"), ValueError, "unlike 'year'"),
        (lambda: base.step(LINE, "~ year"), ValueError, "lacks 'weight'"),
        (lambda: base.step(LINE, keep=print), NotImplementedError, "keep"),
        (lambda: base.step(base.update(GAMMA, family="quasipoisson")), ValueError, "finite AIC"),
        (lambda: base.tukey_hsd(LINE), TypeError, "from aov"),
        (lambda: base.tukey_hsd(base.aov("mpg ~ year", AUTO)), ValueError, "term of factors"),
        (lambda: base.confint(LOGIT, level=95), ValueError, "between 0 and 1"),
    ],
)
def test_bad_input_is_refused_by_name(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("refit", [base.update, lambda fit: base.step(fit, trace=0)])
@pytest.mark.parametrize(
    "edit",
    [
        lambda d: d.__setitem__("mpg", d.mpg * 2),
        lambda d: d.loc.__setitem__((3, "mpg"), 1),
        lambda d: d.loc.__setitem__((3, "weight"), 1),
        lambda d: d.__setitem__("year", d.year.to_numpy()[::-1]),
        lambda d: d.pop("weight"),
    ],
)
def test_a_fit_is_not_made_again_from_edited_data(refit, edit):
    data = AUTO.copy()
    fit = base.lm("mpg ~ weight + year", data)
    edit(data)
    with pytest.raises(ValueError, match="data has changed"):
        refit(fit)


def test_update_sees_a_new_column(r):
    in_r = r.function("""function(d) {
      d$year[1] <- NA
      fit <- lm(mpg ~ . - year, d)
      d$z <- d$weight^2
      coef(update(fit, . ~ . + z))
    }""")

    def port(d):
        d = d.assign(year=d.year.where(d.index > 0))
        fit = base.lm("mpg ~ . - year", d)
        d["z"] = d.weight**2
        return base.update(fit, ". ~ . + z").coefficients

    assert_parity(in_r, port, AUTO[["mpg", "weight", "year"]], rtol=1e-9)
