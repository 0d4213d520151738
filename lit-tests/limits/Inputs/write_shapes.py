"""Usage: write_shapes.py SIZE [SHAPE...]. Writes SHAPE.ll for those shapes of scripts/benchmarks/shapes, or for all."""

import sys
from pathlib import Path

from shapes import SHAPES

size, *names = sys.argv[1:]
for name in names or SHAPES:
    Path(f"{name}.ll").write_text(SHAPES[name].text(int(size)))
