"""Data sets of R and ISLR, bit-equal to R's. data/README.md gives their origins and licences."""

import os

import numpy as np
import pandas as pd

from pyport.base import RNG, factor, read_table, rnorm, runif
from pyport.base.files.errors import MisreadError
from pyport.resources import DATA


def _read(name: str, factor_column: str = "") -> pd.DataFrame:
    # R's way of reading a number varies between machines, and Python's does not.
    frame = pd.read_csv(DATA / f"{name}.csv", dtype=object)
    for label, column in frame.items():
        frame[label] = factor(column) if label == factor_column else column.astype(float)
    return frame


def iris() -> pd.DataFrame:
    """Load Anderson's 150 irises, R's `iris`.

    Returns
    -------
    DataFrame
        The length and width of sepal and petal in centimetres, and the factor `Species`.

    Examples
    --------
    >>> datasets.iris().Species.cat.categories.tolist()
    ['setosa', 'versicolor', 'virginica']
    """
    return _read("iris", "Species")


def us_arrests() -> pd.DataFrame:
    """Load the arrests in each US state in 1973, R's `USArrests`.

    Returns
    -------
    DataFrame
        `Murder`, `Assault` and `Rape` per 100,000 people, and the percentage `UrbanPop` that lives
        in towns. The states' names label the rows.

    Examples
    --------
    >>> int(datasets.us_arrests().loc["Alabama", "Assault"])
    236
    """
    frame = _read("USArrests", "State").astype({"Assault": np.int64, "UrbanPop": np.int64})
    return frame.set_axis(frame.pop("State").tolist())


def portfolio() -> pd.DataFrame:
    """Load 100 simulated returns of two assets, ISLR's `Portfolio`.

    Returns
    -------
    DataFrame
        The returns `X` and `Y`.

    Examples
    --------
    >>> datasets.portfolio().shape
    (100, 2)
    """
    return _read("Portfolio")


def auto() -> pd.DataFrame:
    """Load the fuel use and specifications of 392 cars, ISLR's `Auto`.

    Returns
    -------
    DataFrame
        Eight columns of doubles, from `mpg` to `origin`, and the factor `name`.

    Notes
    -----
    Unlike ISLR's, the rows are numbered without gaps.

    Examples
    --------
    >>> datasets.auto().mpg.head(3).tolist()
    [18.0, 15.0, 18.0]
    """
    frame = _read("Auto", "name")
    levels = (DATA / "Auto-names.txt").read_text("utf-8").splitlines()
    return frame.assign(name=frame["name"].cat.set_categories(levels))


def smarket() -> pd.DataFrame:
    """Load 1,250 daily returns of the S&P 500 from 2001 to 2005, ISLR's `Smarket`.

    Returns
    -------
    DataFrame
        `Year`, the returns `Lag1` to `Lag5` of the days before, `Volume`, the return `Today` and
        the factor `Direction`.

    Examples
    --------
    >>> base.table(datasets.smarket().Direction).to_dict()
    {'Down': 602, 'Up': 648}
    """
    return _read("Smarket", "Direction")


def knn_article(*, rng: RNG | None = None) -> pd.DataFrame:
    """Simulate the kNN article's 100 points.

    Parameters
    ----------
    rng : RNG, optional
        The stream to draw from. By default it is a new one with the article's seed.

    Returns
    -------
    DataFrame
        The coordinates `x1` and `x2`, and the class `y`, which is 0 or 1.

    Examples
    --------
    >>> datasets.knn_article().shape
    (100, 3)
    """
    rng = rng or RNG(19861008)
    x1, x2, e = runif(100, -5, 5, rng=rng), runif(100, -5, 5, rng=rng), rnorm(100, 0, 10, rng=rng)
    latent = 1 - 0.8 * x1 + 2 * x1**2 - 3 * x2 + 0.2 * x2**2 + e
    return pd.DataFrame({"x1": x1, "x2": x2, "y": (latent >= 30).astype(int)})


def crime(file: str | os.PathLike[str]) -> pd.DataFrame:
    """Read your copy of the book's crime.txt, which is not bundled.

    Parameters
    ----------
    file : path
        A file with seven whole numbers a row, separated by tabs or spaces, and no header.

    Returns
    -------
    DataFrame
        The columns V1 to V7.

    Notes
    -----
    Unlike R's `read.table`, it refuses a header, a missing value, a fraction and any text.

    Examples
    --------
    >>> datasets.crime("crime.txt").shape  # doctest: +SKIP
    (50, 7)
    """
    try:
        # As a comment, a spreadsheet's #N/A would take its row away.
        frame = read_table(file, header=False, quote='"', try_logical=False, comment_char="")
    except MisreadError as error:
        raise ValueError(f"{error.problem}.") from None
    first = " ".join(map(str, frame.iloc[0]))
    numbers = frame.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
    marks = [name for mark, name in ((";", "semicolons"), (",", "commas")) if first.count(mark) > 5]
    if marks or frame.shape[1] != 7:
        found = f"is separated by {marks[0]}" if marks else f"starts with {first!r}"
        raise ValueError(
            f"{file} must have 7 numbers a row, separated by tabs or spaces, but {found}."
        )
    if np.isnan(numbers[0]).all() or (np.diff(numbers[0]) == 1).all():
        raise ValueError(f"{file} must have no header, but starts with {first!r}.")
    # A fraction is most likely a thousand written as 1.017.
    is_bad = ~np.isfinite(numbers) | (numbers != numbers.round())
    if is_bad.any():
        row, column = np.argwhere(is_bad)[0]
        cell = frame.iat[row, column]
        shown = "a missing value" if pd.isna(cell) else repr(str(cell))
        raise ValueError(f"{file} must hold whole numbers, but data row {row + 1} has {shown}.")
    return frame
