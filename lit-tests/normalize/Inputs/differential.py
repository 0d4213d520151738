"""Runs the cases of `expansions.py` under lli and, translated, on a driver, and compares the results."""

import argparse
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from random import Random

import hosts
from expansions import FAMILIES

ROWS, CASES_PER_MODULE = 48, 60
UNTOUCHED = b"\x3a"
POINTERS = "ptr addrspace(1) %out, ptr addrspace(1) %in"
# The families, operations, and operations on one type that a driver is spared, each with the reason.
NOT_ON = {
    ("rusticl", "ldexp"): "its own ldexp flushes subnormal floats, and scales a double's NaN like a number",
    **{
        ("lavapipe", f"{op} i1024"): "it gives a kernel 65,535 rounds of loops"
        for op in ["udiv", "sdiv", "urem", "srem"]
    },
}

HOST = """
@input = addrspace(1) global [{input_size} x i8] c"{input}", align 16
@output = addrspace(1) global [{output_size} x i8] c"{output}", align 16
declare i64 @write(i32, ptr addrspace(1), i64)
define i32 @main() {{
  call void @run(ptr addrspace(1) @output, ptr addrspace(1) @input, i32 {rows})
  call i64 @write(i32 1, ptr addrspace(1) @output, i64 {output_size})
  ret i32 0
}}
"""


def room(t):
    """The bytes set aside for a value. Those that it does not need show a store that is too wide."""
    return t.size // 16 * 16 + 16


def function(name, case):
    lines, offset = [f"define internal void @{name}({POINTERS}) noinline {{", "entry:"], 0
    for t, letter in zip(case.operands, "abc", strict=False):
        lines += [f"%{letter}.at = getelementptr i8, ptr addrspace(1) %in, i32 {offset}"]
        lines += [f"%{letter} = load {t}, ptr addrspace(1) %{letter}.at, align 8"]
        offset += room(t)
    return "\n".join([*lines, case.code, f"store {case.result} %r, ptr addrspace(1) %out, align 8", "ret void", "}\n"])


def program(cases, convention):
    """A function for each case, and `run`, which calls each of them on each row of operands."""
    calls, read, written = [], 0, 0
    for index, case in enumerate(cases):
        calls += [f"%i{index} = getelementptr i8, ptr addrspace(1) %row.in, i32 {read}"]
        calls += [f"%o{index} = getelementptr i8, ptr addrspace(1) %row.out, i32 {written}"]
        calls += [f"call void @case{index}(ptr addrspace(1) %o{index}, ptr addrspace(1) %i{index})"]
        read, written = read + sum(map(room, case.operands)), written + room(case.result)
    run = [
        f"define {convention} void @run({POINTERS}, i32 %rows) {{",
        "entry: br label %loop",
        "loop: %row = phi i32 [0, %entry], [%next, %loop]",
        f"%row.in = getelementptr [{read} x i8], ptr addrspace(1) %in, i32 %row",
        f"%row.out = getelementptr [{written} x i8], ptr addrspace(1) %out, i32 %row",
        *calls,
        "%next = add i32 %row, 1",
        "%more = icmp ult i32 %next, %rows",
        "br i1 %more, label %loop, label %done",
        "done: ret void }\n",
    ]
    return "".join(function(f"case{index}", case) for index, case in enumerate(cases)) + "\n".join(run)


def operands(case, random):
    values = [[t.edge_value(random) for _ in range(t.count)] for t in case.operands]
    if len(values) > 1 and case.operands[0] == case.operands[1] and random.randrange(4) == 0:
        # Equal, or different in one bit.
        t = case.operands[0]
        flip = 1 << t.bits - 1 if t.is_float else 1 << random.randrange(t.bits)
        values[1] = [lane ^ random.choice([0, flip]) for lane in values[0]]
    if len({t.count for t in case.operands}) == 1:
        values = zip(*(case.mend(*lanes) for lanes in zip(*values, strict=True)), strict=True)
    return [t.pack(lanes) for t, lanes in zip(case.operands, values, strict=True)]


def on_host(cases, inputs, outputs, folder):
    escaped = {"input": "\\" + inputs.hex("\\"), "output": outputs.decode()}
    main = HOST.format(input_size=len(inputs), output_size=len(outputs), rows=ROWS, **escaped)
    (folder / "host.ll").write_text(program(cases, "") + main)
    return subprocess.run(["lli-22", "-O0", folder / "host.ll"], check=True, stdout=subprocess.PIPE).stdout


def on_device(device, cases, inputs, outputs, folder):
    (folder / "device.ll").write_text(program(cases, "spir_kernel"))
    command = ["translate-checked", *hosts.target_options(), folder / "device.spv", folder / "device.ll"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    out = device.buffer(outputs)
    arguments = [out, device.buffer(inputs), ROWS.to_bytes(4, "little")]
    device.run(device.build((folder / "device.spv").read_bytes()), "run", arguments)
    return device.read(out)


def differences(device, cases, random, folder):
    """A report for each case whose results differ."""
    trials = [(case, operands(case, random)) for _ in range(ROWS) for case in cases]
    inputs = b"".join(
        value.ljust(room(t), UNTOUCHED)
        for case, values in trials
        for t, value in zip(case.operands, values, strict=True)
    )
    outputs = UNTOUCHED * sum(room(case.result) for case, _ in trials)
    results = [on_host(cases, inputs, outputs, folder), on_device(device, cases, inputs, outputs, folder)]
    reports, offset = {}, 0
    for case, values in trials:
        slots = [result[offset : offset + room(case.result)] for result in results]
        expected, found = ((case.result.unpack(slot), slot[case.result.size :].hex()) for slot in slots)
        if expected != found:
            given = [t.unpack(value) for t, value in zip(case.operands, values, strict=True)]
            reports.setdefault(case.code, f"{case.code}\n  of {given}\n  is {expected}\n  not {found}")
        offset += room(case.result)
    return list(reports.values())


def runs_here(name):
    reason = NOT_ON.get((hosts.DRIVER, name))
    if reason:
        print(f"{name}: not on {hosts.DRIVER}: {reason}")
    return not reason


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", nargs="+", choices=FAMILIES, default=list(FAMILIES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--types", type=int, metavar="N", help="try each operation on only N of its types")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the last modules here")
    options = parser.parse_args()
    random, by_operation = Random(options.seed), defaultdict(list)
    for family in filter(runs_here, options.families):
        for operation, case in FAMILIES[family](random):
            if runs_here(f"{operation} {case.result}"):
                by_operation[operation].append(case)
    groups = [group for operation, group in by_operation.items() if runs_here(operation)]
    cases = [case for group in groups for case in random.sample(group, min(options.types or len(group), len(group)))]
    device, failures = hosts.device(), 0
    with tempfile.TemporaryDirectory() as scratch:
        for start in range(0, len(cases), CASES_PER_MODULE):
            batch = cases[start : start + CASES_PER_MODULE]
            for report in differences(device, batch, random, options.keep or Path(scratch)):
                print(report, flush=True)
                failures += 1
    print(f"{len(cases) - failures} of {len(cases)} cases agree on {ROWS} sets of operands each")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
