from .boot_package.arrays import boot_array as boot_array
from .boot_package.bootstrap import boot as boot
from .boot_package.glm_cv import cv_glm as cv_glm
from .boot_package.intervals import boot_ci as boot_ci
from .car_package import vif as vif
from .caret_package.balancing import down_sample as down_sample, up_sample as up_sample
from .caret_package.confusion import confusion_matrix as confusion_matrix
from .caret_package.control import train_control as train_control
from .caret_package.dummies import dummy_vars as dummy_vars
from .caret_package.partitions import (
    create_data_partition as create_data_partition,
    create_folds as create_folds,
    create_multi_folds as create_multi_folds,
    create_resample as create_resample,
)
from .caret_package.performance import post_resample as post_resample
from .caret_package.preprocessing import pre_process as pre_process
from .caret_package.training import train as train
from .catools_package import sample_split as sample_split
from .class_package.neighbours import knn as knn, knn_cv as knn_cv
from .dplyr_package import (
    sample_frac as sample_frac,
    sample_n as sample_n,
    slice_sample as slice_sample,
)
from .fnn_package import knn_reg as knn_reg
from .irr_package import kappa2 as kappa2
from .leaps_package.subsets import regsubsets as regsubsets
from .mass_package.linear import lda as lda
from .mass_package.normal import mvrnorm as mvrnorm
from .mass_package.quadratic import qda as qda
from .mvtnorm_package import rmvnorm as rmvnorm
from .parallel_package import mclapply as mclapply, next_rng_stream as next_rng_stream
from .rsample_package import (
    bootstraps as bootstraps,
    initial_split as initial_split,
    testing as testing,
    training as training,
    vfold_cv as vfold_cv,
)
