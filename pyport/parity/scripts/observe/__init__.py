"""Runs each script apart, and records what it puts out. Nothing here guesses."""
