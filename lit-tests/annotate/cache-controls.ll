; A cache control stands on the very address that an access takes, and on no other access's.
; REQUIRES: spirv-tools-2026
; RUN: %translate %s --strict | not grep CacheControl
; RUN: %translate %s --strict --spirv-ext=+SPV_INTEL_cache_controls | FileCheck %s --implicit-check-not=OpDecorate
; RUN: run-kernel %t.spv --not-on rusticl 'it lacks the extension' | FileCheck %s --check-prefix=RESULT
; RESULT: run[0]: 77{{$}}

; CHECK: OpExtension "SPV_INTEL_cache_controls"
; CHECK-DAG: OpDecorate [[OFFSET:%[0-9]+]] CacheControlLoadINTEL 0 CachedINTEL
; CHECK-DAG: OpDecorate [[FIRST:%[0-9]+]] CacheControlLoadINTEL 1 UncachedINTEL
; CHECK-DAG: OpDecorate [[ANNOTATED:%[0-9]+]] CacheControlLoadINTEL 2 StreamingINTEL
; CHECK-DAG: OpDecorate [[ARGUMENT:%[0-9]+]] CacheControlLoadINTEL 3 CachedINTEL
; CHECK-DAG: OpDecorate [[STORED:%[0-9]+]] CacheControlStoreINTEL 0 WriteBackINTEL
; CHECK: %run = OpFunction
; CHECK: OpLoad %uchar [[OFFSET]]
; CHECK: OpLoad %uchar [[FIRST]]
; CHECK: OpLoad %uchar %in
; CHECK: OpExtInst %void {{.*}} prefetch [[ANNOTATED]]
; CHECK: OpFunctionCall %uchar %fetch %uchar_1 [[ARGUMENT]]
; CHECK: OpStore [[STORED]]

@control = private addrspace(1) constant [13 x i8] c"{6442:\222,2\22}\00", section "llvm.metadata"
@comment = private addrspace(1) constant [5 x i8] c"mine\00", section "llvm.metadata"

declare spir_func void @_Z20__spirv_ocl_prefetchPU3AS1Khm(ptr addrspace(1), i64)

define internal spir_func i8 @fetch(i8 %addend, ptr addrspace(1) %from) {
  %value = load i8, ptr addrspace(1) %from
  %sum = add i8 %value, %addend
  ret i8 %sum
}

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %third = getelementptr inbounds i8, ptr addrspace(1) %in, i64 2, !spirv.Decorations !{!{i32 6442, i32 0, i32 0}, !{i32 6442, i32 0, i32 1}}
  %a = load i8, ptr addrspace(1) %third
  %first = getelementptr i8, ptr addrspace(1) %in, i64 0, !spirv.Decorations !{!{i32 6442, i32 1, i32 0}}
  %b = load i8, ptr addrspace(1) %first
  %plain = call ptr addrspace(1) @llvm.ptr.annotation(ptr addrspace(1) %in, ptr addrspace(1) @comment, ptr addrspace(1) @comment, i32 1, ptr addrspace(1) null)
  %c = load i8, ptr addrspace(1) %plain
  %annotated = call ptr addrspace(1) @llvm.ptr.annotation(ptr addrspace(1) %in, ptr addrspace(1) @control, ptr addrspace(1) @comment, i32 1, ptr addrspace(1) null)
  call spir_func void @_Z20__spirv_ocl_prefetchPU3AS1Khm(ptr addrspace(1) %annotated, i64 4)
  %d = call spir_func i8 @fetch(i8 1, ptr addrspace(1) %in), !spirv.DecorationCacheControlINTEL !{!{i32 6442, i32 3, i32 1, i32 1}}
  %ab = add i8 %a, %b
  %cd = add i8 %c, %d
  %sum = add i8 %ab, %cd
  store i8 %sum, ptr addrspace(1) %out, !spirv.DecorationCacheControlINTEL !{!{i32 6443, i32 0, i32 2, i32 1}}
  ret void
}
