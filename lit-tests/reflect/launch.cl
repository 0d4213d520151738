// The reflection of a translated module is enough to launch it: with an offset, and with smaller last groups.
// RUN: clang-22 %opencl -O2 -cl-kernel-arg-info %s -o %t.bc && %vulkan %t.bc > /dev/null
// RUN: llvm2spv reflect %t.vk.spv | FileCheck %s --check-prefix=JSON
// RUN: run-kernel %t.vk.spv --kernel ids out:u32[15] --global 5,3 --local 3,2 --offset 1,4 | FileCheck %s --match-full-lines

// JSON: "name": "out",
// JSON: "name": "ids",

// The digits are the global id, the group's id and the group's size, each for x and y.
// CHECK: ids[0]: 140032 240032 340032 441022 541022 150032 250032 350032 451022 551022 160131 260131 360131 461121 561121
kernel void ids(global uint *out) {
  size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
  out[y * get_global_size(0) + x] = get_global_id(0) * 100000 + get_global_id(1) * 10000 + get_group_id(0) * 1000 +
                                    get_group_id(1) * 100 + get_local_size(0) * 10 + get_local_size(1);
}
