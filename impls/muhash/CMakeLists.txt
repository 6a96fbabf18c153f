find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(GMPXX REQUIRED IMPORTED_TARGET gmpxx)

add_library(msb_muhash STATIC moduli.cpp gmp_ring.cpp lanes.cpp bitcoin/element_hash.cpp
                              bitcoin/chacha_portable.cpp)
target_link_libraries(msb_muhash PUBLIC msb_expand PkgConfig::GMPXX OpenSSL::Crypto)
if(MSB_X86_64)
  target_sources(msb_muhash PRIVATE ifma_ring.cpp kernels_avx2.cpp bitcoin/chacha_avx2.cpp)
  set_source_files_properties(kernels_avx2.cpp bitcoin/chacha_avx2.cpp PROPERTIES COMPILE_OPTIONS
                                                                                  -mavx2)
  # The tests build these sources again with other flags, so the flags belong to targets.
  set(avx512_sources kernels_ifma.cpp bitcoin/chacha_avx512.cpp)
  add_library(msb_muhash_ifma OBJECT kernels_ifma.cpp)
  target_compile_options(msb_muhash_ifma PRIVATE -mavx512f -mavx512ifma)
  add_library(msb_muhash_avx512 OBJECT bitcoin/chacha_avx512.cpp)
  target_compile_options(msb_muhash_avx512 PRIVATE -mavx512f -mavx512bw -mavx512vl)
  foreach(part msb_muhash_ifma msb_muhash_avx512)
    target_include_directories(${part} PRIVATE ${PROJECT_SOURCE_DIR}/impls)
    target_sources(msb_muhash PRIVATE $<TARGET_OBJECTS:${part}>)
  endforeach()
endif()

msb_add_plugin(muhash SOURCES plugin.cpp bitcoin/scheme.cpp ANSWERS answers.txt bitcoin/answers.txt
               LIBRARIES msb_muhash)
msb_add_test(muhash_test SOURCES muhash_test.cpp bitcoin_muhash_test.cpp LIBRARIES msb_muhash)

# The AVX-512 sources as they are, on a model of the instructions, and under other names.
if(MSB_TESTS AND MSB_X86_64)
  set(model ${PROJECT_SOURCE_DIR}/tests/native/software_lanes)
  add_library(msb_muhash_software OBJECT EXCLUDE_FROM_ALL ${avx512_sources})
  target_include_directories(msb_muhash_software PRIVATE ${model} ${PROJECT_SOURCE_DIR}/impls)
  target_compile_options(msb_muhash_software PRIVATE -O0 -Wno-psabi)
  foreach(name ifma_lanes ifma_kernel ifma_bitcoin_lanes avx512_chacha)
    target_compile_definitions(msb_muhash_software PRIVATE ${name}=software_${name})
  endforeach()
  target_sources(muhash_test PRIVATE ${model}/ifma.cpp $<TARGET_OBJECTS:msb_muhash_software>)
endif()
