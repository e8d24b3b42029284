"""Long runs of draws, which reach the rare branches of each algorithm and are made on threads."""

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client

from pyport import base, cran
from pyport.base.random import splicing
from pyport.parity import assert_parity

LECUYER = "L'Ecuyer-CMRG"
CASES = [
    ("rlnorm",), ("rexp", 3), ("rlogis",), ("rcauchy",), ("rweibull", 2.5), ("rgamma", 0.3),
    ("rgamma", 1), ("rgamma", 7), ("rgamma", 50), ("rchisq", 3, 25), ("rt", 5), ("rf", 4, 9),
    ("rbeta", 2, 3), ("rbeta", 3, 0.7), ("rbinom", 10, 0.3), ("rbinom", 100, 0.4),
    ("rbinom", 1000, 0.7), ("rpois", 9.5), ("rpois", 10), ("rpois", 1e5), ("rgeom", 0.2),
    ("rnbinom", 3, 0.4), ("rhyper", 10, 7, 8), ("rhyper", 100, 300, 70),
    ("rhyper", 3000, 2000, 4000), ("rnorm", 1, 0), ("rmultinom", 100, [1, 0, 5, 3]),
]  # fmt: skip


@pytest.mark.parametrize("case", CASES, ids=str)
def test_many_draws_are_rs(r, either_path, request, monkeypatch, case):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    name, *parameters = case
    count = 400_000 if "compiled" in request.node.name else 3000
    assert_parity(r.package("stats")[name], getattr(base, name), count, *parameters, seed=7)


def test_runs_that_never_meet_are_not_spliced(r, monkeypatch):
    # With an odd stretch, a later run pairs the words of each normal wrongly for good.
    monkeypatch.setattr(splicing, "STRETCH", 2**12 + 1)
    assert_parity(r.package("stats")["rnorm"], base.rnorm, 300_000, seed=1)


def test_parameters_for_each_of_many_draws(r):
    means = np.arange(70_000) % 31
    assert_parity(r.package("stats")["rpois"], base.rpois, len(means), means, seed=1)


def test_the_second_generator(r, either_path):
    in_r = r.eval(f'set.seed(5, "{LECUYER}"); c(rgamma(9e3, 2), sample(7e4, 9), .Random.seed)')
    rng = base.RNG(5, LECUYER)
    ours = base.rgamma(9000, 2, rng=rng), base.sample(70_000, 9, rng=rng), rng.random_seed
    assert np.concatenate(ours).tolist() == in_r.tolist()


def test_labelled_weights_label_a_multinomial(r):
    weights = pd.Series({"b": 1.0, "a": 3.0})
    assert_parity(r.package("stats")["rmultinom"], base.rmultinom, 2, 9, weights, seed=1)


def test_mclapply_gives_rs_numbers_on_processes_and_on_dask(r):
    code = (
        f'set.seed(1, "{LECUYER}"); parallel::mclapply(1:5, function(i) i + rnorm(1), mc.cores = 3)'
    )

    def ours():
        base.set_seed(1, LECUYER)
        return tuple(cran.mclapply(range(1, 6), lambda i: i + base.rnorm(1)[0], mc_cores=3))

    assert ours() == r.eval(code)
    cluster = Client(n_workers=1, threads_per_worker=3, dashboard_address="127.0.0.1:0")
    with cluster, joblib.parallel_config("dask"):
        assert ours() == r.eval(code)


def test_with_the_default_generator_workers_do_not_repeat_each_other():
    results = cran.mclapply({"a": 1, "b": 1}, base.runif)
    assert results["a"] != results["b"]
