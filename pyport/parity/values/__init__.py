"""Values on their way between R and Python."""

# Each of these adds its converters to the table.
from pyport.parity.values import frames, times

__all__ = ["frames", "times"]
