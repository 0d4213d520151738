"""Writes bitcode that calls every overload that clang's opencl-c.h declares.

usage: call_overloads.py CLANG TARGET FOLDER [REGEX]

FOLDER gets one module for each version of OpenCL C, with the overloads that no newer one has, and
one with the writes to a level of a mipmap. REGEX selects declarations by name and type.
"""

import re
import subprocess
import sys
from pathlib import Path

VERSIONS = ["CL3.0", "CL2.0", "CL1.2"]
DECLARATION = re.compile(r"^[|`]-FunctionDecl .* (\w+) '([^(']+?) ?\((.*?)\)'", re.MULTILINE)
# These vendors' functions have no SPIR-V form that we write.
FOREIGN = re.compile(r"amd_|arm_|intel_sub_group_(avc|ime)_")
PRELUDE = "#include <opencl-c.h>\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"


def run(command, source=""):
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def caller(number, name, result, parameters):
    types = [] if parameters in ("", "void") else parameters.removesuffix(", ...").split(", ")
    arguments = [f"a{index}" for index in range(len(types))]
    declared = ", ".join(f"{type_} a{index}" for index, type_ in enumerate(types)) or "void"
    if "clustered" in name:
        arguments[-1] = "2u"
    return f"{result} f{number}({declared}) {{ return {name}({', '.join(arguments)}); }}\n"


def compile_callers(command, declarations, module):
    """Returns the symbols that the module calls."""
    source = PRELUDE + "".join(caller(number, *declaration) for number, declaration in enumerate(declarations))
    run([*command, "-c", "-emit-llvm", "-o", module], source)
    undefined = run(["llvm-nm-22", "--undefined-only", "--just-symbol-name", module]).split()
    called = {symbol for symbol in undefined if not symbol.startswith("llvm.")}
    # If two callers reached one overload, another would go untested.
    assert len(called) == len(declarations), f"{module}: {len(declarations)} declarations, but {len(called)} called"
    return called


def writes_level(declaration):
    name, _, parameters = declaration
    return name.startswith("write_image") and parameters.count(",") == 3


def main():
    clang, target, folder, *selection = sys.argv[1:]
    selected = re.compile(selection[0] if selection else "")
    seen, symbols = set(), set()
    for version in VERSIONS:
        command = [clang, f"--target={target}", f"-cl-std={version}", "-cl-no-stdinc", "-w", "-x", "cl", "-"]
        declared = dict.fromkeys(DECLARATION.findall(run([*command, "-fsyntax-only", "-Xclang", "-ast-dump"], PRELUDE)))
        new = [d for d in declared if d not in seen and not FOREIGN.match(d[0]) and selected.search(" ".join(d))]
        seen.update(new)
        symbols |= compile_callers(command, [d for d in new if not writes_level(d)], Path(folder, f"{version}.bc"))
        if level_writes := [d for d in new if writes_level(d)]:
            symbols |= compile_callers(command, level_writes, Path(folder, "levels.bc"))
    print(f"{len(symbols)} overloads")


main()
