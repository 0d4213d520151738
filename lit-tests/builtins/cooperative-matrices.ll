; Cooperative matrices are types like any other. No driver that the tests run has them.
; REQUIRES: spirv-tools-2026
; RUN: rm -rf %t && split-file %s %t
; RUN: sed -i -E 's/M\(([^)]*)\)/target("spirv.CooperativeMatrixKHR", \1)/g' %t/*.ll
; RUN: %translate %t/product.ll --spirv-ext=+SPV_KHR_cooperative_matrix | FileCheck %t/product.ll
; RUN: not %translate %t/product.ll 2>&1 | FileCheck %t/product.ll --check-prefix=OFF
; RUN: %translate %t/elements.ll --spirv-ext=+SPV_KHR_cooperative_matrix | FileCheck %t/elements.ll
; RUN: %translate %t/encoded.ll --spirv-ext=+all | FileCheck %t/encoded.ll
; RUN: not %translate %t/encoded.ll --spirv-ext=+all,-SPV_KHR_bfloat16 2>&1 | FileCheck %t/encoded.ll --check-prefix=OFF
; RUN: for case in %t/bad-*.ll; do not %translate $case --spirv-ext=+all 2>&1 | FileCheck $case || exit; done
; spirv-val does not know Intel's joint matrices, so our own reader takes its place.
; RUN: llvm2spv %t/intel.ll --spirv-ext=+all -o %t.spv && llvm2spv link %t.spv -S | FileCheck %t/intel.ll
; RUN: not llvm2spv %t/intel.ll --spirv-ext=+SPV_KHR_cooperative_matrix -S 2>&1 | FileCheck %t/intel.ll --check-prefix=OFF

;--- product.ll
; OFF: --spirv-ext=+SPV_KHR_cooperative_matrix
; CHECK-DAG: %[[A:.*]] = OpTypeCooperativeMatrixKHR %half %uint_3 %uint_8 %uint_16 %uint_0
; CHECK-DAG: %[[B:.*]] = OpTypeCooperativeMatrixKHR %half %uint_3 %uint_16 %uint_4 %uint_1
; CHECK-DAG: %[[C:.*]] = OpTypeCooperativeMatrixKHR %float %uint_3 %uint_8 %uint_4 %uint_2
; A stride counts the name's pointee, or else the matrix's element.
; CHECK: %a = OpFunctionParameter %_ptr_CrossWorkgroup_half
; CHECK: %b = OpFunctionParameter %_ptr_CrossWorkgroup_uint
; CHECK: OpCompositeConstruct %[[C]] %float_0
; CHECK: %[[SUM:.*]] = OpPhi %[[C]]
; CHECK: %[[LEFT:.*]] = OpCooperativeMatrixLoadKHR %[[A]] %a %uint_0 %ulong_16 Aligned 32
; CHECK: %[[RIGHT:.*]] = OpCooperativeMatrixLoadKHR %[[B]] %b %uint_1 %ulong_8
; CHECK: OpCooperativeMatrixMulAddKHR %[[C]] %[[LEFT]] %[[RIGHT]] %[[SUM]]
; CHECK: %[[TWOS:.*]] = OpCompositeConstruct %[[C]] %float_2
; CHECK: %[[SCALED:.*]] = OpFMul %[[C]] %{{.*}} %[[TWOS]]
; CHECK: %[[NEGATED:.*]] = OpFNegate %[[C]] %[[SCALED]]
; CHECK: OpCooperativeMatrixStoreKHR %c %[[NEGATED]] %uint_0 %ulong_4
declare M(float, 3, 8, 4, 2) @__spirv_CompositeConstruct(float)
declare M(half, 3, 8, 16, 0) @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1), i32, i64, i32, i32)
declare M(half, 3, 16, 4, 1) @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1jim(ptr addrspace(1), i32, i64)
declare M(float, 3, 8, 4, 2) @__spirv_CooperativeMatrixMulAddKHR(M(half, 3, 8, 16, 0), M(half, 3, 16, 4, 1), M(float, 3, 8, 4, 2))
declare M(float, 3, 8, 4, 2) @__spirv_MatrixTimesScalar(M(float, 3, 8, 4, 2), float)
declare M(float, 3, 8, 4, 2) @__spirv_FNegate(M(float, 3, 8, 4, 2))
declare void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1), M(float, 3, 8, 4, 2), i32, i64)

define spir_kernel void @run(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, i32 %rounds) {
entry:
  %zeros = call M(float, 3, 8, 4, 2) @__spirv_CompositeConstruct(float 0.0)
  br label %loop
loop:
  %sum = phi M(float, 3, 8, 4, 2) [ %zeros, %entry ], [ %next, %loop ]
  %left.over = phi i32 [ %rounds, %entry ], [ %fewer, %loop ]
  %left = call M(half, 3, 8, 16, 0) @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1) %a, i32 0, i64 16, i32 2, i32 32)
  %right = call M(half, 3, 16, 4, 1) @_Z32__spirv_CooperativeMatrixLoadKHRPU3AS1jim(ptr addrspace(1) %b, i32 1, i64 8)
  %next = call M(float, 3, 8, 4, 2) @__spirv_CooperativeMatrixMulAddKHR(M(half, 3, 8, 16, 0) %left, M(half, 3, 16, 4, 1) %right, M(float, 3, 8, 4, 2) %sum)
  %fewer = sub i32 %left.over, 1
  %more = icmp sgt i32 %fewer, 0
  br i1 %more, label %loop, label %done
done:
  %scaled = call M(float, 3, 8, 4, 2) @__spirv_MatrixTimesScalar(M(float, 3, 8, 4, 2) %next, float 2.0)
  %negated = call M(float, 3, 8, 4, 2) @__spirv_FNegate(M(float, 3, 8, 4, 2) %scaled)
  call void @__spirv_CooperativeMatrixStoreKHR(ptr addrspace(1) %c, M(float, 3, 8, 4, 2) %negated, i32 0, i64 4)
  ret void
}

;--- elements.ll
; CHECK: %[[M:.*]] = OpTypeCooperativeMatrixKHR %uint
; CHECK: %Tile = OpTypeStruct %[[M]]
; CHECK-NOT: OpBitcast
; CHECK: OpCooperativeMatrixLengthKHR %uint %[[M]]
; CHECK: %[[LENGTH:.*]] = OpUConvert %uint
; CHECK-NOT: OpBitcast
; CHECK: %[[ELEMENT:.*]] = OpAccessChain %_ptr_Generic_uint %{{.*}} %index
; CHECK: OpStore %[[ELEMENT]] %[[LENGTH]]
%Tile = type { M(i32, 3, 8, 8, 2) }
declare i64 @__spirv_CooperativeMatrixLengthKHR(M(i32, 3, 8, 8, 2))
declare ptr addrspace(4) @__spirv_AccessChain(ptr addrspace(4), i64)

define spir_kernel void @run(i64 %tile, i64 %index) {
  %tiles = alloca [2 x %Tile]
  %chosen = getelementptr inbounds [2 x %Tile], ptr %tiles, i64 0, i64 %tile
  %matrix = load M(i32, 3, 8, 8, 2), ptr %chosen
  %size = call i64 @__spirv_CooperativeMatrixLengthKHR(M(i32, 3, 8, 8, 2) %matrix)
  %length = trunc i64 %size to i32
  %generic = addrspacecast ptr %chosen to ptr addrspace(4)
  %element = call ptr addrspace(4) @__spirv_AccessChain(ptr addrspace(4) %generic, i64 %index)
  store i32 %length, ptr addrspace(4) %element
  ret void
}

;--- encoded.ll
; OFF: --spirv-ext=+SPV_KHR_bfloat16
; CHECK-DAG: OpCapability BFloat16CooperativeMatrixKHR
; CHECK-DAG: OpCapability Float8CooperativeMatrixEXT
; CHECK: OpFConvert
declare M(bfloat, 3, 8, 8, 0) @__spirv_CompositeConstruct(bfloat)
declare M(i8, 3, 8, 8, 0) @__builtin_spirv_ConvertBF16ToE5M2EXT(M(bfloat, 3, 8, 8, 0))
define spir_kernel void @run() {
  %ones = call M(bfloat, 3, 8, 8, 0) @__spirv_CompositeConstruct(bfloat 1.0)
  %bytes = call M(i8, 3, 8, 8, 0) @__builtin_spirv_ConvertBF16ToE5M2EXT(M(bfloat, 3, 8, 8, 0) %ones)
  ret void
}

;--- intel.ll
; OFF: --spirv-ext=+SPV_INTEL_joint_matrix
; The capabilities for checked accesses, the packed layout, and bfloat in i16.
; CHECK-DAG: OpCapability !0x1830
; CHECK-DAG: OpCapability !0x1922
; CHECK-DAG: OpCapability !0x1925
; CHECK: OpExtension "SPV_INTEL_joint_matrix"
; CHECK: %b = OpFunctionParameter %_ptr_CrossWorkgroup_ushort
; CHECK: %[[RIGHT:.*]] = OpCooperativeMatrixLoadCheckedINTEL %{{.*}} %b %uint_0 %uint_16 %uint_2 %uint_32 %uint_32 %ulong_64 None
; CHECK: %[[SUM:.*]] = OpCooperativeMatrixMulAddKHR %{{.*}} %[[RIGHT]] %{{.*}} !0x40
; CHECK: OpCooperativeMatrixStoreOffsetINTEL %c %uint_0 %uint_16 %[[SUM]] %uint_0 %ulong_64
target triple = "spir64"
declare M(i16, 3, 16, 16, 1) @__spirv_CooperativeMatrixLoadCheckedINTEL(ptr addrspace(1), i32, i32, i32, i32, i32, i64, i32)
declare M(float, 3, 8, 16, 2) @__spirv_CooperativeMatrixMulAddKHR(M(i16, 3, 8, 16, 0), M(i16, 3, 16, 16, 1), M(float, 3, 8, 16, 2), i32)
declare void @__spirv_CooperativeMatrixStoreOffsetINTEL(ptr addrspace(1), i32, i32, M(float, 3, 8, 16, 2), i32, i64)
define spir_kernel void @run(ptr addrspace(1) %b, ptr addrspace(1) %c) {
  %right = call M(i16, 3, 16, 16, 1) @__spirv_CooperativeMatrixLoadCheckedINTEL(ptr addrspace(1) %b, i32 0, i32 16, i32 2, i32 32, i32 32, i64 64, i32 0)
  %sum = call M(float, 3, 8, 16, 2) @__spirv_CooperativeMatrixMulAddKHR(M(i16, 3, 8, 16, 0) poison, M(i16, 3, 16, 16, 1) %right, M(float, 3, 8, 16, 2) zeroinitializer, i32 64)
  call void @__spirv_CooperativeMatrixStoreOffsetINTEL(ptr addrspace(1) %c, i32 0, i32 16, M(float, 3, 8, 16, 2) %sum, i32 0, i64 64)
  ret void
}

;--- bad-product.ll
; CHECK: the shapes of the matrices do not fit a product
declare M(float, 3, 8, 8, 2) @__spirv_CooperativeMatrixMulAddKHR(M(half, 3, 8, 4, 0), M(half, 3, 8, 8, 1), M(float, 3, 8, 8, 2))
define spir_func void @f(M(half, 3, 8, 4, 0) %a, M(half, 3, 8, 8, 1) %b, M(float, 3, 8, 8, 2) %c) {
  %d = call M(float, 3, 8, 8, 2) @__spirv_CooperativeMatrixMulAddKHR(M(half, 3, 8, 4, 0) %a, M(half, 3, 8, 8, 1) %b, M(float, 3, 8, 8, 2) %c)
  ret void
}

;--- bad-element.ll
; CHECK: `__spirv_IAdd` has a result of the wrong type
declare M(float, 3, 8, 8, 2) @__spirv_IAdd(M(float, 3, 8, 8, 2), M(float, 3, 8, 8, 2))
define spir_func void @f(M(float, 3, 8, 8, 2) %a) {
  %b = call M(float, 3, 8, 8, 2) @__spirv_IAdd(M(float, 3, 8, 8, 2) %a, M(float, 3, 8, 8, 2) %a)
  ret void
}

;--- bad-scope.ll
; CHECK: SPIR-V for OpenCL has no type `target("spirv.CooperativeMatrixKHR", float, 0, 8, 8, 2)`
define spir_func void @f(M(float, 0, 8, 8, 2) %a) {
  ret void
}

;--- bad-chain.ll
; CHECK: OpAccessChain only where it points to a cooperative matrix
declare ptr @__spirv_AccessChain(ptr, i32)
define spir_func void @f() {
  %array = alloca [4 x i32]
  %element = call ptr @__spirv_AccessChain(ptr %array, i32 1)
  ret void
}
