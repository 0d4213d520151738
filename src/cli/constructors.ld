/* Sets LLVM's static constructors aside for constructors.rs. Only LLVM's objects have such names. */
SECTIONS {
  .llvm2spv_constructors : ALIGN(8) {
    llvm2spv_constructors_start = .;
    KEEP(*.cpp.o(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*.cpp.o(.init_array))
    llvm2spv_constructors_end = .;
  }
} INSERT AFTER .init_array;
