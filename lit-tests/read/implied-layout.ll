; Without a data layout the triple gives one, in time for the alignments that the text leaves out.
; RUN: sed s/TRIPLE/spir/ %s > %t.ll && llvm2spv -S %t.ll -o - | FileCheck %s
; RUN: sed s/TRIPLE/spirv64/ %s > %t.ll && llvm2spv -S %t.ll -o - | FileCheck %s
; CHECK: OpTypeStruct %uint %ulong{{$}}
; CHECK: OpStore {{.*}} Aligned 8

target triple = "TRIPLE"

define spir_kernel void @run(ptr addrspace(1) %out) {
  store { i32, i64 } { i32 1, i64 2 }, ptr addrspace(1) %out
  ret void
}
