"""Sizes that the catalog's cases do not reach."""

import numpy as np
import pytest

from pyport import base
from pyport.parity.capture.calls import python_name

SIMULATE = """function(name, x) {
  set.seed(3)
  c(match.fun(name)(x, simulate.p.value = TRUE, B = 9000)$p.value, runif(1))
}"""


@pytest.mark.parametrize("name", ["chisq.test", "fisher.test"])
@pytest.mark.parametrize(
    "table",
    # The sparse one often runs out of cases before its last cell, and then draws less.
    [[[9, 4], [3, 8], [5, 5]], [[3, 1, 0], [4, 0, 1], [1, 0, 0]]],
    ids=["dense", "sparse"],
)
def test_tables_drawn_on_threads_are_rs(r, either_path, name, table):
    rng = base.RNG(3)
    result = getattr(base, python_name(name))(table, simulate_p_value=True, B=9000, rng=rng)
    expected = r.function(SIMULATE)(name, np.array(table))
    assert [result.p_value, *base.runif(1, rng=rng)] == list(expected)


@pytest.mark.parametrize(
    "table",
    [
        [[3, 0, 5, 1, 7, 2], [4, 6, 1, 0, 3, 8]],
        [[3, 1, 0, 4], [0, 0, 0, 0], [1, 5, 2, 0], [2, 0, 4, 1], [0, 3, 1, 2]],
        [[300, 200, 250, 40], [3, 1, 9, 0], [0, 2, 1, 1]],
    ],
    ids=["wide", "square", "rare"],
)
def test_fishers_network_gives_rs_p_value_compiled_or_not(r, either_path, table):
    expected = r.function("function(x) fisher.test(x, workspace = 2e6)$p.value")(np.array(table))
    assert base.fisher_test(table).p_value == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize(
    ("x", "n", "p"),
    [
        (499_000, 10**6, 0.5),
        (500_001, 10**6, 0.5),
        (301_500, 10**6, 0.3),
        (3, 10**6, 1e-5),
        (999_999, 10**6, 0.99999),
        (100, 1000, 0.5),
    ],
)
def test_a_binomial_test_of_many_trials_has_rs_p_value(r, x, n, p):
    expected = r.function("function(...) binom.test(...)$p.value")(x, n, p)
    assert base.binom_test(x, n, p).p_value == pytest.approx(expected, rel=1e-10, abs=0)


@pytest.mark.parametrize("paired", [False, True])
def test_many_tied_ranks_give_rs_p_value(r, paired):
    x, y = np.random.default_rng(1).normal(size=(5000, 2)).round(1).T
    x[::7] = base.NA
    in_r = r.function("function(x, y, paired) wilcox.test(x, y, paired = paired)$p.value")
    found = base.wilcox_test(x, y, paired=paired).p_value
    assert found == pytest.approx(in_r(x, y, paired), rel=1e-12)


def test_kruskal_counts_near_ties_among_many_groups_as_r_does(r):
    x = np.append([0.3, 0.1 + 0.2, np.inf, np.inf, 1, 1 + 4e-14], np.arange(594) // 2 / 7)
    g = np.arange(600) % 290
    expected = r.function("function(x, g) unname(kruskal.test(x, g)$statistic)")(x, g)
    assert base.kruskal_test(x, g).statistic == pytest.approx(expected, rel=1e-12)
