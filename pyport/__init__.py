"""R's kNN, cross-validation and bootstrap in Python: the same numbers, proof of it, and speed."""

from pyport import base, cran, datasets, faithful
from pyport.faithful import calc_ed
from pyport.fast.bootstrap import bt
from pyport.fast.classify import cv_knn, knn, knn_1
from pyport.fast.kappa import calc_kappa
from pyport.fast.linear import cv_fast, cv_linear
from pyport.fast.ols_bootstrap import bt_ols
from pyport.fast.plane import count_k, count_k_grid, k_fold

__all__ = [
    "base", "bt", "bt_ols", "calc_ed", "calc_kappa", "count_k", "count_k_grid", "cran", "cv_fast",
    "cv_knn", "cv_linear", "datasets", "faithful", "k_fold", "knn", "knn_1",
]  # fmt: skip
