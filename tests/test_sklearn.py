import pickle

import numpy as np
import pytest
from hypothesis import given
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from pyport import base, datasets, faithful
from pyport.catalog import inputs
from pyport.sklearn import KNNClassifier


def test_scikit_learns_estimator_checks_pass():
    results = check_estimator(KNNClassifier(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@given(inputs.classifications())
def test_it_has_knns_tie_rule_and_its_shares_agree(problem):
    x, y, z, k = problem
    with pytest.MonkeyPatch.context() as patch:
        # scikit-learn warns when most labels are unique, as in these tiny problems.
        patch.setattr("pyport.sklearn.check_classification_targets", lambda y: None)
        model = KNNClassifier(k).fit(x, np.asarray(y))
    shares = model.predict_proba(z)
    assert list(model.predict(z)) == list(faithful.knn(x, y, z, k))
    assert list(model.classes_[shares.argmax(axis=1)]) == list(model.predict(z))
    assert shares.sum(axis=1) == pytest.approx(1)


def test_grid_search_over_a_pipeline_gives_rs_errors(reference):
    iris = datasets.iris().iloc[base.sample(range(150), rng=base.RNG(1))]
    x, y, ks = iris.iloc[:, :4], iris.Species, [2, 4]
    pipeline = make_pipeline(StandardScaler(with_mean=False, with_std=False), KNNClassifier())
    search = GridSearchCV(pipeline, {"knnclassifier__n_neighbors": ks}, cv=KFold(10)).fit(x, y)
    in_r = reference["cv.knn"](x.to_numpy(), y.array, ks, 10)
    assert 1 - search.cv_results_["mean_test_score"] == pytest.approx(in_r)


def test_the_shares_are_among_all_k_neighbours():
    model = KNNClassifier(4).fit([[0], [1], [2], [3]], ["b", "a", "a", "b"])
    shares = model.predict_proba([[0.1], [1.4]])
    assert shares == pytest.approx(np.full((2, 2), 0.5), rel=1e-15)
    assert model.classes_[shares.argmax(axis=1)].tolist() == model.predict([[0.1], [1.4]]).tolist()


@pytest.mark.parametrize("columns", [3, 40])
def test_the_neighbours_are_scikit_learns_also_after_pickling(columns):
    x, z = np.split(np.random.default_rng(0).normal(size=(3050, columns)), [3000])
    y = x[:, 0] > 0
    theirs = KNeighborsClassifier(5).fit(x, y)
    ours = pickle.loads(pickle.dumps(KNNClassifier(5).fit(x, y)))
    for arguments in [(z,), (z[:1], 9), (None, 2)]:
        distances, rows = ours.kneighbors(*arguments)
        assert np.array_equal(rows, theirs.kneighbors(*arguments)[1])
        assert distances == pytest.approx(theirs.kneighbors(*arguments)[0], rel=1e-9)
    assert np.array_equal(ours.predict(z), theirs.predict(z))
