"""Prints a module of kernels that branch at random, with a FileCheck line for the checksum that each must write.

Block i folds its number into a hash, and the hash picks the successor, until the fuel is gone.
"""

import random

KERNELS, FUEL, MASK = 12, 200, 0xFFFFFFFF


def checksum(graph, hashed):
    block, other, odd = graph[0][hashed % len(graph[0])], 1, False
    for _ in range(FUEL):
        hashed, other, odd = other, (hashed * 1103515245 + block + odd) & MASK, not odd
        block = graph[block][(other >> 16) % len(graph[block])]
    return other


def switch(selector, targets, last=""):
    cases = " ".join(f"i32 {index}, label %b{target}" for index, target in enumerate(targets) if index)
    return f"switch i32 {selector}, label %b{targets[0]} [ {cases} {last} ]"


def kernel(name, graph):
    def phi(block, ty, first, later):
        entries = [f"[ {first}, %b0 ]" for target in graph[0] if target == block]
        for source in range(1, len(graph)):
            entries += [f"[ {later}{source}, %b{source} ]" for target in graph[source] if target == block]
        return f"phi {ty} {', '.join(entries)}"

    yield f"define spir_kernel void @{name}(ptr addrspace(1) %out, i32 %seed) {{"
    yield f"b0: %first = urem i32 %seed, {len(graph[0])} {switch('%first', graph[0])}"
    for i in range(1, len(graph)):
        yield f"b{i}: %hash{i} = {phi(i, 'i32', '%seed', '%other')} %other{i} = {phi(i, 'i32', 1, '%next')}"
        yield f"%odd{i} = {phi(i, 'i1', 'false', '%even')} %fuel{i} = {phi(i, 'i32', FUEL, '%left')}"
        yield f"%even{i} = xor i1 %odd{i}, true %bit{i} = zext i1 %odd{i} to i32 %left{i} = sub i32 %fuel{i}, 1"
        yield f"%product{i} = mul i32 %hash{i}, 1103515245 %sum{i} = add i32 %product{i}, %bit{i}"
        yield f"%next{i} = add i32 %sum{i}, {i} store i32 %next{i}, ptr addrspace(1) %out"
        yield f"%high{i} = lshr i32 %next{i}, 16 %pick{i} = urem i32 %high{i}, {len(graph[i])}"
        yield f"%empty{i} = icmp eq i32 %left{i}, 0 %way{i} = select i1 %empty{i}, i32 -1, i32 %pick{i}"
        yield switch(f"%way{i}", graph[i], "i32 -1, label %done")
    yield "done: ret void }"


def random_graph(rng):
    """A ring with chords, entered at two places."""
    count = rng.randrange(3, 12)
    chords = [[rng.randrange(1, count) for _ in range(rng.randrange(3))] for _ in range(1, count)]
    return [rng.sample(range(1, count), 2)] + [[i % (count - 1) + 1, *more] for i, more in enumerate(chords, 1)]


def two_way_street(count):
    """Entered at both ends, so that what is left without the entries is tangled in the same way."""
    return [[1, count]] + [[j for j in (i - 1, i + 1) if 1 <= j <= count] for i in range(1, count + 1)]


def main():
    rng = random.Random(0)
    for index, graph in enumerate([*(random_graph(rng) for _ in range(KERNELS - 1)), two_way_street(20)]):
        print(f"; CHECK: k{index}[0]: {checksum(graph, 77)}{{{{$}}}}")
        print(*kernel(f"k{index}", graph), sep="\n")


if __name__ == "__main__":
    main()
