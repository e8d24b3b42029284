"""Each example against R, and against what its source prints."""

import functools
import re

import numpy as np
import pytest

from pyport import datasets
from pyport.catalog.entries import linear_algebra
from pyport.examples.manifest import EXAMPLES
from pyport.examples.runner import run_example
from pyport.faithful import func_1
from pyport.parity import assert_parity, assert_scripts

# R takes minutes over these in full, so live R gives a part and the recordings the whole.
PARTS = {
    "knn-regions": ("article.grid(article.data(), 3)", lambda whole: whole["k = 3: grid"]),
    "knn-cv": ("example(grid.ks = NULL)", lambda whole: dict(list(whole.items())[:2])),
    "41": ("example(4)[[1]]", lambda whole: whole["error rates"][3]),
}
LABS = [name for name, example in EXAMPLES.items() if example.is_lab]
LINEAR_ALGEBRA = {"39", "40", "42", "44", "islr-cv", "islr-boot"}


@functools.cache
def outcome(name, crime=None):
    return run_example(EXAMPLES[name], crime)


def values(name, crime=None):
    return outcome(name, crime).in_python


def tolerance(name):
    # No design here has a condition number above this, and bias is a small difference of values.
    return linear_algebra(300).rtol if name in LINEAR_ALGEBRA else 0


def assert_live_r_agrees(r, name, code, in_python):
    in_r = r.source(EXAMPLES[name].driver).function(f"function() {code}")
    assert_parity(in_r, lambda: in_python, rtol=tolerance(name))


@pytest.mark.parametrize("name", LABS)
def test_a_lab_passes_against_live_r_with_no_option(r, name):
    assert_scripts(r, EXAMPLES[name].driver, EXAMPLES[name].script)


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name not in LABS])
def test_every_value_is_the_recorded_one(name):
    assert outcome(name).report.exit_status == 0
    assert outcome(name).row.match.largest <= tolerance(name)


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name not in (*PARTS, *LABS)])
def test_live_r_gives_the_same(r, name):
    assert_live_r_agrees(r, name, "example()", values(name))


@pytest.mark.parametrize("name", PARTS)
def test_live_r_gives_the_same_in_part(r, name):
    code, part_of = PARTS[name]
    assert_live_r_agrees(r, name, code, part_of(values(name)))


def test_example_44_on_each_data_set(r, crime):
    data = "" if crime is None else f"read.table({str(crime)!r})"
    assert_live_r_agrees(r, "44", f"example({data})", values("44", crime))
    assert outcome("44", crime).row.status.is_proof


def test_the_articles_neighbours():
    for label, printed in EXAMPLES["knn-data"].published.items():
        expected = list(map(float, re.findall(r"[\d.]+", printed)))
        assert np.ravel(values("knn-data")[label]).round(7).tolist() == expected


@pytest.mark.parametrize(
    ("name", "label", "expected"),
    [
        ("knn-errors", "error rates", [0, 0.13, 0.14, 0.14, 0.16]),
        ("knn-errors", "kappas", [1, 0.704, 0.669, 0.674, 0.628]),
        ("knn-cv", "errors as printed", [0.3175, 0.315, 0.3, 0.31, 0.3075]),
        ("knn-cv", "correct errors", [0.25, 0.24, 0.18, 0.22, 0.22]),
        (
            "islr-cv",
            "validation set, seed 1",
            [23.2660086465003, 18.71645949338282, 18.794006797394534],
        ),
        ("islr-boot", "weight: 95% BCa interval", [0.403687749028009, 0.7723067112540279]),
        ("islr-boot", "degree 1: bootstrap errors", [0.8439313050450298, 0.007367395927771837]),
    ],
)
def test_known_values(name, label, expected):
    assert list(values(name)[label]) == pytest.approx(expected, rel=1e-12)


def test_the_statistic_of_example_43_is_not_islrs_weight():
    assert func_1(datasets.portfolio(), np.arange(100)) == 0.15166414918565926
    assert values("islr-boot")["weight: original, bias, std. error"][0] == 0.5758320745928296
