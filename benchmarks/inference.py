"""Tests, model tools, clustering and R's data files, against R and the Python peer that agrees."""

import atexit
import functools
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from benchmarks.in_r import in_r, session
from benchmarks.timing import Contest, Race
from pyport import base, cran


class _Work(NamedTuple):
    """Each contestant gets the frame `d`: ten normal columns, a group `g` and an outcome `y`."""

    rows: int
    r: str
    pyport: Callable[[pd.DataFrame], Any]
    scipy: Callable[[Any, pd.DataFrame], Any] | None = None


def _numbers(d: pd.DataFrame) -> pd.DataFrame:
    return d.iloc[:, :10]


_WORKS = {
    "`t_test`": _Work(
        1_000_000,
        "t.test(d$x0, d$x1)$p.value",
        lambda d: base.t_test(d.x0, d.x1).p_value,
        lambda scipy, d: scipy.stats.ttest_ind(d.x0, d.x1, equal_var=False).pvalue,
    ),
    "`wilcox_test`": _Work(
        200_000,
        "wilcox.test(d$x0, d$x1)$p.value",
        lambda d: base.wilcox_test(d.x0, d.x1).p_value,
        lambda scipy, d: scipy.stats.mannwhitneyu(d.x0, d.x1).pvalue,
    ),
    "`anova` of `lm`": _Work(
        200_000,
        "anova(lm(y ~ ., d))$F[1]",
        lambda d: base.anova(base.lm("y ~ .", d))["F value"].iloc[0],
    ),
    "`step`": _Work(
        20_000,
        "coef(step(lm(y ~ ., d), trace = 0))",
        lambda d: base.step(base.lm("y ~ .", d), trace=0).coefficients,
    ),
    "`prcomp`": _Work(200_000, "prcomp(d[1:10])$sdev", lambda d: base.prcomp(_numbers(d)).sdev),
    "`hclust` of `dist`": _Work(
        4000,
        "hclust(dist(d[1:10]))$height",
        lambda d: base.hclust(base.dist(_numbers(d))).height,
        lambda scipy, d: scipy.cluster.hierarchy.linkage(_numbers(d), "complete")[:, 2],
    ),
    "`kmeans`, 5 centres": _Work(
        10_000,
        "set.seed(1); kmeans(d[1:10], 5, 100)$tot.withinss",
        lambda d: base.kmeans(_numbers(d), 5, 100, rng=base.RNG(1)).tot_withinss,
    ),
    "`lda`": _Work(200_000, "MASS::lda(g ~ ., d)$svd", lambda d: cran.lda("g ~ .", d).svd),
    "`density`": _Work(1_000_000, "density(d$x0)$y", lambda d: base.density(d.x0).y),
}


def _frame(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    d = pd.DataFrame(random.normal(size=(rows, 10))).add_prefix("x")
    groups = base.factor(random.choice(["a", "b", "c"], rows))
    return d.assign(g=groups, y=d.x0 + random.normal(size=rows))


def _contest(name: str) -> Contest:
    work = _WORKS[name]
    d = _frame(work.rows)

    def in_scipy() -> Any:
        import scipy.cluster
        import scipy.stats

        return work.scipy and work.scipy(scipy, d)

    peers: dict[str, Callable[[], Any]] = {"R": in_r(work.r, d=d)}
    if work.scipy:
        peers["SciPy"] = in_scipy
    agree = functools.partial(np.allclose, rtol=1e-8, atol=1e-15)
    return Contest(lambda: work.pyport(d), peers, agree)


def _read_rds() -> Contest:
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    file = str(Path(folder, "d.rds"))
    session().package("base")["saveRDS"](_frame(200_000), file)
    peers = {"R": in_r("readRDS(file)$y", file=file)}
    return Contest(lambda: cast("pd.DataFrame", base.read_rds(file)).y, peers)


TARGETS = [
    Race(f"{name}, {work.rows:,} rows", 2, _contest, (name,)) for name, work in _WORKS.items()
]
TARGETS.append(Race("`read_rds`, 200,000 rows", 2, _read_rds))
