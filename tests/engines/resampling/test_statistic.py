"""A statistic behaves as it would in R, whatever it does with pandas."""

import collections
import multiprocessing
import random
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyport
from pyport import base, cran, datasets, faithful

IRIS = datasets.iris()
SORTED = IRIS.sort_values("Sepal.Width", kind="stable")
LABELLINGS = {
    "sorted": SORTED,
    "filtered": SORTED.set_axis(np.arange(150) * 2),
    "concatenated": SORTED.set_axis(np.arange(150) % 75),
    "from one": SORTED.set_axis(range(1, 151)),
    "named": SORTED.set_axis([f"plant {i}" for i in range(150)]),
    "dated": SORTED.set_axis(pd.date_range("2020", periods=150)),
}
IN_R = "d <- iris[order(iris$Sepal.Width), ]; set.seed(1); "
BOOTSTRAPS = {"faithful": faithful.bt, "bt": pyport.bt, "boot": cran.boot}


@pytest.fixture(params=BOOTSTRAPS)
def bootstrap(request):
    """Gives the replicates for seed 1."""

    def replicates(data, statistic, count=30):
        result = BOOTSTRAPS[request.param](data, statistic, count, rng=base.RNG(1))
        return np.ravel(result.t if request.param == "boot" else result.replicates).tolist()

    return replicates


def by_position(d, i):
    return base.mean(d["Petal.Length"].to_numpy()[i])


def by_position_with_noise(d, i):
    return by_position(d, i) + base.runif(1)[0]


def test_strata_of_a_sorted_frame(r):
    in_r = r.eval(
        IN_R
        + "sd(boot::boot(d, function(d, i) mean(d$Petal.Length[i]), 200, strata = d$Species)$t)"
    )
    base.set_seed(1)
    b = cran.boot(SORTED, lambda d, i: d["Petal.Length"][i].mean(), 200, strata=SORTED.Species)
    assert b.stderr[0] == pytest.approx(in_r, rel=1e-12)
    assert round(in_r, 4) == 0.0369


@pytest.mark.parametrize("labelling", LABELLINGS)
@pytest.mark.parametrize(
    "pick",
    [
        lambda d, i: d["Petal.Length"][i],
        lambda d, i: d.loc[i, "Petal.Length"],
        lambda d, i: d.iloc[i]["Petal.Length"],
        lambda d, i: d.reindex(i)["Petal.Length"],
        lambda d, i: d["Petal.Length"].loc[list(i)],
        lambda d, i: [d["Petal.Length"][j] for j in i.tolist()],
    ],
)
def test_every_way_of_picking_rows_is_by_position(bootstrap, labelling, pick):
    found = bootstrap(LABELLINGS[labelling], lambda d, i: base.mean(pick(d, i)), 5)
    assert found == bootstrap(SORTED, by_position, 5)


def test_the_rows_left_out_can_be_dropped_by_position(bootstrap):
    def left_out(d, i):
        return d.drop(i)["Petal.Length"].sum()

    assert bootstrap(SORTED, left_out) == bootstrap(SORTED.reset_index(drop=True), left_out)


def test_a_statistic_that_reads_the_labels_still_gets_them(bootstrap):
    labels = SORTED.index.to_numpy()
    weights = pd.Series(np.arange(150.0) ** 2)
    assert bootstrap(SORTED, lambda d, i: d.index[i].to_numpy().mean()) == bootstrap(
        labels, lambda x, i: x[i].mean()
    )
    assert bootstrap(SORTED, lambda d, i: weights[d.index[i]].sum()) == bootstrap(
        labels, lambda x, i: (x[i] ** 2).sum()
    )


@pytest.mark.parametrize(
    ("data", "statistic"),
    [
        (SORTED, lambda d, i: np.corrcoef(d["Petal.Length"][i], d.index[i])[0, 1]),
        (LABELLINGS["dated"], lambda d, i: (d["Petal.Length"][i] * d.index.day[i]).sum()),
        (np.arange(150), lambda _, i: SORTED["Petal.Length"][i].mean()),
        (IRIS, lambda _, i: LABELLINGS["filtered"].loc[i, "Petal.Length"].mean()),
    ],
)
def test_labels_that_cannot_be_mended_are_named(bootstrap, data, statistic):
    with pytest.raises(ValueError, match=r"row labels.*\.iloc\[index\]"):
        bootstrap(data, statistic)


def test_a_mistake_of_the_statistics_own_is_not_blamed_on_labels(bootstrap):
    with pytest.raises(KeyError, match="Petal"):
        bootstrap(SORTED, lambda d, i: d.iloc[i]["Petal"].mean())


def test_a_call_that_is_made_again_takes_its_draws_once():
    def drawing(d, i):
        return base.runif(1)[0] + d["Petal.Length"][i].sum()

    results = []
    for data in (SORTED, SORTED.reset_index(drop=True)):
        base.set_seed(1)
        results.append(pyport.bt(data, drawing, 5).replicates.tolist())
    assert results[0] == results[1]


@pytest.mark.parametrize("kind", [np.array, pd.Series, pl.Series])
def test_assignments_neither_pile_up_nor_reach_the_caller(bootstrap, kind):
    def assigning(x, i):
        x[0] = x[0] + 1
        return x[0]

    data = kind([1.0, 2.0, 3.0])
    assert set(bootstrap(data, assigning)) == {2}
    assert data[0] == 1


def test_further_arguments_are_copies_too():
    def assigning(x, i, counts):
        counts[0] += 1
        return counts[0]

    counts = np.zeros(2)
    assert set(cran.boot([1, 2], assigning, 9, counts=counts).t.ravel()) == {1}
    assert counts[0] == 0


def test_editing_the_data_later_moves_no_interval():
    data = IRIS.copy()
    b = cran.boot(data, by_position, 99)
    before = cran.boot_ci(b)
    data.loc[:9, "Petal.Length"] = 100.0
    assert cran.boot_ci(b) == before


@pytest.mark.parametrize(
    "shares",
    [
        lambda species: species.value_counts(normalize=True),
        lambda species: species.astype(str).value_counts(normalize=True),
        lambda species: {k: n / 150 for k, n in collections.Counter(species).items()},
    ],
)
def test_a_labelled_value_is_aligned_and_keeps_its_labels(r, shares):
    in_r = r.eval(
        "set.seed(1); b <- boot::boot(iris, function(d, i) table(d$Species[i]) / 150, 200)\n"
        "apply(b$t, 2, sd)"
    )
    b = cran.boot(IRIS, lambda d, i: shares(d.Species.iloc[i]), 200, rng=base.RNG(1))
    assert b.stderr.to_dict() == dict(zip(IRIS.Species.unique(), in_r, strict=True))
    assert "versicolor" in repr(b)


def test_unnamed_integer_labels_are_aligned_too():
    codes = IRIS.Species.cat.codes.to_numpy(int)
    counted = pyport.bt(codes, lambda x, i: pd.Series(x[i]).value_counts(), 20, rng=base.RNG(1))
    binned = pyport.bt(codes, lambda x, i: np.bincount(x[i]), 20, rng=base.RNG(1))
    assert counted.stderr.sort_index().tolist() == binned.stderr.tolist()


def test_a_data_frame_is_aligned_along_both_sides():
    def shuffled(d, i):
        columns = d.columns[np.argsort(i[:4], kind="stable")]
        return d.iloc[i][columns].corr()

    result = pyport.bt(IRIS.iloc[:, :4], shuffled, 20, rng=base.RNG(1))
    plain = pyport.bt(IRIS.iloc[:, :4], lambda d, i: d.iloc[i].corr(), 20, rng=base.RNG(1))
    pd.testing.assert_frame_equal(result.stderr, plain.stderr)


@pytest.mark.parametrize(
    "ordered",
    [
        lambda x, i: x.iloc[i].nlargest(3),
        lambda x, i: x.iloc[i[:2]],
        lambda x, i: pd.Series(x.to_numpy()[i]).sort_values(),
    ],
)
def test_row_labels_in_a_value_are_not_names(ordered):
    x = pd.Series([3.0, 1.0, 4.0, 2.0])
    labelled = pyport.bt(x, ordered, 200, rng=base.RNG(1))
    bare = pyport.bt(x, lambda x, i: ordered(x, i).to_numpy(), 200, rng=base.RNG(1))
    assert np.array_equal(labelled.replicates, bare.replicates)


CARS = datasets.auto()[["mpg", "origin", "year"]].assign(late=lambda d: d.year > 76)
CARS["region"] = np.array(["usa", "Europe", "japan"])[CARS.origin.to_numpy(int) - 1]
POLARS_CARS = pl.DataFrame({name: column.tolist() for name, column in CARS.items()})


def polars_means(d, i, keys, **options):
    return d[i].group_by(keys, **options).agg(pl.col("mpg").mean())


def pandas_means(d, i, keys):
    return d.iloc[i].groupby(keys, sort=False, as_index=False).mpg.mean()


@pytest.mark.parametrize("keys", [["origin"], ["region"], ["origin", "late"]], ids=str)
@pytest.mark.parametrize(
    ("data", "means"),
    [
        (POLARS_CARS, polars_means),
        (POLARS_CARS, lambda *given: polars_means(*given, maintain_order=True)),
        (POLARS_CARS, lambda d, i, keys: polars_means(d, i, keys).select("mpg", *keys)),
        (CARS, pandas_means),
        (CARS, lambda *given: pandas_means(*given).sort_values("mpg")),
    ],
)
def test_the_groups_of_a_frame_are_aligned_by_their_keys(r, data, means, keys):
    in_r = r.function("""function(d, keys) {
      set.seed(1)
      b <- boot::boot(d, function(d, i) tapply(d$mpg[i], d[i, rev(keys)], mean), 30)
      unname(rbind(c(b$t0), apply(b$t, 2, sd)))
    }""")(CARS, np.array(keys))
    b = cran.boot(data, lambda d, i: means(d, i, keys), 30, rng=base.RNG(1))
    found = np.array([b.t0.xs("mpg", level=1), b.stderr.xs("mpg", level=1)])
    # Rows that come in a steady order keep it.
    assert found[:, found[0].argsort()] == pytest.approx(in_r[:, in_r[0].argsort()], rel=1e-10)


def test_groups_in_no_order_are_put_in_rs():
    result = pyport.bt(POLARS_CARS, lambda d, i: polars_means(d, i, "region"), 5)
    assert result.stderr.index.tolist() == ["Europe", "japan", "usa"]


@pytest.mark.parametrize(
    ("data", "statistic"),
    [
        (POLARS_CARS, lambda d, i: polars_means(d, i, "year")["mpg"]),
        (POLARS_CARS, lambda d, i: polars_means(d, i, "year")["mpg"].to_numpy()),
        (POLARS_CARS, lambda d, i: polars_means(d, i, (pl.col("year") // 4).alias("era"))),
        (CARS, lambda d, i: pandas_means(d, i, "year").mpg),
    ],
)
def test_groups_in_no_order_and_without_a_key_are_refused(data, statistic):
    with pytest.raises(ValueError, match="in one order"):
        cran.boot(data, statistic, 30)


@pytest.mark.parametrize(
    "table",
    [
        lambda x: pd.DataFrame({"p": [0.1, 0.9], "quantile": x.mpg.quantile([0.1, 0.9]).values}),
        lambda x: pd.DataFrame({"low": x.min().values, "high": x.max().values}),
        lambda x: x.nlargest(3, "mpg").reset_index(drop=True),
        lambda x: x.groupby("origin", as_index=False).mean(),
    ],
)
def test_a_frame_in_a_steady_order_is_stacked_as_it_comes(table):
    data = CARS[["mpg", "origin", "year"]]
    framed = cran.boot(data, lambda d, i: table(d.iloc[i]), 50, rng=base.RNG(1))
    bare = cran.boot(data, lambda d, i: table(d.iloc[i]).to_numpy(), 50, rng=base.RNG(1))
    assert np.array_equal(framed.t, bare.t)


def test_a_label_that_a_resample_lacks_is_named():
    with pytest.raises(ValueError, match=r"same labels.*'rare'.*count a factor"):
        pyport.bt(pd.Series(["a"] * 9 + ["rare"]), lambda x, i: x.iloc[i].value_counts(), 50)


@pytest.mark.parametrize("backend", ["loky", "threading"])
@pytest.mark.parametrize("sometimes", [False, True])
@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState, random.Random])
def test_another_librarys_generator_is_not_copied_to_workers(backend, sometimes, make):
    generator = make(1)

    def drawing(x, i):
        return -1.0 if sometimes and i[0] == 0 else generator.random()

    with joblib.parallel_config(backend):
        replicates = pyport.bt(np.arange(50), drawing, 200, n_jobs=2).replicates
    drawn = replicates[replicates >= 0]
    assert len(set(drawn)) == len(drawn) > 180


def in_forked_children(draw):
    context = multiprocessing.get_context("fork")
    queue = context.SimpleQueue()
    for _ in range(3):
        child = context.Process(target=lambda: queue.put(draw()[0]))
        child.start()
        child.join()
    return {queue.get() for _ in range(3)}


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
@pytest.mark.parametrize("seed", [None, 1])
def test_forked_children_of_the_default_stream_draw_apart(seed):
    # set.seed(1); length(unique(parallel::mclapply(1:3, function(job) runif(1)))) is 3.
    base.set_seed(seed)
    assert len(in_forked_children(lambda: base.runif(1))) == 3


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_a_fork_leaves_other_seeds_alone(r):
    def seeding():
        base.set_seed(1)
        return base.runif(1)

    first = r.eval("set.seed(1); runif(1)")
    own = base.RNG(1)
    base.set_seed(1)
    assert in_forked_children(lambda: base.runif(1, rng=own)) == {first}
    assert in_forked_children(seeding) == {first}
    assert base.runif(1)[0] == first


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
@pytest.mark.parametrize(
    ("code", "statistic"), [("0", by_position), ("runif(1)", by_position_with_noise)]
)
def test_forked_workers_get_rs_resamples(r, code, statistic):
    in_r = r.eval(IN_R + f"c(boot::boot(d, function(d, i) mean(d$Petal.Length[i]) + {code}, 30)$t)")
    base.set_seed(1)
    with joblib.parallel_config("multiprocessing"):
        b = cran.boot(SORTED, statistic, 30, n_jobs=2)
    assert b.t.ravel().tolist() == list(in_r)


def test_threads_that_share_a_stream_share_out_its_draws():
    base.set_seed(1)
    with ThreadPoolExecutor(4) as pool:
        drawn = np.concatenate(list(pool.map(base.runif, [5000] * 200)))
    assert np.array_equal(np.sort(drawn), np.sort(base.runif(10**6, rng=base.RNG(1))))


def test_threads_that_bootstrap_at_once_get_resamples_of_their_own():
    x = np.random.default_rng(0).random(2000)

    def replicates(_):
        return pyport.bt(x, lambda x, i: x[i].sum(), 700).replicates

    with ThreadPoolExecutor(4) as pool:
        values = np.concatenate(list(pool.map(replicates, range(4))))
    assert len(set(values)) == 2800
