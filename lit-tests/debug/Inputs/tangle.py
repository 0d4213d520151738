"""Point references in debug metadata at random other nodes. Every result must translate and be valid."""

import random
import re
import subprocess
import sys
from pathlib import Path

source, scratch, rounds = Path(sys.argv[1]).read_text(), sys.argv[2], int(sys.argv[3])
kinds = dict(re.findall(r"^(!\d+) = (?:distinct )?!(DI\w+)", source, re.MULTILINE))
# LLVM itself crashes on a global's wrong variable, and cannot strip what a loop's metadata holds on to.
spared = {
    at for found in re.finditer(r"DIGlobalVariableExpression.*|distinct !\{.*", source) for at in range(*found.span())
}
mentions = re.finditer(r"(?<=[ ({])!\d+", source)
references = [found for found in mentions if found[0] in kinds and found.start() not in spared]
kept = failed = 0
for seed in range(rounds):
    rng = random.Random(seed)
    text = source
    for found in sorted(rng.sample(references, rng.randint(1, 3)), key=lambda found: -found.start()):
        # A node of the right sort gets further than any other.
        alike = [node for node, kind in kinds.items() if kind[-4:] == kinds[found[0]][-4:]]
        text = text[: found.start()] + rng.choice(alike if seed % 3 else list(kinds)) + text[found.end() :]
    Path(f"{scratch}.ll").write_text(text)
    form = ["ocl-100", "nonsemantic-shader-100"][seed % 2]
    command = ["llvm2spv", f"{scratch}.ll", "-o", f"{scratch}.spv", f"--spirv-debug-info-version={form}"]
    try:
        subprocess.run(command, check=True, timeout=10)
        subprocess.run(["spirv-val", f"{scratch}.spv"], check=True)
        kept += b"DebugInfo.100" in Path(f"{scratch}.spv").read_bytes()
    except subprocess.SubprocessError as error:
        failed += 1
        print(f"seed {seed}: {error}", flush=True)
print(f"{failed} failed, {kept} kept their debug info")
