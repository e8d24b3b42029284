"""Functions of R's `class` and `boot` packages, with R's arguments and R's answers for R's seed."""

from pyport.cran.boot_package.bootstrap import boot
from pyport.cran.boot_package.glm_cv import cv_glm
from pyport.cran.boot_package.intervals import boot_ci
from pyport.cran.class_package.neighbours import knn, knn_cv

__all__ = ["boot", "boot_ci", "cv_glm", "knn", "knn_cv"]
