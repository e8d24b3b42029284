"""The one home of argument checks and conversions."""
