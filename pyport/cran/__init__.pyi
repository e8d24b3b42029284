from .boot_package.bootstrap import boot as boot
from .boot_package.glm_cv import cv_glm as cv_glm
from .boot_package.intervals import boot_ci as boot_ci
from .class_package.neighbours import knn as knn, knn_cv as knn_cv
from .parallel_package import mclapply as mclapply, next_rng_stream as next_rng_stream
