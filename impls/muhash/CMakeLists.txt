find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(GMPXX REQUIRED IMPORTED_TARGET gmpxx)

add_library(msb_muhash STATIC moduli.cpp gmp_ring.cpp lanes.cpp)
target_link_libraries(msb_muhash PUBLIC msb_expand PkgConfig::GMPXX OpenSSL::Crypto)
if(MSB_X86_64)
  target_sources(msb_muhash PRIVATE ifma_ring.cpp kernels_avx2.cpp kernels_ifma.cpp)
  set_source_files_properties(kernels_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(kernels_ifma.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma")
endif()

msb_add_plugin(muhash SOURCES plugin.cpp ANSWERS answers.txt LIBRARIES msb_muhash)
msb_add_test(muhash_test SOURCES muhash_test.cpp LIBRARIES msb_muhash)
