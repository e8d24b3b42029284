"""R's package `FNN`."""

from pyport.cran.fnn_package.regression import knn_reg

__all__ = ["knn_reg"]
