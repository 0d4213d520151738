; bfloat is an i16 in core SPIR-V, wherever it stands, and a type of its own under SPV_KHR_bfloat16.
; RUN: %translate %s | FileCheck %s --check-prefix=CORE --implicit-check-not=BFloat16 --implicit-check-not='OpTypeFloat 16'
; RUN: run-kernel %t.spv --kernel memory out:x16[8] x16=4040 --kernel questions out:i32[6] in:x16=c060,7fc0,0001,7f00 \
; RUN:   --kernel lanes out:x16[6] in:x16=3f80,4000,4040,4080,40a0,40c0 \
; RUN:   --kernel atomics out:x16=0,3f80 --global 64 \
; RUN:   --kernel builtins out:x16[5] in:x16=4060,4000 | FileCheck %s --check-prefix=RESULT
; RUN: %translate %s --spirv-ext=+SPV_INTEL_bfloat16_conversion | FileCheck %s --check-prefix=INTEL
; RUN: llvm2spv --spirv-ext=+SPV_KHR_bfloat16 %t.spv.ll -S | FileCheck %s --check-prefix=NATIVE

; CORE: %Pair = OpTypeStruct %uchar %ushort
; INTEL: OpConvertBF16ToFINTEL
; INTEL: OpFAdd %float
; INTEL: OpConvertFToBF16INTEL
; NATIVE-DAG: OpCapability BFloat16TypeKHR
; NATIVE-DAG: OpCapability BFloat16DotProductKHR
; NATIVE: %[[BFLOAT:.*]] = OpTypeFloat 16 BFloat16KHR
; NATIVE: %[[WIDE:.*]] = OpFConvert %float
; NATIVE: %[[SUM:.*]] = OpFAdd %float %[[WIDE]]
; NATIVE: OpFConvert %[[BFLOAT]] %[[SUM]]
; NATIVE: OpDot %[[BFLOAT]]

%Pair = type { i8, bfloat }
@table = internal addrspace(2) constant [2 x %Pair] [%Pair { i8 1, bfloat 1.0 }, %Pair { i8 2, bfloat -2.0 }]
@numbers = internal addrspace(2) constant [3 x bfloat] [bfloat 0.5, bfloat 1.5, bfloat 0.0]

define internal spir_func <2 x bfloat> @with_next(bfloat %x) noinline {
  %next = fadd bfloat %x, 1.0
  %both = insertelement <2 x bfloat> <bfloat poison, bfloat 0.25>, bfloat %next, i32 0
  ret <2 x bfloat> %both
}

; RESULT: memory[0]: 4080 3e80 c000 3fc0 4040
define spir_kernel void @memory(ptr addrspace(1) %out, bfloat %three) {
  %both = call spir_func <2 x bfloat> @with_next(bfloat %three)
  store <2 x bfloat> %both, ptr addrspace(1) %out
  %member = load bfloat, ptr addrspace(2) getelementptr ([2 x %Pair], ptr addrspace(2) @table, i64 0, i64 1, i32 1)
  %element = load bfloat, ptr addrspace(2) getelementptr (bfloat, ptr addrspace(2) @numbers, i64 1)
  %a = insertvalue [3 x bfloat] poison, bfloat %member, 0
  %b = insertvalue [3 x bfloat] %a, bfloat %element, 1
  %c = insertvalue [3 x bfloat] %b, bfloat %three, 2
  %rest = getelementptr i8, ptr addrspace(1) %out, i64 4
  store [3 x bfloat] %c, ptr addrspace(1) %rest
  ret void
}

; The input is -3.5, a NaN, a subnormal number, and 2^127, whose bits would be a NaN as a half.
; RESULT: questions[0]: -3 1 2 4 2147483647 1
define spir_kernel void @questions(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %all = load <4 x bfloat>, ptr addrspace(1) %in
  %first = extractelement <4 x bfloat> %all, i32 0
  %large = extractelement <4 x bfloat> %all, i32 3
  %whole = fptosi bfloat %first to i32
  %less = fcmp olt bfloat %first, %large
  %less.word = zext i1 %less to i32
  %nans = call <4 x i1> @llvm.is.fpclass.v4bf16(<4 x bfloat> %all, i32 3)
  %subnormals = call <4 x i1> @llvm.is.fpclass.v4bf16(<4 x bfloat> %all, i32 144)
  %nans.bits = bitcast <4 x i1> %nans to i4
  %subnormals.bits = bitcast <4 x i1> %subnormals to i4
  %nans.word = zext i4 %nans.bits to i32
  %subnormals.word = zext i4 %subnormals.bits to i32
  %saturated = call i32 @llvm.fptosi.sat.i32.bf16(bfloat %large)
  %one = uitofp i1 %less to bfloat
  %wide = fptoui bfloat %one to i128
  %back = trunc i128 %wide to i32
  %a = insertvalue [6 x i32] poison, i32 %whole, 0
  %b = insertvalue [6 x i32] %a, i32 %less.word, 1
  %c = insertvalue [6 x i32] %b, i32 %nans.word, 2
  %d = insertvalue [6 x i32] %c, i32 %subnormals.word, 3
  %e = insertvalue [6 x i32] %d, i32 %saturated, 4
  %f = insertvalue [6 x i32] %e, i32 %back, 5
  store [6 x i32] %f, ptr addrspace(1) %out
  ret void
}

; RESULT: lanes[0]: 3f80 4080 4110 4180 41c8 4210
define spir_kernel void @lanes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %numbers = load <6 x bfloat>, ptr addrspace(1) %in, align 2
  %squares = fmul <6 x bfloat> %numbers, %numbers
  store <6 x bfloat> %squares, ptr addrspace(1) %out, align 2
  ret void
}

; RESULT: atomics[0]: {{0+}} 4282
define spir_kernel void @atomics(ptr addrspace(1) align 4 %out) {
  %second = getelementptr bfloat, ptr addrspace(1) %out, i64 1
  %old = atomicrmw fadd ptr addrspace(1) %second, bfloat 1.0 monotonic
  ret void
}

declare spir_func <2 x bfloat> @_Z18__spirv_ocl_vloadnmPU3AS1DF16bi(i64, ptr addrspace(1), i32)
declare spir_func bfloat @_Z11__spirv_DotDv2_DF16bS_(<2 x bfloat>, <2 x bfloat>)
declare spir_func <2 x bfloat> @_Z16__spirv_ocl_fmaxDv2_DF16bS_(<2 x bfloat>, <2 x bfloat>)

; The input is 3.5 and 2.
; RESULT: builtins[0]: 4060 4040 4182 3f00 4040
define spir_kernel void @builtins(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %pair = call spir_func <2 x bfloat> @_Z18__spirv_ocl_vloadnmPU3AS1DF16bi(i64 0, ptr addrspace(1) %in, i32 2)
  %larger = call spir_func <2 x bfloat> @_Z16__spirv_ocl_fmaxDv2_DF16bS_(<2 x bfloat> %pair, <2 x bfloat> splat (bfloat 3.0))
  store <2 x bfloat> %larger, ptr addrspace(1) %out
  %dot = call spir_func bfloat @_Z11__spirv_DotDv2_DF16bS_(<2 x bfloat> %pair, <2 x bfloat> %pair)
  %third = getelementptr bfloat, ptr addrspace(1) %out, i64 2
  store bfloat %dot, ptr addrspace(1) %third
  %first = extractelement <2 x bfloat> %pair, i32 0
  %parts = call { bfloat, bfloat } @llvm.modf.bf16(bfloat %first)
  %fourth = getelementptr bfloat, ptr addrspace(1) %out, i64 3
  store { bfloat, bfloat } %parts, ptr addrspace(1) %fourth
  ret void
}
