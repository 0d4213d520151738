"""Falsifies what LLVM IR says about types outside its instructions. None of it may change a result."""

import random
import re


def replace_some(text: str, pattern: str, choices: list[str], rng: random.Random) -> str:
    """Replaces the second group of some matches."""
    share = rng.choice([0.1, 0.5, 1])
    return re.sub(pattern, lambda m: m[1] + (rng.choice(choices) if choices and rng.random() < share else m[2]), text)


def swap_some(text: str, pattern: str, rng: random.Random) -> str:
    return replace_some(text, pattern, [value for _, value in re.findall(pattern, text)], rng)


def falsify(text: str, rng: random.Random) -> str:
    text = swap_some(text, r"(, !tbaa )(!\d+)", rng)
    text = swap_some(text, r"(, !tbaa\.struct )(!\d+)", rng)

    records = re.findall(r"^%(struct|union)\.(R\d+) = ", text, re.MULTILINE)
    names = [f"{kind} {name}*" for kind, name in records] + ["float4*", "uchar*", "double*", "struct Absent*"]
    text = replace_some(text, r'(!")([\w ]+\*)(?=")', names, rng)

    # No type comes to contain itself, or to point to itself other than through a record.
    basic = re.findall(r"^(!\d+) = !DIBasicType", text, re.MULTILINE)
    composite = re.findall(r"^(!\d+) = .*tag: DW_TAG_(?:structure|union)_type", text, re.MULTILINE)
    pointers = re.findall(r"^(!\d+) = .*tag: DW_TAG_pointer_type", text, re.MULTILINE)
    text = replace_some(text, r"(DW_TAG_pointer_type, baseType: )(!\d+)", basic + composite * 2, rng)
    text = replace_some(text, r"(DW_TAG_member.*baseType: )(!\d+)", basic + pointers, rng)
    text = swap_some(text, r"(DW_TAG_member.*offset: )(\d+)", rng)
    return swap_some(text, r"(DISubrange\(count: )(\d+)", rng)
