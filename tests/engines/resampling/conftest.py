import pytest

from pyport import base, cran
from tests.engines.resampling.cars import NUMBERED, SORTED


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
