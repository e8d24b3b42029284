"""Data sets of R and ISLR, bit-equal to R's. data/README.md gives their origins and licences."""

import os

import numpy as np
import pandas as pd

from pyport.base import RNG, factor, read_table, rnorm, runif
from pyport.resources import DATA


def _read(name: str, *, integers: tuple[str, ...] = ()) -> pd.DataFrame:
    frame = read_table(DATA / f"{name}.csv", header=True, sep=",")
    for label, column in frame.drop(columns=list(integers)).items():
        frame[label] = column.astype(float) if column.dtype.kind in "if" else factor(column)
    return frame


def iris() -> pd.DataFrame:
    """Anderson's 150 irises: four measurements and the species."""
    return _read("iris")


def us_arrests() -> pd.DataFrame:
    """Arrests per 100,000 people in each US state in 1973, with the share living in towns."""
    frame = _read("USArrests", integers=("Assault", "UrbanPop"))
    return frame.set_axis(frame.pop("State").tolist())


def portfolio() -> pd.DataFrame:
    """100 simulated returns of two assets, X and Y."""
    return _read("Portfolio")


def auto() -> pd.DataFrame:
    """Fuel use and specifications of 392 cars.

    Unlike ISLR's, the rows are numbered without gaps, and the levels of `name` are made afresh.
    """
    return _read("Auto")


def smarket() -> pd.DataFrame:
    """1,250 daily returns of the S&P 500 from 2001 to 2005."""
    return _read("Smarket")


def knn_article(*, rng: RNG | None = None) -> pd.DataFrame:
    """The kNN article's 100 simulated points, by default from its seed."""
    rng = rng or RNG(19861008)
    x1, x2, e = runif(100, -5, 5, rng=rng), runif(100, -5, 5, rng=rng), rnorm(100, 0, 10, rng=rng)
    latent = 1 - 0.8 * x1 + 2 * x1**2 - 3 * x2 + 0.2 * x2**2 + e
    return pd.DataFrame({"x1": x1, "x2": x2, "y": (latent >= 30).astype(int)})


def crime(file: str | os.PathLike[str]) -> pd.DataFrame:
    """Your copy of the book's crime.txt, which is not bundled: seven integers a row, V1 to V7."""
    # As a comment, a spreadsheet's #N/A would silently take its row away.
    frame = read_table(file, comment_char="")
    first = " ".join(map(str, frame.iloc[0]))
    numbers = frame.apply(pd.to_numeric, errors="coerce").to_numpy(float)
    marks = [name for mark, name in ((";", "semicolons"), (",", "commas")) if first.count(mark) > 5]
    if marks or frame.shape[1] != 7:
        found = f"is separated by {marks[0]}" if marks else f"starts with {first!r}"
        raise ValueError(
            f"{file} must have 7 numbers a row, separated by tabs or spaces, but {found}."
        )
    if np.isnan(numbers[0]).all() or (np.diff(numbers[0]) == 1).all():
        raise ValueError(f"{file} must have no header, but starts with {first!r}.")
    # A fraction is most likely a thousand written as 1.017.
    if (bad := ~np.isfinite(numbers) | (numbers != numbers.round())).any():
        row, column = np.argwhere(bad)[0]
        cell = "a missing value" if pd.isna(cell := frame.iat[row, column]) else repr(str(cell))
        raise ValueError(f"{file} must hold whole numbers, but data row {row + 1} has {cell}.")
    return frame
