"""R's own behaviour as ordinary Python. Positions are 0-based; values are R's values."""

from pyport.base.factors import factor, table
from pyport.base.files import read_csv, read_csv2, read_delim, read_table
from pyport.base.linalg import lm_coef, norm, solve
from pyport.base.quantiles import quantile
from pyport.base.random.draws import rnorm, runif, sample
from pyport.base.random.rng import RNG, default_rng, set_seed
from pyport.base.summaries import cov, mean, sd, sum, var
from pyport.base.transforms import poly, scale
from pyport.base.vectors import order, rep, round, seq, without
from pyport.validation.missing import NA

__all__ = [
    "NA", "RNG", "cov", "default_rng", "factor", "lm_coef", "mean", "norm", "order", "poly", "quantile",
    "read_csv", "read_csv2", "read_delim", "read_table", "rep", "rnorm", "round", "runif",
    "sample", "scale", "sd", "seq", "set_seed", "solve", "sum", "table", "var", "without",
]  # fmt: skip
