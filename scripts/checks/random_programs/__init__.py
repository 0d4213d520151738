"""What checks/csmith and checks/generated are made of; see docs/random-programs.md."""

import sys
from pathlib import Path

# The hosts that run kernels are those of the lit tests.
sys.path.append(str(Path(__file__).resolve().parents[3] / "lit-tests/tools"))
