# A release serves every program that was written against an earlier one.
include("${CMAKE_CURRENT_LIST_DIR}/llvm2spv-files.cmake")
_llvm2spv_field(Version PACKAGE_VERSION)
if(PACKAGE_VERSION VERSION_GREATER_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
