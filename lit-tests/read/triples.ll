; The triple decides the addressing model, whatever follows the architecture.
; DEFINE: %{with} = sed "s/TRIPLE/$triple/; s/BITS/$bits/g" %s > %t.ll && %translate %t.ll
; RUN: bits=32; for triple in spir spirv32-unknown-unknown spirv32v1.2; do %{with} | FileCheck %s -DBITS=32 || exit 1; done
; RUN: bits=64; for triple in spir64_x86_64-unknown spir64-unknown-unknown-sycldevice spirv64-amd-amdhsa; do \
; RUN:   %{with} | FileCheck %s -DBITS=64 || exit 1; done
; CHECK: OpMemoryModel Physical[[BITS]] OpenCL

target datalayout = "e-p:BITS:BITS-i64:64"
target triple = "TRIPLE"

define spir_kernel void @run(ptr addrspace(1) %out) {
  ret void
}
