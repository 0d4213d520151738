; SPIR-V has no null image, sampler or pipe. They stay undefined, and what lies beside them is still zero.
; RUN: %translate %s | FileCheck %s

%image = type { i24, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) }

; CHECK: %sampler = OpVariable {{%[^ ]+}} UniformConstant{{$}}
@sampler = addrspace(2) global target("spirv.Sampler") undef

; CHECK: [[NO_IMAGE:%[0-9]+]] = OpUndef
; CHECK: OpConstantComposite {{%[^ ]+}} %uint_0 [[NO_IMAGE]]
define spir_func %image @beside_odd_integer(i24 %number) {
  %both = insertvalue %image poison, i24 %number, 0
  ret %image %both
}

; CHECK: OpUndef %PipeReadOnly
define spir_func target("spirv.Pipe", 0) @frozen() {
  %pipe = freeze target("spirv.Pipe", 0) poison
  ret target("spirv.Pipe", 0) %pipe
}

; CHECK: OpConstantNull %Event
define spir_func target("spirv.Event") @event() {
  ret target("spirv.Event") zeroinitializer
}
