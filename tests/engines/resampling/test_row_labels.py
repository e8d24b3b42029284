"""Positions that reach pandas in roundabout ways still give R's answer, or a refusal."""

import cProfile
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import pyport
from pyport import base, cran, datasets

CARS = datasets.auto()[::12].reset_index(drop=True)[["mpg", "weight", "cylinders"]]
SORTED = CARS.sort_values("weight", kind="stable")
NUMBERED = SORTED.reset_index(drop=True)
N = len(CARS)
LABELLINGS = {
    "sorted": SORTED,
    "filtered": SORTED.set_axis(np.arange(N) * 2),
    "named": SORTED.set_axis([f"car {i}" for i in range(N)]),
}
WEIGHT = SORTED.weight
BY_CYLINDERS = pd.Series([1.0, 2, 3, 4, 5], [8, 6, 5, 4, 3])


@pytest.fixture
def assert_is_rs(r):
    """In R, `d` is the sorted frame, `label` its row labels and `o` the rows left out."""

    def check(data, statistic, body):
        in_r = r.function(f"""function(d, label) {{
          statistic <- function(d, i) {{
            o <- setdiff(seq_len(nrow(d)), i)
            if (!length(o)) o <- i
            {body}
          }}
          set.seed(1)
          with(boot::boot(d, statistic, 20), unname(c(t0, t)))
        }}""")(NUMBERED, SORTED.index.to_numpy())
        b = cran.boot(data, statistic, 20, rng=base.RNG(1))
        assert [*b.t0, *b.t.ravel()] == pytest.approx(list(in_r), rel=1e-9)

    return check


def left_out(i):
    rows = np.setdiff1d(np.arange(N), i)
    return rows if len(rows) else i


def unmarked(i):
    is_drawn = np.zeros(N, bool)
    is_drawn[i] = True
    return i if is_drawn.all() else np.flatnonzero(~is_drawn)


def held_out_error(training, test):
    return ((test.mpg - smf.ols("mpg ~ weight", training).fit().predict(test)) ** 2).mean()


def assigning(d, i):
    d["y"] = d.mpg.iloc[i].reset_index(drop=True)
    return d.y.corr(d.weight)


ERROR = "mean((d$mpg[o] - predict(lm(mpg ~ weight, d[i, ]), d[o, ]))^2)"
TAKING_POSITIONS = {
    "left out": (lambda d, i: held_out_error(d.iloc[i], d.loc[left_out(i)]), ERROR),
    "both": (lambda d, i: held_out_error(d.loc[i], d.loc[left_out(i)]), ERROR),
    "by a mask": (lambda d, i: d.mpg[unmarked(i)].max(), "max(d$mpg[o])"),
    "assigned": (assigning, "cor(d$mpg[i], d$weight)"),
    "aligned": (
        lambda d, i: (pd.Series(d.mpg.to_numpy()[i]) * d.weight).sum(),
        "sum(d$mpg[i] * d$weight)",
    ),
    "joined": (
        lambda d, i: d.join(pd.Series(d.mpg.to_numpy()[i], name="y")).eval("y * weight").sum(),
        "sum(d$mpg[i] * d$weight)",
    ),
    "side by side": (
        lambda d, i: pd.concat([pd.Series(d.mpg.to_numpy()[i]), d.weight], axis=1).cov().iloc[0, 1],
        "cov(d$mpg[i], d$weight)",
    ),
    "with an array": (
        lambda d, i: (d.mpg * pd.Series(WEIGHT.to_numpy()[i])).sum(),
        "sum(d$mpg * d$weight[i])",
    ),
    "mapped": (lambda d, i: pd.Series(i).map(d.mpg).sum(), "sum(d$mpg[i])"),
    "recoded": (
        lambda d, i: (d.mpg[i] > 25).astype(int).map(pd.Series({1: 5, 0: 2})).sum(),
        "sum(ifelse(d$mpg[i] > 25, 5, 2))",
    ),
    "isin": (lambda d, i: d.mpg[d.index.isin(i)].sum(), "sum(d$mpg[unique(i)])"),
    "a set": (lambda d, i: d.mpg[d.index.isin(set(i))].sum(), "sum(d$mpg[unique(i)])"),
    "np.isin": (lambda d, i: d.mpg[np.isin(d.index, i)].sum(), "sum(d$mpg[unique(i)])"),
    "difference": (lambda d, i: d.mpg[d.index.difference(i)].sum(), "sum(d$mpg[-i])"),
    "rarely true": (lambda d, i: d.mpg[i].mean() > 25, "0 + (mean(d$mpg[i]) > 25)"),
}


@pytest.mark.parametrize("labelling", LABELLINGS)
@pytest.mark.parametrize("case", TAKING_POSITIONS)
def test_computed_positions_are_positions(assert_is_rs, labelling, case):
    assert_is_rs(LABELLINGS[labelling], *TAKING_POSITIONS[case])


READING_LABELS = {
    "a threshold": (lambda d, i: (d.index.to_numpy()[i] > 9).mean(), "mean(label[i] > 9)"),
    "the largest": (
        lambda d, i: d.mpg.iloc[i].sum() / d.index.to_numpy().max(),
        "sum(d$mpg[i]) / max(label)",
    ),
    "left out": (lambda d, i: d.index[left_out(i)].to_numpy().sum(), "sum(label[o])"),
    "with an array": (
        lambda d, i: d.index.to_numpy()[i] @ WEIGHT.to_numpy()[i],
        "sum(label[i] * d$weight[i])",
    ),
    "its own": (lambda d, i: d.mpg[d.index[i]].mean(), "mean(d$mpg[i])"),
    "named ones": (
        lambda d, i: d.mpg.iloc[i].mean() - d.mpg.drop(pd.Index([3, 7])).mean(),
        "mean(d$mpg[i]) - mean(d$mpg[!label %in% c(3, 7)])",
    ),
    "looked up": (lambda d, i: CARS.weight[d.index[i]].mean(), "mean(d$weight[i])"),
    "joined": (lambda d, i: d.assign(w=CARS.weight).w.iloc[i].mean(), "mean(d$weight[i])"),
    "aligned": (lambda d, i: (d.mpg / WEIGHT).iloc[i].mean(), "mean((d$mpg / d$weight)[i])"),
    "aligned later": (
        lambda d, i: (d.mpg.iloc[i] / WEIGHT.iloc[i]).mean(),
        "mean((d$mpg / d$weight)[i])",
    ),
    "side by side": (
        lambda d, i: pd.concat([d.mpg, WEIGHT], axis=1).iloc[i].corr().iloc[0, 1],
        "cor(d$mpg[i], d$weight[i])",
    ),
    "merged": (
        lambda d, i: d[["mpg"]].join(WEIGHT).iloc[i].corr().iloc[0, 1],
        "cor(d$mpg[i], d$weight[i])",
    ),
    "from elsewhere": (lambda d, i: d.mpg[WEIGHT.index[i]].mean(), "mean(d$mpg[i])"),
    "left out elsewhere": (lambda d, i: d.mpg[WEIGHT.index[left_out(i)]].sum(), "sum(d$mpg[o])"),
    "all from elsewhere": (lambda d, i: d.mpg[WEIGHT.index].iloc[i].sum(), "sum(d$mpg[i])"),
    "shared": (
        lambda d, i: sm.OLS(WEIGHT.iloc[i], d.mpg.iloc[i]).fit().params.iloc[0],
        "coef(lm(weight ~ mpg - 1, d[i, ]))",
    ),
}


@pytest.mark.parametrize("case", READING_LABELS)
def test_labels_that_are_read_are_kept(assert_is_rs, case):
    assert_is_rs(SORTED, *READING_LABELS[case])


@pytest.mark.parametrize(
    ("data", "statistic"),
    [
        (SORTED, lambda d, i: d.mpg[left_out(i)].sum() / d.index.max()),
        (SORTED, lambda d, i: d.mpg.iloc[i].mean() - d.mpg.drop([3, 7]).mean()),
        (SORTED, lambda d, i: d.mpg[d.cylinders.astype(int).iloc[i]].sum()),
        (SORTED, lambda d, i: d.assign(w=CARS.weight).w[i].sum()),
        (SORTED, lambda d, i: d.mpg[i].groupby(level=0).sum().max()),
        (LABELLINGS["filtered"], lambda d, i: d.mpg[i][d.index[i] > 50].sum()),
        (LABELLINGS["named"], lambda d, i: d.mpg[i][d.index[i] != "car 3"].sum()),
        (
            SORTED.set_axis(pd.date_range("2020", periods=N)),
            lambda d, i: d.mpg[i][d.index[i] != "2020-01-03"].sum(),
        ),
    ],
)
def test_what_renumbering_might_change_is_refused(data, statistic):
    with pytest.raises(ValueError, match="takes positions for row labels"):
        pyport.bt(data, statistic, 5)


@pytest.mark.parametrize("data", [SORTED, NUMBERED], ids=["sorted", "numbered"])
@pytest.mark.parametrize(
    "pick",
    [
        lambda i: WEIGHT[i.tolist()],
        lambda i: WEIGHT.loc[np.unique(i)],
        lambda i: WEIGHT.reindex(i),
        lambda i: pd.Series(i).map(WEIGHT),
        lambda i: [WEIGHT[j] for j in i],
        lambda i: WEIGHT[i[:9].tolist()],
        lambda i: WEIGHT[left_out(i)],
        lambda i: WEIGHT[unmarked(i)],
        lambda i: WEIGHT.drop(i),
        lambda i: WEIGHT[3] + WEIGHT[list(i)].sum() + WEIGHT[left_out(i)].sum(),
        lambda i: LABELLINGS["filtered"].weight[i.tolist()],
    ],
)
def test_positions_among_other_labels_are_refused(data, pick):
    with pytest.raises(ValueError, match=r"row labels.*\.iloc\[index\]"):
        pyport.bt(data, lambda d, i: d.mpg[i.tolist()].sum() + np.sum(pick(i)), 5)


@pytest.mark.parametrize(
    ("data", "statistic", "body"),
    [
        (
            NUMBERED,
            lambda d, i: BY_CYLINDERS[d.cylinders[i]].sum(),
            "sum(match(d$cylinders[i], c(8, 6, 5, 4, 3)))",
        ),
        (
            NUMBERED,
            lambda d, i: d.mpg[i].groupby(d.cylinders[i]).mean()[4],
            "with(d[i, ], mean(mpg[cylinders == 4]))",
        ),
        (CARS, lambda d, i: WEIGHT[d.index[i]].sum(), "sum(d$weight[order(label)][i])"),
        (
            np.arange(N),
            lambda ids, i: WEIGHT[pd.Index(ids[i])].sum(),
            "sum(d$weight[order(label)][i])",
        ),
    ],
)
def test_true_labels_can_be_looked_up_elsewhere(assert_is_rs, data, statistic, body):
    assert_is_rs(data, statistic, body)


def test_rows_can_be_merged_on_a_sorted_column(assert_is_rs):
    scores = pd.DataFrame({"cylinders": [3, 4, 5, 6, 8], "score": [5, 4, 3, 2, 1]})
    scores = scores.astype({"cylinders": CARS.cylinders.dtype})
    assert_is_rs(
        NUMBERED,
        lambda d, i: d.iloc[i].sort_values("cylinders").merge(scores).score.sum(),
        "sum(merge(d[i, ], data.frame(cylinders = c(3:6, 8), score = 5:1))$score)",
    )


def test_labels_that_repeat_can_group_rows_but_not_pick_them(assert_is_rs):
    data = SORTED.set_axis(np.arange(N) % 3)
    assert_is_rs(
        data,
        lambda d, i: d.mpg.iloc[i].groupby(level=0).mean().max(),
        "max(tapply(d$mpg[i], i %% 3, mean))",
    )
    with pytest.raises(ValueError, match="row labels, which repeat"):
        pyport.bt(data, lambda d, i: d.mpg.drop(d.index[i]).sum(), 5)


def test_a_profiler_changes_nothing_and_is_put_back():
    with cProfile.Profile():
        before = sys.getprofile()
        with pytest.raises(ValueError, match="row labels"):
            pyport.bt(NUMBERED, lambda d, i: WEIGHT[i.tolist()].sum(), 5)
        assert sys.getprofile() is before


@pytest.mark.parametrize("data", [NUMBERED, SORTED], ids=["numbered", "sorted"])
@pytest.mark.parametrize("sim", ["ordinary", "permutation"])
def test_a_plain_statistic_is_called_as_often_as_in_r(data, sim):
    calls = []
    cran.boot(data, lambda d, i: calls.append(i) or d.mpg.iloc[i].mean(), 10, sim=sim)
    assert len(calls) == 11


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_workers_keep_the_rule(backend):
    def left_out_sum(d, i):
        return d.mpg[np.setdiff1d(np.arange(len(d)), i)].sum()

    expected = cran.boot(NUMBERED, left_out_sum, 40, rng=base.RNG(1)).t
    with joblib.parallel_config(backend):
        found = cran.boot(SORTED, left_out_sum, 40, n_jobs=2, rng=base.RNG(1)).t
        with pytest.raises(ValueError, match="undoes the resampling"):
            cran.boot(NUMBERED, lambda d, i: (d.mpg.iloc[i] * d.weight).sum(), 40, n_jobs=2)
    assert np.array_equal(found, expected)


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


def test_a_branch_that_is_first_taken_late_is_watched():
    calls = []

    def statistic(d, i):
        calls.append(i)
        resampled = d.mpg.iloc[i]
        return (resampled * d.weight).sum() if len(calls) > 15 else resampled.sum()

    with pytest.raises(ValueError, match="undoes the resampling"):
        cran.boot(NUMBERED, statistic, 20)


def test_positions_that_are_first_taken_late_are_positions(assert_is_rs):
    assert_is_rs(
        SORTED,
        lambda d, i: d.mpg[i].sum() if i[0] == 9 else 0,
        "if (i[1] == 10) sum(d$mpg[i]) else 0",
    )


def test_code_without_a_branch_is_not_watched_for_long():
    b = cran.boot(NUMBERED, lambda d, i: float(sys.getprofile() is not None), 20)
    assert [b.t[0, 0], b.t[-1, 0]] == [1, 0]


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
