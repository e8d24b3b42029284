# R and the bridge to it come from conda-forge; everything else is in pyproject.toml.
name: pyport
channels:
  - conda-forge
dependencies:
  - python=3.13
  - r-base=4.5
  - r-bit64
  - r-boot
  - r-car
  - r-caret
  - r-catools
  - r-class
  - r-data.table
  - r-dplyr
  - r-e1071
  - r-fnn
  - r-glmnet
  - r-glue
  - r-irr
  - r-islr
  - r-jsonlite
  - r-knitr
  - r-leaps
  - r-lintr
  - r-mass
  - r-mvtnorm
  - r-randomforest
  - r-readr
  - r-rsample
  - r-testthat
  - r-tidyr
  - rpy2=3.6
  - pip
  - pip:
      - --editable .[dev]
