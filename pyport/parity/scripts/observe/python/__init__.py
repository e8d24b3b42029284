"""Observing a Python script, in a process of its own."""
