; A strict product or sum is followed to a sum wherever a driver's optimizer could bring the two together.
; RUN: %translate %s | FileCheck %s --implicit-check-not=ContractionOff
; RUN: run-kernel %t.spv --kernel sum_of_a_sum out:f32[1] f32=11 | FileCheck %s --check-prefix=RESULT
; RESULT: sum_of_a_sum[0]: 8{{$}}

define internal spir_func float @square(float %x) {
  %product = fmul float %x, %x
  ret float %product
}

define internal spir_func float @increment(float %x) {
  %sum = fadd contract float %x, 1.0
  ret float %sum
}

define internal spir_func void @put_square(ptr %slot, float %x) {
  %product = fmul float %x, %x
  store float %product, ptr %slot
  ret void
}

define internal spir_func float @get_incremented(ptr %slot) {
  %x = load float, ptr %slot
  %sum = fadd float %x, 1.0
  ret float %sum
}

; CHECK: OpExecutionMode %back_edge ContractionOff
define spir_kernel void @back_edge(ptr addrspace(1) %out, float %x, i1 %again) {
  br label %loop
loop:
  %previous = phi float [ 0.0, %0 ], [ %product, %loop ]
  %sum = fadd float %previous, %x
  %product = fmul float %x, %x
  store float %sum, ptr addrspace(1) %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK: OpExecutionMode %result ContractionOff
define spir_kernel void @result(ptr addrspace(1) %out, float %x) {
  %product = call spir_func float @square(float %x)
  %sum = fadd float %product, %x
  store float %sum, ptr addrspace(1) %out
  ret void
}

; CHECK: OpExecutionMode %argument ContractionOff
define spir_kernel void @argument(ptr addrspace(1) %out, float %x) {
  %product = fmul float %x, %x
  %sum = call spir_func float @increment(float %product)
  store float %sum, ptr addrspace(1) %out
  ret void
}

; CHECK: OpExecutionMode %memory_of_callees ContractionOff
define spir_kernel void @memory_of_callees(ptr addrspace(1) %out, float %x) {
  %slot = alloca float
  call spir_func void @put_square(ptr %slot, float %x)
  %sum = call spir_func float @get_incremented(ptr %slot)
  store float %sum, ptr addrspace(1) %out
  ret void
}

; CHECK: OpExecutionMode %memory_round_a_loop ContractionOff
define spir_kernel void @memory_round_a_loop(ptr addrspace(1) %out, float %x, i1 %again) {
  br label %loop
loop:
  %old = load float, ptr addrspace(1) %out
  %sum = fadd float %old, %x
  br label %latch
latch:
  %product = fmul float %sum, %x
  store float %product, ptr addrspace(1) %out
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK: OpExecutionMode %lanes_and_bits ContractionOff
define spir_kernel void @lanes_and_bits(ptr addrspace(1) %out, <2 x float> %x, i1 %choice) {
  %product = fmul contract <2 x float> %x, %x
  %swapped = shufflevector <2 x float> %product, <2 x float> %x, <2 x i32> <i32 1, i32 0>
  %bits = bitcast <2 x float> %swapped to <2 x i32>
  %lane = extractelement <2 x i32> %bits, i32 0
  %chosen = select i1 %choice, i32 %lane, i32 0
  %number = bitcast i32 %chosen to float
  %sum = fadd float %number, 1.0
  store float %sum, ptr addrspace(1) %out
  ret void
}

; CHECK: OpExecutionMode %sum_of_a_sum ContractionOff
define spir_kernel void @sum_of_a_sum(ptr addrspace(1) %out, float %x) {
  %sum = fadd float %x, 1.0e8
  %rest = fsub float %sum, 1.0e8
  store float %rest, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @allowed_argument(ptr addrspace(1) %out, float %x) {
  %product = fmul contract float %x, %x
  %sum = call spir_func float @increment(float %product)
  store float %sum, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @stored_after_the_load(ptr addrspace(1) %out, float %x) {
  %old = load float, ptr addrspace(1) %out
  %sum = fadd float %old, %x
  %product = fmul float %sum, %x
  store float %product, ptr addrspace(1) %out
  ret void
}
