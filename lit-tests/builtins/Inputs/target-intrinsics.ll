define void @others(i1 %vote, float %x, ptr addrspace(4) %generic, <3 x float> %point) {
  %lane = call i32 @llvm.spv.subgroup.local.invocation.id()
  %flat = call i32 @llvm.spv.flattened.thread.id.in.group()
  %ballot = call <4 x i32> @llvm.spv.wave.ballot(i1 %vote)
  %other = call float @llvm.spv.wave.readlane.f32(float %x, i32 %lane)
  %local = call ptr addrspace(3) @llvm.spv.generic.cast.to.ptr.explicit.p3(ptr addrspace(4) %generic)
  %length = call float @llvm.spv.length.v3f32(<3 x float> %point)
  ret void
}
