"""What the catalog leaves: the printed text, the refusals, and the examples of R's help pages."""

import itertools

import numpy as np
import pandas as pd
import pytest

from pyport import base, cran, datasets
from pyport.parity import RSession

IRIS = datasets.iris()
ARRESTS = datasets.us_arrests()
MEASURES = IRIS.iloc[:, :4]


@pytest.fixture(scope="module")
def session():
    with RSession() as r:
        yield r


def without_call(lines):
    """R's call names variables that Python cannot know."""
    calls = ("Call:", "lda(", "qda(")
    return "\n".join(line.rstrip() for line in lines if not line.startswith(calls)).strip()


PRINTED = {
    "MASS::lda(Species ~ ., iris)": lambda: cran.lda("Species ~ .", IRIS),
    "MASS::lda(unname(as.matrix(iris[1:4])), iris$Species)": lambda: cran.lda(
        MEASURES.to_numpy(), IRIS.Species
    ),
    "MASS::qda(Species ~ ., iris)": lambda: cran.qda("Species ~ .", IRIS),
    "summary(leaps::regsubsets(USArrests[-1], USArrests$Murder, nbest = 2))": lambda: (
        cran.regsubsets(ARRESTS.iloc[:, 1:], ARRESTS.Murder, nbest=2).summary()
    ),
    "summary(leaps::regsubsets(unname(as.matrix(iris[1:3])), iris[[4]]))": lambda: cran.regsubsets(
        MEASURES.to_numpy()[:, :3], IRIS["Petal.Width"]
    ).summary(),
    "caret::dummyVars(~Species, iris)": lambda: cran.dummy_vars("~Species", IRIS),
}


@pytest.mark.parametrize("code", PRINTED)
def test_it_prints_as_r_does(session, code):
    expected = without_call(session.eval(f"capture.output(print({code}))"))
    assert without_call(repr(PRINTED[code]()).splitlines()) == expected


def test_the_examples_of_ldas_and_qdas_help_pages(session):
    session.eval("set.seed(1); train <- sample(1:150, 75)")
    base.set_seed(1)
    train = base.sample_int(150, 75) - 1
    for name in ("lda", "qda"):
        fit = getattr(cran, name)("Species ~ .", IRIS, prior=[1 / 3] * 3, subset=train)
        found = fit.predict(base.without(IRIS, train))
        session.eval(
            f"z <- MASS::{name}(Species ~ ., iris, prior = c(1, 1, 1) / 3, subset = train)"
        )
        expected = session.eval("as.character(predict(z, iris[-train, ])$class)")
        assert list(found.class_) == list(expected)
    assert base.runif(1)[0] == session.eval("runif(1)")


def test_the_example_of_regsubsets_help_page(session):
    swiss = session.eval("swiss")
    fit = cran.regsubsets("Fertility ~ .", swiss, nbest=2)
    session.eval("b <- leaps::regsubsets(Fertility ~ ., swiss, nbest = 2); NULL")
    found = np.concatenate(fit.coef([1, 2, 3]))
    np.testing.assert_allclose(found, session.eval("unname(unlist(coef(b, 1:3)))"), rtol=1e-10)
    np.testing.assert_allclose(fit.vcov(3), session.eval("unname(vcov(b, 3))"), rtol=1e-10)


def test_the_bounds_of_the_search_lose_no_subset():
    generator = np.random.default_rng(1)
    x = generator.normal(size=(30, 8)) + generator.normal(size=(30, 1))
    y = generator.normal(size=30)
    expected = []
    for size in range(1, 9):
        subsets = itertools.combinations(range(8), size)
        designs = (np.column_stack([np.ones(30), x[:, each]]) for each in subsets)
        expected += sorted(np.linalg.lstsq(design, y)[1][0] for design in designs)[:3]
    np.testing.assert_allclose(cran.regsubsets(x, y, nbest=3).summary().rss, expected)


def test_an_empty_group_keeps_its_level():
    with pytest.warns(UserWarning, match="setosa"):
        fit = cran.lda("Species ~ .", IRIS.iloc[50:], prior=[0, 0.5, 0.5])
    predicted = fit.predict(IRIS.iloc[[50, 149]]).class_
    assert list(predicted) == ["versicolor", "virginica"]
    assert list(predicted.categories) == fit.lev == list(IRIS.Species.cat.categories)


def test_new_rows_get_the_dummies_of_the_training_rows():
    dummies = cran.dummy_vars("~ .", pd.DataFrame({"g": list("abc"), "x": [1, 2, np.nan]}))
    assert list(dummies.predict({"g": ["c"], "x": [0]})) == ["ga", "gb", "gc", "x"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cran.lda("Species ~ .", IRIS, method="mve"), "mve"),
        (lambda: cran.lda("Species ~ .", IRIS, prior=[0.5, 0.4, 0.2]), "sum to 1"),
        (lambda: cran.lda("Species ~ .", IRIS.assign(one=1)), "'one' does not"),
        (lambda: cran.lda(MEASURES, IRIS.Species).predict(MEASURES.iloc[:, 1:]), "Sepal.Length"),
        (lambda: cran.qda("Species ~ .", IRIS.iloc[47:]), "'setosa' has 3"),
        (lambda: cran.qda("Species ~ .", IRIS).predict(method="debiased"), "debiased"),
        (lambda: cran.regsubsets("Murder ~ .", ARRESTS, method="seqrep"), "seqrep"),
        (lambda: cran.regsubsets("Murder ~ .", ARRESTS, force_out=1), "force_out"),
        (lambda: cran.regsubsets("Murder ~ .", ARRESTS, force_in="rape"), "'rape'"),
        (lambda: cran.regsubsets("Murder ~ .", ARRESTS).coef(0), "from 1 to 3"),
        (lambda: cran.vif(base.lm("Murder ~ .", ARRESTS), "predictor"), "predictor"),
        (lambda: cran.pre_process(IRIS, "BoxCox"), "BoxCox"),
        (lambda: cran.pre_process(IRIS, ["range", "scale"]), "'range' with"),
        (lambda: cran.train("Murder ~ .", ARRESTS, "lda"), "must be classes"),
    ],
)
def test_a_refusal_names_its_cause(call, message):
    with pytest.raises((ValueError, NotImplementedError), match=message):
        call()


@pytest.mark.parametrize("port", [cran.lda, cran.qda])
def test_a_dict_and_a_single_row_are_matched_by_name(port):
    rows = MEASURES.iloc[70:74]
    expected = port(MEASURES, IRIS.Species).predict(rows).posterior.to_numpy()
    fit = port(MEASURES.to_dict("list"), IRIS.Species)
    reordered = rows.iloc[:, ::-1]
    np.testing.assert_allclose(fit.predict(reordered.to_dict("list")).posterior, expected)
    np.testing.assert_allclose(fit.predict(reordered.iloc[0]).posterior, expected[:1])
