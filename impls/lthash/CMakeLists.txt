add_library(msb_lthash STATIC portable.cpp)
target_link_libraries(msb_lthash PUBLIC msb_expand)
if(MSB_X86_64)
  target_sources(msb_lthash PRIVATE avx2.cpp avx512.cpp)
  set_source_files_properties(avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(avx512.cpp PROPERTIES COMPILE_OPTIONS
                                                    "-mavx512f;-mavx512bw;-mavx512vl")
endif()

msb_add_plugin(lthash SOURCES plugin.cpp ANSWERS answers.txt LIBRARIES msb_lthash)

if(MSB_TESTS)
  msb_add_test(lthash_test SOURCES lthash_test.cpp LIBRARIES msb_lthash)
  # Its software vectors cross no library's boundary, and are slow to optimise.
  target_compile_options(lthash_test PRIVATE -Wno-psabi -O0)
  find_program(VALGRIND valgrind)
  if(VALGRIND AND NOT MSB_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME lthash_secret_flow_test COMMAND ${VALGRIND} --quiet $<TARGET_FILE:lthash_test>
                                                  --gtest_filter=SecretFlow.*)
  endif()
endif()
