"""R's package `MASS`."""
