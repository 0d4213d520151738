; clang copies the constant rows of a struct's initializer from a variable that it does not mark constant.
; EXPECT: 0300000005

@constinit = private global [2 x i32] [i32 3, i32 5]

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %out, ptr @constinit, i64 8, i1 false)
  ret void
}
