"""Functions of R's `class` and `boot` packages, with R's arguments and R's answers for R's seed."""

from pyport.cran.bootstrap import boot
from pyport.cran.glm_cv import cv_glm
from pyport.cran.intervals import boot_ci
from pyport.cran.neighbours import knn, knn_cv

__all__ = ["boot", "boot_ci", "cv_glm", "knn", "knn_cv"]
