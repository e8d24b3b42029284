"""R's root finder and minimisers, which stop where R stops."""
