; The cycle runs through arrays of pointers, one of them nested.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; RUN: llvm-as-14 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: OpTypeForwardPointer [[CELL:%[a-zA-Z0-9_]+]] CrossWorkgroup
; CHECK: [[EIGHT:%[a-zA-Z0-9_]+]] = OpTypeArray [[CELL]] %uint_8
; CHECK: [[THREE:%[a-zA-Z0-9_]+]] = OpTypeArray [[CELL]] %uint_3
; CHECK: [[GRID:%[a-zA-Z0-9_]+]] = OpTypeArray [[THREE]] %uint_2
; CHECK: %struct_Cell = OpTypeStruct %float [[EIGHT]] [[GRID]]{{$}}
; CHECK: [[CELL]] = OpTypePointer CrossWorkgroup %struct_Cell
; CHECK: OpTypeFunction %void [[CELL]] %ulong

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Cell = type { float, [8 x %struct.Cell addrspace(1)*], [2 x [3 x %struct.Cell addrspace(1)*]] }

define spir_kernel void @descend(%struct.Cell addrspace(1)* %root, i64 %octant) {
  %slot = getelementptr inbounds %struct.Cell, %struct.Cell addrspace(1)* %root, i64 0, i32 1, i64 %octant
  %child = load %struct.Cell addrspace(1)*, %struct.Cell addrspace(1)* addrspace(1)* %slot, align 8
  %mass = getelementptr inbounds %struct.Cell, %struct.Cell addrspace(1)* %child, i64 0, i32 0
  store float 1.0, float addrspace(1)* %mass, align 8
  ret void
}
