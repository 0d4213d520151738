target triple = "spir64"
@g = addrspace(1) global [2 x b8] [b8 1, b8 2]
@h = addrspace(1) global b128 5
define spir_kernel void @f(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %v = load b64, ptr addrspace(1) %p
  %r = bitcast b64 %v to ptr addrspace(1)
  %i = bitcast b64 %v to i64
  %b = bitcast ptr addrspace(1) %q to b64
  store b64 %b, ptr addrspace(1) %r
  store b32 7, ptr addrspace(1) %q
  store <2 x b32> <b32 1, b32 9>, ptr addrspace(1) %q
  store <2 x float> splat (float 1.5), ptr addrspace(1) %q
  store <2 x ptr> zeroinitializer, ptr addrspace(1) %q
  store i64 %i, ptr addrspace(1) %p
  ret void
}
