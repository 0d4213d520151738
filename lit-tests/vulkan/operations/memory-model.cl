// Only a module that orders global memory takes the Vulkan memory model.
// RUN: clang-22 %opencl -O1 -DFLAGS=CLK_LOCAL_MEM_FENCE %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --check-prefix=LOCAL --implicit-check-not=NonPrivate
// RUN: clang-22 %opencl -O1 -DFLAGS=0 %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --check-prefix=NONE --implicit-check-not=OpMemoryBarrier
// RUN: clang-22 %opencl -O1 '-DFLAGS=(CLK_GLOBAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE)' -DIMAGES %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --check-prefix=IMAGES
// RUN: clang-22 %opencl -O1 -DFLAGS=CLK_GLOBAL_MEM_FENCE %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --check-prefix=GLOBAL --implicit-check-not=DeviceScope
// RUN: run-kernel %t.vk.spv --kernel run out:i32[32] out:i32[1] --global 16 --local 16 \
// RUN:   --kernel fences out:i32[2] | FileCheck %s --check-prefix=RESULT

// NONE: OpControlBarrier %uint_2 %uint_2 %uint_0

// AcquireRelease with WorkgroupMemory, and the scope Device.
// LOCAL: OpMemoryModel PhysicalStorageBuffer64 GLSL450
// LOCAL: OpControlBarrier %uint_2 %uint_2 %uint_264
// LOCAL: OpLoad {{.*}} Volatile|Aligned 4{{$}}
// LOCAL: OpAtomicIIncrement {{.*}} %uint_1 %uint_0

// With UniformMemory, MakeAvailable and MakeVisible, and the scope QueueFamily.
// GLOBAL: OpMemoryModel PhysicalStorageBuffer64 Vulkan
// GLOBAL: OpStore {{.*}} Aligned|NonPrivatePointer 4
// GLOBAL: OpControlBarrier %uint_2 %uint_2 %uint_24648
// GLOBAL: OpLoad {{.*}} Volatile|Aligned|MakePointerVisible|NonPrivatePointer 4 %uint_5
// GLOBAL: OpMemoryBarrier %uint_2 %uint_8260
// GLOBAL: OpAtomicIIncrement {{.*}} %uint_5 %uint_0

// RESULT: run[0]: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0{{$}}
// RESULT: run[1]: 16{{$}}
kernel void run(global int *out, global int *count) {
  int id = get_local_id(0);
  out[id] = id;
  barrier(FLAGS);
  out[16 + id] = ((volatile global int *)out)[15 - id];
  write_mem_fence(FLAGS);
  atomic_inc(count);
}

// RESULT: fences[0]: 2 1{{$}}
kernel void fences(global int *out) {
  local int shared;
  for (int round = 0; round < 2; round++)
    out[round] = get_fence(round == get_local_id(0) ? (int *)out : (int *)&shared);
}

#ifdef IMAGES
// IMAGES: OpImageWrite {{.*}}NonPrivateTexel
// IMAGES: OpImageRead {{.*}}NonPrivateTexel
kernel void texels(read_write image2d_t image, global float4 *out) {
  write_imagef(image, (int2)(get_local_id(0), 0), 1);
  barrier(FLAGS);
  out[get_local_id(0)] = read_imagef(image, (int2)0);
}
#endif
