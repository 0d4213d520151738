"""Prints a sound module that takes tens of megabytes to read, and more to translate."""

print('target triple = "spir64"')
print("define i32 @long(i32 %0) {")
print("start:")
for index in range(600_000):
    print(f"%{index + 1} = mul i32 %{index}, %0")
print("ret i32 %600000 }")
