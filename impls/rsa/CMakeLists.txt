include(../accumulator/library.cmake)
pkg_check_modules(GMPXX REQUIRED IMPORTED_TARGET gmpxx)

msb_add_plugin(rsa SOURCES group.cpp plugin.cpp ANSWERS answers.txt
               LIBRARIES msb_accumulator PkgConfig::GMPXX)
