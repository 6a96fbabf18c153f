msb_add_plugin(adhash SOURCES plugin.cpp ANSWERS answers.txt LIBRARIES msb_expand)

if(MSB_TESTS)
  pkg_check_modules(GMPXX REQUIRED IMPORTED_TARGET gmpxx)
  msb_add_test(adhash_test SOURCES adhash_test.cpp LIBRARIES msb_expand PkgConfig::GMPXX)

  find_program(VALGRIND valgrind)
  if(VALGRIND AND NOT MSB_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_executable(secret_flow_test EXCLUDE_FROM_ALL
                   ${PROJECT_SOURCE_DIR}/tests/native/secret_flow_test.cpp)
    target_link_libraries(secret_flow_test PRIVATE GTest::gtest_main msb_expand PkgConfig::GMPXX)
    add_dependencies(native-tests secret_flow_test)
    add_test(NAME secret_flow_test COMMAND ${VALGRIND} --quiet $<TARGET_FILE:secret_flow_test>)
  endif()
endif()
