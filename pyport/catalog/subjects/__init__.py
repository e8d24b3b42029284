"""A module for each subject: its strategies, its `PORTS` and its `DECLARED` differences.

Where R needs help to give the right answer, the oracle is the R file of the same name.
"""

from pyport.catalog.subjects import (
    boot_package,
    bootstrap,
    class_package,
    cv_glm,
    draws,
    files,
    kappa,
    knn,
    linalg,
    linear,
    plane,
    summaries,
    vectors,
)

SUBJECTS = [
    plane,
    kappa,
    knn,
    linear,
    bootstrap,
    class_package,
    boot_package,
    cv_glm,
    draws,
    vectors,
    summaries,
    linalg,
    files,
]
