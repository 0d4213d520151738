"""Usage: deep.py SHAPE SIZE

Prints a kernel `run(out)` whose control flow is as deep as SIZE. Work-item N takes the path numbered 25 N.
"""

import sys

shape, size = sys.argv[1], int(sys.argv[2])
print("""target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @run(ptr addrspace(1) %out) {
%id = call spir_func i64 @_Z13get_global_idj(i32 0) %own = getelementptr i64, ptr addrspace(1) %out, i64 %id
%path = mul i64 %id, 25 br label %b0""")
count = (
    "%old{0} = load i64, ptr addrspace(1) %own %new{0} = add i64 %old{0}, 1 store i64 %new{0}, ptr addrspace(1) %own"
)
for i in range(size):
    print(f"b{i}: %c{i} = icmp eq i64 %path, {i}")
    after = f"%a{i - 1}" if i else "%done"
    match shape:
        case "else-if":
            print(
                f"br i1 %c{i}, label %a{i}, label %b{i + 1} a{i}: store i64 {i}, ptr addrspace(1) %own br label %done"
            )
        case "returns":
            print(f"br i1 %c{i}, label %a{i}, label %b{i + 1} a{i}: store i64 {i}, ptr addrspace(1) %own ret void")
        case "nested-ifs":
            print(f"br i1 %c{i}, label {after}, label %b{i + 1} a{i}: {count.format(i)} br label {after}")
        case "nested-loops":
            print(f"br label %b{i + 1} a{i}: br i1 %c{i}, label %b{i}, label {after}")
print(f"b{size}: br label {f'%a{size - 1}' if shape.startswith('nested') else '%done'} done: ret void }}")
