"""Exact nearest neighbours, in the order that R's `order` gives for R's distances.

docs/neighbours.md describes the search and derives its error bounds.
"""
