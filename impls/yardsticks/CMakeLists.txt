find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(B2 REQUIRED IMPORTED_TARGET libb2)

msb_add_plugin(yardsticks SOURCES plugin.cpp ANSWERS answers.txt
               LIBRARIES PkgConfig::B2 OpenSSL::Crypto)
target_compile_definitions(yardsticks PRIVATE MSB_LIBB2_VERSION="${B2_VERSION}")
