"""Gives every output of either script one outcome. The verdict follows from these alone."""
