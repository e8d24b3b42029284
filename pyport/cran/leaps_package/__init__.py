"""R's package `leaps`."""
