"""R's package `boot`."""
