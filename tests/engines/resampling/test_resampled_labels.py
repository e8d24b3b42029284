"""The labels that a resample carries may neither pair its rows nor stand for positions."""

import numpy as np
import pandas as pd
import pytest

from pyport import base, cran, datasets
from tests.engines.resampling.cars import LABELLINGS, NUMBERED, SORTED, N

FLOWERS = datasets.iris()[:100].set_axis(["x", "w", "y", "v", "g"], axis=1)


def difference_of_means(z, d):
    return z[d.g == "versicolor"].mean() - z[d.g == "setosa"].mean()


@pytest.mark.parametrize("sim", ["ordinary", "permutation"])
@pytest.mark.parametrize(
    ("of_resample", "body"),
    [
        (difference_of_means, "mean(z[d$g == 'versicolor']) - mean(z[d$g == 'setosa'])"),
        (lambda z, d: (z * d.w).sum(), "sum(z * d$w)"),
        (lambda z, d: d[["w"]].join(z).eval("x * w").sum(), "sum(z * d$w)"),
        (lambda z, d: z.to_frame().join(d.w).eval("x * w").sum(), "sum(z * d$w)"),
        (
            lambda z, d: pd.merge(d.w, z, left_index=True, right_index=True).prod(axis=1).sum(),
            "sum(z * d$w)",
        ),
        (lambda z, d: z[range(50)].mean(), "mean(z[1:50])"),
        (lambda z, d: z.loc[:49].mean(), "mean(z[1:50])"),
        (lambda z, d: z[0], "z[1]"),
        (lambda z, d: z[d.index[d.w > 3]].mean(), "mean(z[d$w > 3])"),
        (lambda z, d: pd.crosstab(z > 5, d.g).iloc[0, 0], "table(z > 5, d$g)[1, 1]"),
    ],
)
def test_resampled_labels_are_refused_and_the_remedy_gives_rs_value(r, sim, of_resample, body):
    with pytest.raises(ValueError, match=r"row labels.*reset_index"):
        cran.boot(FLOWERS, lambda d, i: of_resample(d.x[i], d), 20, sim=sim, rng=base.RNG(1))

    def remedied(d, i):
        return of_resample(d.x[i].reset_index(drop=True), d)

    in_r = r.function(f"""function(d, sim) {{
      set.seed(1)
      with(boot::boot(d, function(d, i) {{ z <- d$x[i]; {body} }}, 20, sim), c(t0, t))
    }}""")(FLOWERS, sim)
    b = cran.boot(FLOWERS, remedied, 20, sim=sim, rng=base.RNG(1))
    assert [*b.t0, *b.t.ravel()] == pytest.approx(list(in_r), rel=1e-9)


@pytest.mark.parametrize(
    "statistic",
    [
        lambda d, i: (d.x.iloc[i].sort_values() * d.w).sum(),
        lambda d, i: (d.x[1:] * d.x[:-1]).iloc[i].sum(),
    ],
)
def test_pandas_may_not_undo_a_sort_or_a_lag(statistic):
    with pytest.raises(ValueError, match="pair rows by their row labels"):
        cran.boot(FLOWERS, statistic, 5, sim="permutation")


@pytest.mark.parametrize("data", [NUMBERED, SORTED], ids=["numbered", "sorted"])
@pytest.mark.parametrize(
    ("position", "body"),
    [
        (lambda z: z.mpg.idxmax(), "which.max(z$mpg)"),
        (lambda z: z.idxmin()["mpg"], "which.min(z$mpg)"),
        (lambda z: z.groupby(np.zeros(N)).mpg.idxmax().iloc[0], "which.max(z$mpg)"),
        (lambda z: max(j for j in z.index), "nrow(z)"),
        (lambda z: max(j for j, row in z.iterrows() if row.mpg > 20), "max(which(z$mpg > 20))"),
        (lambda z: max(j for j, mpg in z.mpg.items() if mpg > 20), "max(which(z$mpg > 20))"),
    ],
)
def test_labels_are_not_handed_out_for_positions(assert_is_rs, data, position, body):
    with pytest.raises(ValueError, match="row labels that are not positions"):
        cran.boot(data, lambda d, i: d.weight.iloc[i].iloc[position(d.iloc[i])], 5)
    assert_is_rs(
        data,
        lambda d, i: d.weight.iloc[i].iloc[position(d.iloc[i].reset_index(drop=True))],
        f"z <- d[i, ]; z$weight[{body}]",
    )


def total_by_loop(z):
    total = 0
    for _, row in z.iterrows():
        total += row.mpg / row["weight"]
    return total


@pytest.mark.parametrize("data", [NUMBERED, *LABELLINGS.values()], ids=["numbered", *LABELLINGS])
@pytest.mark.parametrize(
    "total",
    [
        total_by_loop,
        lambda z: sum(row.mpg / row.weight for _, row in z.iterrows()),
        lambda z: np.sum([row.mpg / row.weight for _, row in z.iterrows()]),
    ],
)
def test_a_loop_over_rows_may_drop_their_labels(assert_is_rs, data, total):
    assert_is_rs(data, lambda d, i: total(d.iloc[i]), "sum(d$mpg[i] / d$weight[i])")


def label_of(row):
    return row.name


@pytest.mark.parametrize(
    "position",
    [
        lambda z: max(_ for _, row in z.iterrows()),
        lambda z: max([row.name for _, row in z.iterrows()]),
        lambda z: max(label_of(row) for _, row in z.iterrows()),
        lambda z: max(j for j, _ in z.iterrows()),
        lambda z: max(dict(z.iterrows())),
        lambda z: max(pair[0] for _, pair in enumerate(z.iterrows())),
    ],
)
def test_a_loop_over_rows_may_not_get_their_labels_another_way(position):
    with pytest.raises(ValueError, match="row labels that are not positions"):
        cran.boot(NUMBERED, lambda d, i: d.weight.iloc[i].iloc[position(d.iloc[i])], 5)


def test_the_names_of_counts_are_no_row_labels(assert_is_rs):
    assert_is_rs(
        SORTED,
        lambda d, i: base.table(d.cylinders.astype(int).iloc[i]).idxmax(),
        "as.numeric(names(which.max(table(d$cylinders[i]))))",
    )
