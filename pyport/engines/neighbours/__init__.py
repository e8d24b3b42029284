"""Exact nearest neighbours, in the order that R's `order` gives for R's distances.

A screen (`scan` or `tree`) lists each query's nearest rows by a cheap distance with a proven
error bound. `exact` trusts it wherever the gaps exceed that bound, and settles the rest.
"""
