"""Tracing both sides as they run, to find the first variable that diverges."""
