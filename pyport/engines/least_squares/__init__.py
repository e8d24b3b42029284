"""Least squares on many subsets or resamples of the rows, from one factorisation."""
