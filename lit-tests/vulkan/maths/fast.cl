// The native functions, and calls with fast-math flags, are GLSL's.

// RUN: clang-22 %opencl -O2 %s -D'F(name)=native_##name' -o %t.native.bc
// RUN: clang-22 %opencl -O2 %s -D'F(name)=name' -cl-fast-relaxed-math -o %t.relaxed.bc
// RUN: clang-22 %opencl -O2 %s -D'F(name)=half_##name' -o %t.half.bc
// RUN: %vulkan %t.native.bc | FileCheck %s && mv %t.vk.spv %t.native.spv
// RUN: %vulkan %t.relaxed.bc | FileCheck %s && mv %t.vk.spv %t.relaxed.spv
// RUN: %vulkan %t.half.bc | FileCheck %s --check-prefix=HALF
// RUN: run-kernel %t.native.spv %t.relaxed.spv %t.vk.spv --kernel run out:i32[12] in:f32=0.7,2.5 \
// RUN:   --kernel others out:i32[16] in:f32=-2,3,0,4,100 > %t.out
// RUN: FileCheck %s --check-prefix=RESULT < %t.out

// CHECK-DAG: OpExtInst %float %{{.*}} Sin
// CHECK-DAG: OpExtInst %float %{{.*}} Cos
// CHECK-DAG: OpExtInst %float %{{.*}} Tan
// CHECK-DAG: OpExtInst %float %{{.*}} Exp %
// CHECK-DAG: OpExtInst %float %{{.*}} Log %
// CHECK-DAG: OpExtInst %float %{{.*}} Pow
// HALF: OpFunctionCall %float %__llvm2spv_sin_f32

// RESULT-COUNT-3: run[0]: 644 765 842 2014 1625 5012 -357 -515 -155 837 1195 410{{$}}
// RUN: grep -c '^others.0.: -8000 4000 1000 -8000 1000 141 -990 5000 5000 600 800 0 0 -667 -500 0$' %t.out | grep 3

#define THOUSANDTHS(x) (int)rint(1000 * (x))

kernel void run(global int *out, global float *in) {
  float x = in[0];
  *out++ = THOUSANDTHS(F(sin)(x));
  *out++ = THOUSANDTHS(F(cos)(x));
  *out++ = THOUSANDTHS(F(tan)(x));
  *out++ = THOUSANDTHS(F(exp)(x));
  *out++ = THOUSANDTHS(F(exp2)(x));
  *out++ = THOUSANDTHS(F(exp10)(x));
  *out++ = THOUSANDTHS(F(log)(x));
  *out++ = THOUSANDTHS(F(log2)(x));
  *out++ = THOUSANDTHS(F(log10)(x));
  *out++ = THOUSANDTHS(F(sqrt)(x));
  *out++ = THOUSANDTHS(F(rsqrt)(x));
  *out++ = THOUSANDTHS(F(powr)(x, in[1]));
}

// Where GLSL's instruction alone would be undefined, or there is none.
kernel void others(global int *out, global float *in) {
  float minus_two = in[0], three = in[1], zero = in[2], four = in[3], cosine;
  *out++ = THOUSANDTHS(pow(minus_two, three));
  *out++ = THOUSANDTHS(pow(minus_two, -minus_two));
  *out++ = THOUSANDTHS(pow(zero, zero));
  *out++ = THOUSANDTHS(pown(minus_two, (int)three));
  *out++ = THOUSANDTHS(tanh(in[4]));
  *out++ = THOUSANDTHS(sincos(three, &cosine));
  *out++ = THOUSANDTHS(cosine);
  float2 point = (float2)(three, four);
  *out++ = THOUSANDTHS(fast_length(point));
  *out++ = THOUSANDTHS(fast_distance(point, zero));
  *out++ = THOUSANDTHS(fast_normalize(point).x);
  *out++ = THOUSANDTHS(fast_normalize(point).y);
  *out++ = THOUSANDTHS(fast_normalize((float2)zero).x);
  *out++ = THOUSANDTHS(fast_normalize(zero));
  *out++ = THOUSANDTHS(native_divide(minus_two, three));
  *out++ = THOUSANDTHS(native_recip(minus_two));
  *out++ = THOUSANDTHS(half_recip(minus_two) - half_divide(minus_two, four));
}
