from . import base as base, cran as cran, datasets as datasets, faithful as faithful
from .faithful import calc_ed as calc_ed
from .fast.bootstrap import bt as bt
from .fast.classify import cv_knn as cv_knn, knn as knn, knn_1 as knn_1
from .fast.kappa import calc_kappa as calc_kappa
from .fast.linear import cv_fast as cv_fast, cv_linear as cv_linear
from .fast.ols_bootstrap import bt_ols as bt_ols
from .fast.plane import count_k as count_k, count_k_grid as count_k_grid, k_fold as k_fold
