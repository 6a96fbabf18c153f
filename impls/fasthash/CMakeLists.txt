find_package(OpenSSL 3 REQUIRED)

add_library(msb_fasthash STATIC fasthash.cpp pool.cpp portable.cpp)
target_link_libraries(msb_fasthash PUBLIC msb_cpu OpenSSL::Crypto Threads::Threads)
if(MSB_X86_64)
  target_sources(msb_fasthash PRIVATE aesni.cpp vaes.cpp avx512.cpp)
  set(vaes -maes -mpclmul -mavx2 -mvaes -mvpclmulqdq)
  set_source_files_properties(aesni.cpp PROPERTIES COMPILE_OPTIONS "-maes;-mpclmul;-msse4.1")
  set_source_files_properties(vaes.cpp PROPERTIES COMPILE_OPTIONS "${vaes}")
  set_source_files_properties(avx512.cpp PROPERTIES COMPILE_OPTIONS
                                                    "${vaes};-mavx512f;-mavx512bw;-mavx512vl")
endif()

msb_add_plugin(fasthash SOURCES plugin.cpp ANSWERS answers.txt LIBRARIES msb_fasthash)

if(MSB_TESTS)
  msb_add_test(fasthash_test SOURCES fasthash_test.cpp LIBRARIES msb_fasthash)
  target_compile_options(fasthash_test PRIVATE -O0) # Software lanes are slow to optimise.
endif()
