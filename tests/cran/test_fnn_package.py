import numpy as np
import pytest

from pyport import cran, datasets
from pyport.parity import assert_parity


@pytest.mark.parametrize("columns", [1, 3, 8])
def test_ties_fall_as_in_a_deep_tree_of_fnns(r, either_path, columns):
    generator = np.random.default_rng(columns)
    x = generator.integers(0, 6, (500, columns)) / 10
    z = generator.integers(-2, 8, (150, columns)) / 10
    y = generator.normal(size=500)
    assert_parity(r.function("FNN::knn.reg"), cran.knn_reg, x, z, y, 7)


def test_columns_are_matched_by_name():
    auto = datasets.auto()
    train = auto[["horsepower", "year"]]
    swapped = cran.knn_reg(train, auto[["year", "horsepower"]][:9], auto.mpg)
    assert np.array_equal(swapped.pred, cran.knn_reg(train, train[:9], auto.mpg).pred)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"k": 3}, ValueError, "from 1 to 2"),
        ({"k": 4, "test": [0]}, ValueError, "from 1 to 3"),
        ({"algorithm": "cover_tree"}, NotImplementedError, "algorithm='cover_tree'"),
        ({"y": ["a", "b", "c"]}, ValueError, "y must be numeric"),
    ],
)
def test_bad_arguments_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        cran.knn_reg([1, 2, 4], **{"y": [1, 2, 3]} | options)
