; --driver sets the version, the extensions and the debug format. Other options override it, from either side.

; DEFINE: %{head} = sed -n 's/^; Version: //p; s/.*OpExtension "SPV_\(.*\)"/\1/p' | sort | xargs
; RUN: for driver in mesa pocl intel-cpu intel-gpu legacy; do \
; RUN:   echo "$driver: $(%translate %s --driver $driver | %{head})"; done | FileCheck %s --match-full-lines
; CHECK:      mesa: 1.6 KHR_bit_instructions KHR_linkonce_odr
; CHECK-NEXT: pocl: 1.4 EXT_shader_atomic_float_add
; CHECK-NEXT: intel-cpu: 1.4 EXT_shader_atomic_float_add KHR_bit_instructions KHR_linkonce_odr
; CHECK-NEXT: intel-gpu: 1.0 EXT_shader_atomic_float_add KHR_linkonce_odr KHR_no_integer_wrap_decoration
; CHECK-NEXT: legacy: 1.0

; RUN: %translate %s --driver mesa --spirv-max-version 1.4 --spirv-ext=-SPV_KHR_linkonce_odr | %{head} > %t.after
; RUN: %translate %s --spirv-max-version 1.4 --spirv-ext=-SPV_KHR_linkonce_odr --driver mesa | %{head} > %t.before
; RUN: cmp %t.after %t.before && grep -x '1.4 KHR_bit_instructions' %t.before
; RUN: %translate %s --spirv-ext=-all,+SPV_KHR_linkonce_odr --driver intel-cpu | %{head} | grep -x '1.4 KHR_linkonce_odr'
; RUN: %translate %s --spirv-max-version 1.4 --driver legacy | %{head} | grep -x 1.4
; RUN: %translate %s --driver mesa --driver legacy | %{head} | grep -x 1.0

; RUN: llvm2spv %fixtures/list.clang22-g.bc -S --driver mesa | grep NonSemantic.Shader.DebugInfo.100
; RUN: llvm2spv %fixtures/list.clang22-g.bc -S --spirv-debug-info-version=ocl-100 --driver mesa | grep OpenCL.DebugInfo.100
; RUN: llvm2spv %fixtures/list.clang22-g.bc -S --strip-debug --driver mesa | not grep -e Debug -e non_semantic

; RUN: exits-with 2 llvm2spv %s --driver nvidia | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: expected one of mesa, pocl, intel-cpu, intel-gpu, legacy

; Each driver runs what its profile gives.
; DEFINE: %{arguments} = --kernel run out:i32=1 out:f32=1.5
; RUN: %translate %s --driver mesa > /dev/null
; RUN: on-driver rusticl %root/lit-tests/tools/run-kernel %t.spv %{arguments} | FileCheck %s --check-prefix=RESULT
; RUN: %translate %s --driver intel-cpu > /dev/null
; RUN: on-driver intel %root/lit-tests/tools/run-kernel %t.spv %{arguments} | FileCheck %s --check-prefix=RESULT
; RESULT: run[0]: 1073741824
; RESULT: run[1]: -0.5

define spir_kernel void @run(ptr addrspace(1) %integer, ptr addrspace(1) %real) {
  %x = load i32, ptr addrspace(1) %integer
  %next = call spir_func i32 @next(i32 %x)
  %reversed = call i32 @llvm.bitreverse.i32(i32 %next)
  store i32 %reversed, ptr addrspace(1) %integer
  %converted = sitofp i32 %next to float
  %negated = fneg nnan float %converted
  %old = atomicrmw fadd ptr addrspace(1) %real, float %negated syncscope("device") monotonic
  ret void
}

define linkonce_odr spir_func i32 @next(i32 %x) {
  %sum = add nsw i32 %x, 1
  ret i32 %sum
}
