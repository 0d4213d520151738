// Every form of argument reaches the kernel. Another translator is used, so that only the runner is under test.
// RUN: clang-14 %opencl -O1 %s -o %t.bc
// RUN: llvm-spirv-14 %t.bc -o %t.spv
// RUN: run-kernel %t.spv --not-on lavapipe 'an OpenCL module' \
// RUN:   --device-queue --not-on rusticl 'no device queues or pipes' \
// RUN:   --kernel run \
// RUN:   --kernel reverse out:i32[4] in:i32[4]=iota local:i32[4] i32=-10 --global 4 --local 4 \
// RUN:   --kernel flip image-out:f32[2x1] image-in:f32[2x1]=iota sampler:unnormalized:edge:nearest --global 2 \
// RUN:   --kernel send pipe:p:4:8 x32=beef --kernel receive pipe:p:4:8 out:x32[1] | FileCheck %s --match-full-lines

// CHECK: hello 11
// CHECK-NEXT: run[0]: 0030
kernel void run(global uchar *out, global uchar *in) {
  printf("hello %d\n", in[0]);
  out[1] = in[1];
}

// CHECK-NEXT: reverse[0]: -30 -20 -10 0
kernel void reverse(global int *out, global int *in, local int *scratch, int factor) {
  size_t i = get_local_id(0);
  scratch[i] = in[i] * factor;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = scratch[3 - i];
}

// CHECK-NEXT: flip[0]: 4 5 6 7 0 1 2 3
kernel void flip(write_only image2d_t out, read_only image2d_t in, sampler_t sampler) {
  int x = get_global_id(0);
  write_imagef(out, (int2)(x, 0), read_imagef(in, sampler, (int2)(1 - x, 0)));
}

kernel void send(write_only pipe uint p, uint value) { write_pipe(p, &value); }

// CHECK-NEXT: receive[1]: 0000beef
kernel void receive(read_only pipe uint p, global uint *out) { read_pipe(p, out); }
