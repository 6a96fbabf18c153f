find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET libsodium>=1.0.18)
pkg_check_modules(SECP256K1 REQUIRED IMPORTED_TARGET libsecp256k1>=0.2.0)

add_library(ristretto STATIC ristretto/group.cpp ristretto/portable.cpp)
target_link_libraries(ristretto PUBLIC msb_curve25519)
if(MSB_X86_64)
  target_sources(ristretto PRIVATE ristretto/avx2.cpp)
  set_source_files_properties(ristretto/avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()

msb_add_plugin(prime_ecmh SOURCES plugin.cpp bch.cpp sui.cpp sui_sodium.cpp ANSWERS answers.txt
               LIBRARIES ristretto msb_cpu PkgConfig::SODIUM PkgConfig::SECP256K1 OpenSSL::Crypto)
target_compile_definitions(prime_ecmh PRIVATE MSB_SECP256K1_VERSION="${SECP256K1_VERSION}")

msb_add_test(ristretto_test SOURCES ristretto_test.cpp LIBRARIES ristretto msb_cpu PkgConfig::SODIUM)
