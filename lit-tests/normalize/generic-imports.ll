; Where address space 0 becomes the generic one, so do the pointers of imports, whose definitions may disagree.
; RUN: %translate %s 2>&1 | FileCheck %s
; CHECK: warning: {{.*}} in @run, at `call {{.*}}`: imports take address space 0 for the generic one

@count = global i32 0

declare spir_func void @bump(ptr)

define spir_kernel void @run() {
  call spir_func void @bump(ptr @count)
  ret void
}
