; Pointers inside aggregates and constants, and at the end of many offsets.

; RUN: %vulkan %s > /dev/null
; RUN: run-kernel %t.vk.spv --kernel run out:i32[5] in:i32=1 | FileCheck %s
; CHECK: run[0]: 1 2 3 1 4

%Three = type { ptr, ptr addrspace(3), ptr addrspace(4), ptr addrspace(4) }
@shared = internal addrspace(3) global i32 undef

define internal %Three @gather(ptr %own, ptr addrspace(4) %any) noinline {
  %one = insertvalue %Three { ptr null, ptr addrspace(3) @shared, ptr addrspace(4) undef, ptr addrspace(4) null }, ptr %own, 0
  %two = insertvalue %Three %one, ptr addrspace(4) %any, 2
  ret %Three %two
}

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %own = alloca i32
  %kept = alloca %Three
  %bytes = alloca [16 x i32]
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  %any = addrspacecast ptr addrspace(1) %out2 to ptr addrspace(4)
  %made = call %Three @gather(ptr %own, ptr addrspace(4) %any)
  store %Three %made, ptr %kept
  %three = load %Three, ptr %kept
  %private = extractvalue %Three %three, 0
  %local = extractvalue %Three %three, 1
  %generic = extractvalue %Three %three, 2
  %none = extractvalue %Three %three, 3
  store i32 1, ptr %private
  store i32 2, ptr addrspace(3) %local
  store i32 3, ptr addrspace(4) %generic
  %first = load i32, ptr %own
  %second = load i32, ptr addrspace(3) @shared
  store i32 %first, ptr addrspace(1) %out
  store i32 %second, ptr addrspace(1) %out1
  %is_null = icmp eq ptr addrspace(4) %none, null
  %flag = zext i1 %is_null to i32
  store i32 %flag, ptr addrspace(1) %out3

  %step = load i32, ptr addrspace(1) %in
  %p1 = getelementptr i32, ptr %bytes, i32 %step
  %p2 = getelementptr i32, ptr %p1, i32 %step
  %p3 = getelementptr i32, ptr %p2, i32 %step
  %p4 = getelementptr i32, ptr %p3, i32 %step
  %p5 = getelementptr i32, ptr %p4, i32 %step
  %p6 = getelementptr i32, ptr %p5, i32 %step
  %p7 = getelementptr i32, ptr %p6, i32 %step
  %p8 = getelementptr i32, ptr %p7, i32 %step
  %p9 = getelementptr i32, ptr %p8, i32 %step
  %p10 = getelementptr i32, ptr %p9, i32 %step
  %p11 = getelementptr i32, ptr %p10, i32 %step
  %p12 = getelementptr i32, ptr %p11, i32 %step
  %p13 = getelementptr i32, ptr %p12, i32 %step
  %p14 = getelementptr i32, ptr %p13, i32 %step
  store i32 4, ptr %p14
  %direct = getelementptr i32, ptr %bytes, i32 14
  %far = load i32, ptr %direct
  store i32 %far, ptr addrspace(1) %out4
  ret void
}
