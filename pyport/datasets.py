"""Data sets of R and ISLR, bit-equal to R's. data/README.md gives their origins and licences."""

import pandas as pd

from pyport.base import factor, read_table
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
    """Fuel use and specifications of 392 cars. Unlike R's, the rows are numbered without gaps."""
    return _read("Auto")


def smarket() -> pd.DataFrame:
    """1,250 daily returns of the S&P 500 from 2001 to 2005."""
    return _read("Smarket")
