"""Prints a module with a literal type that doubles sixty times."""

print('target triple = "spir64" %t0 = type [1 x i8]')
for n in range(60):
    print(f"%t{n + 1} = type [1 x {{ %t{n}, %t{n} }}]")
print("define void @f(ptr %p) { %q = getelementptr %t60, ptr %p, i64 1 ret void }")
