"""Makes a module behave as on a device that uses up Vulkan's allowances for dividing floats and taking their roots."""

import re
import subprocess

# On top of the half ulp of lavapipe's own results.
DIVISION_ULPS = 2
ROOT_ULPS = 4

CONSTANTS = """
%loose_division = OpConstant %uint {division}
%loose_root = OpConstant %uint {root}
%loose_changes = OpConstant %uint {changes}
%loose_one = OpConstant %uint 1
%loose_magnitude = OpConstant %uint 0x7fffffff
%loose_first = OpConstant %uint 0x00800010
%loose_span = OpConstant %uint 0x7effffe0
%loose_divisor = OpConstant %uint 0x7e800001
%loose_divisors = OpConstant %uint 0x00ffffff
%loose_zero = OpConstant %float 0
"""

# Whether the magnitude of a float's bits is in a range.
WITHIN = """
{0}_bits = OpBitcast %uint {1}
{0}_size = OpBitwiseAnd %uint {0}_bits %loose_magnitude
{0}_distance = OpISub %uint {0}_size {2}
{0} = OpULessThan %bool {0}_distance {3}
"""

MOVED = """
{0}_sum = OpIAdd %uint {0}_normal_bits {1}
{0}_below = OpISub %uint {0}_normal_bits %loose_one
{0}_changes = OpBitwiseXor %uint {0}_below {0}_sum
{0}_allowed = OpULessThanEqual %bool {0}_changes %loose_changes
{0}_moves = OpLogicalAnd %bool {0}_normal {0}_allowed
{0}_moved = OpBitcast %float {0}_sum
{0} = OpSelect %float {0}_moves {0}_moved {0}_good
"""


def moved(result: str, amount: str) -> str:
    """Defines `result` as `result_good`, moved by some ulp if it is a normal number."""
    return WITHIN.format(f"{result}_normal", f"{result}_good", "%loose_first", "%loose_span") + MOVED.format(
        result, amount
    )


def loose_division(found: re.Match[str]) -> str:
    """A divisor above 2^126 has the reciprocal zero."""
    result, dividend, divisor = found.groups()
    return (
        WITHIN.format(f"{result}_huge", divisor, "%loose_divisor", "%loose_divisors")
        + f"{result}_quotient = OpFDiv %float {dividend} {divisor}\n"
        + f"{result}_good = OpSelect %float {result}_huge %loose_zero {result}_quotient"
        + moved(result, "%loose_division")
    )


def loose_root(found: re.Match[str]) -> str:
    return f"{found[1]}_good = {found[2]}" + moved(found[1], "%loose_root")


def loosen(module: bytes, direction: int) -> bytes:
    """Moves scalar quotients and roots away from zero for a direction of 1, and toward it for -1."""
    text = subprocess.run(
        ["spirv-dis", "--no-indent", "-"], input=module, capture_output=True, check=True
    ).stdout.decode()
    text, divisions = re.subn(r"(%\w+) = OpFDiv %float (%\w+) (%\w+)", loose_division, text)
    text, roots = re.subn(r"(%\w+) = (OpExtInst %float %\w+ Sqrt %\w+)", loose_root, text)
    if not divisions and not roots:
        return module
    division, root = (direction * ulps % 2**32 for ulps in (DIVISION_ULPS, ROOT_ULPS))
    # The bits that may change. A step up past a power of two would count double.
    changes = 2**23 - 1 if direction > 0 else 2**31 - 1
    constants = CONSTANTS.format(division=division, root=root, changes=changes)
    text = re.sub(r"(?m)^(?=%\w+ = OpFunction )", constants, text, count=1)
    assemble = ["spirv-as", "--target-env", "vulkan1.2", "-o", "-", "-"]
    return subprocess.run(assemble, input=text.encode(), capture_output=True, check=True).stdout
