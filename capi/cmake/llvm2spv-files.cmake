# Finds the installed pkg-config file, which is the one record of the version, the folders and the system libraries.
get_filename_component(_llvm2spv_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
file(GLOB _llvm2spv_records
  "${_llvm2spv_prefix}/lib*/pkgconfig/llvm2spv.pc" "${_llvm2spv_prefix}/lib*/*/pkgconfig/llvm2spv.pc")
list(GET _llvm2spv_records 0 _llvm2spv_record)

function(_llvm2spv_field name variable)
  file(STRINGS "${_llvm2spv_record}" line REGEX "^${name}:")
  string(REGEX REPLACE "^${name}: *" "" value "${line}")
  set(${variable} "${value}" PARENT_SCOPE)
endfunction()
