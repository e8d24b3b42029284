"""Kernels, threads and progress bars: nothing statistical."""
