"""Tables of more than two variables, against R's arrays."""

import pandas as pd
import pytest

from pyport import base
from pyport.parity import assert_parity

DATA = pd.DataFrame(
    {
        "a": ["b", "B", "a", "b", None, "a", "b"],
        "b": [10, 2, 2, 10, 2, 2, 10],
        "c": pd.Categorical([*"zyzzyyz"], [*"zxy"]),
        "d": [True, False, True, True, True, False, True],
    }
)


@pytest.mark.parametrize("use_na", ["no", "ifany", "always"])
@pytest.mark.parametrize("count", [3, 4])
def test_a_stacked_table_stands_for_rs_array(r, count, use_na):
    in_r = r.function(f"function(d) table(d, useNA = '{use_na}')")
    assert_parity(in_r, lambda d: base.table(d, use_na=use_na), DATA.iloc[:, :count])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda counts: counts + (counts == 3),
        lambda counts: counts.iloc[1:],
        lambda counts: counts.swaplevel(0, 2),
        lambda counts: counts.sort_index(),
        lambda counts: counts.rename(index={"x": "w"}),
        lambda counts: counts.set_axis(counts.index[::-1]),
    ],
    ids=["count", "cell lacking", "axes swapped", "level order", "level name", "labels moved"],
)
def test_a_wrong_table_does_not(r, spoil):
    with pytest.raises(AssertionError):
        assert_parity(
            r.function("function(d) table(d)"), lambda d: spoil(base.table(d)), DATA.iloc[:, :3]
        )
