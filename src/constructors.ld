/* Sets the static constructors of the C++ runtime and of LLVM aside for main.rs. Only LLVM's objects end in .cpp.o. */
SECTIONS {
  .llvm2spv_constructors : ALIGN(8) {
    llvm2spv_constructors_start = .;
    KEEP(*libstdc++.a:*(.init_array))
    KEEP(*.cpp.o(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*.cpp.o(.init_array))
    llvm2spv_constructors_end = .;
  }
} INSERT AFTER .init_array;
