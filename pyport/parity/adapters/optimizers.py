"""The plain lists that `optim` and `optimize` give, some of whose parts come and go."""

from pyport.parity.adapters.adapter import Adapter, has
from pyport.parity.values.rvalue import fields

OPTIM = Adapter((), None, fields, has("par", "value", "counts", "convergence"))
MINIMUM = Adapter((), None, fields, has("minimum", "objective"))
MAXIMUM = Adapter((), None, fields, has("maximum", "objective"))
