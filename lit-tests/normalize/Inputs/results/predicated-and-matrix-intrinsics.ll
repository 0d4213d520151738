; Vector-predicated division, merge and reduction, then a matrix product and a transposition.
; EXPECT: 05113d367ada
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %v = load <4 x i8>, ptr addrspace(1) %in
  %q = call <4 x i8> @llvm.vp.udiv.v4i8(<4 x i8> %v, <4 x i8> <i8 2, i8 0, i8 5, i8 0>, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i32 3)
  %m = call <4 x i8> @llvm.vp.merge.v4i8(<4 x i1> <i1 1, i1 0, i1 1, i1 1>, <4 x i8> %q, <4 x i8> %v, i32 3)
  %sum = call i8 @llvm.vp.reduce.add.v4i8(i8 1, <4 x i8> %m, <4 x i1> <i1 1, i1 1, i1 0, i1 1>, i32 3)
  %left = insertelement <4 x i8> %m, i8 %sum, i32 1
  %product = call <6 x i8> @llvm.matrix.multiply.v6i8.v4i8.v6i8(<4 x i8> %left, <6 x i8> <i8 1, i8 0, i8 0, i8 1, i8 2, i8 3>, i32 2, i32 2, i32 3)
  %r = call <6 x i8> @llvm.matrix.transpose.v6i8(<6 x i8> %product, i32 2, i32 3)
  store <6 x i8> %r, ptr addrspace(1) %out
  ret void
}
