"""`pyport.cran` against the bootstrap of R's package `boot`."""

from typing import Any

import pandas as pd
from hypothesis import strategies as st

from pyport import cran, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    example,
    linear_algebra,
    oracle,
)
from pyport.catalog.machines import Arithmetic
from pyport.catalog.statistics import AWKWARD, returns, with_statistic


@st.composite
def _strata(draw: st.DrawFn, rows: int) -> dict[str, Any]:
    """Generate no strata, or a few, perhaps with a stratum of one."""
    if not draw(st.booleans()):
        return {}
    strata = draw(inputs.generators).choice([7, 2, 4], rows)
    strata[0] = draw(st.sampled_from([7, 3]))
    return {"strata": strata}


@st.composite
def _boots(draw: st.DrawFn) -> Example:
    df = draw(returns(least_rows=2))
    name = inputs.pick(draw(inputs.generators), "mean", "mean and sd", "shares", *AWKWARD)
    options = {"simple": draw(st.booleans()), **draw(_strata(len(df))), **draw(inputs.streams)}
    return example(df, name, draw(st.integers(1, 12)), **options)


@st.composite
def _intervals(draw: st.DrawFn) -> Example:
    df = draw(returns(least_rows=14))
    # With fewer resamples than rows BCa takes the jackknife, and otherwise a regression.
    count = draw(st.sampled_from([len(df) - 1, 79, 100, 199]))
    conf = draw(st.sampled_from([0.95, 0.9, 0.5]) | st.floats(0.5, 0.99))
    name = draw(st.sampled_from(["mean", "sd", "weight", "by label"]))
    return example(df, name, count, conf=conf, **draw(_strata(len(df))), **draw(inputs.streams))


def _boot_ci(data: pd.DataFrame, statistic: Any, R: int, conf: float = 0.95, **options: Any) -> Any:
    return cran.boot_ci(cran.boot(data, statistic, R, **options), conf)


PORTS = [
    Port(
        "boot::boot",
        "function(...) boot::boot(...)[c('t0', 't')]",
        {"cran": cran.boot},
        _boots(),
        lambda: [example(datasets.portfolio(), "weight", 200, seed=1)],
        prepare=with_statistic,
        rests_on=Arithmetic.LONG_DOUBLE,
    ),
    Port(
        "boot::boot.ci",
        "boot.intervals",
        {"cran": _boot_ci},
        _intervals(),
        lambda: [example(datasets.portfolio(), "weight", 1000, seed=1)],
        [oracle(__file__)],
        # BCa regresses on the n rows' counts, whose condition number is about n.
        lambda data, *_, **__: linear_algebra(len(data), scale=1),
        with_statistic,
        rests_on=Arithmetic.LONG_DOUBLE,
        # Earlier versions have no BCa interval for fewer resamples than rows.
        requires="packageVersion('boot') >= '1.3.32'",
        covers=[cran.boot_ci],
    ),
]

DECLARED = [
    Declared(
        "`boot.ci` for BCa after `simple = TRUE`",
        "It takes influence values from resamples that it never drew",
        "It uses the resamples that were drawn",
        [
            Demonstration(
                "boot::boot.ci",
                lambda: example(datasets.portfolio(), "weight", 300, simple=True, seed=1),
                r=Gives(),
                python=Gives("boot.ci.of.drawn"),
            )
        ],
    ),
]
