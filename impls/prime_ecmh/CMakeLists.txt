find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET libsodium>=1.0.18)
pkg_check_modules(SECP256K1 REQUIRED IMPORTED_TARGET libsecp256k1>=0.2.0)

msb_add_plugin(prime_ecmh SOURCES plugin.cpp bch.cpp sui.cpp ANSWERS answers.txt
               LIBRARIES PkgConfig::SODIUM PkgConfig::SECP256K1 OpenSSL::Crypto)
target_compile_definitions(prime_ecmh PRIVATE MSB_SECP256K1_VERSION="${SECP256K1_VERSION}")
