"""What the pytest plugin does once a test asks for `r`. pytest_pyport.py is its entry point."""
