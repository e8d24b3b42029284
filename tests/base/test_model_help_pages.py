"""Models from R's help pages for `anova`, `step` and their kin.

A captured call does not bring its formula's data along, so these are written out.
"""

import pytest

from pyport import base
from pyport.parity import assert_parity

TRIAL = "data.frame(n = c(18, 17, 15, 20, 10, 20, 25, 13, 12), a = gl(3, 1, 9), b = gl(3, 3))"
SAVINGS = "LifeCycleSavings"


def counts(d):
    return base.glm("n ~ a + b", "poisson", d)


def savings(d):
    return base.lm("sr ~ .", d)


@pytest.mark.parametrize(
    ("data", "code", "port"),
    [
        (SAVINGS, "anova(lm(sr ~ ., d))", lambda d: base.anova(savings(d))),
        (SAVINGS, "rstudent(lm(sr ~ ., d))", lambda d: base.rstudent(savings(d))),
        (
            SAVINGS,
            "rstandard(lm(sr ~ ., d), type = 'pred')",
            lambda d: base.rstandard(savings(d), type="pred"),
        ),
        (
            TRIAL,
            "anova(glm(n ~ a + b, poisson, d), test = 'Cp')",
            lambda d: base.anova(counts(d), test="Cp"),
        ),
        (
            TRIAL,
            "drop1(glm(n ~ a + b, poisson, d), test = 'Chisq')",
            lambda d: base.drop1(counts(d), test="Chisq"),
        ),
        (TRIAL, "confint(glm(n ~ a + b, poisson, d))", lambda d: base.confint(counts(d))),
        (
            TRIAL,
            "rstandard(glm(n ~ a + b, poisson, d), type = 'pearson')",
            lambda d: base.rstandard(counts(d), type="pearson"),
        ),
        (
            "swiss",
            "step(lm(Fertility ~ ., d), trace = 0)$anova",
            lambda d: base.step(base.lm("Fertility ~ .", d), trace=0).anova,
        ),
        (
            "npk",
            "aov(yield ~ block + N * P * K, d)",
            lambda d: base.aov("yield ~ block + N * P * K", d),
        ),
        (
            "warpbreaks",
            "TukeyHSD(aov(breaks ~ wool + tension, d), 'tension', TRUE)",
            lambda d: base.tukey_hsd(base.aov("breaks ~ wool + tension", d), "tension", True),
        ),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_an_example_gets_rs_answer(r, data, code, port):
    assert_parity(r.function(f"function(d) {code}"), port, r.eval(data), rtol=1e-9, atol=1e-10)
