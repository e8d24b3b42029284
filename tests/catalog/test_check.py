import dataclasses
import inspect

import numpy as np
import pytest
from hypothesis import strategies as st

import pyport
from pyport import base, datasets
from pyport.catalog import DECLARED, PORTS
from pyport.catalog.check import Checker, can_judge
from pyport.catalog.entries import ARTICLE, CHAPTER, Port, example
from pyport.catalog.inputs import arrests
from pyport.parity import RSession, assert_parity

PUBLISHED = [name for name, port in PORTS.items() if {ARTICLE, CHAPTER} & set(port.scripts)]


def test_no_port_falls_back_on_its_recording(r):
    """So `pyport check --live`, which CI runs, compares the whole catalog with live R."""
    assert [name for name, port in PORTS.items() if not can_judge(r, port)] == []


@pytest.mark.parametrize("name", PUBLISHED)
def test_every_layer_agrees_with_the_bundled_r(r, name):
    """CI's `--reference` puts the published functions in the place of these."""
    for row in Checker(r, cases=30, seed=1).check(PORTS[name]):
        assert row.is_live
        assert not row.failures, "\n".join(row.failures)
        assert row.cases - row.both_raised >= 0.9 * row.cases >= 27
        assert row.confirmed == row.declared


def test_the_recordings_are_current():
    checker = Checker(RSession(live=False))
    for row in (row for port in PORTS.values() for row in checker.check(port)):
        assert (row.failures, row.is_live, row.cases >= 25) == ([], False, True)


@pytest.mark.parametrize("declared", DECLARED, ids=lambda declared: declared.situation[:40])
def test_each_declared_difference_is_demonstrated(declared):
    assert declared.demonstrations
    assert {shown.port for shown in declared.demonstrations} <= set(PORTS)


def test_every_public_function_with_an_r_counterpart_is_in_the_catalog():
    covered = {each for port in PORTS.values() for each in (*port.layers.values(), *port.covers)}
    public = [
        getattr(module, name)
        for module in (pyport, base, pyport.cran, pyport.faithful)
        for name in module.__all__
    ]
    # Every case with a seed goes through set_seed.
    uncovered = (
        {each for each in public if inspect.isfunction(each)}
        - covered
        - {base.set_seed, base.default_rng}
    )
    assert uncovered == set()


def test_a_declared_difference_that_stops_differing_fails(r):
    as_published = dataclasses.replace(
        PORTS["Calc_Kappa"], layers=dict.fromkeys(["faithful", "pyport"], lambda tab: 0.694)
    )
    for row in Checker(r, cases=1).check(as_published):
        assert row.confirmed == 0
        assert "no longer holds" in row.failures[-1]


def test_a_port_that_mostly_compares_errors_fails(r):
    port = Port(
        "never", "function(x) stop()", {"base": lambda x: int("x")}, st.integers(0, 99).map(example)
    )
    [row] = Checker(r, cases=5).check(port)
    assert row.failures == ["5 of 5 cases compared only errors."]


def test_a_fault_fails_one_case_and_the_next_runs(r):
    port = Port(
        "fragile",
        "function(x) if (x == 0) quit() else x",
        {"base": int},
        st.integers(0, 4).map(example),
    )
    [row] = Checker(r, cases=5).check(port)
    assert (row.cases, row.failures) == (4, ["Case 1: R quit before it answered."])


def test_r_skips_rows_when_k_does_not_divide_n(reference):
    X, y = arrests()
    seen = [np.arange(int(j * 50 / 8), int(j * 50 / 8) + 6) for j in range(8)]
    fits = [base.lm_coef(base.without(X, rows), base.without(y, rows)) for rows in seen]
    total = sum(
        np.sum((y[rows] - X[rows] @ fit) ** 2) for rows, fit in zip(seen, fits, strict=True)
    )
    assert reference["cv.linear"](X, y, 8) == pytest.approx(total / 50)


def test_r_keeps_the_first_element_of_a_vector(reference):
    in_r = reference.function("function(d) bt(d, function(d, i) d$X[i[1:2]], 9)$stderr")
    assert_parity(
        in_r,
        lambda d: pyport.bt(d, lambda d, i: d.X[i[:2]], 9).stderr[0],
        datasets.portfolio(),
        seed=1,
    )
