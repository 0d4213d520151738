; Readers from Khronos 14 or older take a forward pointer only as a member of a struct. For them, the elements of an
; array of such pointers get a struct around them, in every instruction and constant that names one.

; RUN: %translate %s | FileCheck %s --check-prefix=PLAIN --implicit-check-not='"element"'
; RUN: cp %t.spv %t.plain.spv
; PLAIN: OpTypeForwardPointer [[FORK:%[a-zA-Z_0-9]+]] CrossWorkgroup
; PLAIN: OpTypeArray [[FORK]]

; RUN: %translate %s --driver legacy | FileCheck %s
; RUN: llvm-spirv-14 -r %t.spv -o %t.bc
; RUN: run-kernel %t.plain.spv %t.spv --not-on rusticl 'no variables in global memory' --kernel run out:i32[6] i32=1 \
; RUN:   | FileCheck %s --check-prefix=RESULT
; RESULT-COUNT-2: run[0]: 20 10 20 10 20 7{{$}}

; CHECK:      OpTypeForwardPointer [[FORK:%[a-zA-Z_0-9]+]] CrossWorkgroup
; CHECK-NEXT: %element = OpTypeStruct [[FORK]]
; CHECK:      [[WAYS:%[a-zA-Z_0-9]+]] = OpTypeArray %element %uint_2
; CHECK:      %struct_Fork = OpTypeStruct %uint [[WAYS]]
; CHECK:      OpSpecConstantComposite %element
; A pointer that is on no cycle is never forwarded.
; CHECK:      OpTypeArray %_ptr_CrossWorkgroup_struct_Leaf %uint_2
; CHECK:      OpCompositeExtract [[FORK]] %{{[0-9]+}} 1 1 0
; CHECK:      OpCompositeInsert [[WAYS]] %{{[0-9]+}} %{{[0-9]+}} 0 0
; CHECK:      OpCompositeInsert %element

%struct.Fork = type { i32, [2 x ptr addrspace(1)] }
%struct.Leaf = type { i32, i32 }

@left = addrspace(1) global %struct.Fork { i32 10, [2 x ptr addrspace(1)] zeroinitializer }
@right = addrspace(1) global %struct.Fork { i32 20, [2 x ptr addrspace(1)] zeroinitializer }
@root = addrspace(1) global %struct.Fork { i32 1, [2 x ptr addrspace(1)] [ptr addrspace(1) @left, ptr addrspace(1) @right] }
@slot = addrspace(1) global ptr addrspace(1) getelementptr (%struct.Fork, ptr addrspace(1) @root, i64 0, i32 1, i64 1)
@leaf = addrspace(1) global %struct.Leaf { i32 7, i32 8 }
@leaves = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @leaf, ptr addrspace(1) @leaf]

define spir_kernel void @run(ptr addrspace(1) %out, i32 %one) {
entry:
  %way = getelementptr inbounds %struct.Fork, ptr addrspace(1) @root, i64 0, i32 1, i32 %one
  %by_chain = load ptr addrspace(1), ptr addrspace(1) %way
  call spir_func void @report(ptr addrspace(1) %out, i32 0, ptr addrspace(1) %by_chain)

  %whole = load %struct.Fork, ptr addrspace(1) @root
  %second = extractvalue %struct.Fork %whole, 1, 1
  %ways = extractvalue %struct.Fork %whole, 1
  %first = extractvalue [2 x ptr addrspace(1)] %ways, 0
  call spir_func void @report(ptr addrspace(1) %out, i32 1, ptr addrspace(1) %first)
  %swaps = icmp eq i32 %one, 1
  br i1 %swaps, label %swap, label %join
swap:
  %half = insertvalue [2 x ptr addrspace(1)] %ways, ptr addrspace(1) %second, 0
  %swapped = insertvalue [2 x ptr addrspace(1)] %half, ptr addrspace(1) %first, 1
  br label %join
join:
  %chosen = phi [2 x ptr addrspace(1)] [ %ways, %entry ], [ %swapped, %swap ]
  %both = getelementptr inbounds %struct.Fork, ptr addrspace(1) @root, i64 0, i32 1
  store [2 x ptr addrspace(1)] %chosen, ptr addrspace(1) %both
  %now_first = load ptr addrspace(1), ptr addrspace(1) %both
  call spir_func void @report(ptr addrspace(1) %out, i32 2, ptr addrspace(1) %now_first)

  %address = load ptr addrspace(1), ptr addrspace(1) @slot
  %by_constant = load ptr addrspace(1), ptr addrspace(1) %address
  call spir_func void @report(ptr addrspace(1) %out, i32 3, ptr addrspace(1) %by_constant)
  call spir_func void @report(ptr addrspace(1) %out, i32 4, ptr addrspace(1) %second)

  %place = getelementptr inbounds [2 x ptr addrspace(1)], ptr addrspace(1) @leaves, i64 0, i32 %one
  %leaf = load ptr addrspace(1), ptr addrspace(1) %place
  %value = load i32, ptr addrspace(1) %leaf
  %last = getelementptr inbounds i32, ptr addrspace(1) %out, i64 5
  store i32 %value, ptr addrspace(1) %last
  ret void
}

define internal spir_func void @report(ptr addrspace(1) %out, i32 %index, ptr addrspace(1) %fork) {
  %key = load i32, ptr addrspace(1) %fork
  %place = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %index
  store i32 %key, ptr addrspace(1) %place
  ret void
}
