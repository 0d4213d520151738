"""The parts of `scripts/checks/ulp`."""
