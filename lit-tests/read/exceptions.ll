; Nothing on a device throws, so an invoke is a call and its landing pad is dropped, with what only that uses.
; RUN: %translate %s | FileCheck %s --implicit-check-not=__cxa --implicit-check-not=personality --implicit-check-not=typeinfo
; RUN: run-kernel %t.spv --kernel run out:i32[1] | FileCheck %s --check-prefix=RESULT
; CHECK-COUNT-2: OpFunctionCall
; RESULT: run[0]: 12
; What is there for other modules stays, and an invoke in it keeps its decorations.
; RUN: %translate %s --spirv-ext=+SPV_KHR_linkonce_odr | FileCheck %s --check-prefix=ODR --implicit-check-not=__cxa
; ODR-DAG: LinkageAttributes "offered" LinkOnceODR
; ODR-DAG: OpDecorate {{%.*}} Alignment 64
; An error still quotes the right instruction.
; RUN: sed 's/^;BAD//' %s > %t.bad.ll && not %translate %t.bad.ll 2>&1 | FileCheck %s --check-prefix=PLACE
; PLACE: at `%quad = fpext float 1.0{{.*}} to fp128`

@typeinfo = external addrspace(1) constant ptr
declare i32 @__gxx_personality_v0(...)
declare spir_func ptr @__cxa_begin_catch(ptr)

define linkonce_odr hidden spir_func void @__clang_call_terminate(ptr %exception) noinline {
  %object = call spir_func ptr @__cxa_begin_catch(ptr %exception)
  unreachable
}

define internal spir_func ptr @same(ptr %address) {
  ret ptr %address
}

define linkonce_odr spir_func ptr @offered(ptr %address) personality ptr @__gxx_personality_v0 {
  %same = invoke spir_func ptr @same(ptr %address) to label %done unwind label %pad, !spirv.Decorations !{!{i32 44, i32 64}}
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
done:
  ret ptr %same
}

define internal spir_func i32 @step(i32 %x) {
  %next = add i32 %x, 3
  ret i32 %next
}

define internal spir_func void @put(ptr addrspace(1) %out, i32 %x) {
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @run(ptr addrspace(1) %out) personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %x = phi i32 [ 0, %entry ], [ %next, %stepped ], [ %lost, %caught ]
  %next = invoke spir_func i32 @step(i32 %x) to label %stepped unwind label %pad
pad:
  %lost = phi i32 [ %x, %loop ], [ %next, %last ]
  %thrown = landingpad { ptr, i32 } cleanup catch ptr addrspace(1) @typeinfo
  %exception = extractvalue { ptr, i32 } %thrown, 0
  %kind = extractvalue { ptr, i32 } %thrown, 1
  %wanted = call i32 @llvm.eh.typeid.for.p1(ptr addrspace(1) @typeinfo)
  %matches = icmp eq i32 %kind, %wanted
  br i1 %matches, label %caught, label %onward
caught:
  call spir_func void @__clang_call_terminate(ptr %exception)
  br label %loop
onward:
  resume { ptr, i32 } %thrown
stepped:
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %last
last:
  invoke spir_func void @put(ptr addrspace(1) %out, i32 %next) to label %done unwind label %pad
done:
;BAD %quad = fpext float 1.0 to fp128
  ret void
}
