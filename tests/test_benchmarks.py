"""The benchmarks are not run here. These tests hold their list, and the figures in the docs."""

import re

import pytest

from benchmarks import draws, functions, report
from pyport.guide.ports import public_functions

TAKE_NO_DATA = {
    "base.Gamma", "base.binomial", "base.default_rng", "base.gaussian", "base.inverse_gaussian",
    "base.poisson", "base.quasibinomial", "base.quasipoisson", "cran.next_rng_stream",
}  # fmt: skip


def test_each_public_function_that_takes_data_has_a_benchmark():
    files = [x for kind in ("py", "toml") for x in report.RESULTS.parent.glob(f"*.{kind}")]
    timed = set(re.findall(r"\b(?:base|cran|pyport)\.\w+", "".join(x.read_text() for x in files)))
    timed |= {f"base.{race.arguments[0]}" for race in draws.TARGETS if race.arguments}
    assert {each.name for each in public_functions()} - timed == TAKE_NO_DATA


def test_each_piece_of_work_has_been_measured():
    assert {work.name for work in functions.all_work()} - report.quotations().keys() == set()


@pytest.mark.parametrize("page", report.QUOTING, ids=lambda page: page.name)
def test_the_quoted_ratios_are_the_measured_ones(page):
    quoted = [row for row in report.rows_in(page) if row[-1].endswith("×")]
    assert len(quoted) > 3
    assert quoted == [report.quotations().get(row[0]) for row in quoted]
