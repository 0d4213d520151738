// Memory that is accessed in several types is an array of words.

// RUN: clang-22 %opencl -cl-std=CL1.2 -O2 -fno-strict-aliasing %s -o %t.bc
// RUN: %translate %t.bc > /dev/null && %vulkan %t.bc | FileCheck %s
// RUN: run-kernel %t.spv %t.vk.spv --not-on rusticl 'llvmpipe rounds misaligned local addresses' \
// RUN:   --kernel neighbours out:x32[4] --global 16 --local 16 --kernel misaligned out:x64[3] in:i32=3,5 \
// RUN:   --kernel odd_argument out:i32[2] in:i32=8 local:u8[9] --kernel union_padding out:hex[8] in:hex[16]=pattern \
// RUN:   | FileCheck %s --check-prefix=RESULT

// The length of a local argument is in bytes then, so that a host which rounds down cuts nothing off.
// CHECK: %[[LONGER:[0-9]+]] = OpSpecConstantOp %uint IAdd
// CHECK: %[[WORDS:[0-9]+]] = OpSpecConstantOp %uint UDiv %[[LONGER]] %uint_4
// CHECK: OpTypeArray %uint %[[WORDS]]

// CHECK-LABEL: %neighbours_body = OpFunction
// CHECK: OpAtomicAnd
// CHECK: OpAtomicOr
// RESULT: neighbours[0]: {{0*}}4030201 {{0*}}8070605 {{0*}}c0b0a09 100f0e0d
kernel void neighbours(global uint *out) {
  local uint words[4];
  size_t id = get_local_id(0);
  ((local uchar *)words)[id] = id + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < 4)
    out[id] = words[id];
}

struct __attribute__((packed)) Loose { ulong value; };

// RESULT: misaligned[0]: 4455667788ffffff ffffffffff112233 ffff112233445566
kernel void misaligned(global ulong *out, global int *in) {
  ulong both[2] = {-1, -1};
  ((struct Loose *)((char *)both + in[0]))->value = 0x1122334455667788;
  out[0] = both[0];
  out[1] = both[1];
  out[2] = ((struct Loose *)((char *)both + in[1]))->value;
}

// RESULT: odd_argument[0]: 70000 5
kernel void odd_argument(global int *out, global int *in, local char *bytes) {
  ((local int *)bytes)[in[0] - 7] = 70000;
  bytes[in[0]] = 5;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = ((local int *)bytes)[1];
  out[1] = bytes[8];
}

union Either { struct { char small; int large; } gapped; char all[8]; };

static __attribute__((noinline)) void fetch(union Either *to, global union Either *from) { *to = *from; }

// The union's type has a gap where its other member has bytes.
// RESULT: union_padding[0]: 33587da2c7ec1136
kernel void union_padding(global union Either *out, global union Either *in) {
  union Either copy;
  fetch(&copy, in + 1);
  *out = copy;
}
