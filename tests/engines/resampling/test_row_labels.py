"""Positions that reach pandas in roundabout ways still give R's answer, or a refusal."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import pyport
from tests.engines.resampling.cars import CARS, LABELLINGS, NUMBERED, SORTED, WEIGHT, N

BY_CYLINDERS = pd.Series([1.0, 2, 3, 4, 5], [8, 6, 5, 4, 3])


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
