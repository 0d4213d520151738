"""Prints a module with a switch, a struct and a stored constant that each pass a limit of SPIR-V."""

CASES, MEMBERS, ELEMENTS = 17_000, 17_000, 66_000

labels = " ".join(f"i32 {n}, label %{'odd' if n % 2 else 'done'}" for n in range(CASES))
entries = ", ".join(["[2, %entry]"] * (CASES // 2))
print(f"""
%many = type {{ {", ".join(["i8"] * MEMBERS)} }}
@many = addrspace(1) global %many {{ {", ".join(f"i8 {n % 100}" for n in range(MEMBERS))} }}

define spir_kernel void @choose(ptr addrspace(1) %out, i32 %n) {{
entry:
  switch i32 %n, label %other [{labels}]
odd:
  br label %done
other:
  br label %done
done:
  %r = phi i32 [1, %odd], [3, %other], {entries}
  store i32 %r, ptr addrspace(1) %out
  ret void
}}

define spir_kernel void @last(ptr addrspace(1) %out, ptr addrspace(1) %scratch) {{
  store [{ELEMENTS} x i8] c"{"a" * (ELEMENTS - 1)}z", ptr addrspace(1) %scratch
  %element = getelementptr i8, ptr addrspace(1) %scratch, i32 {ELEMENTS - 1}
  %member = getelementptr %many, ptr addrspace(1) @many, i32 0, i32 {MEMBERS - 1}
  %second = getelementptr i8, ptr addrspace(1) %out, i32 1
  %a = load i8, ptr addrspace(1) %element
  %b = load i8, ptr addrspace(1) %member
  store i8 %a, ptr addrspace(1) %out
  store i8 %b, ptr addrspace(1) %second
  ret void
}}""")
