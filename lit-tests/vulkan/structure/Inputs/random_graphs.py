"""Usage: on-driver lavapipe random_graphs.py OUTPUT FIRST_SEED COUNT BLOCKS [--lanes] [--validate-only]

Runs kernels with random control flow, and compares the blocks that each work-item visits with a model's.
With --lanes, some blocks also note which lanes of the sub-group are there with them. That must be all
that reach the block in the same round of each loop around it.
"""

import random
import struct
import subprocess
import sys
from collections import defaultdict

import vulkan_host

LANES = 8
FACTOR = 0x2C1B3C6D
# After this many blocks, a work-item takes no more back edges.
PATIENCE = 60
OUT = "ptr addrspace(1)"


class Graph:
    """Block 0 is the entry. A block mixes a phi with a dominator's value, and branches by the result."""

    def __init__(self, seed, max_blocks, notes_lanes):
        rng = random.Random(seed)
        self.name = f"graph{seed}"
        count, span = rng.randint(max_blocks // 2, max_blocks), rng.randint(1, 4)
        self.blocks = range(count)
        self.targets = [[] for _ in self.blocks]
        for block in self.blocks[1:]:
            self.targets[rng.randrange(max(0, block - span), block)].append(block)
        for block in self.blocks[:-1]:
            for _ in range(rng.choice([0, 1, 1, 1, 3])):
                reach = count if rng.random() < 0.125 else span
                self.targets[block].append(rng.randrange(block + 1, min(count, block + 1 + reach)))
        dominators = [{0}]
        for block in self.blocks[1:]:
            dominators.append(set.intersection(*(dominators[source] for source in self.sources(block))) | {block})
        for block in self.blocks[1:]:
            if self.targets[block] and rng.random() < 0.25:
                self.targets[block].append(rng.choice(sorted(dominators[block] - {0})[-4:]))
        self.mixed = [rng.choice(sorted(dominators[block] - {block}) or [None]) for block in self.blocks]
        self.passed = {
            (block, to): rng.choice(sorted(dominators[block])) for block in self.blocks for to in self.targets[block]
        }
        self.noting = {block for block in self.blocks if notes_lanes and rng.random() < 0.3}
        self.chasing = {block for block in self.blocks if seed % 3 == 0 and rng.random() < 0.2}
        self.loops = {block: members for block in self.blocks if (members := self.loop(block))}

    def sources(self, block):
        return [source for source in self.blocks if block in self.targets[source]]

    def loop(self, header):
        pending = [source for source in self.sources(header) if source >= header]
        members = {header} if pending else set()
        while pending:
            if (block := pending.pop()) not in members:
                members.add(block)
                pending += self.sources(block)
        return members

    def text(self):
        yield f"define spir_kernel void @{self.name}({OUT} %out) {{"
        for block in self.blocks:
            yield f"b{block}:"
            yield from self.code(block)
            yield from self.terminator(block)
        yield "}"

    def code(self, b):
        if b == 0:
            yield "%id = call spir_func i64 @_Z13get_global_idj(i32 0) %a0 = trunc i64 %id to i32"
            yield "%bit = shl i32 1, %a0"
            for index, name in enumerate(["clock", "hash", "lanes"]):
                yield f"%{name} = getelementptr [3 x i32], {OUT} %out, i64 %id, i64 {index}"
        else:
            entries = ", ".join(
                f"[%v{self.passed[source, b]}, %b{source}]"
                for source in self.blocks
                for _ in range(self.targets[source].count(b))
            )
            yield f"%p{b} = phi i32 {entries} %a{b} = add i32 %p{b}, %v{self.mixed[b]}"
        yield f"%t{b} = load i32, {OUT} %clock %u{b} = add i32 %t{b}, 1 store i32 %u{b}, {OUT} %clock"
        if b in self.chasing:
            # A load from an address that was loaded changes the form of the loops around it.
            yield f"%z{b} = lshr i32 %t{b}, 30 %q{b} = getelementptr i32, {OUT} %clock, i32 %z{b} load i32, {OUT} %q{b}"
        yield f"%m{b} = add i32 %a{b}, %u{b} %v{b} = mul i32 %m{b}, {FACTOR}"
        yield from self.note("hash", b, f"%v{b}")
        if b in self.noting:
            yield f"%with{b} = call spir_func i32 @_Z20sub_group_reduce_addj(i32 %bit)"
            yield from self.note("lanes", b, f"%with{b}")

    def note(self, name, b, value):
        yield f"%{name}{b} = load i32, {OUT} %{name} %{name}{b}.m = mul i32 %{name}{b}, 257"
        yield f"%{name}{b}.a = add i32 %{name}{b}.m, {value} store i32 %{name}{b}.a, {OUT} %{name}"

    def terminator(self, b):
        labels = [f"label %b{to}" for to in self.targets[b]]
        if len(labels) < 2:
            yield f"br {labels[0]}" if labels else "ret void"
            return
        yield f"%r{b} = lshr i32 %v{b}, 16 %s{b} = urem i32 %r{b}, {len(labels)}"
        yield f"%e{b} = icmp ult i32 %t{b}, {PATIENCE} %k{b} = select i1 %e{b}, i32 %s{b}, i32 0"
        if len(labels) == 2:
            yield f"%c{b} = icmp eq i32 %k{b}, 0 br i1 %c{b}, {labels[0]}, {labels[1]}"
        else:
            cases = " ".join(f"i32 {number}, {label}" for number, label in enumerate(labels) if number)
            yield f"switch i32 %k{b}, {labels[0]} [{cases}]"

    def visits(self, lane):
        """Each as the block with the rounds of its loops, and its value."""
        visits, values, rounds = [], {}, {}
        block, mixture = 0, lane
        while True:
            values[block] = (mixture + len(visits) + 1) * FACTOR % 2**32
            rounds = {header: number for header, number in rounds.items() if block in self.loops[header]}
            if block in self.loops:
                rounds[block] = rounds.get(block, 0) + 1
            is_patient = len(visits) < PATIENCE
            visits.append(((block, *rounds.items()), values[block]))
            if not (targets := self.targets[block]):
                return visits
            to = targets[(values[block] >> 16) % len(targets) if is_patient else 0]
            block, mixture = to, values[self.passed[block, to]] + values[self.mixed[to]]

    def expected(self):
        runs = [self.visits(lane) for lane in range(LANES)]
        together = defaultdict(int)
        for lane, visits in enumerate(runs):
            for place, _ in visits:
                together[place] |= 1 << lane
        for visits in runs:
            yield len(visits)
            yield checksum(value for _, value in visits)
            yield checksum(together[place] for place, _ in visits if place[0] in self.noting)


def checksum(values):
    total = 0
    for value in values:
        total = (total * 257 + value) % 2**32
    return total


def main():
    output, (first, count, blocks) = sys.argv[1], map(int, sys.argv[2:5])
    graphs = [Graph(seed, blocks, "--lanes" in sys.argv) for seed in range(first, first + count)]
    with open(f"{output}.ll", "w") as file:
        print("declare spir_func i64 @_Z13get_global_idj(i32)", file=file)
        print("declare spir_func i32 @_Z20sub_group_reduce_addj(i32)", file=file)
        for graph in graphs:
            print(*graph.text(), sep="\n", file=file)
    translate = ["translate-checked", "--target-env=vulkan1.2", f"{output}.spv", f"{output}.ll"]
    subprocess.run(translate, check=True, stdout=subprocess.DEVNULL)
    if "--validate-only" in sys.argv:
        return
    device = vulkan_host.Device()
    with open(f"{output}.spv", "rb") as file:
        program = device.build(file.read())
    wrong = []
    for graph in graphs:
        out = device.buffer(bytes(12 * LANES))
        device.run(program, graph.name, [out], [LANES], [LANES])
        if struct.unpack(f"<{3 * LANES}I", device.read(out)) != tuple(graph.expected()):
            wrong.append(graph.name)
    if wrong:
        sys.exit(f"wrong results: {' '.join(wrong)}")


main()
