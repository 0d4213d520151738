; Names cannot break out of a line of the report, or out of a label of the graph.
; RUN: llvm2spv types %s | FileCheck %s
; RUN: llvm2spv types --dot %s | FileCheck %s --check-prefix=DOT
; CHECK: struct </td>"&\n\N {
; DOT: >struct &#60;/td&#62;&#34;&#38;\\n\\N</td>

target triple = "spir64"

%"struct.</td>\22&\0A\5CN" = type { i32 }

define spir_kernel void @run(ptr byval(%"struct.</td>\22&\0A\5CN") %value) {
  ret void
}
