# Gives find_package(llvm2spv) the targets llvm2spv::llvm2spv, which is the shared library, and llvm2spv::static.
if(TARGET llvm2spv::llvm2spv)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/llvm2spv-files.cmake")
get_filename_component(_llvm2spv_folder "${_llvm2spv_record}/../.." ABSOLUTE)
_llvm2spv_field(Libs.private _llvm2spv_needs)
separate_arguments(_llvm2spv_needs)

add_library(llvm2spv::llvm2spv SHARED IMPORTED)
set_target_properties(llvm2spv::llvm2spv PROPERTIES
  IMPORTED_LOCATION "${_llvm2spv_folder}/libllvm2spv${CMAKE_SHARED_LIBRARY_SUFFIX}"
  INTERFACE_INCLUDE_DIRECTORIES "${_llvm2spv_prefix}/include")

add_library(llvm2spv::static STATIC IMPORTED)
set_target_properties(llvm2spv::static PROPERTIES
  IMPORTED_LOCATION "${_llvm2spv_folder}/libllvm2spv${CMAKE_STATIC_LIBRARY_SUFFIX}"
  INTERFACE_INCLUDE_DIRECTORIES "${_llvm2spv_prefix}/include"
  INTERFACE_LINK_LIBRARIES "${_llvm2spv_needs}")
