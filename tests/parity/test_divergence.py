from functools import partial

import numpy as np
import pytest

from pyport import base
from pyport.parity import assert_parity, first_divergence

R = """# Line numbers count from the top of the file.
running <- function(x) {
  n <- length(x)
  D.vec <- rep(NA_real_, n)
  for (i in 1:n) {
    total <- 0
    for (j in 1:i) {
      total <- total + x[j]
    }
    D.vec[i] <- round(total, 1)
  }
  best <- which.max(D.vec)
  x[best]
}
"""
X = np.array([1.0, -0.85, 2.0])


def running(x, round=base.round, longest=9, short=0):
    n = len(x) - short
    d_vec = np.zeros(n)
    for i in range(n):
        total = 0.0
        for j in range(min(i + 1, longest)):
            total += x[j]
        d_vec[i] = round(total, 1)
    best = np.argmax(d_vec)
    return x[best]


def vectorised(x):
    d_vec = base.round(np.cumsum(x[::-1]), 1)
    return x[np.argmax(d_vec)]


@pytest.fixture
def in_r(r, tmp_path):
    (tmp_path / "running.R").write_text(R)
    return r.source(tmp_path / "running.R")["running"]


def test_a_right_port_with_0_based_positions_does_not_diverge(in_r):
    assert first_divergence(in_r, running, X) is None


def test_it_names_the_variable_with_the_line_and_pass_on_each_side(in_r):
    found = first_divergence(in_r, partial(running, round=lambda x, digits: x // 1), X)
    assert (found.r.name, found.r.line, found.r.passes) == ("D.vec", 10, (2,))
    assert (found.python.name, found.python.passes) == ("d_vec", (2,))
    assert found.python.line == running.__code__.co_firstlineno + 7
    assert "running.R line 10, pass 2: D.vec[i] <- round(total, 1)" in str(found)


def test_a_count_that_is_one_too_low_is_not_taken_for_a_position(in_r):
    assert first_divergence(in_r, partial(running, short=1), X).r.name == "n"


def test_a_port_without_the_loop_is_judged_by_final_values(in_r):
    assert first_divergence(in_r, vectorised, X).r.name == "D.vec"


def test_a_failure_includes_it(in_r):
    with pytest.raises(AssertionError, match="First diverging variable: total"):
        assert_parity(in_r, partial(running, longest=2), X)


def test_a_package_function_without_source_is_traced(r):
    def fivenum(x):
        n = len(x)
        n4 = (n + 3) / 4
        return n4

    assert first_divergence(r.package("stats")["fivenum"], fivenum, np.arange(6.0)).r.name == "n4"


def test_a_very_long_loop_is_traced_up_to_the_limit(r):
    def count():
        total = 0
        for i in range(10**6):
            total += 1 + (i == 5000)
        return total

    in_r = r.function("function() {\n total <- 0\n for (i in 1:1e6) total <- total + 1\n total }")
    assert first_divergence(in_r, count).r.passes == (5001,)
