"""R's linear and generalized linear models."""
