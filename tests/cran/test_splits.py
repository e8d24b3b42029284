import numpy as np
import pytest
import scipy.sparse
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict

from pyport.cran.splits import Splitter

X = np.sin(np.arange(18.0)).reshape(9, 2)
Y = np.cos(np.arange(9.0))


class Listed(Splitter, dict):
    def __init__(self, rows, lists_training):
        super().__init__(enumerate(rows))
        self.n_rows = len(X)
        self.lists_training = lists_training

    def _listed_rows(self):
        return self.values()


@pytest.mark.parametrize("lists_training", [True, False])
@pytest.mark.parametrize("container", [np.array, np.ndarray.tolist, scipy.sparse.csr_array])
def test_a_dict_of_either_side_is_a_cross_validator(lists_training, container):
    side = 0 if lists_training else 1
    folds = Listed([pair[side] for pair in KFold(3).split(X)], lists_training)
    ours = cross_val_predict(Ridge(), container(X), Y, cv=folds)
    assert np.array_equal(ours, cross_val_predict(Ridge(), container(X), Y, cv=KFold(3)))
    search = clone(GridSearchCV(Ridge(), {"alpha": [1, 2]}, cv=folds))
    assert search.fit(container(X), Y).n_splits_ == 3


def test_data_of_another_length_is_refused():
    with pytest.raises(ValueError, match="X must have the 9 rows that were split, not 8"):
        Listed([np.arange(3)], lists_training=False).split(X[1:])
