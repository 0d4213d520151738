; Null plus an address is that address, whatever is added to null first.
; RUN: %vulkan %s > /dev/null
; RUN: run-kernel %t.vk.spv --kernel run out:i32[1] | FileCheck %s
; CHECK: run[0]: 2{{$}}
define spir_kernel void @run(ptr addrspace(1) %out) {
  %array = alloca [2 x i32]
  store [2 x i32] [i32 1, i32 2], ptr %array
  %address = ptrtoint ptr %array to i64
  %second = getelementptr i8, ptr getelementptr (i8, ptr null, i64 4), i64 %address
  %value = load i32, ptr %second
  store i32 %value, ptr addrspace(1) %out
  ret void
}
