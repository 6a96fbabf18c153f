add_library(msb_sdk STATIC describe.cpp)
target_include_directories(msb_sdk PUBLIC ${PROJECT_SOURCE_DIR}/impls)
target_link_libraries(msb_sdk PUBLIC msb_interface)

add_library(msb_cpu STATIC cpu.cpp)
target_include_directories(msb_cpu PUBLIC ${PROJECT_SOURCE_DIR}/impls)

add_library(msb_curve25519 STATIC curve25519/edwards.cpp)
target_include_directories(msb_curve25519 PUBLIC ${PROJECT_SOURCE_DIR}/impls)

add_library(msb_expand STATIC expand/expander.cpp expand/portable.cpp)
target_link_libraries(msb_expand PUBLIC msb_cpu msb_interface)
if(MSB_X86_64)
  target_sources(msb_expand PRIVATE expand/sse41.cpp expand/avx2.cpp expand/avx512.cpp)
  set_source_files_properties(expand/sse41.cpp PROPERTIES COMPILE_OPTIONS -msse4.1)
  set_source_files_properties(expand/avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(expand/avx512.cpp PROPERTIES COMPILE_OPTIONS
                                                           "-mavx512f;-mavx512bw;-mavx512vl")
endif()

if(MSB_TESTS AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(B2 REQUIRED IMPORTED_TARGET libb2)
  msb_add_test(expand_test SOURCES expand_test.cpp LIBRARIES msb_expand PkgConfig::B2)
endif()
