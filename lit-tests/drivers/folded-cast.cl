// LLVM 14 folds these casts into an index of the first array, which the index then leaves.
// RUN: clang-14 %opencl -O2 -fno-strict-aliasing %s -o %t.bc && %translate %t.bc | FileCheck %s
// RUN: llvm-dis-14 %t.bc -o - | FileCheck %s --check-prefix=FOLDED
// RUN: run-kernel %t.spv --kernel header out:u8[8] i32=5 --kernel rows out:i32[5] i32=2 \
// RUN:   --kernel inner out:i32[3] i32=1 | FileCheck %s --check-prefix=RESULT

// FOLDED: getelementptr inbounds %struct.Header, {{.*}}, i64 0, i32 0, i64 %
// RESULT: header[0]: 0 0 0 0 0 7 7 0{{$}}
struct Header {
  uchar magic[4], version, flags, seen, spare;
};
kernel void header(global struct Header *out, int i) {
  out->flags = 1;
  ((global uchar *)out)[i] = 7;
  out->seen = out->flags;
}

// RESULT: rows[0]: 0 0 7 0 7{{$}}
struct Matrix {
  int rows[2][2], seen;
};
kernel void rows(global struct Matrix *out, int i) {
  out->rows[1][0] = 1;
  ((global int *)out->rows)[i] = 7;
  out->seen = out->rows[1][0];
}

// No cast gives an index into a later member.
// CHECK-LABEL: %inner = OpFunction
// CHECK-NOT:   OpBitcast
// CHECK:       OpInBoundsAccessChain %_ptr_CrossWorkgroup_uint %{{[a-z_0-9]+}} %uint_1 %{{[0-9]+$}}
// RESULT: inner[0]: 0 0 7{{$}}
struct Row {
  int count, items[2];
};
kernel void inner(global struct Row *out, int i) { out->items[i] = 7; }
