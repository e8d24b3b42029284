"""R's package `class`."""
