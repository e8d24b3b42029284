"""The one table of ports and declared differences that the check, the tests and the docs read."""

from pyport.catalog import base_ports, cran_ports, published_ports
from pyport.catalog.differences import DECLARED

PORTS = {port.name: port for port in published_ports.PORTS + cran_ports.PORTS + base_ports.PORTS}

__all__ = ["DECLARED", "PORTS"]
