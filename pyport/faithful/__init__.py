"""Line-by-line ports, to be read beside r_reference/. `pyport show NAME` puts the two together."""

from pyport.faithful.knn_article import calc_ed, calc_kappa, count_k, k_fold
from pyport.faithful.resampling import bt, cv_fast, cv_linear, func_1, func_2, knn, knn_1

__all__ = [
    "bt", "calc_ed", "calc_kappa", "count_k", "cv_fast", "cv_linear", "func_1", "func_2",
    "k_fold", "knn", "knn_1",
]  # fmt: skip
