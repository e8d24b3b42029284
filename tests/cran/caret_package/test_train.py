import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyport import base, cran, datasets
from pyport.catalog import PORTS, inputs
from pyport.cran.caret_package import knn_learner, shortlists
from pyport.parity import assert_parity

IRIS = datasets.iris()
X = IRIS.iloc[:, :4]
CV = cran.train_control("cv", 3)
trained = PORTS["caret::train"].layers["cran"]


def fitted(*args, **options):
    return cran.train(*args, **{"method": "knn", "tr_control": CV, "rng": base.RNG(1)} | options)


@pytest.mark.parametrize("kind", ["continuous", "tenths", "near-ties"])
def test_many_tied_votes_on_more_rows_than_a_shortlist_holds(reference, either_path, kind):
    random = np.random.default_rng(1)
    x = pd.DataFrame(inputs.POINT_KINDS[kind](random, (150, 2)), columns=["a", "b"])
    options = {
        "method": "knn",
        "pre_process": ["center", "scale"],
        "control": {"method": "boot", "number": 4},
        "tune_grid": pd.DataFrame({"k": [6, 1, 3]}),
    }
    y = random.choice(list("abcde"), 150)
    assert_parity(reference["caret.train"], trained, x, y, x[:20], kwargs=options, seed=1)


def test_the_side_streams_are_of_the_same_generator(r):
    in_r = r.function("""function(d) {
      kinds <- RNGkind("L'Ecuyer-CMRG")
      on.exit(RNGkind(kinds[1]))
      set.seed(3)
      control <- caret::trainControl("cv", 3)
      fit <- caret::train(Species ~ Sepal.Width, d, method = "knn", trControl = control)
      c(fit$results$Kappa, runif(1))
    }""")
    rng = base.RNG(3, kind="L'Ecuyer-CMRG")
    fit = fitted("Species ~ Sepal.Width", IRIS, rng=rng)
    assert [*fit.results.Kappa, *base.runif(1, rng=rng)] == list(in_r(IRIS))


@pytest.mark.filterwarnings("ignore:These predictors do not vary")
@pytest.mark.parametrize("method", ["cv", "boot"])
@pytest.mark.parametrize("kind", [*inputs.POINT_KINDS, "outliers"])
def test_shortlists_change_nothing_even_when_too_short(monkeypatch, kind, method):
    random = np.random.default_rng(2)
    # An outlier changes its column's scale from one resample to the next.
    make = inputs.POINT_KINDS.get(kind, lambda draw, shape: draw.standard_cauchy(shape) ** 3)
    x = make(random, (120, 3))
    y = random.normal(size=120)
    control = cran.train_control(method, 4)
    results = []
    for length in (None, 18, 40):
        monkeypatch.setattr(knn_learner, "useful_length", lambda *_, length=length: length)
        fit = fitted(x, y, pre_process="scale", tr_control=control, tune_grid={"k": [1, 4]})
        results.append(fit.results.to_numpy())
    np.testing.assert_array_equal(results[1:], [results[0]] * 2)


def test_one_search_serves_every_fold_and_every_k(monkeypatch):
    searched = []

    def counted(x, z, *rest, search=shortlists.search):
        searched.append(len(z))
        return search(x, z, *rest)

    monkeypatch.setattr(shortlists, "search", counted)
    monkeypatch.setattr(knn_learner, "search", counted)
    x = np.random.default_rng(0).normal(size=(200, 3))
    fitted(x, x[:, 0] > 0, pre_process="scale", tr_control=cran.train_control("repeatedcv", 10, 2))
    assert 200 <= sum(searched) < 210


def test_a_resample_that_lacks_a_class_is_left_out_as_in_r(reference):
    x = pd.DataFrame({"a": np.arange(13.0)})
    options = {"method": "knn", "control": {"method": "cv", "number": 3}}
    with pytest.warns(UserWarning, match="left out") as caught:
        assert_parity(
            reference["caret.train"], trained, x, list("accccbcccaaaa"), x, kwargs=options, seed=1
        )
    assert "no row of the class 'b'" in str(caught[0].message)


@pytest.mark.parametrize(
    "convert",
    [
        pd.DataFrame.to_numpy,
        pd.DataFrame.convert_dtypes,
        lambda x: x.to_dict("list"),
        lambda x: pl.DataFrame(x.to_dict("list")),
    ],
)
def test_any_container_gives_the_same_fit(convert):
    fit = fitted(convert(X), IRIS.Species.astype(str))
    expected = fitted("Species ~ .", data=IRIS)
    assert fit.results.equals(expected.results)
    assert list(fit.predict(convert(X), rng=base.RNG(1))) == list(expected.predict(rng=base.RNG(1)))


@pytest.mark.parametrize("method", ["knn", "lm", "glm"])
def test_a_fit_outlives_its_data_and_predicts_any_number_of_rows(method):
    data = X.copy()
    fit = fitted(data.iloc[:, 1:], data.iloc[:, 0], method=method, pre_process="center")
    before = fit.predict(X)
    data.iloc[:] = 0.0
    assert pickle.loads(pickle.dumps(fit)).predict().equals(before)
    assert fit.predict(X[:0]).empty
    assert fit.predict(X[7:8] * np.nan).isna().to_dict() == {7: True}


def test_it_prints_the_table_that_r_does(r):
    printed = r.function("""function(d) {
      set.seed(1)
      control <- caret::trainControl("cv", 3)
      capture.output(caret::train(Species ~ ., d, method = "knn", trControl = control))
    }""")(IRIS)
    ours = repr(fitted("Species ~ .", IRIS))
    assert ours.partition("  k ")[2].split() == " ".join(printed).partition("  k ")[2].split()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"method": "rf"}, NotImplementedError, "not 'rf'"),
        ({"pre_process": ["pca"]}, NotImplementedError, "not 'pca'"),
        ({"weights": np.ones(150)}, NotImplementedError, "weights"),
        ({"trControl": CV}, NotImplementedError, "trControl"),
        ({"tr_control": "cv"}, TypeError, "train_control"),
        ({"method": "lm"}, ValueError, "must be numeric"),
        ({"method": "glm"}, ValueError, "2 classes for method 'glm', not 3"),
        ({"metric": "RMSE"}, ValueError, "'Accuracy' or 'Kappa', not 'RMSE'"),
        ({"tune_grid": {"K": [1]}}, ValueError, "the one column 'k'"),
        ({"tune_grid": {"k": [0]}}, ValueError, "k must be a whole number of at least 1"),
        ({"tr_control": cran.train_control("none"), "tune_length": 2}, ValueError, "1 candidate"),
        ({"tr_control": cran.train_control(index=[[0, 150]])}, ValueError, "Resample1 has 150"),
        ({"y": IRIS[:100]}, ValueError, "none of 'virginica'"),
        ({"y": IRIS.assign(z=[1, 1, None] * 50).set_axis([0] * 150)}, ValueError, "row 2 has one"),
        ({"x": IRIS, "y": IRIS.Species}, ValueError, "column 'Species' of x must be numeric"),
    ],
)
def test_refusals(options, error, message):
    with pytest.raises(error, match=message):
        fitted(**{"x": "Species ~ .", "y": IRIS} | options)


@pytest.mark.parametrize("options", [{"method": "boot632"}, {"sampling": "up"}])
def test_rs_other_controls_are_refused_by_name(options):
    with pytest.raises(NotImplementedError, match=next(iter(options))):
        cran.train_control(**options)
