// Mesa takes a copy to touch only the member that it starts in, also once it has inlined the function that makes it.
// RUN: clang-14 %opencl -cl-std=CL1.2 -O0 %s -o %t.bc && %translate %t.bc >/dev/null && mv %t.spv %t.14.spv
// RUN: clang-22 %opencl -cl-std=CL1.2 -O2 %s -o %t.bc && %translate %t.bc >/dev/null
// RUN: run-kernel %t.14.spv %t.spv --kernel in_global out:i32[4] in:i32=1,2,3 \
// RUN:   --kernel in_private out:i32[2] in:i32=1,2,3 i32=12 > %t.txt
// RUN: grep -xF 'in_global[0]: 2 1 2 3' %t.txt | count 2
// RUN: grep -xF 'in_private[0]: 2 3' %t.txt | count 2

struct Record {
  int a, b, c, d;
};

__attribute__((noinline)) void put_three(global int *to, global int *from) { __builtin_memcpy(to, from, 12); }
__attribute__((noinline)) void put_some(int *to, global int *from, int bytes) { __builtin_memcpy(to, from, bytes); }

kernel void in_global(global struct Record *record, global int *in) {
  record->c = 9;
  put_three(&record->b, in);
  record->a = record->c;
}

kernel void in_private(global int *out, global int *in, int bytes) {
  struct Record record = {bytes, bytes, bytes, bytes};
  put_some(&record.b, in, bytes);
  out[0] = record.c;
  out[1] = record.d;
}
