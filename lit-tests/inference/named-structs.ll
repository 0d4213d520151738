; A kernel's signature finds the IR's struct by its tag, and nothing is rebuilt.
; RUN: %translate %s > /dev/null
; RUN: llvm2spv types %s | FileCheck %s --implicit-check-not='#2'

target triple = "spir64"

; Only a constant expression names this one.
; CHECK:      struct Pair {
; CHECK-NEXT:   int at0;
; CHECK-NEXT:   float at4[4];
%struct.Pair = type { i32, [4 x float] }
; A front end other than clang writes no keyword, and LLVM adds a number to a name that is taken.
%Point.1 = type { float, float }
; Namespaces tell two structs apart.
%"class.one::Box" = type { i32 }
%"class.two::Box" = type { i64 }

; CHECK:      kernel void run(
; CHECK-NEXT:   global struct Pair *pair, // from kernel_arg_base_type
; CHECK-NEXT:   global struct Point.1 *point, // from kernel_arg_base_type
; CHECK-NEXT:   global struct class.two::Box *box // from kernel_arg_base_type

@bytes = addrspace(1) global [20 x i8] zeroinitializer, align 4
@point = addrspace(1) global %Point.1 zeroinitializer
@one = addrspace(1) global %"class.one::Box" zeroinitializer
@two = addrspace(1) global %"class.two::Box" zeroinitializer

define spir_kernel void @run(ptr addrspace(1) %pair, ptr addrspace(1) %point, ptr addrspace(1) %box) !kernel_arg_base_type !0 {
  %tag = load i32, ptr addrspace(1) %pair
  store i32 %tag, ptr addrspace(1) getelementptr (%struct.Pair, ptr addrspace(1) @bytes, i64 0, i32 1)
  ret void
}

!0 = !{!"struct Pair*", !"Point*", !"two::Box*"}
