"""R's way of adding doubles: from left to right, in the processor's long double."""
