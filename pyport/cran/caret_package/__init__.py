"""R's package `caret`."""
