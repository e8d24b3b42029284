"""Comparing a whole R script or notebook with its Python port, value by value."""
