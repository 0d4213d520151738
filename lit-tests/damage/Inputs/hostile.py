"""Prints text that LLVM's reader cannot cope with."""

import sys

print('target triple = "spir64"')
if sys.argv[1] == "deep":
    print("@g = global " + "{" * 2_000_000)
elif sys.argv[1] == "slow":
    # Each definition checks the whole chain for a cycle.
    print("%0 = type {}")
    for index in range(1, 60_000):
        print(f"%{index} = type {{%{index - 1}}}")
elif sys.argv[1] == "hungry":
    print("@g = global <4000000000 x i64> splat (i64 1)")
