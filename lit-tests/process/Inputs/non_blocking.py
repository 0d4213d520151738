"""Runs a command on non-blocking pipes: its input comes late, and its output is full at first."""

import contextlib
import os
import subprocess
import sys
import time

their_input, to_them = os.pipe()
from_them, their_output = os.pipe()
os.set_blocking(their_input, False)
os.set_blocking(their_output, False)
filling = 0
with contextlib.suppress(BlockingIOError):
    while True:
        filling += os.write(their_output, bytes(4096))
child = subprocess.Popen(sys.argv[1:], stdin=their_input, stdout=their_output, stderr=their_output)
os.close(their_output)

given = sys.stdin.buffer.read()
for part in given[:10], given[10:]:
    time.sleep(0.2)
    os.write(to_them, part)
os.close(to_them)
time.sleep(0.5)
with open(from_them, "rb") as output:
    sys.stdout.buffer.write(output.read()[filling:])
assert not os.get_blocking(their_input)
sys.exit(child.wait())
