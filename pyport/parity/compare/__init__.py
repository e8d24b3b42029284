"""Comparing an R value with a Python one, element by element."""
