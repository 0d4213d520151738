"""Translates and runs each case in a folder, and compares what it writes with its `EXPECT:` line.

A case defines the kernel `run(out, in)`. `out` is 256 zero bytes, and byte i of `in` is (37 i + 11) mod 256.
`EXPECT:` gives the first 64 bytes of `out` in hexadecimal, without trailing zeros, or `valid` to only validate.
A line such as `NOT ON rusticl: no pipes` leaves one driver out, and `VULKAN REFUSES: MESSAGE` expects that error.
The cases share one process because starting the runtime takes longer than any of them.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import hosts


def holds(device, case, module):
    (expected,) = re.findall(r"EXPECT: (\w+)", case.read_text())
    print(case.name, end=": ", flush=True)
    command = ["translate-checked", *hosts.target_options(), module, case]
    translation = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    print(translation.stderr, end="")
    if hosts.DRIVER == hosts.VULKAN_DRIVER and (refusal := re.search(r"VULKAN REFUSES: (.+)", case.read_text())):
        return translation.returncode == 1 and refusal[1] in translation.stderr
    if translation.returncode:
        return False
    if expected == "valid":
        print("valid")
        return True
    out, given = device.buffer(bytes(256)), device.buffer(bytes((37 * i + 11) % 256 for i in range(256)))
    device.run(device.build(module.read_bytes()), "run", [out, given])
    found, wanted = (data.rstrip(b"\0").hex() for data in [device.read(out)[:64], bytes.fromhex(expected)])
    print("right" if found == wanted else f"wrote {found}, and not {wanted}")
    return found == wanted


def runs_here(case):
    left_out = re.search(rf"NOT ON {hosts.DRIVER}: \S.*", case.read_text())
    if left_out:
        print(f"{case.name}: {left_out[0]}")
    return not left_out


def main():
    cases = [case for case in sorted(Path(sys.argv[1]).glob("*.ll")) if runs_here(case)]
    device = hosts.device()
    with tempfile.TemporaryDirectory() as scratch:
        held = sum(holds(device, case, Path(scratch) / "case.spv") for case in cases)
    print(f"{held} of {len(cases)} cases hold")
    return 0 if cases and held == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
