; Odd integers, booleans and odd vectors as members and elements of a variable, next to an address.
; EXPECT: fffffffffffffffffefffffffffffffffdffffffff0000000102030405000000d10e000000000000ffffffffffffff004d
; NOT ON rusticl: no variables in global memory
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

%mixed = type { i1, i24, [2 x i40], <5 x i8>, <4 x i3>, [0 x i32], {}, i72, ptr addrspace(1) }
@plain = addrspace(1) global i32 77
@mixed = addrspace(1) global %mixed { i1 true, i24 -2, [2 x i40] [i40 1, i40 -3], <5 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5>, <4 x i3> <i3 1, i3 2, i3 3, i3 -1>, [0 x i32] zeroinitializer, {} zeroinitializer, i72 -5, ptr addrspace(1) @plain }

define internal spir_func %mixed @through(%mixed %v) noinline {
  %copy = alloca %mixed
  store %mixed %v, ptr %copy
  %r = load volatile %mixed, ptr %copy
  ret %mixed %r
}

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %loaded = load %mixed, ptr addrspace(1) @mixed
  %v = call spir_func %mixed @through(%mixed %loaded)
  %flag = extractvalue %mixed %v, 0
  %a = sext i1 %flag to i64
  %short = extractvalue %mixed %v, 1
  %b = sext i24 %short to i64
  %element = extractvalue %mixed %v, 2, 1
  %c = zext i40 %element to i64
  %bytes = extractvalue %mixed %v, 3
  %joined = bitcast <5 x i8> %bytes to i40
  %d = zext i40 %joined to i64
  %fields = extractvalue %mixed %v, 4
  %bits = bitcast <4 x i3> %fields to i12
  %e = zext i12 %bits to i64
  %wide = extractvalue %mixed %v, 7
  %high = lshr i72 %wide, 16
  %f = trunc i72 %high to i64
  %p = extractvalue %mixed %v, 8
  %pointee = load i32, ptr addrspace(1) %p
  %g = zext i32 %pointee to i64
  store i64 %a, ptr addrspace(1) %out
  %out1 = getelementptr i64, ptr addrspace(1) %out, i64 1
  store i64 %b, ptr addrspace(1) %out1
  %out2 = getelementptr i64, ptr addrspace(1) %out, i64 2
  store i64 %c, ptr addrspace(1) %out2
  %out3 = getelementptr i64, ptr addrspace(1) %out, i64 3
  store i64 %d, ptr addrspace(1) %out3
  %out4 = getelementptr i64, ptr addrspace(1) %out, i64 4
  store i64 %e, ptr addrspace(1) %out4
  %out5 = getelementptr i64, ptr addrspace(1) %out, i64 5
  store i64 %f, ptr addrspace(1) %out5
  %out6 = getelementptr i64, ptr addrspace(1) %out, i64 6
  store i64 %g, ptr addrspace(1) %out6
  ret void
}
