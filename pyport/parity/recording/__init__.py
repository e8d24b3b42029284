"""Recordings of R's answers, which let a test run where there is no R."""
