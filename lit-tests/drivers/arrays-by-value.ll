; Intel's GPU compiler crashes on a function that passes an array by value and may not be inlined.

; RUN: %translate %s | grep -c 'OpFunction .* DontInline' | grep -x 3
; RUN: %translate %s --driver intel-gpu | FileCheck %s
; CHECK: %takes = OpFunction %uint None
; CHECK: %gives = OpFunction %{{.*}} None
; CHECK: %plain = OpFunction %uint DontInline

define spir_func i32 @takes({ i32, [3 x i32] } %box) noinline {
  %x = extractvalue { i32, [3 x i32] } %box, 1, 2
  ret i32 %x
}

define spir_func [3 x i32] @gives() noinline {
  ret [3 x i32] zeroinitializer
}

define spir_func i32 @plain(i32 %x) noinline {
  ret i32 %x
}
