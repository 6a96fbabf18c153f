# Every folder here with a CMakeLists.txt is a family of schemes.
add_subdirectory(common)

file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH family)
  if(NOT family STREQUAL "common" AND (NOT MSB_FAMILIES OR family IN_LIST MSB_FAMILIES))
    add_subdirectory(${family})
  endif()
endforeach()
