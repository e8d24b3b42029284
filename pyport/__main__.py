"""`python -m pyport`."""

import sys

from pyport.cli import main

if __name__ == "__main__":
    sys.exit(main())
