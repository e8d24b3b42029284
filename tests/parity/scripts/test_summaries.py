"""What a printed summary and a small p-value must be, to pass."""

import pytest

R_DATA = "d <- data.frame(y = c(2, 1, 5, 4, 8, 9, 7), x = 1:7, z = c(3, 1, 4, 1, 5, 9, 2))\n"
PYTHON_DATA = """
import pandas as pd
from pyport import base, cran
d = pd.DataFrame({"y": [2, 1, 5, 4, 8, 9, 7], "x": range(1, 8), "z": [3, 1, 4, 1, 5, 9, 2]})
"""


@pytest.mark.parametrize(
    ("r_code", "python_code", "status"),
    [
        ("summary(lm(y ~ x, d))", "base.lm('y ~ x', d).summary()", 0),
        ("summary(aov(y ~ x, d))", "base.aov('y ~ x', d).summary()", 0),
        ("summary(lm(y ~ x, d))", "base.aov('y ~ x', d).summary()", 1),
        ("summary(leaps::regsubsets(y ~ ., d))", "cran.regsubsets('y ~ .', d).summary()", 0),
        ("t.test(d$y, mu = 500)$p.value", "base.t_test(d.y, mu=500).p_value", 0),
        ("t.test(d$y, mu = 500)$p.value", "base.t_test(d.y, mu=600).p_value", 1),
    ],
)
def test_only_the_same_output_passes(compare, r_code, python_code, status):
    report = compare(f"{R_DATA}{r_code}\n", f"{PYTHON_DATA}print({python_code})\n")
    assert report.exit_status == status
