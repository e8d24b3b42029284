import numpy as np
import pytest
from hypothesis import Phase, find, given, settings

from pyport.parity import strategies

KINDS = {
    "numeric": strategies.numeric,
    "integer": strategies.integer,
    "logical": strategies.logical,
    "character": strategies.character,
    "factor": strategies.factors,
    "matrix": strategies.matrices,
    "data.frame": strategies.data_frames,
}


@pytest.mark.parametrize("kind", KINDS)
def test_r_sees_the_type_with_na_only_on_request(r, kind):
    describe = r.function("function(x) list(class(x)[1], anyNA(x))")

    @given(KINDS[kind]())
    def never_missing(x):
        assert describe(x) == (kind, False)

    never_missing()
    unshrunk = settings(phases=[Phase.generate])
    with_na = find(KINDS[kind](na=True), lambda x: describe(x)[1], settings=unshrunk)
    assert describe(with_na) == (kind, True)


@given(strategies.numeric((5, 9), low=2, high=3, ties=True))
def test_size_bounds_and_ties(x):
    assert len(set(x)) < len(x) <= 9
    assert 2 <= x.min() <= x.max() <= 3


@given(strategies.designs(collinear=True))
def test_r_fits_every_design_at_full_rank(r, design):
    X, y = design
    assert r.function("function(X, y) lm.fit(X, y)$rank")(X, y) == X.shape[1] < len(y)
    assert np.all(X[:, 0] == 1)
