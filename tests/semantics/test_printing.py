import numpy as np
import pandas as pd
import pytest

from pyport.semantics.missing import NA
from pyport.semantics.printing import format_coefmat, format_matrix, format_named_vector


def printer(r, code):
    """R's output for `x` with `d` digits, with plain quotes and no spaces at the ends of lines."""
    return r.function(f"""function(x, d) {{
      old <- options(useFancyQuotes = FALSE, width = 80)
      on.exit(options(old))
      paste(trimws(capture.output({code}), "right"), collapse = "\\n")
    }}""")


def names(rng, count, longest=12):
    return [f"{'n' * rng.integers(1, longest)}{i}" for i in range(count)]


def numbers(rng, rows, columns):
    cells = rng.normal(size=(rows, columns)) * 10.0 ** rng.integers(-6, 7, columns)
    cells[rng.random(cells.shape) < 0.1] = NA
    return pd.DataFrame(cells, names(rng, rows), names(rng, columns))


@pytest.mark.parametrize("gap", [1, 2])
def test_a_named_vector(r, gap):
    in_r = printer(r, f"print(unlist(x), digits = d, print.gap = {gap})")
    rng = np.random.default_rng(gap)
    for digits in [3, 4, 7] * 10:
        x = numbers(rng, 1, rng.integers(1, 20))
        assert format_named_vector(x.columns, x.iloc[0], digits, gap) == in_r(x, digits)


def test_a_matrix(r):
    in_r = printer(r, "print(as.matrix(x), digits = d)")
    rng = np.random.default_rng(0)
    for digits in [3, 4, 7] * 30:
        x = numbers(rng, rng.integers(1, 4), rng.integers(1, 20))
        assert format_matrix(x, digits) == in_r(x, digits)


def test_a_data_frame(r):
    in_r = printer(r, "print(x, digits = d)")
    rng = np.random.default_rng(0)
    for digits in [3, 4, 7] * 10:
        x = numbers(rng, 3, rng.integers(1, 12))
        x["text"] = rng.choice([*names(rng, 3), None], 3)
        x["factor"] = pd.Categorical(rng.choice(["a", "bb", None], 3), ["a", "bb"])
        x["count"] = pd.array([1, None, rng.integers(10**6)], "Int32")
        x["flag"] = rng.random(3) < 0.5
        assert format_matrix(x, digits) == in_r(x, digits)


def test_a_table_of_coefficients(r):
    in_r = printer(r, "printCoefmat(as.matrix(x), digits = d)")
    rng = np.random.default_rng(0)
    for digits in [3, 4, 5, 7] * 25:
        rows = rng.integers(1, 5)
        errors = 10 ** rng.normal(0, 2, rows)
        t = rng.normal(size=rows) * rng.choice([0.01, 2, 20], rows)
        columns = {"Estimate": t * errors, "Std. Error": errors, "t value": t}
        x = pd.DataFrame({**columns, "Pr(>|t|)": np.exp(-t * t / 2)}, names(rng, rows, 50))
        x.iloc[3:] = NA
        x.iloc[2:3, 1:] = rng.choice([np.nan, 0.5])
        assert format_coefmat(x, digits) == in_r(x, digits)
