; Handles that nothing uses are known by the names of their opaque structs.
; RUN: %translate %s | FileCheck %s

; CHECK-DAG: [[DEPTH:%[0-9]+]] = OpTypeImage %void 2D 1 1 0 0 Unknown WriteOnly
; CHECK-DAG: [[BUFFER:%[0-9]+]] = OpTypeImage %void Buffer 0 0 0 0 Unknown ReadWrite
; CHECK-DAG: [[VOLUME:%[0-9]+]] = OpTypeImage %void 3D 0 0 0 0 Unknown ReadOnly
; CHECK-DAG: %PipeWriteOnly = OpTypePipe WriteOnly
; CHECK-DAG: %PipeReadOnly = OpTypePipe ReadOnly
; CHECK: OpTypeFunction %void [[DEPTH]] [[BUFFER]] [[VOLUME]] %PipeWriteOnly %PipeReadOnly %Event %DeviceEvent %Queue %ReserveId

%opencl.image2d_array_depth_wo_t = type opaque
%opencl.image1d_buffer_rw_t.7 = type opaque
%spirv.Image._void_2_0_0_0_0_0_0 = type opaque
%opencl.pipe_wo_t = type opaque
%spirv.Pipe._0 = type opaque
%opencl.event_t = type opaque
%opencl.clk_event_t = type opaque
%spirv.Queue.3 = type opaque
%opencl.reserve_id_t = type opaque

define spir_func void @unused(%opencl.image2d_array_depth_wo_t addrspace(1)*, %opencl.image1d_buffer_rw_t.7 addrspace(1)*,
                              %spirv.Image._void_2_0_0_0_0_0_0 addrspace(1)*, %opencl.pipe_wo_t addrspace(1)*,
                              %spirv.Pipe._0 addrspace(1)*, %opencl.event_t*, %opencl.clk_event_t*, %spirv.Queue.3*,
                              %opencl.reserve_id_t*) {
  ret void
}
