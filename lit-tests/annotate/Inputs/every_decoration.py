"""Usage: every_decoration.py FOLDER. Writes a module for each decoration, which has it on every kind of target."""

import sys
from pathlib import Path

MODULE = """
target triple = "spir64"
@variable = addrspace(1) global i32 0, !spirv.Decorations !0
define spir_func i32 @helper(i32 %x) !spirv.Decorations !0 { ret i32 %x }
define spir_kernel void @run(ptr addrspace(1) %out, i32 %n, float %x) !spirv.Decorations !0
    !spirv.ParameterDecorations !{!0, !0, !0} {
  %own = alloca i32, !spirv.Decorations !0
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %n, !spirv.Decorations !0
  %loaded = load i32, ptr addrspace(1) %at, !spirv.Decorations !0
  %sum = add i32 %loaded, %n, !spirv.Decorations !0
  %product = fmul float %x, %x, !spirv.Decorations !0
  %whole = fptosi float %product to i32, !spirv.Decorations !0
  %result = call spir_func i32 @helper(i32 %whole), !spirv.Decorations !0
  store i32 %result, ptr %own, !spirv.Decorations !0
  ret void
}
"""

# Those of the core but BuiltIn and FPRoundingMode, which are errors out of place, and those that kernels may meet.
WITH_ONE_NUMBER = [1, 6, 7, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 40, 43, 44, 45, 46, 47, 6170]
WITH_NONE = [0, *range(2, 6), *range(8, 11), *range(13, 27), 28, 42, 4216, 4469, 4470, 5300, 5355, 5356, 5602, 5825]
OPERANDS = {
    **dict.fromkeys(WITH_ONE_NUMBER, ", i32 4"),
    **dict.fromkeys(WITH_NONE, ""),
    5635: ', !"text"',
    6188: ', i32 1, !"name"',
    6442: ", i32 0, i32 1",
    6443: ", i32 0, i32 1",
}

folder = Path(sys.argv[1])
folder.mkdir()
for number, operands in OPERANDS.items():
    (folder / f"{number}.ll").write_text(f"{MODULE}!0 = !{{!{{i32 {number}{operands}}}}}\n")
