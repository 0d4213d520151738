"""Changes one word of a module at a time. `reflect` must print JSON, or refuse in one line."""

import json
import subprocess
import sys
from array import array
from collections import Counter
from pathlib import Path
from random import Random

random, outcomes = Random(1), Counter()
original = array("I", Path(sys.argv[1]).read_bytes())
for _ in range(300):
    words = original[:]
    position = random.randrange(len(words))
    words[position] = random.choice([random.randrange(words[3]), words[position] ^ 1 << random.randrange(32)])
    run = subprocess.run(["llvm2spv", "reflect", "-"], input=words.tobytes(), capture_output=True, check=False)
    if run.returncode == 0:
        json.loads(run.stdout)
    else:
        assert (run.returncode, run.stdout, run.stderr.count(b"\n")) == (1, b"", 1), (position, run)
    outcomes[run.returncode] += 1
assert outcomes[0] and outcomes[1], outcomes
