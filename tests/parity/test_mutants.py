"""Realistic porting mistakes, seeded into copies of our ports. The default check catches each."""

import functools
import inspect
import runpy
import types
from pathlib import Path

import pytest

from pyport.base import progressions
from pyport.catalog import PORTS
from pyport.catalog.check import Checker, generate
from pyport.catalog.judging import Judge
from pyport.cran.class_package import voters
from pyport.runtime import kernels
from pyport.semantics import factors

ORDER = "S = order(dis)[:k]"
DRAW = "index = sample(range(m), m, replace=True, rng=rng)"
MISTAKES = {
    "hypot for the root of squares": (
        "Calc_ED",
        "np.sqrt((x - p) * (x - p) + (y - q) * (y - q))",
        "np.hypot(x - p, y - q)",
    ),
    "a forgotten root": ("Calc_ED", "np.sqrt(", "("),
    "> for >=": ("CountK", ">= 0.5", "> 0.5"),
    "Python's round for a vote": (
        "CountK",
        "1 if mean(df.y.to_numpy()) >= 0.5 else 0",
        'int(np.round(mean(df["y"])))',
    ),
    "an unstable sort": (
        "CountK",
        "df.iloc[order(df.ED)]",
        'df.sort_values("ED", kind="heapsort")',
    ),
    "a 1-based slice": ("CountK", "df.iloc[:k]", "df.iloc[1 : k + 1]"),
    "row labels dropped": ("CountK", "df.iloc[:k]", "df.iloc[:k].set_axis(range(1, k + 1))"),
    "an input changed": ("CountK", "df = df.assign(ED=d_vec)", 'df["ED"] = d_vec'),
    "Python's rounding": ("Calc_Kappa", "round(k, 3)", "float(k).__round__(3)"),
    "NumPy's rounding": ("Calc_Kappa", "round(k, 3)", "np.round(k, 3)"),
    "a row for a column": ("Calc_Kappa", "sum(tab[:, 1])", "sum(tab[1, :])"),
    "negative indexing": ("kFold", "without(df, index)", "df.iloc[-index]"),
    "labels for positions": ("kFold", "df.y.iloc[index]", "df.y.loc[index]"),
    "NumPy's norm": ("knn.1", 'norm(z - x[i, :], "2")', "np.sqrt(np.sum((z - x[i, :]) ** 2))"),
    "single precision": (
        "knn.1",
        "np.full(n, NA)\n    for i in range(n):\n        dis",
        "np.zeros(n, 'f4')\n    for i in range(n):\n        dis",
    ),
    "ties broken from the end": ("knn.1", ORDER, "S = (n - 1 - order(dis[::-1]))[:k]"),
    "scikit-learn's tie rule": ("knn.1", "while len(u) > 1", "while False"),
    "if for while": ("knn.1", "while len(u) > 1 and", "if len(u) > 1 and"),
    "k shrinking by two": ("knn.1", "k = k - 1", "k = max(k - 2, 1)"),
    "a loop that skips row 0": (
        "knn.1",
        "for i in range(n):\n        dis",
        "for i in range(1, n):\n        dis",
    ),
    "the wrong end of a sort": ("knn.1", "u.index[0]", "u.index[-1]"),
    "a loop that stops short": (
        "knn",
        "for i in range(n):\n        w",
        "for i in range(n - 1):\n        w",
    ),
    "an exclusive end": (
        "cv.linear",
        "np.arange(j * m, (j + 1) * m)",
        "np.arange(j * m + 1, (j + 1) * m)",
    ),
    "dividing by k": ("cv.linear", "return S / n", "return S / k"),
    "broadcasting a column": (
        "cv.linear",
        "e = y[test] - X[test, :] @ beta",
        "e = (y[test, None] - X[test, :] @ beta).ravel()",
    ),
    "paired indexing for a block": ("cv.fast", "H[np.ix_(test, test)]", "H[test, test]"),
    "* for %*%": ("cv.fast", "(I - H) @ y", "np.diag((I - H) * y)"),
    "ddof=0": ("bt", "float(sd(u))", "float(np.std(u))"),
    "NumPy's pairwise mean": ("bt", "float(mean(u))", "float(np.mean(u))"),
    "NumPy's generator": ("bt", DRAW, "index = np.random.default_rng(j).integers(m, size=m)"),
    "an extra draw": (
        "bt",
        "    return BtResult",
        "    sample(2, 1, rng=rng)\n    return BtResult",
    ),
    "values for positions": ("bt", DRAW, "index = sample(m, size=m, replace=True, rng=rng) % m"),
    "no replacement": ("bt", "replace=True", "replace=False"),
    "NumPy's cov": ("func.1", "cov(X, Y)", "np.cov(X, Y, bias=True)[0, 1]"),
    "lstsq for lm": ("func.2", "return lm_coef(", "return (lambda *a: np.linalg.lstsq(*a)[0])("),
    "arange for seq": (
        "seq",
        "start + np.arange(int(distance / by + _STEP_SLACK) + 1) * by",
        "np.arange(start, to + by / 2, by)",
        progressions,
    ),
    "code-point level order": ("factor", "collation_ranks(map(as_text, found))", "found", factors),
    "NaN for NA": ("var", "has_missing, NA, result", "has_missing, np.nan, result"),
    "double for long double": ("sum", "Floats = total(values)", "Floats = values.sum(-1)"),
    "no averaging at a quantile's jump": ("quantile", "lower, 1.0, 0.5)", "lower, 1.0, 0.0)"),
    "exact ties only": ("class::knn", "_ABOVE = 1 + 1e-4", "_ABOVE = 1", voters),
    "resamples filled by row": (
        "boot::boot",
        "is_simple = bool(simple) and",
        "is_simple =",
    ),
}


@functools.cache
def default_cases(session, name):
    judge = Judge.of(PORTS[name], session)
    checker = Checker(session)
    examples = generate(judge.port, checker.cases, checker.seed) + judge.port.real()
    cases = [judge.case(example) for example in examples]
    return judge, list(zip(cases, map(judge.tolerance, examples, cases), strict=True))


def changed_copy(module, folder, old, new):
    source = Path(module.__file__).read_text()
    assert old in source
    file = folder / "copy.py"
    file.write_text(source.replace(old, new))
    names = runpy.run_path(str(file), run_name="copy_of_a_port")
    # Machine code is made from real modules, so the copy's kernels run as plain Python.
    if "copy_of_a_port" in kernels.MODULES:
        kernels.MODULES.pop("copy_of_a_port").stays_plain = True
    return names


def copy_of(function, folder, old, new, helper=None):
    """The mistake is in the function's own module, or in a `helper` module that it imports."""
    module = inspect.getmodule(inspect.unwrap(function))
    if helper is None:
        return changed_copy(module, folder, old, new)[function.__name__]
    changed = changed_copy(helper, folder, old, new)
    copy = changed_copy(module, folder, "", "")[function.__name__]
    for name, value in copy.__globals__.items():
        if value is helper:
            copy.__globals__[name] = types.SimpleNamespace(**changed)
        elif getattr(value, "__module__", None) == helper.__name__:
            copy.__globals__[name] = changed[name]
    return copy


def is_caught(session, name, python):
    judge, cases = default_cases(session, name)
    return any(judge.verdict(python, *case).differences for case in cases)


@pytest.mark.parametrize("mistake", MISTAKES)
def test_the_mistake_is_caught(r, tmp_path, mistake):
    name, *change = MISTAKES[mistake]
    original = next(iter(PORTS[name].layers.values()))
    assert is_caught(r, name, copy_of(original, tmp_path, *change))


@pytest.mark.parametrize(("name", "helper"), {x[0]: x[3:] for x in MISTAKES.values()}.items())
def test_a_copy_without_a_mistake_passes(r, tmp_path, name, helper):
    original = next(iter(PORTS[name].layers.values()))
    assert not is_caught(r, name, copy_of(original, tmp_path, "", "", *helper))


def test_the_docs_give_the_count():
    page = Path(__file__).parents[2] / "docs" / "parity.md"
    assert f"{len(MISTAKES)} realistic porting mistakes" in " ".join(page.read_text().split())
