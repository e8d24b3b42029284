"""R's package `rsample`."""

from pyport.cran.rsample_package.results import testing, training
from pyport.cran.rsample_package.splits import bootstraps, initial_split, vfold_cv

__all__ = ["bootstraps", "initial_split", "testing", "training", "vfold_cv"]
