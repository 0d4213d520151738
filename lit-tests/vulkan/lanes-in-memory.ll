; Mesa 22 forwards a vector that it has loaded or stored to a chain that ends at one of its lanes, and takes the first lane for any.
; RUN: %translate %s > /dev/null
; RUN: run-kernel %t.spv --kernel lane_of_stored out:i32[1] out:i32[8]=iota in:i32=100,101,102,103 \
; RUN:   --kernel lane_of_loaded out:i32[1] out:i32[8]=iota out:i32[4] \
; RUN:   --kernel stored_lane out:i32[4] out:i32[8]=iota in:i32=100,101,102,103 \
; RUN:   --kernel lane_of_member out:i32[1] out:i32[8]=iota in:i32=100,101,102,103 \
; RUN:   --kernel lane_of_local out:i32[1] in:i32=100,101,102,103 \
; RUN:   --kernel lane_of_private out:i32[1] in:i32=100,101,102,103 | FileCheck %s --match-full-lines
; CHECK: lane_of_stored[0]: 101
; CHECK: lane_of_loaded[0]: 6
; CHECK: stored_lane[0]: 100 101 102 -1
; CHECK: lane_of_member[0]: 102
; CHECK: lane_of_local[0]: 103
; CHECK: lane_of_private[0]: 101

%Record = type { i32, <4 x i32> }

@records = internal addrspace(3) global [2 x %Record] poison

define spir_kernel void @lane_of_stored(ptr addrspace(1) %out, ptr addrspace(1) %vectors, ptr addrspace(1) %in) {
  %vector = getelementptr <4 x i32>, ptr addrspace(1) %vectors, i64 1
  %lane = getelementptr <4 x i32>, ptr addrspace(1) %vectors, i64 1, i64 1
  %whole = load <4 x i32>, ptr addrspace(1) %in
  store <4 x i32> %whole, ptr addrspace(1) %vector
  %part = load i32, ptr addrspace(1) %lane
  store i32 %part, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @lane_of_loaded(ptr addrspace(1) %out, ptr addrspace(1) %vectors, ptr addrspace(1) %copy) {
  %vector = getelementptr <4 x i32>, ptr addrspace(1) %vectors, i64 1
  %lane = getelementptr <4 x i32>, ptr addrspace(1) %vectors, i64 1, i64 2
  %whole = load <4 x i32>, ptr addrspace(1) %vector
  %part = load i32, ptr addrspace(1) %lane
  store <4 x i32> %whole, ptr addrspace(1) %copy
  store i32 %part, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @stored_lane(ptr addrspace(1) %out, ptr addrspace(1) %vectors, ptr addrspace(1) %in) {
  %vector = getelementptr <4 x i32>, ptr addrspace(1) %vectors, i64 1
  %lane = getelementptr <4 x i32>, ptr addrspace(1) %vectors, i64 1, i64 3
  %whole = load <4 x i32>, ptr addrspace(1) %in
  store <4 x i32> %whole, ptr addrspace(1) %vector
  store i32 -1, ptr addrspace(1) %lane
  %changed = load <4 x i32>, ptr addrspace(1) %vector
  store <4 x i32> %changed, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @lane_of_member(ptr addrspace(1) %out, ptr addrspace(1) %record, ptr addrspace(1) %in) {
  %vector = getelementptr %Record, ptr addrspace(1) %record, i64 0, i32 1
  %lane = getelementptr %Record, ptr addrspace(1) %record, i64 0, i32 1, i64 2
  %whole = load <4 x i32>, ptr addrspace(1) %in
  store <4 x i32> %whole, ptr addrspace(1) %vector
  %part = load i32, ptr addrspace(1) %lane
  store i32 %part, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @lane_of_local(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %vector = getelementptr %Record, ptr addrspace(3) @records, i64 1, i32 1
  %lane = getelementptr %Record, ptr addrspace(3) @records, i64 1, i32 1, i64 3
  %whole = load <4 x i32>, ptr addrspace(1) %in
  store <4 x i32> %whole, ptr addrspace(3) %vector
  %part = load i32, ptr addrspace(3) %lane
  store i32 %part, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @lane_of_private(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %record = alloca %Record
  %vector = getelementptr %Record, ptr %record, i64 0, i32 1
  %lane = getelementptr %Record, ptr %record, i64 0, i32 1, i64 1
  %whole = load <4 x i32>, ptr addrspace(1) %in
  store <4 x i32> %whole, ptr %vector
  %part = load i32, ptr %lane
  store i32 %part, ptr addrspace(1) %out
  ret void
}
