"""What the parts of R's objects are, and where pyport, statsmodels and SciPy keep them.

Each class has an `Adapter`, which `registry.py` lists. `parts.py` applies them.
"""

from pyport.parity.adapters.parts import adapt, all_parts, printed_parts

__all__ = ["adapt", "all_parts", "printed_parts"]
