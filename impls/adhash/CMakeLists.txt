msb_add_plugin(adhash SOURCES plugin.cpp ANSWERS answers.txt LIBRARIES msb_expand)

if(MSB_TESTS)
  pkg_check_modules(GMPXX REQUIRED IMPORTED_TARGET gmpxx)
  msb_add_test(adhash_test SOURCES adhash_test.cpp LIBRARIES msb_expand PkgConfig::GMPXX)
endif()
