# R and the bridge to it come from conda-forge; everything else is in pyproject.toml.
name: pyport
channels:
  - conda-forge
dependencies:
  - python=3.11
  - r-base=4.5
  - r-bit64
  - r-boot
  - r-class
  - r-data.table
  - r-dplyr
  - r-islr
  - r-mass
  - r-readr
  - r-testthat
  - rpy2=3.6
  - pip
  - pip:
      - --editable .[dev]
