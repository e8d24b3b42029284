"""The algorithms that `fast`, `cran` and `sklearn` all build on."""
