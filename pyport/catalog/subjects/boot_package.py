"""`pyport.cran` against the bootstrap of R's package `boot`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd
from hypothesis import strategies as st

from pyport import base, cran, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    Raises,
    example,
    linear_algebra,
    oracle,
    refused,
)
from pyport.catalog.inputs import Generator, pick
from pyport.catalog.machines import Arithmetic
from pyport.catalog.statistics import AWKWARD, returns, with_statistic
from pyport.parity import Pair, RSource
from pyport.semantics.types import Floats


def _count_and_sim(generator: Generator) -> dict[str, Any]:
    sim = pick(generator, "ordinary", "ordinary", "permutation")
    # R fails on a single permutation, as is declared below.
    fewest = 2 if sim == "permutation" else 1
    return {"R": int(generator.integers(fewest, 13)), "sim": sim}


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
    generator = draw(inputs.generators)
    name = pick(generator, "mean", "mean and sd", "shares", *AWKWARD)
    options = {"simple": draw(st.booleans()), **draw(_strata(len(df))), **draw(inputs.streams)}
    return example(df, name, **_count_and_sim(generator), **options)


@st.composite
def _arrays(draw: st.DrawFn) -> Example:
    df = draw(returns(least_rows=2))
    generator = draw(inputs.generators)
    options = {"indices": draw(st.booleans()), **draw(_strata(len(df))), **draw(inputs.streams)}
    name = pick(generator, "mean", "drawing")
    return example(df, name, **_count_and_sim(generator), **options)


@st.composite
def _intervals(draw: st.DrawFn) -> Example:
    df = draw(returns(least_rows=14))
    generator = draw(inputs.generators)
    # With fewer resamples than rows BCa takes the jackknife, and otherwise a regression.
    count = draw(st.sampled_from([len(df) - 1, 79, 100, 199]))
    level = st.sampled_from([0.95, 0.9, 0.5]) | st.floats(0.5, 0.99)
    options: dict[str, Any] = {"conf": draw(level | st.lists(level, min_size=2, max_size=3))}
    options |= draw(_strata(len(df))) | draw(inputs.streams)
    name = pick(generator, "mean", "sd", "weight", "by label", "drift", *["with variances"] * 3)
    if name == "with variances":
        options |= pick(generator, {}, {}, {"index": 2}, {"index": [0, 3]}, {"index": [2, 1]})
    if name == "drift":
        options["sim"] = "permutation"
    return example(df, name, count, **options)


class _Model(NamedTuple):
    """A generator of data from `mle`, a mean and a standard deviation."""

    r: str
    python: Callable[[pd.DataFrame, Floats], pd.DataFrame]


def _assigning(df: pd.DataFrame, mle: Floats) -> pd.DataFrame:
    mle[0] += 1
    df["X"] = df["X"] + base.rnorm(len(df), *mle)
    return df


_MODELS = {
    "normal": _Model(
        "function(d, p) data.frame(X = rnorm(nrow(d), p[1], p[2]))",
        lambda df, mle: pd.DataFrame({"X": base.rnorm(len(df), *mle)}),
    ),
    "assigning": _Model(
        "function(d, p) { p[1] <- p[1] + 1; d$X <- d$X + rnorm(nrow(d), p[1], p[2]); d }",
        _assigning,
    ),
    "residuals": _Model(
        "function(d, p) transform(d, X = p[1] + Y[sample(nrow(d), replace = TRUE)])",
        lambda df, mle: df.assign(
            X=mle[0] + df.Y.to_numpy()[base.sample(range(len(df)), replace=True)]
        ),
    ),
}
_SUMMARY_IN_R = """function(noise, d) {
  c(mean = mean(d$X) + sum(runif(noise)), variance = var(d$X) / nrow(d))
}"""


def _summary(noise: int, df: pd.DataFrame) -> dict[str, Any]:
    """It takes its further argument first, and draws that many uniforms of its own."""
    mean = base.mean(df.X) + base.sum(base.runif(noise))
    return {"mean": mean, "variance": base.var(df.X) / len(df)}


def _with_model(source: RSource, args: tuple[Any, ...]) -> tuple[Any, ...]:
    data, name, count = args
    model = _MODELS[name]
    summary = Pair(source.function(_SUMMARY_IN_R), _summary)
    return data, summary, count, Pair(source.function(model.r), model.python)


@st.composite
def _simulations(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    options = {"mle": generator.random(2), "noise": pick(generator, 0, 0, 1)}
    arguments = draw(returns(least_rows=8)), pick(generator, *_MODELS), draw(st.integers(10, 30))
    return example(*arguments, **options, **draw(inputs.streams))


def _boot_ci(
    *arguments: Any, conf: Any = 0.95, type: Any = "all", index: Any = None, **options: Any
) -> Any:
    return cran.boot_ci(cran.boot(*arguments, **options), conf, type, index)


def _boot_array(*arguments: Any, indices: bool = False, **options: Any) -> Any:
    return cran.boot_array(cran.boot(*arguments, **options), indices)


def _parametric(data: Any, statistic: Any, R: int, ran_gen: Any, **options: Any) -> Any:
    b = cran.boot(data, statistic, R, sim="parametric", ran_gen=ran_gen, **options)
    return {"t0": b.t0, "t": b.t, "intervals": cran.boot_ci(b, 0.8)}


def _normal_portfolio() -> Example:
    return example(datasets.portfolio(), "normal", 99, mle=[0.0, 1.0], noise=0, seed=1)


PORTS = [
    Port(
        "boot::boot",
        "function(...) boot::boot(...)[c('t0', 't', 'R', 'sim')]",
        {"cran": cran.boot},
        _boots(),
        lambda: [example(datasets.portfolio(), "weight", 200, seed=1)],
        [oracle(__file__)],
        prepare=with_statistic,
        rests_on=Arithmetic.LONG_DOUBLE,
    ),
    Port(
        "boot::boot.parametric",
        "boot.parametric",
        {"cran": _parametric},
        _simulations(),
        lambda: [_normal_portfolio()],
        [oracle(__file__)],
        prepare=_with_model,
        rests_on=Arithmetic.LONG_DOUBLE | Arithmetic.C_LIBRARY,
    ),
    Port(
        "boot::boot.array",
        "boot.resamples",
        {"cran": _boot_array},
        _arrays(),
        scripts=[oracle(__file__)],
        prepare=with_statistic,
        covers=[cran.boot_array],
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
        '`boot` with `sim = "permutation"` and `R = 1`',
        "It stops",
        "It gives the one replicate",
        [
            Demonstration(
                "boot::boot",
                lambda: example(datasets.portfolio(), "drift", 1, sim="permutation", seed=1),
                r=Raises("must have a positive length"),
                python=Gives("boot.one.permutation"),
            )
        ],
    ),
    Declared(
        "`boot.array`, or `boot.ci` for BCa, after `simple = TRUE`",
        "It uses resamples that it never drew",
        "It uses the resamples that were drawn",
        [
            Demonstration(
                "boot::boot.ci",
                lambda: example(datasets.portfolio(), "weight", 300, simple=True, seed=1),
                r=Gives(),
                python=Gives("boot.ci.of.drawn"),
            ),
            Demonstration(
                "boot::boot.array",
                lambda: example(datasets.portfolio(), "mean", 3, simple=True, seed=1),
                r=Gives(),
                python=Gives("boot.counts.of.drawn"),
            ),
        ],
    ),
    Declared(
        "`boot.ci` when the element that it takes for the variance can be negative",
        "It drops those replicates, and gives a studentized interval from the rest",
        'It leaves that interval out of `type="all"`, and refuses `type="stud"`',
        [
            refused(
                "boot::boot.ci",
                lambda: example(
                    datasets.portfolio(), "with variances", 99, type="stud", index=[2, 0], seed=1
                ),
                "needs a variance in element 0",
            )
        ],
    ),
    Declared(
        "`boot.ci` when all the replicates are equal",
        "It returns NULL or, if they are not above 0, intervals of no width",
        "It refuses",
        [
            refused(
                "boot::boot.ci",
                lambda: example(0 * datasets.portfolio() + 1, "mean", 99, type="perc", seed=1),
                "must vary",
            )
        ],
    ),
    Declared(
        '`boot.ci` with `type = "all"` after a parametric bootstrap',
        "It stops, since there is no BCa interval",
        "It gives the other intervals",
        [
            Demonstration(
                "boot::boot.parametric",
                _normal_portfolio,
                r=Raises("influence values cannot be found"),
                python=Gives("boot.parametric"),
                r_code="function(...) boot.parametric(..., type = 'all')",
            )
        ],
    ),
]
