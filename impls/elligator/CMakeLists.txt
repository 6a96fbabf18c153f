include(${CMAKE_CURRENT_LIST_DIR}/../ecmh/library.cmake)

set(kernels binary/portable.cpp)
if(MSB_X86_64)
  list(APPEND kernels binary/clmul.cpp)
  set_source_files_properties(binary/clmul.cpp PROPERTIES COMPILE_OPTIONS "-msse4.1;-mpclmul")
elseif(MSB_AARCH64)
  list(APPEND kernels binary/neon.cpp)
  set_source_files_properties(binary/neon.cpp PROPERTIES COMPILE_OPTIONS -march=armv8-a+crypto)
endif()

msb_add_plugin(
  elligator
  SOURCES plugin.cpp binary/encoder.cpp curve25519/cofactor.cpp curve25519/encoder.cpp
          curve25519/map.cpp ${kernels}
  ANSWERS answers.txt
  LIBRARIES ecmh_setup msb_curve25519 msb_expand)
if(MSB_SANITIZE)
  target_compile_definitions(elligator PRIVATE MSB_ECMH_COMPACT)
  target_compile_options(elligator PRIVATE -O1)
endif()

msb_add_test(elligator_test SOURCES elligator/toy_test.cpp LIBRARIES ecmh_setup)
if(MSB_TESTS) # Unrolled, it would take far longer to compile than to run.
  target_compile_definitions(elligator_test PRIVATE MSB_ECMH_COMPACT)
  target_compile_options(elligator_test PRIVATE -O1)
endif()
