"""Each example against R, and against what its source prints."""

import functools
import re

import numpy as np
import pytest

from pyport import datasets
from pyport.examples.manifest import EXAMPLES
from pyport.examples.running import agrees, r_values, run_script
from pyport.faithful import func_1
from pyport.parity import RSession
from pyport.resources import R_REFERENCE

# R takes minutes over these in full, so live R gives a part and the recordings the whole.
PARTS = {
    "knn-regions": "list('k = 3: grid' = article.grid(article.data(), 3))",
    "knn-cv": "example(grid.ks = NULL)",
}


@functools.cache
def values(name, crime=None):
    return run_script(EXAMPLES[name], crime).values


def assert_agree(name, in_r, in_python):
    assert in_r
    assert [x for x in in_r if not agrees(EXAMPLES[name], in_r[x], in_python[x])] == []


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_value_is_the_recorded_one(name):
    recorded = r_values(EXAMPLES[name], RSession(live=False))
    assert list(recorded) == list(values(name))
    assert_agree(name, recorded, values(name))


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name not in ("41", "44")])
def test_live_r_gives_the_same(r, name):
    in_r = r.source(R_REFERENCE, EXAMPLES[name].driver).eval(PARTS.get(name, "example()"))
    assert_agree(name, in_r, values(name))


def test_live_r_gives_the_same_for_one_k_of_example_41(r):
    in_r = r.source(R_REFERENCE, EXAMPLES["41"].driver)["example"](4)
    assert in_r["error rates"] == values("41")["error rates"][3]


def test_example_44_on_each_data_set(r, crime):
    for session in (r, RSession(live=False)):
        assert_agree("44", r_values(EXAMPLES["44"], session, crime), values("44", crime))


@pytest.mark.parametrize("name", ["39", "41"])
def test_a_wrong_value_does_not_agree(name):
    assert not agrees(EXAMPLES[name], [0.04, 0.5], [0.04, 0.5000001])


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
