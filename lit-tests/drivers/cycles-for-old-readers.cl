// Every shape of recursive type that C has gets through the reader of Khronos 14, whichever type is met first.

// RUN: for flags in -O0 -O2 '-O2 -g'; do for first in Grid Table Left Right Holder; do \
// RUN:   clang-22 %opencl $flags -DFIRST=$first %s -o %t.bc && llvm2spv %t.bc --driver legacy -o %t.spv && \
// RUN:   spirv-val %t.spv && llvm-spirv-14 -r %t.spv -o %t.back.bc || exit 1; done; done
// RUN: spirv-dis %t.spv | FileCheck %s
// CHECK: OpTypeForwardPointer

// RUN: clang-22 %opencl -O2 -DFIRST=Grid %s -o %t.bc && %translate %t.bc --driver legacy > /dev/null
// RUN: run-kernel %t.spv --kernel run out:i32[1] in:hex[256] i32=1 | FileCheck %s --check-prefix=RESULT
// RESULT: run[0]: 42{{$}}

typedef struct Grid { int key; global struct Grid *cells[2][3]; } Grid;
typedef struct Table { int key; global struct Table *global *rows; global struct Table *global *lists[2]; } Table;
typedef struct Left { int key; global struct Right *rights[2]; } Left;
typedef struct Right { int key; global Left *lefts[4]; global Left *global (*more)[2]; } Right;
// It is on no cycle itself, and meets a pointer that is still only promised.
typedef struct Holder { Left left; global Right *rights[3]; } Holder;

kernel void first(global FIRST *from, global FIRST *to) { *to = *from; }

kernel void all(global int *out, global Grid *grid, global Table *table, global Holder *holder, int i) {
  out[0] = grid->cells[i][i]->cells[0][2]->key;
  out[1] = table->rows[i]->lists[i][i]->key;
  out[2] = holder->rights[i]->lefts[i]->rights[i]->more[0][i]->key + holder->left.rights[i]->key;
}

kernel void run(global int *out, global Grid *grids, int one) {
  grids[1].key = 42;
  grids[0].cells[one][one + 1] = &grids[1];
  *out = grids[0].cells[1][2 * one]->key;
}
