from functools import partial

import numpy as np
import pandas as pd
import pytest

from pyport import base
from pyport.parity import TraceError, assert_parity, first_divergence
from pyport.parity.trace import functions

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


def diverging(r, tmp_path, script, port, *args, **options):
    (tmp_path / "f.R").write_text(script)
    return first_divergence(r.source(tmp_path / "f.R")["f"], port, *args, **options)


def test_a_factor_that_differs(r, tmp_path):
    def port(x):
        g = pd.Categorical(np.where(x > 1, "high", "low"))
        return g

    script = "f <- function(x) { g <- factor(ifelse(x >= 1, 'high', 'low')); g }"
    assert diverging(r, tmp_path, script, port, X).r.name == "g"


HELPERS = """standardise <- function(x) {
  centre <- mean(x)
  spread <- sd(x)
  (x - centre) / spread
}
score <- function(x, ...) UseMethod("score")
score.default <- function(x, ...) {
  z <- standardise(x[-1])
  max(z)
}
f <- function(...) score(...)
"""


def standardise(x, ddof=1):
    centre = base.mean(x)
    spread = np.std(x, ddof=ddof)
    return (x - centre) / spread


def test_it_follows_wrappers_generics_and_helpers(r, tmp_path):
    def score(x):
        z = standardise(x[1:], ddof=0)
        return z.max()

    found = diverging(r, tmp_path, HELPERS, lambda x: score(x), X, rtol=1e-12)
    assert (found.r.name, found.r.line, found.python.code[:6]) == ("spread", 3, "spread")


def test_a_helper_is_not_blamed_for_its_argument(r, tmp_path):
    def score(x):
        z = standardise(x[:-1])
        return z.max()

    found = diverging(r, tmp_path, HELPERS, score, X, rtol=1e-12)
    assert found.python.code == "z = standardise(x[:-1])"


@pytest.mark.parametrize("ranking", ["rank(x)", "order(order(x))"])
def test_ranks_are_not_positions(r, tmp_path, ranking):
    def port(x):
        ranks = x.argsort().argsort()
        total = (ranks * x).sum()
        return total

    script = f"f <- function(x) {{ ranks <- {ranking}; total <- sum(ranks * x); total }}"
    assert diverging(r, tmp_path, script, port, X).r.name == "ranks"


def test_a_0_based_while_counter_is_innocent(r, tmp_path):
    def port(x, factor=0.5):
        step = 0
        while step < 4:
            x = x * (factor if step < 2 else 0.5 + (factor != 0.5))
            step += 1
        return x

    script = """f <- function(x) {
      step <- 1
      while (step <= 4) {
        x <- x * 0.5
        step <- step + 1
      }
      x
    }"""
    assert diverging(r, tmp_path, script, port, X) is None
    assert diverging(r, tmp_path, script, partial(port, factor=0.4), X).r.name == "x"


def in_place(x, centre, spread):
    z = x - centre(x)
    z = z / spread(x)
    return z


def through_another_name(x, centre, spread):
    centred = x - centre(x)
    z = centred / spread(x)
    return z


@pytest.mark.parametrize("port", [in_place, through_another_name])
@pytest.mark.parametrize(
    ("centre", "spread", "guilty"), [(np.median, base.sd, "centre"), (base.mean, np.std, "spread")]
)
def test_the_wrong_half_of_a_split_statement_is_blamed(r, tmp_path, port, centre, spread, guilty):
    script = "f <- function(x) { z <- (x - mean(x)) / sd(x); z }"
    found = diverging(r, tmp_path, script, partial(port, centre=centre, spread=spread), X)
    assert f"{guilty}(x)" in found.python.code


def test_a_simulation_of_500_passes_is_traced_to_its_end(r, tmp_path):
    def port():
        means = np.empty(500)
        for i in range(500):
            x = base.rnorm(2000)
            total = 0.0
            for j in range(50):
                total += x[j]
            means[i] = total / (50 + (i == 498))
        return means

    script = """f <- function() {
      means <- numeric(500)
      for (i in 1:500) {
        x <- rnorm(2000)
        total <- 0
        for (j in 1:50) total <- total + x[j]
        means[i] <- total / 50
      }
      means
    }"""
    found = diverging(r, tmp_path, script, port, seed=1)
    assert (found.r.name, found.r.line, found.r.passes) == ("means", 7, (499,))


def test_it_says_why_there_is_no_verdict(r, monkeypatch):
    def count():
        total = 0
        for _ in range(99):
            total += 1
        return total

    in_r = r.function("function() { total <- 0; for (i in 1:99) total <- total + 1; total }")
    with pytest.raises(TraceError, match="no variables of like name"):
        first_divergence(r.function("function() 99"), count)
    with pytest.raises(TraceError, match="sets no variables"):
        first_divergence(in_r, int)
    monkeypatch.setattr(functions, "LIMITS", functions.LIMITS._replace(events=50))
    with pytest.raises(TraceError, match=r"full after \d+ assignments"):
        first_divergence(in_r, count)


def counted_from_0(x):
    k = 0
    for v in x:
        if v > 1:
            k = k + 1
    out = k * 2
    return out


def noisy_then_wrong(x):
    m = np.mean(x)
    out = m * 2
    return out


def reordered_then_wrong(x):
    n = pd.Series(x).value_counts()
    h = np.log(n).sum()
    return h


@pytest.mark.parametrize(
    ("body", "port", "x", "guilty"),
    [
        ("k <- 1; for (v in x) if (v > 1) k <- k + 1; out <- k * 2", counted_from_0, X, "k = 0"),
        ("m <- mean(x); out <- m * 2 + 1", noisy_then_wrong, [0.1, 0.2, 0.3], "out = m * 2"),
        ("n <- table(x); h <- sum(log2(n))", reordered_then_wrong, [*"abb"], "h = np.log(n).sum()"),
    ],
)
def test_the_mistake_is_blamed_and_not_what_is_near_it(r, body, port, x, guilty):
    divergence = first_divergence(r.function(f"function(x) {{ {body} }}"), port, x)
    assert divergence.python.code == guilty
