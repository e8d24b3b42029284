"""The one table of ports and declared differences that the check, the tests and the docs read."""

from pyport.catalog.subjects import SUBJECTS

PORTS = {port.name: port for subject in SUBJECTS for port in subject.PORTS}
DECLARED = [declared for subject in SUBJECTS for declared in subject.DECLARED]

__all__ = ["DECLARED", "PORTS"]
