; Names that are not ASCII, or not even UTF-8, still give a valid module that links and runs.

; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: llvm2spv main.ll library.ll -o linked.spv && spirv-val linked.spv
; RUN: llvm2spv main.ll library.ll -S | iconv -f UTF-8 -t UTF-8 | FileCheck %s
; RUN: llvm2spv main.ll library.ll --target-env vulkan1.2 -o linked.vk.spv
; RUN: run-kernel linked.spv linked.vk.spv --kernel größe out:i32 | FileCheck %s --check-prefix=RESULT
; CHECK: OpEntryPoint Kernel %{{.*}} "größe"
; RESULT: größe[0]: 42

;--- main.ll
target triple = "spir64"
declare spir_func i32 @"f\FE"()
declare spir_func i32 @"f\FF"()

define spir_kernel void @"größe"(ptr addrspace(1) %"\E9") {
  %a = call spir_func i32 @"f\FE"()
  %b = call spir_func i32 @"f\FF"()
  %difference = sub i32 %a, %b
  store i32 %difference, ptr addrspace(1) %"\E9"
  ret void
}

;--- library.ll
target triple = "spir64"
define spir_func i32 @"f\FF"() { ret i32 8 }
define spir_func i32 @"f\FE"() { ret i32 50 }
