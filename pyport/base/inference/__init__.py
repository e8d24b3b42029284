"""R's classical tests, which all return an `HTest`."""
