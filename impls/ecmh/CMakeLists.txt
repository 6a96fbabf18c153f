include(${CMAKE_CURRENT_LIST_DIR}/library.cmake)

set(kernels backends/portable.cpp)
macro(ecmh_kernel name)
  list(APPEND kernels backends/${name}.cpp)
  set_source_files_properties(backends/${name}.cpp PROPERTIES COMPILE_OPTIONS "${ARGN}")
endmacro()

if(MSB_X86_64)
  set(avx512 -mavx512f -mavx512bw -mavx512vl -mavx512vbmi -mavx512vbmi2 -mpclmul -mvpclmulqdq -mgfni)
  ecmh_kernel(clmul -msse4.1 -mpclmul)
  ecmh_kernel(avx2_pclmul -mavx2 -mpclmul)
  ecmh_kernel(avx2_vpclmul -mavx2 -mpclmul -mvpclmulqdq)
  # A wider copy of an element would stall on the 128-bit stores that made it.
  ecmh_kernel(avx512_points ${avx512} -mprefer-vector-width=128)
  ecmh_kernel(avx512_lanes ${avx512})
elseif(MSB_AARCH64)
  ecmh_kernel(neon -march=armv8-a+crypto)
endif()

add_library(ecmh_core STATIC accumulators.cpp backend.cpp engine.cpp multiset.cpp probes.cpp sum.cpp
                             ${kernels})
target_link_libraries(ecmh_core PUBLIC ecmh_setup msb_expand)
if(MSB_SANITIZE)
  target_compile_definitions(ecmh_core PRIVATE MSB_ECMH_COMPACT)
  target_compile_options(ecmh_core PRIVATE -O1)
endif()

msb_add_plugin(ecmh SOURCES plugin.cpp ANSWERS answers.txt LIBRARIES ecmh_core)

if(MSB_TESTS AND NOT CMAKE_CROSSCOMPILING)
  find_package(OpenSSL 3 REQUIRED)
  msb_add_test(
    ecmh_test
    SOURCES ecmh/curves_test.cpp ecmh/reference.cpp ecmh/toy_test.cpp ecmh/zero_denominator_test.cpp
    LIBRARIES ecmh_core OpenSSL::Crypto)
  find_path(MSB_VALGRIND_INCLUDE valgrind/memcheck.h)
  if(MSB_VALGRIND_INCLUDE AND NOT MSB_SANITIZE)
    msb_add_test(ecmh_secrets_test SOURCES ecmh/secrets_test.cpp LIBRARIES ecmh_core)
  endif()
endif()
