"""The faithful answers by better algorithms. The top level exports these."""
