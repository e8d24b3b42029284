"""Evaluating a statistic on R's resamples."""
