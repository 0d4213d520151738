; An optimizer may load the bytes of a built-in variable as anything.
; RUN: %translate %s | FileCheck %s
; RUN: run-kernel %t.spv --kernel run out:x32[14] i64=4 --global 2,3,5 | FileCheck %s --check-prefix=RESULT
; Khronos' reader can give friendly IR back only if the variables are imports.
; CHECK: OpDecorate %__spirv_BuiltInGlobalSize LinkageAttributes "__spirv_BuiltInGlobalSize" Import
; RESULT: run[0]: 00000002 00000000 00000003 00000000 00000005 00000000
; RESULT-SAME: 00000000 00000003
; RESULT-SAME: 00000003 00000000 00000005 00000000
; RESULT-SAME: 00000000 00000003{{$}}

@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>, align 32

define spir_kernel void @run(ptr addrspace(1) %out, i64 %four) {
  %halves = load <6 x i32>, ptr addrspace(1) @__spirv_BuiltInGlobalSize
  store <6 x i32> %halves, ptr addrspace(1) %out, align 4

  %across = load double, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 4), align 4
  %at6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store double %across, ptr addrspace(1) %at6, align 4

  %pair = load { i128 }, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 8), align 8
  %at8 = getelementptr i32, ptr addrspace(1) %out, i64 8
  store { i128 } %pair, ptr addrspace(1) %at8, align 4

  %moved = getelementptr i8, ptr addrspace(1) @__spirv_BuiltInGlobalSize, i64 %four
  %unknown = load i64, ptr addrspace(1) %moved, align 4
  %at12 = getelementptr i32, ptr addrspace(1) %out, i64 12
  store i64 %unknown, ptr addrspace(1) %at12, align 4
  ret void
}
