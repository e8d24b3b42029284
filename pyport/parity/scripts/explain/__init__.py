"""Finds where a failure starts, and why. This may guess, since it never grants a pass."""
