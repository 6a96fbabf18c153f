find_package(OpenSSL 3 REQUIRED)

add_library(msb_hashstream STATIC provider.cpp openssl_engines.cpp aead.cpp)
target_link_libraries(msb_hashstream PUBLIC msb_cpu msb_interface OpenSSL::Crypto)
if(MSB_X86_64)
  target_sources(msb_hashstream PRIVATE chacha_avx2.cpp poly1305_avx2.cpp ga_aesni.cpp ga_vaes.cpp)
  set_source_files_properties(chacha_avx2.cpp poly1305_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(ga_aesni.cpp PROPERTIES COMPILE_OPTIONS "-msse4.1;-maes;-mpclmul")
  set_source_files_properties(ga_vaes.cpp PROPERTIES COMPILE_OPTIONS
                                                     "-mavx2;-maes;-mpclmul;-mvaes;-mvpclmulqdq")
endif()

msb_add_plugin(hashstream SOURCES plugin.cpp ANSWERS answers.txt LIBRARIES msb_hashstream)

if(MSB_TESTS)
  msb_add_test(hashstream_test SOURCES hashstream_test.cpp LIBRARIES msb_hashstream)
  find_program(VALGRIND valgrind)
  if(MSB_X86_64 AND VALGRIND AND NOT MSB_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME hashstream_secret_flow_test
             COMMAND ${VALGRIND} --quiet $<TARGET_FILE:hashstream_test> --gtest_filter=SecretFlow.*)
  endif()
endif()
