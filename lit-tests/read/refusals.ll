; What cannot be read is refused by name and place.
; RUN: split-file %s %t
; RUN: not %translate %t/quad.ll 2>&1 | FileCheck %s --check-prefix=QUAD
; RUN: not %translate %t/assembly.ll 2>&1 | FileCheck %s --check-prefix=ASSEMBLY
; RUN: not %translate %t/space.ll 2>&1 | FileCheck %s --check-prefix=SPACE
; RUN: not %translate %t/ring.ll 2>&1 | FileCheck %s --check-prefix=RING
; RUN: not %translate %t/unverified.ll 2>&1 | FileCheck %s --check-prefix=UNVERIFIED
; RUN: not %translate %t/write.ll 2>&1 | FileCheck %s --check-prefix=WRITE
; RUN: not %translate %t/copy.ll 2>&1 | FileCheck %s --check-prefix=WRITE
; RUN: not %translate %t/atomic.ll 2>&1 | FileCheck %s --check-prefix=WRITE
; WRITE: in @f, at `{{.*}}`: SPIR-V allows no {{write|atomic operation}} in the constant address space
; QUAD: in @f, at `%wide = fpext float %x to fp128`: SPIR-V for OpenCL has no type `fp128`
; ASSEMBLY: in @f, at `call void asm "nop", ""()`: {{.*}} --spirv-ext=+SPV_INTEL_inline_assembly
; SPACE: in @f: OpenCL has no address space 42
; RING: in @{{a|b}}: the initializer reaches the variable's own address
; UNVERIFIED: in @f, at `%a = add i32 %b, 1`: invalid LLVM IR: a definition must dominate its uses

;--- quad.ll
define spir_func void @f(float %x) {
  %wide = fpext float %x to fp128
  ret void
}
;--- assembly.ll
define spir_func void @f() {
  call void asm "nop", ""()
  ret void
}
;--- space.ll
define spir_func void @f(ptr addrspace(42) %p) {
  ret void
}
;--- ring.ll
@a = addrspace(1) global ptr addrspace(1) @b
@b = addrspace(1) global ptr addrspace(1) @a
;--- unverified.ll
define spir_func i32 @f() {
  %a = add i32 %b, 1
  %b = add i32 %a, 1
  ret i32 %b
}
;--- write.ll
define spir_func void @f(ptr addrspace(2) %p) {
  store i8 1, ptr addrspace(2) %p
  ret void
}
;--- copy.ll
define spir_func void @f(ptr addrspace(2) %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p2.p0.i64(ptr addrspace(2) %p, ptr %q, i64 %n, i1 false)
  ret void
}
;--- atomic.ll
define spir_func void @f(ptr addrspace(2) %p) {
  %old = atomicrmw add ptr addrspace(2) %p, i32 1 monotonic
  ret void
}
