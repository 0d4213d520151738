"""Usage: doubled_constant.py LEVELS. Prints a constructor that opt turns into an initializer of 2^LEVELS records."""

import sys

levels = int(sys.argv[1])
print('target triple = "spir64" %t0 = type { i24, [512 x i8] }')
for n in range(levels):
    print(f"%t{n + 1} = type {{ %t{n}, %t{n} }}")
print(f"@table = addrspace(1) global %t{levels} zeroinitializer")
print(
    "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @fill, ptr null }]"
)
print(f'define internal void @fill() {{ %v0 = insertvalue %t0 {{ i24 0, [512 x i8] c"{"x" * 512}" }}, i24 7, 0')
for n in range(levels):
    print(f"%half{n} = insertvalue %t{n + 1} poison, %t{n} %v{n}, 0")
    print(f"%v{n + 1} = insertvalue %t{n + 1} %half{n}, %t{n} %v{n}, 1")
print(f"store %t{levels} %v{levels}, ptr addrspace(1) @table ret void }}")
