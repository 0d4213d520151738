; Motion estimation is not supported, but its instructions on plain numbers need none of its types.
; RUN: %translate %s --spirv-ext=+SPV_INTEL_device_side_avc_motion_estimation | FileCheck %s
; CHECK: OpCapability SubgroupAvcMotionEstimationINTEL
; CHECK: OpSubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL %uchar
declare i8 @__spirv_SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL(i8, i8)

define i8 @penalty(i8 %slice, i8 %quantizer) {
  %penalty = call i8 @__spirv_SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL(i8 %slice, i8 %quantizer)
  ret i8 %penalty
}
