include(../accumulator/library.cmake)
# From 6.2 on, GMP's test of primality is Baillie-PSW.
pkg_check_modules(GMPXX REQUIRED IMPORTED_TARGET gmpxx>=6.2)

add_library(msb_rsa_group STATIC group.cpp integers.cpp primes.cpp ufo.cpp)
target_link_libraries(msb_rsa_group PUBLIC msb_accumulator PkgConfig::GMPXX)

msb_add_plugin(rsa SOURCES plugin.cpp ANSWERS answers.txt family_answers.txt
               LIBRARIES msb_rsa_group)
msb_add_test(rsa_accumulator_test SOURCES rsa_accumulator_test.cpp LIBRARIES msb_rsa_group)
