"""Turning the calls that R code makes into tests of a Python port."""
